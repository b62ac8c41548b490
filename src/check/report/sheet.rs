//! The class as rows and columns.

use super::summary;
use crate::check::Report;
use crate::check::results::graded::{Assignment, Fault, Graded, Outcome, Points};

pub enum Cell {
    Number(f64),
    Text(String),
}

impl Cell {
    pub fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Columns {
    Basic,
    /// With those for a gradebook at the end.
    All,
}

/// The headings, then a row for each submission.
pub fn rows(report: &Report, wanted: Columns) -> Vec<Vec<Cell>> {
    let columns = |graded| columns(report.marking.assignment, graded, wanted).into_iter();
    let headings = columns(&report.class[0]).map(|(heading, _)| Cell::Text(heading)).collect();
    let class = report.class.iter().map(|graded| columns(graded).map(|(_, cell)| cell).collect());
    [headings].into_iter().chain(class).collect()
}

/// Programs read these, so a new column goes at the end.
fn columns(assignment: Assignment, graded: &Graded, wanted: Columns) -> Vec<(String, Cell)> {
    let text = |text: &str| Cell::Text(text.into());
    let number = |points: Option<Points>| points.map_or(text(""), |p| Cell::Number(p.earned));
    let checks = graded.marks.iter();
    let mut row = vec![("submission".into(), text(&graded.submission.name))];
    match assignment {
        Assignment::Race => {
            let most_basic = graded.faults.first().filter(|fault| !fault.costs.is_empty());
            row.push(("points".into(), number(graded.points())));
            row.extend(checks.map(|check| (check.id.key(), number(check.points()))));
            let none = graded.host_error.as_ref().map_or("", |_| Outcome::NotGraded.word());
            row.push(("rule".into(), text(most_basic.map_or(none, |fault| fault.id.rule()))));
            row.push(("input".into(), text(&most_basic.map_or("".into(), input))));
        }
        Assignment::Game => {
            row.extend(checks.map(|check| (check.id.key(), text(check.outcome.word()))))
        }
    }
    row.extend(
        graded.submission.student.as_deref().map(|student| ("student".into(), text(student))),
    );
    if wanted == Columns::All {
        row.extend(
            (assignment == Assignment::Game).then(|| ("points".into(), number(graded.points()))),
        );
        row.push(("look".into(), text(&summary::doubts(graded).join("; "))));
        row.push(("group".into(), text(graded.group.as_deref().unwrap_or_default())));
    }
    row
}

fn input(fault: &Fault) -> String {
    let Some(input) = fault.input() else { return String::new() };
    // A blank keeps a spreadsheet from reading a negative seed as a formula, and still pastes.
    let blank = if input.parameters.seed < 0 { " " } else { "" };
    format!("{blank}{}", input.on_one_line())
}
