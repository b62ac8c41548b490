//! The pages that an earlier run wrote, read back.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::{INDEX, href, index_title};
use crate::check::Report;
use crate::check::intake::submission::Submission;
use crate::check::report::wording;
use crate::check::results::graded::Assignment;
use crate::text::{self, markup, without_markup};

/// The section of an index that links to the kept ones.
pub const HEADING: &str = "From an earlier run";

/// A student's page or an index. Its title and its names are markup.
pub struct EarlierPage {
    pub(super) path: PathBuf,
    /// It names the assignment, and then the student or the class.
    pub(super) title: String,
    /// The students in an index: the page of each, as its link spells it, and the name.
    pub(super) students: BTreeMap<String, String>,
    /// The options and the version that gave an index's marks.
    grader: Option<String>,
}

impl EarlierPage {
    pub fn new(path: PathBuf, html: &str) -> Self {
        Self {
            path,
            title: title_of(html).into(),
            students: students(html),
            grader: grader_of(html).map(without_markup),
        }
    }

    /// The name of a folder from Moodle says whose it is. Many students may have a `z2`.
    pub(super) fn is_for(&self, assignment: Assignment, submission: &Submission) -> bool {
        let student = self.title.strip_prefix(&format!("{}: ", assignment.title()));
        student.is_some_and(|name| submission.owner.is_some() || name == markup(&submission.title))
    }

    /// Both `Grader:` lines, if this index is for the same assignment and has another. Else nothing.
    fn other_grading(&self, report: &Report) -> Vec<String> {
        let now = wording::grader(report);
        match &self.grader {
            Some(then) if self.title == index_title(report) && *then != now => vec![
                format!(
                    "This run's options or version differ from those of the earlier run in {}, so its \
                     marks may not be comparable.",
                    text::path(&self.path)
                ),
                format!("This run: {now}"),
                format!("That run: {then}"),
            ],
            _ => Vec::new(),
        }
    }
}

/// What to warn of for each of the `kept` indexes, which come oldest first. `pages` are this run's.
/// An earlier run matters only while it is the last one for some student.
pub fn other_gradings(
    report: &Report,
    pages: &[PathBuf],
    kept: &[EarlierPage],
) -> Vec<Vec<String>> {
    let mut graded_later = BTreeSet::from_iter(pages.iter().map(|page| href(page)));
    let mut warnings = vec![Vec::new(); kept.len()];
    for (index, warning) in kept.iter().zip(&mut warnings).rev() {
        if index.students.keys().any(|page| !graded_later.contains(page)) {
            *warning = index.other_grading(report);
        }
        graded_later.extend(index.students.keys().cloned());
    }
    warnings
}

/// Whether the `new` index has another `Grader:` line than the `old` one, or lacks one of its students.
/// That line names the assignment too.
pub fn drops_record(old: &str, new: &str) -> bool {
    let now = students(new);
    grader_of(old) != grader_of(new) || students(old).keys().any(|page| !now.contains_key(page))
}

/// The `old` index, with a line at the top that leads to the new one.
pub fn as_kept(old: &str) -> String {
    let line = format!(
        "<p class=\"warning\">These marks are from an earlier run. A later one is in \
         <a href=\"{INDEX}\">{INDEX}</a>, and the links below open the newest pages.</p>"
    );
    old.replacen("<h1>", &format!("{line}\n<h1>"), 1)
}

fn title_of(html: &str) -> &str {
    let title =
        html.lines().find_map(|line| line.strip_prefix("<title>")?.strip_suffix("</title>"));
    title.unwrap_or_default()
}

fn grader_of(html: &str) -> Option<&str> {
    let mut faint = html
        .lines()
        .filter_map(|line| line.strip_prefix("<p class=\"faint\">")?.strip_suffix("</p>"));
    faint.rfind(|line| line.starts_with("Grader: "))
}

/// The students whom an index has marks for.
fn students(html: &str) -> BTreeMap<String, String> {
    let own = html.split("<h2>").skip(1).filter(|section| !section.starts_with(HEADING));
    let links = own.flat_map(|section| section.split("<a href=\"").skip(1));
    let students = links.filter_map(|rest| rest.split('<').next()?.split_once("\">"));
    students.map(|(page, name)| (page.into(), name.into())).collect()
}
