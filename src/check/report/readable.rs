//! The report for a person.

use super::{Finding, Graded, Report};
use crate::text::harmless;

pub fn render(report: &Report) -> String {
    let mut lines = report.preamble.clone();
    lines.extend(report.class.iter().flat_map(submission));
    if report.class.len() > 1 {
        lines.extend(["".into(), "Class".into()]);
        let rows = report.class.iter().map(|graded| (graded.name.as_str(), &graded.cells));
        let rows = [("submission", &report.columns)].into_iter().chain(rows);
        lines.extend(table(rows.map(|(name, cells)| [&[name.into()], &cells[..]].concat())));
    }
    join(&lines)
}

fn submission(graded: &Graded) -> Vec<String> {
    let mut lines = vec!["".into(), format!("{}: {}", graded.name, graded.headline)];
    let checks = graded.checks.iter();
    lines.extend(table(
        checks.map(|check| {
            vec![check.outcome.word().into(), check.name.clone(), check.remark.clone()]
        }),
    ));
    lines.extend(graded.notes.iter().map(|note| format!("  Note: {note}")));
    lines.extend(graded.findings.iter().flat_map(finding));
    lines
}

pub fn finding(finding: &Finding) -> Vec<String> {
    let details = finding.lines.iter().map(|line| format!("    {line}"));
    ["".into(), format!("  Fault: {}", finding.title)].into_iter().chain(details).collect()
}

/// The lines as text that is safe for a terminal.
pub fn join(lines: &[String]) -> String {
    lines.iter().map(|line| harmless(line).trim_end().to_owned() + "\n").collect()
}

fn table(rows: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    // Escapes take room, so they come before the measuring.
    let rows: Vec<Vec<String>> =
        rows.map(|row| row.iter().map(|cell| harmless(cell)).collect()).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, &width)| format!("  {cell:<width$}")).collect()
    };
    rows.iter().map(line).collect()
}
