//! `race check`, `race cases` and `race compare`.
//!
//! `suite` and `folder` supply the cases, `trial` runs a `program` on them, `judge` and `blame`
//! name what is wrong in each run, and `grade` turns that into points and, through `shrink`, into
//! small examples.

mod blame;
mod build;
pub mod case;
mod edges;
mod events;
pub mod folder;
mod goals;
mod grade;
mod group;
mod hunt;
mod judge;
mod output;
mod program;
pub mod rubric;
mod scoring;
mod shrink;
pub mod suite;
mod symptom;
mod trial;

use std::path::Path;

use self::build::{Builder, Request};
use self::case::Case;
use self::grade::Grader;
use super::graded::{Assignment, Fault};
use super::run::{End, MEMORY_MIB, Run, STACK_MIB};
use super::runner::Runner;
use super::{Report, Settings, Submission, counted, grade_class, is_c};
use crate::failure::Failure;
use crate::text::{self, Chars, Encoding, Forgiven, Strictness};

pub struct Options<'a> {
    /// Cases in place of the built-in suite.
    pub folder: Option<&'a Path>,
    pub strictness: Strictness,
}

pub fn check(
    submissions: &[Submission],
    settings: &Settings,
    options: &Options,
) -> Result<Report, Failure> {
    let (&Settings { count, seed, timeout, .. }, &Options { folder, strictness }) =
        (settings, options);
    let has_source = submissions.iter().any(|submission| is_c(&submission.path));
    let request = has_source.then(Request::from_environment).transpose()?;
    let tools = request.as_ref().map_or(&[][..], |request| &request.paths);

    Runner::with(settings, tools, |runner| {
        let (origin, (cases, mut notes)) = match folder {
            Some(folder) => (text::path(folder), folder::read(folder, &runner.jobs)?),
            None => (
                format!("the built-in suite, seed {seed}"),
                (suite::generate(count, seed), Vec::new()),
            ),
        };
        if !suite::is_full(count) {
            let least = suite::default_count();
            notes.push(format!(
                "a --count below {least} leaves out the edges, so the seed may decide a mark"
            ));
        }
        let mut setup = vec![
            format!("{} from {origin}", counted(cases.len(), "case")),
            format!(
                "Limits for each run: {} s, {MEMORY_MIB} MiB of memory, {STACK_MIB} MiB of stack. {}",
                timeout.as_secs_f64(),
                runner.policy.describe()
            ),
        ];
        runner.prove()?;
        let builder = request.as_ref().map(|request| Builder::new(runner, request)).transpose()?;
        if let Some((request, Builder { compiler, own_flags, .. })) =
            request.as_ref().zip(builder.as_ref())
        {
            let (version, own) = (compiler.version(), own_flags.join(" "));
            setup.push(format!("Compiler: {} ({version}, after {own})", request.command_line));
        }
        setup.extend(notes.iter().map(|note| format!("Note: {note}")));

        let hunts = folder.is_none() && suite::is_full(count);
        let grader = Grader { runner, builder, cases: &cases, hunts, timeout, strictness };
        let class = grade_class(runner, Assignment::Race, submissions, |one| grader.grade(one))?;
        Ok(Report { assignment: Assignment::Race, setup, class })
    })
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
    symptoms.retain(|symptom| !symptom.is_consequence);
    symptoms.sort_by_key(|symptom| symptom.clause);
    let note = Forgiven::note(&forgiven).filter(|_| symptoms.is_empty());
    Ok((symptoms.into_iter().map(|symptom| grade::fault(&case, symptom, [])).collect(), note))
}
