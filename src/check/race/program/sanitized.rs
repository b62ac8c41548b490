//! The diagnostic builds of a race program, and their runs. None of them decides a point.

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use super::executable::Built;
use super::recipe::Recipe;
use crate::check::exec::compiler;
use crate::check::exec::host::HostError;
use crate::check::exec::run::{End, Job, Limits, MEMORY_MIB, MIB, Run};
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::tool::{PROC, Tool};
use crate::check::memory::warnings::{self, Warnings};
use crate::check::memory::{self, Class, DEBUG_FLAGS, ErrorKind, RuntimeError, valgrind};
use crate::check::race::cases::case::Case;
use crate::text;

const ARITHMETIC: &str = ",signed-integer-overflow,integer-divide-by-zero,shift,vla-bound";
/// A server's start takes as long as five cases, and a long list would keep other cores idle.
const CASES_PER_SERVER: usize = 128;
/// A case's output limit also binds the sanitizers' log, so it is at least this.
const LEAST_OUTPUT: usize = 128 << 10;

/// What a build puts in local variables and fresh heap memory. A program that does the same with
/// either makes no use of uninitialised values.
#[derive(Clone, Copy)]
pub enum Fill {
    Pattern,
    Zero,
}

/// What this machine has for the memory pass.
pub struct Toolkit {
    /// Holds `probe.o` and `server.o`.
    pub objects: Sandbox,
    command: Tool,
    /// Empty if their libraries are missing. A crash or a hang still gets its line then.
    pub sanitizers: Vec<String>,
    pub can_fill: bool,
    warning_flags: &'static [&'static str],
    pub valgrind: Option<Tool>,
}

impl Toolkit {
    pub fn new(runner: &Runner, recipe: &Recipe) -> Result<Self, HostError> {
        let compiler = &recipe.compiler;
        let objects =
            memory::compile_own(runner, compiler, &[("server.c", include_str!("server.c"))])?;
        let command = recipe.diagnostic.with(DEBUG_FLAGS);
        let has_sanitizers = memory::has_sanitizers(runner, compiler, &recipe.diagnostic, &objects);
        let sanitizers =
            if has_sanitizers { memory::sanitizer_flags(compiler, ARITHMETIC) } else { Vec::new() };
        let warning_flags: &[_] =
            if compiler.is_clang { &warnings::CLANG_FLAGS } else { &warnings::GCC_FLAGS };
        let valgrind = Tool::find("valgrind");
        Ok(Self {
            objects,
            command,
            sanitizers,
            can_fill: compiler.can_fill_locals(),
            warning_flags,
            valgrind,
        })
    }
}

/// How a diagnostic build did in one case.
pub struct Observation {
    pub run: Run,
    pub errors: Vec<RuntimeError>,
}

pub struct Builds<'a> {
    pub runner: &'a Runner<'a>,
    pub toolkit: &'a Toolkit,
    pub built: &'a Built,
    pub timeout: Duration,
}

impl Builds<'_> {
    fn with_sources(&self, command: Tool) -> Tool {
        command.with(["-x", "c"]).with(&self.built.units).with(["-x", "none"])
    }

    fn link(&self, command: Tool, name: &str) -> Result<Option<PathBuf>, HostError> {
        let command = self.with_sources(command).with(["-w", "-lm"]);
        let linked = compiler::link(self.runner, &self.built.sandbox, &command, name)?;
        Ok(linked.succeeded().then(|| self.built.sandbox.folder.join(name)))
    }

    pub fn warnings(&self) -> Result<Warnings, HostError> {
        let command = self.toolkit.command.with(warnings::FLAGS).with(self.toolkit.warning_flags);
        let output = self.with_sources(command).run(self.runner, &self.built.sandbox)?;
        Ok(Warnings::parse(&output.lines, &self.built.sources))
    }

    /// None if it cannot be built.
    pub fn sanitized(&self, fill: Fill) -> Result<Option<Sanitized<'_>>, HostError> {
        let (name, byte) = match fill {
            Fill::Pattern => ("pattern", 0xbe),
            Fill::Zero => ("zero", 0),
        };
        let toolkit = self.toolkit;
        let filling = toolkit.can_fill.then(|| format!("-ftrivial-auto-var-init={name}"));
        let objects = ["probe.o", "server.o"].map(|object| toolkit.objects.folder.join(object));
        let command = toolkit.command.with(&toolkit.sanitizers).with(filling).with(objects);
        // Bound in the server, a function is not looked up again in each case.
        let path = self.link(command.with(["-Wl,-z,now"]), &format!(".{name}"))?;
        Ok(path.map(|path| Sanitized { builds: self, path, fill: byte }))
    }

    /// The uninitialised values that valgrind finds in each of the `cases`; none if it cannot run.
    pub fn uninitialised(
        &self,
        cases: &[&Case],
    ) -> Result<Option<Vec<Vec<RuntimeError>>>, HostError> {
        let Some(valgrind) = &self.toolkit.valgrind else { return Ok(None) };
        let Some(path) = self.link(self.toolkit.command.clone(), ".debug")? else {
            return Ok(None);
        };
        let command = valgrind::command(valgrind, true).with([&path]);
        let found = self.runner.jobs.map(cases, |case| {
            // Its own start takes a second or two. A program that spins has shown all by then.
            let time = Duration::from_secs(4) + self.timeout;
            let limits = Limits::new(time, Some(valgrind::MEMORY_MIB), MIB);
            let (words, environment) = (&command.words[..], &command.environment[..]);
            let job = Job { words, environment, input: &case.input.to_string(), limits };
            let run = self.runner.run(&self.runner.sandbox(&[&path, PROC.as_ref()])?, &job)?;
            let log = String::from_utf8_lossy(&run.stderr);
            let mut errors = Vec::new();
            for (error, _) in valgrind::parse(&log, &self.built.sources) {
                if error.kind.class() == Class::Uninitialised && error.place.is_some() {
                    error.add_to(&mut errors);
                }
            }
            Ok::<_, HostError>(log.contains("<valgrindoutput>").then_some(errors))
        })?;
        Ok(found.into_iter().collect())
    }
}

pub struct Sanitized<'a> {
    builds: &'a Builds<'a>,
    path: PathBuf,
    fill: u8,
}

impl Sanitized<'_> {
    /// One observation for each case, or none where the server did not get that far. A case may
    /// take `factor` times the time limit.
    pub fn observe(
        &self,
        cases: &[&Case],
        factor: u32,
    ) -> Result<Vec<Option<Observation>>, HostError> {
        let Builds { runner, built, timeout, .. } = *self.builds;
        let lists = Vec::from_iter(cases.chunks(CASES_PER_SERVER));
        let served = runner.jobs.map(&lists, |list| self.serve(list, timeout * factor))?.concat();
        let logs = Vec::from_iter(served.iter().map(|one| one.as_ref().map_or("", |(_, log)| log)));
        let errors = memory::locate(runner, &self.path, &built.sources, &logs)?;
        let observation = |(served, errors): (Option<(Run, _)>, Vec<RuntimeError>)| {
            let (mut run, _) = served?;
            match errors.last().map(|last| &last.kind) {
                Some(ErrorKind::Spins | ErrorKind::Sleeps) => run.end = End::TimedOut(timeout),
                Some(ErrorKind::MemoryLimit) => run.end = End::Signalled(libc::SIGABRT),
                _ => {}
            }
            Some(Observation { run, errors })
        };
        Ok(served.into_iter().zip(errors).map(observation).collect())
    }

    fn serve(
        &self,
        cases: &[&Case],
        time: Duration,
    ) -> Result<Vec<Option<(Run, String)>>, HostError> {
        let runner = self.builds.runner;
        let output_limit = |case: &&Case| LEAST_OUTPUT.max(case.telling_bytes()) as u64;
        let line = |case: &&Case| {
            format!("{} {}\n", output_limit(case), case.input.to_string().replace('\n', ";"))
        };
        let heading = format!("{} {}\n", time.as_millis(), MEMORY_MIB * MIB);
        let sandbox = runner.sandbox(&[&self.path, PROC.as_ref()])?;
        sandbox.folder.write("cases", heading + &String::from_iter(cases.iter().map(line)))?;

        let total = Duration::from_secs(1) + time * (cases.len() as u32 + 1);
        let limits =
            Limits::new(total, None, 3 * cases.iter().map(output_limit).sum::<u64>() + MIB);
        let (words, environment) =
            (&[self.path.clone().into()], &memory::sanitizer_options(self.fill));
        let printed = runner.run(&sandbox, &Job { words, environment, input: "", limits })?.stdout;
        let mut rest = &printed[..];
        Ok(cases.iter().map(|_| next_result(&mut rest)).collect())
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
    Some((Run { end, stdout: stdout?.into(), stderr: stderr?.into() }, text::readable(log?)))
}
