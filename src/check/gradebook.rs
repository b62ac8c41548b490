//! Works out what goes back to Moodle, and what the teacher should know before the upload.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::intake::columns;
use super::intake::worksheet::{Participant, Worksheet};
use super::report::upload::FEEDBACK;
use super::results::graded::{Graded, Points};
use super::{Report, counted};
use crate::text::quoted;

/// What a row that cannot be changed says, in English and in Slovak.
const NO: [&str; 2] = ["No", "Nie"];

/// Gives each submission its grade and its folder for feedback, and the report its remarks.
pub fn prepare(report: &mut Report, sheet: Option<&Worksheet>) {
    let RowRemarks { changes, not_graded, overview } =
        sheet.map(|sheet| grade_rows(&mut report.class, sheet)).unwrap_or_default();
    let (mut without_row, mut without_page) = (Vec::new(), Vec::new());
    for graded in &mut report.class {
        let title = &graded.submission.title;
        if sheet.is_some_and(|sheet| !sheet.rows.iter().any(|row| row.is_for(&graded.submission))) {
            without_row
                .push(format!("{title} has no row in the worksheet, so enter this grade by hand"));
        }
        match feedback_folder(graded, sheet) {
            Ok(folder) => graded.feedback_folder = Some(folder),
            Err(why) => {
                without_page.push(format!("{title} has no page in {FEEDBACK}, since {why}"))
            }
        }
    }
    report.gradebook = [changes, not_graded, without_row, without_page, overview].concat();
}

/// The remarks on the worksheet's rows, by kind.
#[derive(Default)]
struct RowRemarks {
    /// How many grades change, and then whose are replaced.
    changes: Vec<String>,
    not_graded: Vec<String>,
    overview: Vec<String>,
}

struct GradedRow<'a> {
    participant: &'a Participant,
    grade: f64,
}

fn grade_rows(class: &mut [Graded], sheet: &Worksheet) -> RowRemarks {
    let Worksheet { columns, maximum, .. } = sheet;
    let mut remarks = RowRemarks::default();
    let (mut graded_rows, mut zeros, mut absent) = (Vec::new(), Vec::new(), Vec::new());
    for row in &sheet.rows {
        let title = row.title.as_str();
        let mut own =
            Vec::from_iter(class.iter_mut().filter(|graded| row.is_for(&graded.submission)));
        let grade = match &own[..] {
            [] => {
                absent.push(title);
                continue;
            }
            [graded] => scaled(graded, *maximum),
            _ => Err("has several submissions"),
        };
        match grade {
            Err(why) => {
                remarks.not_graded.push(format!("{title} {why}, so the grade stays as it was"))
            }
            Ok(new) => {
                own[0].scaled = Some(Points { earned: new, possible: *maximum });
                graded_rows.push(GradedRow { participant: row, grade: new });
                if new == 0.0 {
                    zeros.push(title);
                }
                if let Some(old) = columns::number(&row.cells[columns.grade])
                    && old != new
                {
                    remarks.changes.push(format!(
                        "{title} has {old} in the worksheet, which may be rounded, and gets {new} unless \
                         Moodle skips the row"
                    ));
                }
            }
        }
    }
    if !zeros.is_empty() {
        remarks.overview.push(format!(
            "Moodle may skip a grade of 0 without a word, so enter it by hand if it is missing. After \
             the upload, check these students in Moodle: {}",
            zeros.join(", ")
        ));
    }
    // The grade of a row that cannot be changed must be entered by hand.
    let with_grade = |row: &GradedRow| {
        format!("{} should get {} of {maximum}", row.participant.title, row.grade)
    };
    remarks.overview.extend(count_values(sheet, &graded_rows, columns.can_be_changed, with_grade));
    let by_name = |row: &GradedRow| row.participant.title.clone();
    remarks.overview.extend(count_values(sheet, &graded_rows, columns.status, by_name));
    if graded_rows.is_empty() {
        remarks.overview.push("No row was graded, so there is no grade to upload".into());
    } else {
        remarks.changes.insert(0, count_changes(sheet, &graded_rows));
        remarks.overview.extend(advice(sheet));
    }
    if !absent.is_empty() {
        let names = absent.join(", ");
        remarks
            .overview
            .push(format!("Not in the download, so their grades stay as they were: {names}"));
    }
    remarks
}

/// Moodle skips a student whose record was touched after the download, and gives no warning.
fn count_changes(Worksheet { columns, .. }: &Worksheet, rows: &[GradedRow]) -> String {
    let changes = |row: &&GradedRow| {
        let cells = &row.participant.cells;
        let is_locked = NO.contains(&cells[columns.can_be_changed].trim());
        !is_locked && columns::number(&cells[columns.grade]) != Some(row.grade)
    };
    match rows.iter().filter(changes).count() {
        0 => "The upload changes 0 grades. Upload it all the same, since the worksheet may show \
              rounded grades"
            .into(),
        count => format!(
            "The upload changes {}. If Moodle lists as many or more, confirm. If it lists fewer, try a \
             fresh worksheet once. If it still lists fewer, tick the box that allows updating newer \
             records, confirm, and enter any missing 0 by hand",
            counted(count, "grade")
        ),
    }
}

/// What holds for all the grades that were filled in.
fn advice(Worksheet { headings, columns, maximum, .. }: &Worksheet) -> Vec<String> {
    let mut lines = vec![
        "Moodle skips the rows that cannot be changed, so enter their grades by hand. Drafts are graded too".into(),
        format!("The marks are scaled to the worksheet's maximum, which is {maximum}"),
    ];
    if !columns.are_named {
        let heading = quoted(headings[columns.grade].trim());
        lines.push(format!(
            "The grades go into the column {heading}, so check that it is Moodle's own"
        ));
    }
    lines
}

/// The error completes a sentence about a student whose grade stays as it is.
fn scaled(graded: &Graded, maximum: f64) -> Result<f64, &'static str> {
    let Points { earned, possible } = graded.points().ok_or("was not graded")?;
    let left_out: f64 = graded.left_out().map(|mark| mark.weight).sum();
    if possible <= left_out {
        return Err("was not graded, since too few of the checks could be run");
    }
    Ok(((earned / possible * maximum * 100.0).round() / 100.0).min(maximum))
}

/// We cannot read the teacher's language, so each value of the column is quoted, with its count. Only
/// the commonest has no names, unless it is a "No" in English or in Slovak.
fn count_values(
    sheet: &Worksheet,
    rows: &[GradedRow],
    column: usize,
    named: impl Fn(&GradedRow) -> String,
) -> Vec<String> {
    let heading = quoted(sheet.headings[column].trim());
    let mut students: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for row in rows {
        // The later parts of a status say whether it is graded or late.
        let first_part =
            row.participant.cells[column].split(" - ").next().unwrap_or_default().trim();
        students.entry(first_part).or_default().push(named(row));
    }
    let mut values = Vec::from_iter(students);
    values.sort_by_key(|(_, names)| Reverse(names.len()));
    let second_most = values.get(1).map_or(0, |(_, names)| names.len());
    let line = |(value, names): &(&str, Vec<String>)| {
        let rows = counted(names.len(), "graded row");
        let count = format!("{heading} is {} in {rows}", quoted(value));
        let is_usual = names.len() > second_most && !NO.contains(value);
        if is_usual { count } else { format!("{count}: {}", names.join(", ")) }
    };
    values.iter().map(line).collect()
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
