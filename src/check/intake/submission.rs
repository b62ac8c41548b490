//! One student's entry in a class, or one operand.

use std::ffi::OsString;
use std::path::PathBuf;

use super::moodle::Owner;

#[derive(Clone)]
pub struct Submission {
    /// The operand, or the entry in the download.
    pub name: String,
    /// None for an operand.
    pub student: Option<String>,
    /// What a person calls it. No two students of a class have the same.
    pub title: String,
    /// None unless Moodle named the entry.
    pub owner: Option<Owner>,
    /// The folder for its page.
    pub page_folder: OsString,
    /// Moodle may give a student several entries.
    pub paths: Vec<PathBuf>,
    /// Reasons for the teacher to look at its row.
    pub flags: Vec<String>,
    /// What to say if there is nothing at an operand's path.
    pub absence: Option<String>,
}
