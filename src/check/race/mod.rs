//! `race check`, `race cases` and `race compare`.
//!
//! `cases/` supplies the inputs, `program/` builds a submission and runs it on them, `judge/` names
//! the symptoms of each run, and `causes/` turns those into faults. `grade` goes through these steps.

pub mod cases;
mod causes;
mod grade;
mod judge;
mod program;

use std::path::{Path, PathBuf};

use self::cases::case::Case;
use self::cases::{folder, suite};
use self::causes::sanitized::Sanitizers;
use self::grade::{Grader, is_ready_made};
use self::judge::symptom::Symptom;
use self::program::executable::Terms;
use self::program::recipe::{Recipe, Request};
use super::exec::run::{End, MEMORY_MIB, Run, STACK_MIB};
use super::exec::runner::Runner;
use super::exec::tool::Tool;
use super::results::evidence::Evidence;
use super::results::graded::{Fault, FaultId};
use super::results::marking::Marking;
use super::results::report::Setup;
use super::{Intake, Report, Settings, counted, grade_class};
use crate::failure::Failure;
use crate::text::{self, Forgiven, Strictness};

pub struct Options<'a> {
    /// Cases in place of the built-in suite.
    pub folder: Option<&'a Path>,
    pub strictness: Strictness,
    pub has_memory_pass: bool,
}

pub fn check(
    intake: &Intake,
    settings: &Settings,
    marking: &Marking,
    options: &Options,
) -> Result<Report, Failure> {
    let (&Settings { count, seed, timeout, .. }, &Options { folder, strictness, has_memory_pass }) =
        (settings, options);
    let (has_source, has_executable) = match intake {
        Intake::Operands(paths) => {
            let is_program = |path: &PathBuf| is_ready_made(path);
            (
                !paths.iter().all(is_program),
                paths.iter().any(|path| path.exists() && is_program(path)),
            )
        }
        Intake::Class { .. } => (true, false),
    };
    let request = has_source.then(Request::from_environment).transpose()?;
    let helpers = ["addr2line", "unzip"].into_iter().filter_map(Tool::find).map(|tool| tool.path());
    let tools =
        &Vec::from_iter(helpers.chain(request.iter().flat_map(|request| request.paths.clone())));

    Runner::with(settings, tools, |runner| {
        runner.prove()?;
        let gathered = intake.gather(runner)?;
        let read_cases = || match folder {
            Some(folder) => folder::read(folder, strictness, &runner.jobs),
            None => Ok((suite::generate(count, seed), Vec::new())),
        };
        let prove_compiler = || {
            let Some(request) = &request else { return Ok((None, None)) };
            let recipe = Recipe::new(runner, request)?;
            let sanitizers =
                has_memory_pass.then(|| Sanitizers::new(runner, &recipe)).transpose()?;
            Ok((Some(recipe), sanitizers))
        };
        let ((cases, mut notes), (recipe, sanitizers)) =
            runner.jobs.join(read_cases, prove_compiler)?;
        let origin = folder.map_or(format!("the built-in suite, seed {seed}"), text::path);
        if !suite::is_full(count) {
            let least = suite::default_count();
            notes.push(format!(
                "a --count below {least} leaves out the fixed cases, so the seed may decide a mark"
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
        notes.extend_from_slice(&gathered.notes);
        if let Some((request, Recipe { compiler, own_flags, .. })) =
            request.as_ref().zip(recipe.as_ref())
        {
            let (version, own) = (compiler.version(), own_flags.join(" "));
            setup.push(format!(
                "Compiler: {} FILE.c -lm ({version}, after {own})",
                request.words.join(" ")
            ));
        }
        if let Some(obstacle) =
            sanitizers.as_ref().and_then(|sanitizers| sanitizers.obstacle.as_ref())
        {
            notes.push(format!("the search for memory errors was skipped: {obstacle}"));
        }
        if has_memory_pass && has_executable {
            setup.push(
                "An executable is not searched for memory errors. Give its .c file for that".into(),
            );
        }
        setup.extend(notes.iter().map(|note| format!("Note: {note}")));

        let count_used = count.unwrap_or_else(suite::default_count);
        let setup = Setup {
            lines: setup,
            seed: folder.is_none().then_some(seed),
            count: folder.is_none().then_some(count_used),
            timeout,
            is_sandboxed: settings.is_sandboxed,
            cases: folder.map(PathBuf::from),
            is_strict: strictness == Strictness::Exact,
            variables: request.iter().flat_map(|request| request.variables.clone()).collect(),
        };

        let hunts = folder.is_none() && suite::is_full(count);
        let grader = Grader {
            runner,
            recipe,
            sanitizers,
            cases: &cases,
            hunts,
            names_cases: folder.is_some(),
            terms: Terms { timeout, strictness },
        };
        let grade = |submission: &_| grader.grade(submission);
        let is_interrupted = || runner.is_interrupted();
        Ok(grade_class(&runner.jobs, is_interrupted, marking, setup, &gathered.submissions, grade)?)
    })
}

/// Judges a saved output. Returns its faults and notes, or why `input` is no case.
pub fn compare(
    input: &[u8],
    saved: Vec<u8>,
    strictness: Strictness,
) -> Result<(Vec<Fault>, Vec<String>), String> {
    let case = Case::read(input)?;
    // A file has no exit status, so it gets the right one.
    let run = Run { stdout: saved, ..Run::without_output(End::Exited(case.status().into())) };
    let (mut symptoms, forgiven) = judge::compare::judge(&case, &run, strictness);
    symptoms.retain(|symptom| !symptom.is_consequence);
    symptoms.sort_by_key(|symptom| symptom.clause);
    let mut notes = Vec::from_iter(Forgiven::note(&forgiven).filter(|_| symptoms.is_empty()));
    if case.status() != 0 {
        notes.push(format!(
            "this input must end with status {}, and a status cannot be seen here",
            case.status()
        ));
    }
    let fault = |symptom: Symptom| {
        let (id, input) = (FaultId::Race(symptom.clause), Evidence::Input(case.input.clone()));
        Fault::new(id, [].into(), [vec![input], symptom.into_evidence()].concat())
    };
    Ok((symptoms.into_iter().map(fault).collect(), notes))
}
