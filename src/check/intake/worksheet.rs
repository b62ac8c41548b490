//! Moodle's offline grading worksheet, and which submission each of its rows is for.

use std::collections::BTreeSet;

use super::columns::Columns;
use super::submission::Submission;
use super::table::{self, Record};
use crate::text::{self, quoted};

pub struct Worksheet {
    pub headings: Vec<String>,
    pub rows: Vec<Participant>,
    pub columns: Columns,
    pub maximum: f64,
}

pub struct Participant {
    pub number: u64,
    /// How the reports name the student.
    pub title: String,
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
        let (columns, maximum) = Columns::find(&headings, &records)?;
        let participant = |(number, Record { cells, .. })| {
            // Under blind marking, no column of names stands before the status.
            let title = match columns.status {
                1 => cells[0].clone(),
                _ => format!("{} ({})", cells[1], cells[0]),
            };
            Participant { number, title, cells }
        };
        let rows = numbers.into_iter().zip(records).map(participant).collect();
        Ok(Self { headings, rows, columns, maximum })
    }
}

impl Participant {
    /// A team's number may equal a participant's, so the names must agree too.
    pub fn is_for(&self, submission: &Submission) -> bool {
        self.name_column(submission).is_some()
    }

    /// Where this row has the name on the `submission`, if it has its number too. Under blind marking
    /// the name is the identifier's word, and an older Moodle puts the team's name before it.
    pub fn name_column(&self, submission: &Submission) -> Option<usize> {
        let owner = submission.owner.as_ref().filter(|owner| owner.number == Some(self.number))?;
        let after_hyphens = owner.name.match_indices('-').map(|(at, _)| &owner.name[at..]);
        let names = Vec::from_iter([&owner.name[..]].into_iter().chain(after_hyphens).map(letters));
        self.cells[..2]
            .iter()
            .map(|cell| letters(cell))
            .position(|own| !own.is_empty() && names.contains(&own))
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
        Some(number) => match seen.insert(number) {
            true => Ok(number),
            false => Err(format!("line {line} is a second row for participant {number}")),
        },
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
    if word.contains(char::is_alphabetic) { identifier[word.len()..].parse().ok() } else { None }
}
