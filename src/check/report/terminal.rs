//! The report for a person at a terminal.

use super::{sheet, wording};
use crate::check::Report;
use crate::check::evidence::Evidence;
use crate::check::graded::{Check, CheckId, Fault, FaultId, Graded, Points, Tally};
use crate::game::k::Game;
use crate::game::ui;
use crate::race::explain;
use crate::text::harmless;

pub fn render(report: &Report) -> String {
    let mut lines = report.setup.clone();
    lines.extend(report.class.iter().flat_map(submission));
    if report.class.len() > 1 {
        lines.extend(["".into(), "Class".into()]);
        let rows = sheet::rows(report);
        lines.extend(table(rows.iter().map(|row| row.iter().map(sheet::Cell::text).collect())));
    }
    join(&lines)
}

/// The result of `race compare`.
pub fn comparison(faults: &[Fault], note: Option<String>) -> String {
    let result = if faults.is_empty() { "correct" } else { "wrong" };
    let mut lines = vec![format!("The output is {result}.")];
    lines.extend(note.map(|note| format!("  Note: {note}")));
    lines.extend(faults.iter().flat_map(fault));
    join(&lines)
}

fn submission(graded: &Graded) -> Vec<String> {
    let heading = format!("{}: {}", graded.submission.name, wording::headline(graded));
    let row = |check: &Check| {
        let title = match check.id {
            CheckId::Race(scenario) => format!("{:>2} {}", scenario.number(), scenario.title()),
            CheckId::Game(_) => check.id.title(),
        };
        vec![check.outcome.word().into(), title, result(graded, check)]
    };
    let mut lines = vec!["".into(), heading];
    lines.extend(table(graded.checks.iter().filter(|_| graded.host_error.is_none()).map(row)));
    lines.extend(graded.notes.iter().map(|note| format!("  Note: {note}")));
    // A fault with no evidence is told in full beside its check.
    lines.extend(graded.faults.iter().filter(|fault| !fault.evidence.is_empty()).flat_map(fault));
    lines
}

pub fn result(graded: &Graded, check: &Check) -> String {
    let points = |Points { earned, possible }| format!("{earned:>3} of {possible:<3}  ");
    let tally = |Tally { passed, cases }| format!("{passed:>3} of {cases:>3} cases passed  ");
    let figures = check.points().map(points).into_iter().chain(check.tally.map(tally));
    figures.chain([wording::remark(graded, check)]).collect()
}

fn fault(fault: &Fault) -> Vec<String> {
    let details = details(fault).into_iter().map(|line| format!("    {line}"));
    let heading = format!("  Fault: {}", wording::title(&fault.id));
    ["".into(), heading].into_iter().chain(details).collect()
}

pub fn details(fault: &Fault) -> Vec<String> {
    let is_race = matches!(fault.id, FaultId::Race(_));
    let rule = is_race.then(|| format!("Rule: {}.", fault.id.sentence()));
    let subject = if is_race { "program" } else { "test" };
    rule.into_iter().chain(fault.evidence.iter().flat_map(|one| evidence(one, subject))).collect()
}

fn evidence(evidence: &Evidence, subject: &str) -> Vec<String> {
    match evidence {
        Evidence::Input(input) => vec![format!("Input: {}", input.on_one_line())],
        Evidence::Stdout(mismatch) => mismatch.contrast(),
        Evidence::Stderr(mismatch) => [vec!["On stderr:".into()], mismatch.contrast()].concat(),
        Evidence::Status { expected, actual } => {
            vec![format!("Exit status: expected {expected}, actual {actual}")]
        }
        Evidence::Turn(turn) => {
            let cars = explain::cars(turn, turn.before, turn.opponent);
            let before = format!("Before turn {}, {cars}.", turn.number);
            vec![before, format!("Then {}", explain::story(turn))]
        }
        Evidence::End(end) => vec![format!("The {subject} {end}.")],
        Evidence::Boards(boards) => {
            let picture = |game: &Game| ui::picture(game).lines().map(String::from).collect();
            let games = [&boards.given].into_iter().chain(boards.after.iter().flatten());
            let columns = ["given", "expected", "actual"].into_iter().zip(games.map(picture));
            [vec![wording::returned(boards)], side_by_side(&Vec::from_iter(columns))].concat()
        }
        Evidence::Players { expected, actual } => side_by_side(&[
            ("expected", wording::list(expected)),
            ("actual", wording::list(actual)),
        ]),
        Evidence::Message(lines) => lines.clone(),
        Evidence::Reproduce(lines) => {
            let lines = lines.iter().map(|line| format!("  {line}"));
            ["To reproduce:".into()].into_iter().chain(lines).collect()
        }
    }
}

/// The lines as text that is safe for a terminal.
fn join(lines: &[String]) -> String {
    lines.iter().map(|line| harmless(line).trim_end().to_owned() + "\n").collect()
}

/// Columns of lines, each under its heading.
fn side_by_side(columns: &[(&str, Vec<String>)]) -> Vec<String> {
    let height = columns.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0);
    let mut rows = vec![String::new(); 1 + height];
    for (heading, lines) in columns {
        let cells = || [*heading].into_iter().chain(lines.iter().map(String::as_str));
        let width = cells().map(str::len).max().unwrap_or(0) + 4;
        for (row, cell) in rows.iter_mut().zip(cells().chain(std::iter::repeat(""))) {
            *row += &format!("{cell:<width$}");
        }
    }
    rows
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
