//! Finds the columns of Moodle's worksheet. Its headings are in the teacher's language. Where they
//! are not the English ones, a column is known by where it stands and what it holds.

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
    pub grade_date: usize,
    /// Whether the grade and its maximum are known by their headings.
    pub are_named: bool,
}

impl Columns {
    /// Returns the maximum grade too.
    pub fn find(headings: &[String], rows: &[Record]) -> Result<(Self, f64), String> {
        let named = |name| columns_named(headings, name).next();
        let status = find_status(headings, rows);
        let first = status.map_or(LEAST_BEFORE, |status| status + 2);
        let places = first..headings.len().saturating_sub(LEAST_AFTER);
        let named_maximum = named("Maximum grade").filter(|column| places.contains(column));
        let places = named_maximum.map_or(places, |column| column..column + 1);
        if let Some(column) = places.clone().find(|&column| is_scale(rows, column)) {
            let heading = quoted(&headings[column]);
            return Err(format!(
                "the grade is a scale, in the column {heading}, and only points can be filled in"
            ));
        }
        // A field such as a department may look like the maximum, but it stands further left.
        let likely =
            places.rev().find(|&column| rows.iter().any(|row| may_be_maximum(row, column)));
        let column = named_maximum.or(likely).ok_or(NO_MAXIMUM)?;
        let grade = named("Grade").unwrap_or(column - 1);
        if let [first, second, ..] = Vec::from_iter(columns_named(headings, &headings[grade]))[..] {
            return Err(format!(
                "columns {} and {} are both headed {}, so delete the one that is not Moodle's",
                first + 1,
                second + 1,
                quoted(headings[grade].trim())
            ));
        }
        let maximum = read_maximum(column, grade, headings, rows)?;

        // The state of a workflow may come before the first date, and online text before the second.
        let dates = |column: usize| rows.iter().filter(|row| is_date(&row.cells[column])).count();
        let has_workflow = column + 4 < headings.len() && dates(column + 3) > dates(column + 2);
        let submission_date =
            named("Last modified (submission)").unwrap_or(column + 2 + usize::from(has_workflow));
        let likeness = |&other: &usize| {
            let shared = shared_start(&headings[submission_date], &headings[other]);
            (dates(other), shared.len(), Reverse(other))
        };
        let next_date = (submission_date + 1..headings.len()).take(2).max_by_key(likeness);
        let columns = Self {
            status: status.unwrap_or(grade.saturating_sub(1)),
            grade,
            can_be_changed: named("Grade can be changed")
                .unwrap_or(submission_date.saturating_sub(1)),
            grade_date: named("Last modified (grade)").or(next_date).ok_or(NO_MAXIMUM)?,
            are_named: named_maximum.and(named("Grade")).is_some(),
        };
        Ok((columns, maximum))
    }
}

fn columns_named(headings: &[String], name: &str) -> impl Iterator<Item = usize> {
    let is_named = move |&column: &usize| headings[column].trim().eq_ignore_ascii_case(name.trim());
    (0..headings.len()).filter(is_named)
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

/// Every row must have the same number in the `column`, and a number or nothing as its `grade`.
fn read_maximum(
    column: usize,
    grade: usize,
    headings: &[String],
    rows: &[Record],
) -> Result<f64, String> {
    let place = |Record { line, cells }: &Record, column: usize| {
        let (cell, heading) = (quoted(&cells[column]), quoted(&headings[column]));
        format!("line {line} has {cell} in the column {heading}")
    };
    let maximum_in = |row: &Record| number(&row.cells[column]).filter(|&value| value > 0.0);
    let maximum = rows.iter().find_map(maximum_in).ok_or(NO_MAXIMUM)?;
    let is_grade = |cell: &str| cell.trim().is_empty() || number(cell).is_some();
    if let Some(row) = rows.iter().find(|row| maximum_in(row) != Some(maximum)) {
        Err(format!("{}, where every row must have the same maximum grade", place(row, column)))
    } else if let Some(row) = rows.iter().find(|row| !is_grade(&row.cells[grade])) {
        Err(format!("{}, where a grade must be a number", place(row, grade)))
    } else {
        Ok(maximum)
    }
}

/// The maximum has a grade before it, and words after it. Online text and comments follow a date,
/// and may hold anything.
fn may_be_maximum(Record { cells, .. }: &Record, column: usize) -> bool {
    number(&cells[column]).is_some_and(|value| value > 0.0)
        && !is_date(&cells[column - 1])
        && number(&cells[column + 1]).is_none()
}

/// Moodle lists a scale's words three spaces apart, or one to a line.
fn is_scale(rows: &[Record], column: usize) -> bool {
    let words = &rows[0].cells[column];
    (words.contains("   ") || words.contains('\n'))
        && rows.iter().all(|row| row.cells[column] == *words && !is_date(&row.cells[column - 1]))
}
