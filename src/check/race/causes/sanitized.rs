//! The sanitized build of a race program, and its runs. None of them decides a point.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use super::variables::{self, Variable};
use crate::check::exec::host::HostError;
use crate::check::exec::run::{End, Job, Limits, MEMORY_MIB, MIB, Run};
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::tool::PROC;
use crate::check::intake::source::Edit;
use crate::check::memory::error::{ErrorKind, RuntimeError};
use crate::check::memory::locate::Locator;
use crate::check::memory::sanitizers::{self, DEBUG_FLAGS, DENIED};
use crate::check::race::cases::case::Case;
use crate::check::race::program::executable::Compilation;
use crate::check::race::program::recipe::{PROGRAM, Recipe};
use crate::text;

const ARITHMETIC: &str = ",signed-integer-overflow,integer-divide-by-zero,shift,vla-bound";
/// A server's start takes as long as five cases, and a long list would keep other cores idle.
const CASES_PER_SERVER: usize = 128;
/// A case's output limit also binds the sanitizers' log, so it is at least this.
const LEAST_OUTPUT: usize = 64 << 10;

/// What this machine has for the memory pass.
pub struct Sanitizers {
    /// Holds `probe.o` and `server.o`.
    objects: Sandbox,
    /// Why their libraries cannot be used. A crash or a hang still gets its line then.
    pub obstacle: Option<String>,
}

impl Sanitizers {
    pub fn new(runner: &Runner, recipe: &Recipe) -> Result<Self, HostError> {
        let server = [("server.c", include_str!("server.c"))];
        let objects = sanitizers::compile_own(runner, &recipe.compiler, &server)?;
        let obstacle = sanitizers::obstacle(runner, &recipe.compiler, &recipe.diagnostic, &objects);
        Ok(Self { objects, obstacle })
    }
}

/// Which of the variables that the program leaves unset hold ones, and not zeroes.
#[derive(Clone, Copy)]
pub enum Marked {
    None,
    All,
    Variable(usize),
}

/// One run to make.
pub struct Trial<'a> {
    pub case: &'a Case,
    /// The input as the program gets it.
    pub typed: String,
    pub time: Duration,
    pub marked: Marked,
}

/// How the build did in one case.
pub struct Observation {
    pub run: Run,
    pub errors: Vec<RuntimeError>,
    /// Whether the last system call that failed was one that the sandbox denies.
    pub was_denied: bool,
}

pub struct SanitizedBuild<'a> {
    runner: &'a Runner<'a>,
    locator: Locator<'a>,
    /// What [`Marked::Variable`] counts.
    pub variables: Vec<Variable>,
    /// Holds the program.
    _sandbox: Sandbox,
}

impl<'a> SanitizedBuild<'a> {
    /// None if it cannot be built. No edit moves a line, so errors are shown in the `sources`.
    pub fn new(
        runner: &'a Runner,
        machine: &Sanitizers,
        compilation: Compilation<'a>,
        edits: &[Edit],
    ) -> Result<Option<Self>, HostError> {
        let Compilation { recipe, sources } = compilation;
        let own = &machine.objects.folder;
        let flags =
            machine.obstacle.is_none().then(|| sanitizers::flags(&recipe.compiler, ARITHMETIC));
        let command = recipe
            .diagnostic
            .with(DEBUG_FLAGS)
            .with(flags.unwrap_or_default())
            .with([own.join("probe.o"), own.join("server.o")])
            // Bound in the server, a function is not looked up again in each case.
            .with(["-Wl,-z,now"]);
        let compile =
            |edits: &[Edit]| recipe.compile_edited(runner, &command, sources, edits, &[own.path()]);
        let mut variables = variables::unset(sources);
        let fills = variables.iter().map(|variable| variable.filled.clone());
        let mut sandbox = compile(&Vec::from_iter(edits.iter().cloned().chain(fills)))?;
        if sandbox.is_none() {
            variables.clear();
            sandbox = compile(edits)?;
        }
        Ok(sandbox.map(|sandbox| {
            let locator = Locator::new(runner, sandbox.folder.join(PROGRAM), sources);
            Self { runner, locator, variables, _sandbox: sandbox }
        }))
    }

    /// One observation for each trial, or none where the server did not get that far.
    pub fn observe(&self, trials: &[Trial]) -> Result<Vec<Option<Observation>>, HostError> {
        let lists = Vec::from_iter(trials.chunks(CASES_PER_SERVER));
        let served = self.runner.jobs.map(&lists, |list| self.serve(list))?.concat();
        let logs =
            Vec::from_iter(served.iter().map(|result| result.as_ref().map_or("", |(_, log)| log)));
        let errors = self.locator.errors(&logs)?;
        let mut observations = Vec::new();
        for ((served, errors), trial) in served.into_iter().zip(errors).zip(trials) {
            observations.push(served.map(|(mut run, log)| {
                match errors.last().map(|last| &last.kind) {
                    Some(ErrorKind::Spins | ErrorKind::Sleeps) => {
                        run.end = End::TimedOut(trial.time)
                    }
                    Some(ErrorKind::MemoryLimit) => run.end = End::Signalled(libc::SIGABRT),
                    _ => {}
                }
                Observation { run, errors, was_denied: log.contains(DENIED) }
            }));
        }
        Ok(observations)
    }

    fn serve(&self, trials: &[Trial]) -> Result<Vec<Option<(Run, String)>>, HostError> {
        let output_limit = |trial: &Trial| LEAST_OUTPUT.max(trial.case.telling_bytes()) as u64;
        let mut list = format!("{}\n", MEMORY_MIB * MIB);
        for trial in trials {
            let marked = match trial.marked {
                Marked::None => -1,
                Marked::All => -2,
                Marked::Variable(number) => number as i64,
            };
            let (limit, time) = (output_limit(trial), trial.time.as_millis());
            let (seed, typed) = (trial.case.input.parameters.seed, trial.typed.replace('\n', ";"));
            list += &format!("{limit} {time} {marked} {seed} {typed}\n");
        }
        let program = &self.locator.program;
        let sandbox = self.runner.sandbox(&[program, PROC.as_ref()])?;
        sandbox.folder.write("cases", list)?;

        let time = Duration::from_secs(2) + trials.iter().map(|trial| trial.time).sum();
        let limits =
            Limits::new(time, None, 3 * trials.iter().map(output_limit).sum::<u64>() + MIB);
        let (words, environment) = (&[program.into()], &sanitizers::environment());
        let printed =
            self.runner.run(&sandbox, &Job { words, environment, input: "", limits })?.stdout;
        let mut rest = &printed[..];
        Ok(trials.iter().map(|_| next_result(&mut rest)).collect())
    }
}

/// Reads one result of `server.c`.
fn next_result(rest: &mut &[u8]) -> Option<(Run, String)> {
    let heading = rest.split_off(..=rest.iter().position(|&byte| byte == b'\n')?)?;
    let numbers = str::from_utf8(heading).ok()?.split_whitespace().map(|word| word.parse().ok());
    let [status, sizes @ ..]: [usize; 4] = numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    let [stdout, stderr, log] = sizes.map(|size| rest.split_off(..size));
    let status = ExitStatus::from_raw(status as i32);
    let end = match status.signal() {
        Some(libc::SIGXFSZ) => End::Flooded,
        Some(signal) => End::Signalled(signal),
        None => End::Exited(status.code()?),
    };
    Some((
        Run { stdout: stdout?.into(), stderr: stderr?.into(), ..Run::without_output(end) },
        text::readable(log?),
    ))
}
