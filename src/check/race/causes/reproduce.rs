//! The shell command that shows a fault again.
//!
//! A command can follow a repair of the input. It cannot follow an edit of the source, so a
//! fault that shows only after one gets no command.

use super::changes::Changes;
use super::ledger::Example;
use super::version::Version;
use crate::check::exec::compiler::Filling;
use crate::check::exec::run::{End, MEMORY_MIB, MIB, STACK_MIB};
use crate::check::memory::error::{ErrorKind, RuntimeError};
use crate::check::memory::sanitizers::{FLAGS_FOR_STUDENT, GO_ON};
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::program::executable::Compilation;
use crate::check::results::evidence::Reproduce;
use crate::check::results::race_rubric::Clause;

/// glibc then fills each new block from `malloc`.
const FILL_HEAP: &str = "MALLOC_PERTURB_=1";
/// Of an endless output, a command shows so much more than the right one has.
const SPARE_BYTES: usize = 500;

/// What the `examples` show. Those that need a repair show it only in this `version`.
pub fn symptoms(version: &Version, clause: Clause, examples: &[&Example]) -> Option<Reproduce> {
    // By hand there is no sandbox, and so no fault.
    if clause == Clause::Sandbox {
        return None;
    }
    let needs_repair = examples.iter().any(|example| example.needs_repair);
    let cut = |example: &&Example| cut_at(&example.case, example.symptom.end.as_ref()?);
    let command = Command {
        shown_bytes: examples.iter().filter_map(cut).max(),
        seconds: examples
            .iter()
            .filter_map(|example| stop_after(example.symptom.end.as_ref()?))
            .max(),
        is_memory_limited: clause == Clause::MemoryLimit,
        shows_status: examples.iter().any(|example| example.symptom.status.is_some()),
        ..Command::default()
    };
    let changes = if needs_repair { &version.changes } else { &Changes::default() };
    command.on(version, changes, &Vec::from_iter(examples.iter().map(|example| &example.case)))
}

/// The errors that the sanitizers have found in these `attempts` of their build.
pub fn errors(version: &Version, attempts: &[&Attempt]) -> Option<Reproduce> {
    let command = Command {
        flags: FLAGS_FOR_STUDENT.into(),
        environment: Some(GO_ON),
        seconds: attempts.iter().filter_map(|attempt| stop_after(&attempt.run.end)).max(),
        drops_output: attempts.iter().any(|attempt| attempt.run.end == End::Flooded),
        ..Command::default()
    };
    let cases = Vec::from_iter(attempts.iter().map(|attempt| &attempt.case));
    let note = Some("In its output, look for your file's name with the line numbers named above.");
    Some(Reproduce { note, ..command.on(version, &version.changes, &cases)? })
}

/// A run in which the memory that the `error` tells of is not zero by luck.
pub fn unset(version: &Version, error: &RuntimeError, attempt: &Attempt) -> Option<Reproduce> {
    let Attempt { case, run, .. } = attempt;
    let (shown_bytes, seconds) = (cut_at(case, &run.end), stop_after(&run.end));
    let mut command = Command { shows_status: true, shown_bytes, seconds, ..Command::default() };
    let compiler = &version.program.compilation?.recipe.compiler;
    match error.kind {
        ErrorKind::UnsetBlock => command.environment = Some(FILL_HEAP),
        _ => command.flags.push(compiler.fill_locals(Filling::Pattern)?),
    }
    let note = Some("The command fills the unset memory with junk, which changes the result.");
    Some(Reproduce { note, ..command.on(version, &version.changes, &[case])? })
}

pub fn warnings(version: &Version) -> Option<Reproduce> {
    let Compilation { recipe, sources } = version.program.compilation?;
    Some(Reproduce::command(recipe.for_student(&["-Wall"], sources)))
}

/// How many bytes of its output to show, if a run with this `end` printed without end.
fn cut_at(case: &Case, end: &End) -> Option<usize> {
    (*end == End::Flooded).then(|| case.output().len() + SPARE_BYTES)
}

/// After how many seconds to stop it, if a run with this `end` hung.
fn stop_after(end: &End) -> Option<u64> {
    let End::TimedOut(limit) = end else { return None };
    Some(limit.as_secs_f64().ceil() as u64)
}

#[derive(Default)]
struct Command {
    flags: Vec<&'static str>,
    environment: Option<&'static str>,
    is_memory_limited: bool,
    shows_status: bool,
    /// When to stop a program that hangs.
    seconds: Option<u64>,
    /// Where to cut the output of a program that prints without end.
    shown_bytes: Option<usize>,
    /// The same where only the sanitizers' words matter. They may come late in the output.
    drops_output: bool,
}

impl Command {
    fn on(&self, version: &Version, changes: &Changes, cases: &[&Case]) -> Option<Reproduce> {
        if !changes.edits.is_empty() {
            return None;
        }
        let (compile, program) = match version.program.compilation {
            Some(Compilation { recipe, sources }) => {
                (recipe.for_student(&self.flags, sources) + " && ", "./a.out".into())
            }
            None => (String::new(), version.program.as_typed()),
        };
        let timeout = self.seconds.map(|seconds| format!("timeout {seconds}"));
        let words = [self.environment.map(String::from), timeout, Some(program)];
        let program = Vec::from_iter(words.into_iter().flatten()).join(" ");
        let typed = |case: &&Case| changes.typed(&case.input).trim_end().replace('\n', " ");
        let run = |input: &str| {
            let mut run = format!("echo {input} | {program}");
            if self.is_memory_limited {
                let (stack, memory) = (STACK_MIB << 10, MEMORY_MIB << 10);
                run = format!("(ulimit -s {stack}; ulimit -v {memory}; {run})");
            }
            run.extend(self.seconds.map(Reproduce::tell_if_stopped));
            if self.shows_status {
                run += "; echo \" status $?\"";
            }
            match self.shown_bytes {
                Some(bytes) => format!("({run}) 2>&1 | head -c {bytes}"),
                None if self.drops_output => format!("({run}) | head -c {} > /dev/null", 2 * MIB),
                None => run,
            }
        };
        let runs = match &Vec::from_iter(cases.iter().map(typed))[..] {
            [only] => run(only),
            several => {
                format!("for input in '{}'; do {}; echo; done", several.join("' '"), run("$input"))
            }
        };
        Some(Reproduce::command(compile + &runs))
    }
}
