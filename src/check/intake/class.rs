//! The students in a class's folder.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::moodle::{MoodleEntry, Owner};
use super::submission::Submission;
use super::tree::Tree;
use crate::files::names::{is_c, is_hidden, is_k_module, is_zip};
use crate::text;

/// The names that one student gives to their own files and folders, less any extension.
const OWN_NAMES: [&str; 8] = ["hof", "include", "k", "main", "ps2", "src", "ui", "z2"];
/// The tables that a teacher keeps beside a class. No student hands in one of these alone.
const TABLE_EXTENSIONS: [&str; 4] = ["csv", "json", "xlsx", "xml"];

pub struct Class {
    /// In the order of their names.
    pub students: Vec<Submission>,
    /// The entries that were taken for reports.
    pub reports: Vec<String>,
}

/// Each entry at the top is one student.
pub fn read(folder: &Path, is_report: &dyn Fn(&Path) -> bool) -> io::Result<Class> {
    let is_no_student = |path: &PathBuf| {
        let is_table = path.is_file()
            && TABLE_EXTENSIONS.iter().any(|&end| path.extension() == Some(end.as_ref()));
        owner(path).is_none() && (is_table || is_report(path))
    };
    let (mut reports, mut entries): (Vec<_>, Vec<_>) =
        list(folder)?.into_iter().partition(is_no_student);
    let mut doubt = None;
    while let [only] = &entries[..]
        && only.is_dir()
        && !only.is_symlink()
        && owner(only).is_none()
    {
        let (more, inner): (Vec<_>, Vec<_>) = list(only)?.into_iter().partition(is_no_student);
        if !is_class(&inner) {
            let is_plain = inner.len() < 2 || inner.iter().any(|path| has_own_name(path));
            doubt = (!is_plain)
                .then_some("this lone folder was taken for one student's, and not for a class");
            break;
        }
        reports.extend(more);
        entries = inner;
    }

    entries.sort_by_cached_key(|path| (owner(path), path.clone()));
    let is_one_student =
        |one: &PathBuf, other: &PathBuf| owner(one).is_some_and(|one| Some(one) == owner(other));
    let mut students = Vec::from_iter(entries.chunk_by(is_one_student).map(submission));
    tell_apart(&mut students);
    students.iter_mut().for_each(|student| student.flags.extend(doubt.map(String::from)));
    students
        .sort_by_cached_key(|student| (text::plain_letters(&student.title), student.title.clone()));
    let name = |path: &PathBuf| text::path(path.file_name().unwrap_or_default().as_ref());
    Ok(Class { students, reports: reports.iter().map(name).collect() })
}

fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    let mut paths = Vec::from_iter(
        entries.iter().filter(|entry| !is_hidden(entry.file_name())).map(|entry| entry.path()),
    );
    paths.sort();
    Ok(paths)
}

/// Whether these entries of a lone folder are students, and not the files of one.
fn is_class(entries: &[PathBuf]) -> bool {
    let could_be_student = |path: &&PathBuf| path.is_dir() || is_c(path) || is_zip(path);
    let students = entries.iter().filter(could_be_student).count();
    entries.iter().any(|path| owner(path).is_some())
        || (!entries.iter().any(|path| has_own_name(path))
            && (students > 1 || students == entries.len()))
}

/// Whether the `folder` is no class, but the root or the `ps2/` of the only K project in it.
pub fn is_one_project(folder: &Path) -> bool {
    let files = Tree::below(folder).files;
    let modules = files.iter().filter(|file| is_k_module(file) && !is_hidden(file));
    let homes = BTreeSet::from_iter(modules.filter_map(|file| file.parent()));
    let is_in_place = ["", "ps2"].iter().any(|home| homes == [Path::new(home)].into());
    is_in_place && !files.iter().any(|file| is_zip(file))
}

fn has_own_name(path: &Path) -> bool {
    OWN_NAMES.iter().any(|name| stem(path).eq_ignore_ascii_case(name))
}

fn owner(entry: &Path) -> Option<Owner> {
    Some(MoodleEntry::parse(entry.file_name()?)?.owner)
}

fn submission(entries: &[PathBuf]) -> Submission {
    let (first, owner) = (&entries[0], owner(&entries[0]));
    let student = match &owner {
        Some(owner) => owner.name.clone(),
        None => text::composed(text::readable(stem(first).as_encoded_bytes()).chars()),
    };
    let is_flat = MoodleEntry::parse(first.file_name().unwrap_or_default())
        .is_some_and(|entry| !entry.rest.is_empty());
    let is_nobodys = owner.as_ref().is_some_and(|owner| owner.number.is_none());
    Submission {
        name: text::path(first.file_name().unwrap_or_default().as_ref()),
        title: student.clone(),
        student: Some(student),
        page_folder: match &owner {
            Some(owner) if is_flat => owner.feedback_folder().into(),
            _ => stem(first),
        },
        owner,
        paths: entries.into(),
        flags: Vec::from_iter(
            is_nobodys
                .then(|| "this is a team's entry, and it does not say who is in the team".into()),
        ),
        absence: None,
    }
}

/// Namesakes get their numbers. Under blind marking, that is everyone.
fn tell_apart(students: &mut [Submission]) {
    let mut counts = BTreeMap::new();
    for student in students.iter() {
        *counts.entry(student.title.clone()).or_insert(0) += 1;
    }
    let is_blind = |name: &str| name == "Participant" || (counts.len() == 1 && counts[name] > 2);
    for student in students {
        let number = student.owner.as_ref().and_then(|owner| owner.number);
        match number {
            Some(number) if is_blind(&student.title) => {
                student.title += &format!(" {number}");
                student.student = Some(student.title.clone());
            }
            _ if counts[&student.title] == 1 => {}
            Some(number) => student.title += &format!(" ({number})"),
            None => student.title += &format!(" ({})", student.name),
        }
    }
}

/// A folder's name, or a file's without its extension. `.c.txt` is one extension.
pub fn stem(path: &Path) -> OsString {
    let once = if path.is_dir() { path.file_name() } else { path.file_stem() }
        .unwrap_or(OsStr::new("submission"));
    let has_another = !path.is_dir()
        && (is_c(once.as_ref()) || Path::new(once).extension() == Some("tar".as_ref()));
    if has_another { Path::new(once).file_stem().unwrap_or(once).into() } else { once.into() }
}
