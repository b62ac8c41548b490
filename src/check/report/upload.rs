//! The two files that Moodle takes: the worksheet with its grades, and a zip of feedback.

use std::collections::BTreeSet;

use super::{csv, html};
use crate::check::intake::columns::Columns;
use crate::check::results::graded::Graded;
use crate::check::{Report, Worksheet, zip};

pub const GRADES: &str = "grades.csv";
pub const FEEDBACK: &str = "feedback.zip";
/// The worksheet's first column.
const IDENTIFIER: usize = 0;

/// Moodle stores whatever it is given, so this has only the rows that we graded, with the identifier, the
/// name, the grade and its date. If one of those is mistaken, Moodle misses its heading and refuses
/// the file.
pub fn grades(report: &Report, sheet: &Worksheet) -> String {
    let Columns { grade, grade_date, .. } = sheet.columns;
    let mut columns = BTreeSet::from([IDENTIFIER, grade, grade_date]);
    for graded in &report.class {
        columns.extend(sheet.rows.iter().find_map(|row| row.name_column(&graded.submission)));
    }
    let line = |cells: &[String]| {
        // A backslash before a quote, even in a name, makes Moodle import nothing.
        let kept = columns.iter().map(|&column| csv::quoted(&cells[column].replace('\\', "/")));
        Vec::from_iter(kept).join(",") + "\n"
    };
    let mut text = format!("\u{feff}{}", line(&sheet.headings));
    for row in &sheet.rows {
        let own = report.class.iter().find(|graded| row.is_for(&graded.submission));
        let Some(points) = own.and_then(|graded| graded.scaled) else { continue };
        let mut cells = row.cells.clone();
        cells[grade] = points.earned.to_string();
        text += &line(&cells);
    }
    text
}

/// Each student's page, in the folder where Moodle looks for it.
pub fn feedback(report: &Report) -> Vec<u8> {
    let entry = |graded: &Graded| {
        let name = format!("{}/{}", graded.feedback_folder.as_ref()?, html::STUDENT_PAGE);
        let page = html::student_page(report, graded, name.as_ref());
        Some((name, page))
    };
    zip::archive(report.class.iter().filter_map(entry))
}
