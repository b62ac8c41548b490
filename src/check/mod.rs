//! Grading: runs students' programs against the port, and says which rule they break.

pub mod game;
mod parallel;
pub mod race;
pub mod report;
mod runner;
mod scratch;
mod tool;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use self::report::Graded;
use crate::failure::Failure;
use crate::text;

/// Draws the generated cases. It is named, and not `SmallRng`, so that a seed keeps its meaning.
type Random = rand::rngs::Xoshiro256PlusPlus;

pub struct Settings {
    /// How many cases to generate, if not the checker's own number.
    pub count: Option<usize>,
    pub seed: u64,
    /// For one run of a graded program.
    pub timeout: Duration,
    pub jobs: usize,
}

/// Grades the submissions side by side. Each gets an equal share of the `jobs` to use in turn.
fn grade_class(
    submissions: &[PathBuf],
    jobs: usize,
    grade: impl Fn(&Path, usize) -> Result<Graded, Failure> + Sync,
) -> Result<Vec<Graded>, Failure> {
    let at_once = jobs.min(submissions.len());
    let started = Mutex::new(0);
    let class = parallel::map(submissions, at_once, |submission| {
        if let Ok(mut started) = started.lock() {
            *started += 1;
            let name = submission.file_name().unwrap_or_default().to_string_lossy();
            show_progress(&format!(
                "checking {started} of {}: {}",
                submissions.len(),
                text::quoted(&name)
            ));
        }
        grade(submission, jobs / at_once)
    });
    show_progress("");
    class
}

/// Rewrites one line of a terminal, with no escape sequence that a dumb one would print.
fn show_progress(line: &str) {
    if io::stderr().is_terminal() {
        let _ = io::stderr().write_all(format!("\r{line:<70.70}\r").as_bytes());
    }
}

/// "1 case", "2 cases".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
