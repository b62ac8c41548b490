//! The two files that Moodle takes: the worksheet with its grades, and a zip of feedback.

use super::{csv, html};
use crate::check::intake::worksheet::{self, Participant, Worksheet};
use crate::check::results::graded::{Graded, Points};
use crate::check::{Report, zip};

pub const GRADES: &str = "grades.csv";
pub const FEEDBACK: &str = "feedback.zip";

/// The worksheet as Moodle writes it, with the grades filled in.
pub fn grades(report: &Report, sheet: &Worksheet) -> String {
    let line = |cells: &[String]| {
        Vec::from_iter(cells.iter().map(|cell| csv::quoted(cell))).join(",") + "\n"
    };
    let filled = |row: &Participant| {
        let mut cells = row.cells.clone();
        if let Ok(grade) = grade(report, sheet, row) {
            cells[sheet.grade_column] = grade.to_string();
        }
        line(&cells)
    };
    format!("\u{feff}{}{}", line(&sheet.headings), String::from_iter(sheet.rows.iter().map(filled)))
}

/// The error completes a sentence about a student whose grade stays as it is.
fn grade(report: &Report, sheet: &Worksheet, row: &Participant) -> Result<f64, &'static str> {
    let own = Vec::from_iter(report.class.iter().filter(|graded| row.is_for(&graded.submission)));
    let [graded] = own[..] else {
        return Err(if own.is_empty() {
            "has nothing in the download"
        } else {
            "has several submissions"
        });
    };
    let Points { earned, possible } = graded.points().ok_or("was not graded")?;
    let left_out: f64 = graded.left_out().map(|mark| mark.weight).sum();
    if possible <= left_out {
        return Err("was not graded, since too few of the checks could be run");
    }
    Ok(((earned / possible * sheet.maximum * 100.0).round() / 100.0).min(sheet.maximum))
}

/// Each student's page, in the folder where Moodle looks for it.
pub fn feedback(report: &Report, sheet: Option<&Worksheet>) -> Vec<u8> {
    let entry = |graded: &Graded| {
        let name = format!("{}/{}", feedback_folder(graded, sheet).ok()?, html::STUDENT_PAGE);
        let page = html::student_page(report, graded, name.as_ref());
        Some((name, page))
    };
    zip::archive(report.class.iter().filter_map(entry))
}

/// The error says why there is none.
fn feedback_folder(graded: &Graded, sheet: Option<&Worksheet>) -> Result<String, &'static str> {
    let owner = graded.submission.owner.as_ref().ok_or("Moodle did not name this entry")?;
    let mut rows = sheet.iter().flat_map(|sheet| &sheet.rows);
    // Moodle goes by the number alone.
    if rows.any(|row| Some(row.number) == owner.number && !row.is_for(&graded.submission)) {
        return Err("the worksheet has another name for this number");
    }
    Ok(owner.feedback_folder())
}

/// Everyone whom the two files leave out, and each grade that they replace.
pub fn remarks(report: &Report, sheet: Option<&Worksheet>) -> Vec<String> {
    let mut remarks = Vec::new();
    for (sheet, row) in
        sheet.iter().flat_map(|sheet| sheet.rows.iter().map(move |row| (sheet, row)))
    {
        let old = worksheet::number(&row.cells[sheet.grade_column]);
        match (grade(report, sheet, row), old) {
            (Err(why), _) => {
                remarks.push(format!("{} {why}, so the grade stays as it was", row.title()))
            }
            (Ok(new), Some(old)) if new != old => {
                remarks.push(format!("{} had the grade {old}, which {new} replaces", row.title()))
            }
            _ => {}
        }
    }
    for graded in &report.class {
        let title = &graded.submission.title;
        if sheet.is_some_and(|sheet| !sheet.rows.iter().any(|row| row.is_for(&graded.submission))) {
            remarks
                .push(format!("{title} has no row in the worksheet, so enter this grade by hand"));
        }
        if let Err(why) = feedback_folder(graded, sheet) {
            remarks.push(format!("{title} has no page in {FEEDBACK}, since {why}"));
        }
    }
    remarks
}
