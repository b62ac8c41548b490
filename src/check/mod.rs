//! Grading: runs students' programs against the port, and says which rule they break.
//!
//! Data goes one way: `intake` finds the submissions, `race` or `game` builds, runs and judges them
//! through `exec`, `causes` and `memory` explain them, `gradebook` scales the marks for Moodle, and
//! `report` turns the `results` into text.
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
//! | attempt | One case or call, with its run and its symptoms |
//! | repair | A change of a program or of its surroundings, made to see which symptoms vanish |
//! | version | A program with the repairs that have been kept |
//! | fault | The symptoms that have one cause, told once |
//! | evidence | A value that shows a fault: two lines, three boards, a line of source |
//! | check, mark | What passes or fails as a whole, such as a scenario of the race; its result |
//! | edge | A case of the built-in suite that no seed changes |
//! | graded | All the results of one submission, which the reports only render |
//! | host error | A failure of this machine or of the grader, which is never a submission's fault |

mod causes;
mod exec;
pub mod game;
pub mod gradebook;
mod intake;
mod memory;
pub mod race;
pub mod report;
mod results;
mod zip;

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

use self::exec::host::{HostError, catch_panic};
use self::exec::parallel::Jobs;
use self::intake::submission::Submission;
use self::results::graded::Graded;
use self::results::report::Setup;
use crate::text;

pub use self::intake::Intake;
pub use self::intake::worksheet::Worksheet;
pub use self::results::graded::Assignment;
pub use self::results::marking::Marking;
pub use self::results::report::Report;

/// Draws the generated cases. It is named, and not `SmallRng`, so that a seed keeps its meaning.
type Random = rand::rngs::Xoshiro256PlusPlus;

pub struct Settings {
    /// How many cases to generate, if not the grader's own number.
    pub count: Option<usize>,
    pub seed: u64,
    /// For one run of a graded program.
    pub timeout: Duration,
    pub jobs: usize,
    pub is_sandboxed: bool,
}

/// A submission that meets a host error is tried again, alone. If that fails too, it is not graded.
fn grade_class(
    jobs: &Jobs,
    is_interrupted: impl Fn() -> bool + Sync,
    marking: &Marking,
    setup: Setup,
    submissions: &[Submission],
    grade: impl Fn(&Submission) -> Result<Graded, HostError> + Sync,
) -> Result<Report, HostError> {
    let assignment = marking.assignment;
    let started = Mutex::new(0);
    let attempt = |submission: &Submission| match catch_panic(|| grade(submission)).flatten() {
        Err(error) if is_interrupted() => Err(error),
        result => Ok(result.map(|graded| Graded {
            flags: [&submission.flags[..], &graded.flags].concat(),
            ..graded
        })),
    };
    let first_attempts = jobs.map(submissions, |submission| {
        if let Ok(mut started) = started.lock() {
            *started += 1;
            let name = text::quoted(&submission.title);
            show_progress(&format!("checking {started} of {}: {name}", submissions.len()));
        }
        attempt(submission)
    });
    show_progress("");
    jobs.go_alone();
    let settle = |(submission, first): (_, Result<_, _>)| {
        let last = if first.is_ok() { first } else { attempt(submission)? };
        Ok(last.unwrap_or_else(|error| Graded::not_at_all(submission, assignment, error)))
    };
    let mut class = submissions
        .iter()
        .zip(first_attempts?)
        .map(settle)
        .collect::<Result<Vec<_>, HostError>>()?;
    class.iter_mut().for_each(|graded| marking.apply(graded));
    Ok(Report { setup, marking: marking.clone(), class, gradebook: Vec::new() })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_leaves_only_its_own_submission_not_graded() {
        let jobs = Jobs::new(2);
        let setup = Setup::default();
        let marking = Marking::new(Assignment::Game, None, false).unwrap();
        let class = ["a", "b", "c"].map(|name| intake::operand(name.as_ref()));
        let report = grade_class(
            &jobs,
            || false,
            &marking,
            setup,
            &class,
            |submission| {
                jobs.map(&[1, 2], |_| {
                    assert!(submission.name != "b", "on purpose");
                    Ok(())
                })?;
                Ok(Graded::new(submission, Assignment::Game, Vec::new(), |_| None))
            },
        );
        let class = report.unwrap().class;
        let is_graded = Vec::from_iter(class.iter().map(|graded| graded.points().is_some()));
        assert_eq!(is_graded, [true, false, true]);
        assert!(class[1].host_error.as_ref().unwrap().0.contains("(on purpose)"));
    }
}
