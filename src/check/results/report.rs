//! The results of a whole run.

use std::path::PathBuf;
use std::time::Duration;

use super::graded::{Graded, Outcome};
use super::marking::Marking;

pub struct Report {
    pub setup: Setup,
    pub marking: Marking,
    pub class: Vec<Graded>,
    /// What the teacher should know before an upload, a sentence to a line.
    pub gradebook: Vec<String>,
}

/// How the grading was set up.
#[derive(Default)]
pub struct Setup {
    /// A sentence to a line.
    pub lines: Vec<String>,
    /// Neither applies to a teacher's own cases.
    pub seed: Option<u64>,
    pub count: Option<usize>,
    pub timeout: Duration,
    pub is_sandboxed: bool,
    /// The folder with a teacher's own cases.
    pub cases: Option<PathBuf>,
    pub is_strict: bool,
    /// The names and values of `CC` and `CFLAGS`, if they were set and a source was compiled.
    pub variables: Vec<(&'static str, String)>,
}

impl Report {
    pub fn has_failure(&self) -> bool {
        self.class.iter().any(|graded| graded.count(Outcome::Fail) > 0)
    }
}
