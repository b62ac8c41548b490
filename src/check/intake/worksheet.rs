//! Moodle's offline grading worksheet. Its headings are in the teacher's language, so a column is
//! known by where it stands and what it holds.

use std::collections::BTreeSet;

use super::submission::Submission;
use super::table::{self, Record};
use crate::text::{self, quoted};

/// The identifier, the status and the grade stand before the maximum.
const LEAST_BEFORE: usize = 3;
/// After it come whether the grade can be changed, and two dates.
const LEAST_AFTER: usize = 3;
const NO_MAXIMUM: &str = "no column holds one maximum grade in every row. It must be Moodle's grading \
    worksheet, with its columns in their order, for a grade in points and not a scale";

pub struct Worksheet {
    pub headings: Vec<String>,
    pub rows: Vec<Participant>,
    pub grade_column: usize,
    pub maximum: f64,
}

pub struct Participant {
    pub number: u64,
    /// The identifier, and then the full name unless the marking is blind.
    pub cells: Vec<String>,
}

impl Worksheet {
    /// The error says why it cannot be filled in.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        if bytes.starts_with(b"PK") {
            return Err("it is a workbook or a zip. Save the worksheet as CSV".into());
        }
        let mut records = table::read(&text::file_text(bytes))?;
        if records.len() < 2 || participant_number(&records[0].cells[0]).is_some() {
            return Err("it must have a line of headings, and then a line for each student".into());
        }
        let headings = records.remove(0).cells;
        let numbers = participant_numbers(&records)?;
        let (column, maximum) = find_maximum(&headings, &records)?;
        let rows = (numbers.into_iter().zip(records))
            .map(|(number, record)| Participant { number, cells: record.cells })
            .collect();
        Ok(Self { headings, rows, grade_column: column - 1, maximum })
    }
}

impl Participant {
    /// A team's number may equal a participant's, so the names must agree too. Under blind marking
    /// the name is the identifier's word, and an older Moodle puts the team's name before it.
    pub fn is_for(&self, submission: &Submission) -> bool {
        let Some(owner) =
            submission.owner.as_ref().filter(|owner| owner.number == Some(self.number))
        else {
            return false;
        };
        let after_hyphens = owner.name.match_indices('-').map(|(at, _)| &owner.name[at..]);
        let names = Vec::from_iter([&owner.name[..]].into_iter().chain(after_hyphens).map(letters));
        self.cells[..2]
            .iter()
            .map(|cell| letters(cell))
            .any(|own| !own.is_empty() && names.contains(&own))
    }

    pub fn title(&self) -> String {
        format!("{} ({})", self.cells[1], self.cells[0])
    }
}

/// Moodle drops some signs from a name in a download, and may put the surname first.
fn letters(name: &str) -> Vec<char> {
    let mut letters =
        Vec::from_iter(text::plain_letters(name).chars().filter(|c| c.is_alphabetic()));
    letters.sort();
    letters
}

fn participant_numbers(rows: &[Record]) -> Result<Vec<u64>, String> {
    let mut seen = BTreeSet::new();
    let number_of = |Record { line, cells }: &Record| match participant_number(&cells[0]) {
        Some(number) if seen.insert(number) => Ok(number),
        Some(number) => Err(format!("line {line} is a second row for participant {number}")),
        None => Err(format!(
            "line {line} starts with {}, and not with an identifier such as \"Participant 101\"",
            quoted(&cells[0])
        )),
    };
    rows.iter().map(number_of).collect()
}

/// Of a translated word and a number.
fn participant_number(identifier: &str) -> Option<u64> {
    let identifier = identifier.trim();
    let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    identifier[word.len()..].parse().ok().filter(|_| word.contains(char::is_alphabetic))
}

/// With a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    let is_plain = cell.trim().chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
    cell.trim().replace(',', ".").parse().ok().filter(|_| is_plain)
}

/// The column of the maximum has one number in every row, with grades before it and words after it.
fn find_maximum(headings: &[String], rows: &[Record]) -> Result<(usize, f64), String> {
    let places = || LEAST_BEFORE..headings.len().saturating_sub(LEAST_AFTER);
    let constant = |column: usize| {
        let value = maximum_in(&rows[0], column)?;
        rows.iter().all(|row| maximum_in(row, column) == Some(value)).then_some((column, value))
    };
    let bad_grade = |column: usize| {
        let is_grade = |cell: &str| cell.trim().is_empty() || number(cell).is_some();
        rows.iter().find(|row| !is_grade(&row.cells[column - 1]))
    };
    let place = |Record { line, cells }: &Record, column: usize| {
        let (cell, heading) = (quoted(&cells[column]), quoted(&headings[column]));
        format!("line {line} has {cell} in the column {heading}")
    };
    let odd_maximum = |column: usize| {
        let value = rows.iter().find_map(|row| maximum_in(row, column))?;
        let odd = rows.iter().find(|row| number(&row.cells[column]) != Some(value))?;
        Some(place(odd, column))
    };
    // Moodle lists a scale's words, one to a line.
    let is_scale = |&column: &usize| {
        headings[column] == "Scale"
            || rows.iter().all(|row| {
                row.cells[column].contains('\n') && row.cells[column] == rows[0].cells[column]
            })
    };
    if let Some(column) = places().find(is_scale) {
        return Err(format!(
            "the grade is a scale, in the column {}, and only points can be filled in",
            quoted(&headings[column])
        ));
    }
    let (good, bad): (Vec<_>, Vec<_>) =
        places().filter_map(constant).partition(|&(column, _)| bad_grade(column).is_none());
    match (&good[..], bad.last()) {
        (&[only], _) => Ok(only),
        ([(one, _), (other, _), ..], _) => Err(format!(
            "both {} and {} could be the maximum grade",
            quoted(&headings[*one]),
            quoted(&headings[*other])
        )),
        ([], Some(&(column, _))) => {
            let row = bad_grade(column).expect("that is why it is bad");
            Err(format!("{}, where a grade must be a number", place(row, column - 1)))
        }
        ([], None) => Err(match places().rev().find_map(odd_maximum) {
            Some(place) => format!("{place}, where every row must have the same maximum grade"),
            None => NO_MAXIMUM.into(),
        }),
    }
}

fn maximum_in(row: &Record, column: usize) -> Option<f64> {
    number(&row.cells[column])
        .filter(|&value| value > 0.0 && number(&row.cells[column + 1]).is_none())
}
