//! Grading: runs students' programs against the port, and says which rule they break.
//!
//! Both graders use these words, each for one thing:
//!
//! | Word | Meaning |
//! |---|---|
//! | submission | One student's files |
//! | grader | What is the same for every submission: the cases, the tools and the limits |
//! | case, call | One input of a race; one call of a K function |
//! | run | One execution of a program: its output, and how it ended |
//! | rule, clause | A name that reports show, such as `swap`; one way to break it |
//! | symptom | One thing that is wrong in one run |
//! | fault | The symptoms that have one cause, told once |
//! | evidence | A value that shows a fault: two lines, three boards, a line of source |
//! | check | What passes or fails as a whole: a scenario of the race, or a check of K |
//! | graded | All the results of one submission, which the reports only render |
//! | host error | A failure of this machine, which is never a submission's fault |

mod evidence;
pub mod game;
mod graded;
mod host;
mod parallel;
pub mod race;
pub mod report;
mod runner;
mod scratch;
mod submission;
mod tool;

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

use self::graded::Graded;
pub use self::graded::Report;
use self::host::HostError;
use self::parallel::Jobs;
pub use self::submission::Submission;
use crate::text;

/// Draws the generated cases. It is named, and not `SmallRng`, so that a seed keeps its meaning.
type Random = rand::rngs::Xoshiro256PlusPlus;

pub struct Settings {
    /// How many cases to generate, if not the grader's own number.
    pub count: Option<usize>,
    pub seed: u64,
    /// For one run of a graded program.
    pub timeout: Duration,
    pub jobs: usize,
}

fn grade_class(
    submissions: &[Submission],
    jobs: &Jobs,
    grade: impl Fn(&Submission) -> Result<Graded, HostError> + Sync,
) -> Result<Vec<Graded>, HostError> {
    let started = Mutex::new(0);
    let class = jobs.map(submissions, |submission| {
        if let Ok(mut started) = started.lock() {
            *started += 1;
            let name = text::quoted(&submission.name);
            show_progress(&format!("checking {started} of {}: {name}", submissions.len()));
        }
        grade(submission)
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
