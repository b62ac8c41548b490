//! The two files that Moodle takes: the worksheet with its grades, and a zip of feedback.

use std::collections::BTreeMap;

use super::{csv, html};
use crate::check::intake::columns;
use crate::check::intake::worksheet::{Participant, Worksheet};
use crate::check::results::graded::{Graded, Points};
use crate::check::{Report, zip};
use crate::text::quoted;

pub const GRADES: &str = "grades.csv";
pub const FEEDBACK: &str = "feedback.zip";

/// Moodle writes back whatever it is given, so this has only the rows that we graded, and neither
/// online text nor comments.
pub fn grades(report: &Report, sheet: &Worksheet) -> String {
    let line = |cells: &[String]| {
        let kept = (0..=sheet.columns.submission_date).chain([sheet.columns.grade_date]);
        // A backslash before a quote, even in a name, makes Moodle import nothing.
        let kept = kept.map(|column| csv::quoted(&cells[column].replace('\\', "/")));
        Vec::from_iter(kept).join(",") + "\n"
    };
    let mut text = format!("\u{feff}{}", line(&sheet.headings));
    for row in &sheet.rows {
        let Ok(grade) = grade(report, sheet, row) else { continue };
        let mut cells = row.cells.clone();
        cells[sheet.columns.grade] = grade.to_string();
        text += &line(&cells);
    }
    text
}

/// Gives each submission the grade that Moodle will show.
pub fn add_moodle_grades(report: &mut Report, sheet: &Worksheet) {
    for row in &sheet.rows {
        let Ok(earned) = grade(report, sheet, row) else { continue };
        for graded in report.class.iter_mut().filter(|graded| row.is_for(&graded.submission)) {
            graded.in_moodle = Some(Points { earned, possible: sheet.maximum });
        }
    }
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

/// Everyone whom the two files leave out, and each row that Moodle may not take as we mean it.
pub fn remarks(report: &Report, sheet: Option<&Worksheet>) -> Vec<String> {
    let mut remarks = sheet.map_or(Vec::new(), |sheet| remarks_on_rows(report, sheet));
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

fn remarks_on_rows(report: &Report, sheet: &Worksheet) -> Vec<String> {
    let Worksheet { headings, rows, columns, .. } = sheet;
    let has_handed_in = |row: &&Participant| {
        row.cells[columns.submission_date].contains(char::is_numeric)
            || grade(report, sheet, row).is_ok()
    };
    let usual_status = commonest(rows.iter().filter(has_handed_in), columns.status);
    let usual_answer = commonest(rows.iter(), columns.can_be_changed);

    let mut remarks = Vec::new();
    if rows.iter().all(|row| grade(report, sheet, row).is_err()) {
        remarks.push(format!("No row was graded, so {GRADES} has nothing to upload"));
    }
    for row in rows {
        let title = row.title();
        let new = match grade(report, sheet, row) {
            Ok(new) => new,
            Err(why) => {
                remarks.push(format!("{title} {why}, so the grade stays as it was"));
                continue;
            }
        };
        let quote = |column: usize| {
            let (cell, heading) = (quoted(first_part(row, column)), quoted(&headings[column]));
            format!("{title} gets {new}, but has {cell} in the column {heading}")
        };
        if usual_status != Some(first_part(row, columns.status)) {
            remarks.push(quote(columns.status));
        }
        if usual_answer != Some(first_part(row, columns.can_be_changed)) {
            remarks.push(quote(columns.can_be_changed));
        } else if let Some(old) = columns::number(&row.cells[columns.grade])
            && old != new
        {
            remarks.push(format!("{title} had the grade {old}, which {new} replaces"));
        }
    }
    remarks
}

fn first_part(row: &Participant, column: usize) -> &str {
    row.cells[column].split(" - ").next().unwrap_or_default().trim()
}

/// We cannot read the teacher's language, so what most rows say is taken as normal. None for a tie.
fn commonest<'a>(rows: impl Iterator<Item = &'a Participant>, column: usize) -> Option<&'a str> {
    let mut counts = BTreeMap::new();
    for row in rows {
        *counts.entry(first_part(row, column)).or_insert(0) += 1;
    }
    let (&word, most) = counts.iter().max_by_key(|(_, count)| **count)?;
    (counts.values().filter(|count| *count == most).count() == 1).then_some(word)
}
