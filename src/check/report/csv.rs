//! The report for a spreadsheet.

use super::Report;
use crate::text::harmless;

pub fn render(report: &Report) -> String {
    let rows = report.class.iter().map(|graded| row(&graded.name, &graded.cells));
    row("submission", &report.columns) + &rows.collect::<String>()
}

fn row(first: &str, rest: &[String]) -> String {
    rest.iter().fold(field(first), |row, cell| row + "," + &field(cell)) + "\n"
}

fn field(cell: &str) -> String {
    let mut text = harmless(cell);
    // A spreadsheet would run this as a formula.
    if text.starts_with(['=', '+', '-', '@']) {
        text.insert(0, '\'');
    }
    // A Slovak spreadsheet splits at semicolons.
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
