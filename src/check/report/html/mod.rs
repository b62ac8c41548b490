//! The reports for a browser: an index for the teacher, and a page for each student.
//!
//! A page is one file with no script. All text from a submission goes through [`markup`].

mod drawings;
mod index;
mod student;

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::check::Report;
use crate::text::{self, markup};

pub const INDEX: &str = "index.html";
pub const STUDENT_PAGE: &str = "feedback.html";

/// How our page at `path`, from the report's folder, begins. A copy elsewhere is the teacher's own.
pub fn signature(path: &Path) -> String {
    let place = markup(&text::path(path));
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"generator\" content=\"race-and-k {place}\">"
    )
}

/// Each page with its path from the report's folder. They are made one at a time.
pub fn render(report: &Report) -> impl Iterator<Item = (PathBuf, String)> {
    let paths = student_paths(report);
    let index = page(INDEX.as_ref(), "Class", "wide", &index::body(report, &paths));
    let students = report.class.iter().zip(paths).map(|(graded, path)| {
        let text = page(
            &path,
            &graded.submission.title,
            "narrow",
            &student::body(report.assignment, graded),
        );
        (path, text)
    });
    students.chain([(INDEX.into(), index)])
}

/// Folders that differ even where letter case does not count.
fn student_paths(report: &Report) -> Vec<PathBuf> {
    let key = |name: &OsStr| text::path(name.as_ref()).to_lowercase();
    let mut taken = BTreeSet::from([INDEX, "", ".", ".."].map(String::from));
    let mut path = |stem: &OsString| {
        let numbered = (2..)
            .map(|number| [stem.as_os_str(), format!("({number})").as_ref()].join(" ".as_ref()));
        let free = [stem.clone()].into_iter().chain(numbered).find(|name| taken.insert(key(name)));
        Path::new(&free.expect("some number is free")).join(STUDENT_PAGE)
    };
    report.class.iter().map(|graded| path(&graded.submission.page_folder)).collect()
}

fn page(path: &Path, title: &str, width: &str, body: &str) -> String {
    format!(
        "{}\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{}</title>\n<style>\n{}</style>\n<body class=\"{width}\">\n{body}</body></html>\n",
        signature(path),
        markup(title),
        include_str!("style.css"),
    )
}

/// An element that holds only text. `tag` may go on with attributes.
fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{}>\n", markup(text), tag.split(' ').next().unwrap_or(tag))
}

/// The same for each of the `lines`.
fn elements(tag: &str, lines: impl IntoIterator<Item: AsRef<str>>) -> String {
    lines.into_iter().map(|line| element(tag, line.as_ref())).collect()
}
