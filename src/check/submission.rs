//! Who is graded, and on which files.

use std::path::{Path, PathBuf};

use crate::text;

#[derive(Clone)]
pub struct Submission {
    pub name: String,
    pub path: PathBuf,
    pub student: Option<String>,
}

impl Submission {
    pub fn at(path: &Path) -> Self {
        Self { name: text::path(path), path: path.into(), student: None }
    }
}
