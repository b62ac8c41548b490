//! `race check`, `race cases` and `race compare`.
//!
//! `suite` and `folder` supply the cases, `trial` runs a `program` on them, `judge` and `blame`
//! name what is wrong in each run, and `grade` turns that into points and, through `shrink`, into
//! small examples.

mod blame;
pub mod case;
mod events;
pub mod folder;
mod goals;
mod grade;
mod judge;
mod output;
mod program;
pub mod rubric;
mod shrink;
pub mod suite;
mod symptom;
mod trial;

use std::path::Path;

use self::case::Case;
use self::program::{Compiler, Grader, MEMORY_MIB};
use super::graded::{Assignment, Fault};
use super::parallel::Jobs;
use super::runner::{End, Run, Runner};
use super::{Report, Settings, Submission, counted, grade_class};
use crate::failure::Failure;
use crate::text::{Chars, Encoding, Forgiven, Strictness};

/// Grades the submissions on the cases in `folder`, or else on the built-in suite.
pub fn check(
    submissions: &[Submission],
    settings: &Settings,
    folder: Option<&Path>,
    strictness: Strictness,
) -> Result<Report, Failure> {
    let Settings { count, seed, timeout, jobs } = *settings;
    let jobs = Jobs::new(jobs);
    let (source, (cases, notes)) = match folder {
        Some(folder) => (folder.display().to_string(), folder::read(folder, &jobs)?),
        None => {
            let cases = suite::generate(count, seed).into_iter().map(|(_, case)| case).collect();
            (format!("the built-in suite, seed {seed}"), (cases, Vec::new()))
        }
    };
    let has_source = submissions.iter().any(|submission| program::is_source(&submission.path));
    let compiler = has_source.then(Compiler::from_environment).transpose()?;

    let mut setup = vec![
        format!("{} from {source}", counted(cases.len(), "case")),
        format!("Limits for each run: {} s, {MEMORY_MIB} MiB of memory", timeout.as_secs_f64()),
    ];
    setup.extend(compiler.iter().map(|compiler| format!("Compiler: {}", compiler.command_line)));
    setup.extend(notes.iter().map(|note| format!("Note: {note}")));

    let class = Runner::with(|runner| {
        let grader = Grader { runner, jobs, compiler, timeout, strictness };
        grade_class(submissions, &grader.jobs, |one| grade::grade(&grader, &cases, one))
    })?;
    Ok(Report { assignment: Assignment::Race, setup, class })
}

/// Judges a saved output. Returns its faults and what was forgiven, or why `input` is no case.
pub fn compare(
    input: &[u8],
    mut saved: Vec<u8>,
    strictness: Strictness,
) -> Result<(Vec<Fault>, Option<String>), String> {
    let case = Case::read("", input)?;
    // That is the doing of the shell that saved it, and not of the program.
    let is_recoded = Encoding::is_marked(&saved) && strictness == Strictness::Forgiving;
    if is_recoded {
        saved = Chars::decode_all(&saved).into();
    }
    let mut forgiven = output::forgiven(&saved);
    forgiven.extend(is_recoded.then_some(Forgiven::Encoding));

    // A file has no exit status, so it gets the right one.
    let run = Run { end: End::Exited(case.status().into()), stdout: saved, stderr: Vec::new() };
    let mut symptoms = judge::judge(&case, &run, strictness);
    symptoms.sort_by_key(|symptom| symptom.clause);
    let note = Forgiven::note(&forgiven).filter(|_| symptoms.is_empty());
    Ok((symptoms.into_iter().map(|symptom| grade::fault(&case, symptom, [])).collect(), note))
}
