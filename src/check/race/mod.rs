//! `race check`, `race cases` and `race compare`.
//!
//! `suite` and `folder` supply the cases, `trial` runs a `program` on them, `judge` and `blame`
//! name what is wrong in each run, and `grade` turns that into points and, through `shrink`, into
//! small examples.

mod blame;
mod case;
mod events;
pub mod folder;
mod goals;
mod grade;
mod judge;
mod output;
mod program;
mod rubric;
mod shrink;
pub mod suite;
mod trial;

use std::path::{Path, PathBuf};

use self::case::Case;
use self::grade::Diagnosis;
pub use self::output::Strictness;
use self::program::{Bench, Compiler, MEMORY_MIB};
use super::report::{Report, readable};
use super::runner::{End, Run, Runner};
use super::{Settings, counted, grade_class};
use crate::failure::Failure;
use crate::text::{Chars, Encoding};

/// Grades the submissions on the cases in `folder`, or else on the built-in suite.
pub fn check(
    submissions: &[PathBuf],
    settings: &Settings,
    folder: Option<&Path>,
    strictness: Strictness,
) -> Result<Report, Failure> {
    let Settings { count, seed, timeout, jobs } = *settings;
    let (source, (cases, notes)) = match folder {
        Some(folder) => (folder.display().to_string(), folder::read(folder, jobs)?),
        None => {
            let cases = suite::generate(count, seed).into_iter().map(|(_, case)| case).collect();
            (format!("the built-in suite, seed {seed}"), (cases, Vec::new()))
        }
    };
    let has_source = submissions.iter().any(|submission| program::is_source(submission));
    let compiler = has_source.then(Compiler::from_environment).transpose()?;

    let mut preamble = vec![
        format!("{} from {source}", counted(cases.len(), "case")),
        format!("Limits for each run: {} s, {MEMORY_MIB} MiB of memory", timeout.as_secs_f64()),
    ];
    preamble.extend(compiler.iter().map(|compiler| format!("Compiler: {}", compiler.command_line)));
    preamble.extend(notes.iter().map(|note| format!("Note: {note}")));

    let class = Runner::with(|runner| {
        let bench = Bench { runner, compiler, timeout, strictness };
        grade_class(submissions, jobs, |submission, jobs| {
            grade::grade(&bench, &cases, submission, jobs)
        })
    })?;
    Ok(Report { command: "race check", preamble, columns: grade::columns(), class })
}

/// Judges a saved output. Returns the diagnosis and whether it passed, or why `input` is no case.
pub fn compare(
    input: &[u8],
    mut saved: Vec<u8>,
    strictness: Strictness,
) -> Result<(String, bool), String> {
    let case = Case::read("", input)?;
    // That is the doing of the shell that saved it, and not of the program.
    let is_recoded =
        Encoding::of(&saved) != Encoding::Bytes || saved.starts_with("\u{feff}".as_bytes());
    let mut forgiven = Vec::new();
    if is_recoded && strictness == Strictness::Forgiving {
        saved = Chars::decode_all(&saved).into();
        forgiven.push("the file's encoding");
    }
    forgiven.extend(output::forgiven(&saved));

    // A file has no exit status, so it gets the right one.
    let run = Run { end: End::Exited(case.status().into()), stdout: saved, stderr: Vec::new() };
    let mut faults = judge::judge(&case, &run, strictness);
    faults.sort_by_key(|fault| fault.clause);
    let passed = faults.is_empty();

    let mut lines = vec![format!("The output is {}.", if passed { "correct" } else { "wrong" })];
    lines.extend(
        forgiveness_note(forgiven).filter(|_| passed).map(|note| format!("  Note: {note}")),
    );
    for judge::Fault { clause, evidence, .. } in faults {
        let input = Some(case.input.clone());
        lines.extend(readable::finding(
            &Diagnosis { clause, costs: [].into(), input, evidence }.finding(),
        ));
    }
    Ok((readable::join(&lines), passed))
}

fn forgiveness_note(forgiven: impl IntoIterator<Item = &'static str>) -> Option<String> {
    let list = Vec::from_iter(forgiven).join(", ");
    (!list.is_empty()).then(|| format!("forgave {list} (--strict forgives nothing)"))
}
