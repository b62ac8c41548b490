//! The reports for a browser: an index for the teacher, and a page for each student.
//!
//! A page is one file with no script. All text from a submission goes through [`markup`].

mod drawings;
mod earlier;
mod index;
mod student;

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub use self::earlier::{EarlierPage, as_kept, drops_record, other_gradings};
use crate::check::Report;
use crate::check::intake::submission::Submission;
use crate::check::results::graded::Graded;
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

/// `pages` is from [`student_paths`], and `kept` has the indexes of earlier runs.
pub fn index_page(report: &Report, pages: &[PathBuf], kept: &[EarlierPage]) -> String {
    page(INDEX.as_ref(), &index_title(report), "wide", &index::body(report, pages, kept))
}

fn index_title(report: &Report) -> String {
    format!("{}: the class", report.marking.assignment.title())
}

pub fn student_page(report: &Report, graded: &Graded, path: &Path) -> String {
    let title = format!("{}: {}", report.marking.assignment.title(), graded.submission.title);
    page(path, &title, "narrow", &student::body(report, graded))
}

/// Folders that differ even where letter case does not count, and that hold no page of another student or
/// of the other assignment.
pub fn student_paths(report: &Report, earlier: &[EarlierPage]) -> Vec<PathBuf> {
    let key = |name: &OsStr| text::path(name.as_ref()).to_lowercase();
    let mut taken = BTreeSet::from([INDEX, "", ".", ".."].map(String::from));
    let mut path = |submission: &Submission| {
        let stem = &submission.page_folder;
        let numbered = (2..)
            .map(|number| [stem.as_os_str(), format!("({number})").as_ref()].join(" ".as_ref()));
        let is_anothers = |name: &OsString| {
            earlier.iter().any(|page| {
                page.path.starts_with(name) && !page.is_for(report.marking.assignment, submission)
            })
        };
        let mut names = [stem.clone()].into_iter().chain(numbered);
        let free = names.find(|name| !is_anothers(name) && !taken.contains(&key(name)));
        let free = free.expect("some number is free");
        taken.insert(key(&free));
        Path::new(&free).join(STUDENT_PAGE)
    };
    report.class.iter().map(|graded| path(&graded.submission)).collect()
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

/// The `page` as a link spells it.
fn href(page: &Path) -> String {
    let encoded = |&byte: &u8| match byte {
        b'/' | b'.' | b'_' | b'-' => char::from(byte).into(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    String::from_iter(page.as_os_str().as_encoded_bytes().iter().map(encoded))
}

/// An element that holds only text. `tag` may go on with attributes.
fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{}>\n", markup(text), tag.split(' ').next().unwrap_or(tag))
}

/// The same for each of the `lines`.
fn elements(tag: &str, lines: impl IntoIterator<Item: AsRef<str>>) -> String {
    lines.into_iter().map(|line| element(tag, line.as_ref())).collect()
}
