//! Finds the columns of Moodle's worksheet. Its headings are in the teacher's language, so a column
//! is known by where it stands and what it holds.

use std::cmp::Reverse;

use super::table::Record;
use crate::text::{quoted, shared_start};

/// The identifier, the status and the grade stand before the maximum.
const LEAST_BEFORE: usize = 3;
/// After it come whether the grade can be changed, and two dates.
const LEAST_AFTER: usize = 3;
const NO_MAXIMUM: &str = "no column holds one maximum grade in every row. It must be Moodle's grading \
    worksheet, with its columns in their order, for a grade in points and not a scale";

/// The index of each column that we read.
pub struct Columns {
    pub status: usize,
    pub grade: usize,
    pub can_be_changed: usize,
    pub submission_date: usize,
    pub grade_date: usize,
}

impl Columns {
    /// Returns the maximum grade too.
    pub fn find(headings: &[String], rows: &[Record]) -> Result<(Self, f64), String> {
        let status = find_status(headings, rows);
        let first = status.map_or(LEAST_BEFORE, |status| status + 2);
        let (column, maximum) = find_maximum(first, headings, rows)?;

        // The state of a workflow may come before the first date, and online text before the second.
        let dates = |column: usize| rows.iter().filter(|row| is_date(&row.cells[column])).count();
        let has_workflow = column + 4 < headings.len() && dates(column + 3) > dates(column + 2);
        let submission_date = column + 2 + usize::from(has_workflow);
        let likeness = |&other: &usize| {
            let shared = shared_start(&headings[submission_date], &headings[other]);
            (dates(other), shared.len(), Reverse(other))
        };
        let grade_date = (submission_date + 1..headings.len()).take(2).max_by_key(likeness);
        let columns = Self {
            status: status.unwrap_or(column - 2),
            grade: column - 1,
            can_be_changed: submission_date - 1,
            submission_date,
            grade_date: grade_date.expect("three columns follow the maximum"),
        };
        Ok((columns, maximum))
    }
}

/// Moodle 4.5 ends each status with a dash, as in "Draft - Graded -  - ", and no institution or group
/// ends so. Where another version does not, the heading tells, in English or in Slovak.
fn find_status(headings: &[String], rows: &[Record]) -> Option<usize> {
    let mut places = 1..headings.len().saturating_sub(LEAST_AFTER + 2);
    let ends_in_dash =
        |&column: &usize| rows.iter().all(|row| row.cells[column].trim_end().ends_with(" -"));
    let is_named = |&column: &usize| ["Status", "Stav"].contains(&headings[column].trim());
    places.clone().find(ends_in_dash).or_else(|| places.find(is_named))
}

/// With a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    let is_plain = cell.trim().chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
    if is_plain { cell.trim().replace(',', ".").parse().ok() } else { None }
}

/// One that is not set is a dash.
fn is_date(cell: &str) -> bool {
    cell.trim() == "-" || (cell.contains(char::is_numeric) && number(cell).is_none())
}

/// The column of the maximum has one number in every row, with grades before it and words after it.
/// A field such as a department may look the same, but it stands further left.
fn find_maximum(
    first: usize,
    headings: &[String],
    rows: &[Record],
) -> Result<(usize, f64), String> {
    let places = || first..headings.len().saturating_sub(LEAST_AFTER);
    let place = |Record { line, cells }: &Record, column: usize| {
        let (cell, heading) = (quoted(&cells[column]), quoted(&headings[column]));
        format!("line {line} has {cell} in the column {heading}")
    };
    if let Some(column) = places().find(|&column| is_scale(rows, column)) {
        let heading = quoted(&headings[column]);
        return Err(format!(
            "the grade is a scale, in the column {heading}, and only points can be filled in"
        ));
    }
    let (column, maximum) = places()
        .rev()
        .find_map(|column| Some((column, rows.iter().find_map(|row| maximum_in(row, column))?)))
        .ok_or(NO_MAXIMUM)?;
    let is_grade = |cell: &str| cell.trim().is_empty() || number(cell).is_some();
    if let Some(row) = rows.iter().find(|row| maximum_in(row, column) != Some(maximum)) {
        Err(format!("{}, where every row must have the same maximum grade", place(row, column)))
    } else if let Some(row) = rows.iter().find(|row| !is_grade(&row.cells[column - 1])) {
        Err(format!("{}, where a grade must be a number", place(row, column - 1)))
    } else {
        Ok((column, maximum))
    }
}

/// Online text and comments follow a date, and may hold anything.
fn maximum_in(Record { cells, .. }: &Record, column: usize) -> Option<f64> {
    let is_in_place = !is_date(&cells[column - 1]) && number(&cells[column + 1]).is_none();
    number(&cells[column]).filter(|&value| value > 0.0 && is_in_place)
}

/// Moodle lists a scale's words three spaces apart, or one to a line.
fn is_scale(rows: &[Record], column: usize) -> bool {
    let words = &rows[0].cells[column];
    (words.contains("   ") || words.contains('\n'))
        && rows.iter().all(|row| row.cells[column] == *words && !is_date(&row.cells[column - 1]))
}
