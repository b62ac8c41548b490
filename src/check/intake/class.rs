//! The students in a class's folder.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::source::is_c;
use super::{Submission, is_litter};
use crate::text;

const MOODLE_MARK: &str = "_assignsubmission_";

/// Each top-level entry is one student, in the order of their names.
pub fn students(folder: &Path, reports: &[PathBuf]) -> io::Result<Vec<Submission>> {
    let mut entries = entries(folder, reports)?;
    while let [only] = &entries[..]
        && is_wrapper(only)
    {
        entries = self::entries(only, reports)?;
    }
    let is_one_student =
        |one: &PathBuf, other: &PathBuf| moodle(one).is_some_and(|id| Some(id) == moodle(other));
    Ok(entries.chunk_by(is_one_student).map(submission).collect())
}

fn entries(folder: &Path, reports: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let reports = Vec::from_iter(reports.iter().filter_map(|path| path.canonicalize().ok()));
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !is_litter(&entry.file_name())
            && !entry.path().canonicalize().is_ok_and(|real| reports.contains(&real))
        {
            entries.push(entry.path());
        }
    }
    entries.sort();
    Ok(entries)
}

/// A lone folder is a class of one if Moodle named it, or if it is a K project itself.
fn is_wrapper(path: &Path) -> bool {
    let is_project = ["k.c", "ps2/k.c"].iter().any(|name| path.join(name).exists());
    path.is_dir() && !path.is_symlink() && moodle(path).is_none() && !is_project
}

/// The full name and the number in `Full Name_123_assignsubmission_file`.
fn moodle(entry: &Path) -> Option<(String, String)> {
    let name = text::readable(entry.file_name()?.as_bytes());
    let (student, number) = name.split_once(MOODLE_MARK)?.0.rsplit_once('_')?;
    number.bytes().all(|byte| byte.is_ascii_digit()).then(|| (student.into(), number.into()))
}

fn submission(entries: &[PathBuf]) -> Submission {
    let (name, stem) = (entries[0].file_name().unwrap_or_default(), stem(&entries[0]));
    let student =
        moodle(&entries[0]).map_or_else(|| text::readable(stem.as_bytes()), |(student, _)| student);
    Submission {
        name: text::path(name.as_ref()),
        student: Some(student),
        stem,
        paths: entries.into(),
    }
}

/// A folder's name, or a file's without its extension. `.c.txt` is one extension.
pub fn stem(path: &Path) -> OsString {
    let once = if path.is_dir() { path.file_name() } else { path.file_stem() }
        .unwrap_or(OsStr::new("submission"));
    let has_another = !path.is_dir()
        && (is_c(once.as_ref()) || Path::new(once).extension() == Some("tar".as_ref()));
    Path::new(once).file_stem().filter(|_| has_another).unwrap_or(once).into()
}
