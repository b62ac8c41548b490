//! A submission made ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::recipe::{PROGRAM, Recipe, sanitizer_options};
use crate::check::exec::host::HostError;
use crate::check::exec::run::{Job, Limits, MEMORY_MIB, MIB, Run};
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::tool::{self, PROC};
use crate::check::intake::source::{Edit, Sources};
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::files;
use crate::text::{Strictness, shell_word};

/// On top of a mebibyte. A turn takes about 25 bytes, and the rest is room for notes on stderr.
const OUTPUT_PER_TURN: u64 = 100;

/// What every run is held to.
#[derive(Clone, Copy)]
pub struct Terms {
    pub timeout: Duration,
    pub strictness: Strictness,
}

impl Terms {
    /// The least time for an experiment. One that hangs should not take the whole limit.
    pub fn short_time(&self) -> Duration {
        (self.timeout / 20).max(Duration::from_millis(50))
    }

    /// For an experiment on the case of this `attempt`.
    pub fn time_for(&self, attempt: &Attempt) -> Duration {
        let needed = if attempt.timed_out() { Duration::ZERO } else { 5 * attempt.run.time };
        self.short_time().max(needed)
    }
}

/// What a program was built from, and how.
#[derive(Clone, Copy)]
pub struct Compilation<'a> {
    pub recipe: &'a Recipe,
    pub sources: &'a Sources,
}

pub struct Program<'a> {
    pub runner: &'a Runner<'a>,
    pub terms: Terms,
    /// None for a ready-made executable.
    pub compilation: Option<Compilation<'a>>,
    /// As the teacher gave it, or in the `_sandbox` where it was built.
    path: PathBuf,
    _sandbox: Option<Sandbox>,
    environment: Vec<OsString>,
    readable: Vec<PathBuf>,
    /// Sanitizers reserve terabytes of address space, so they are asked to keep the limit instead.
    is_sanitized: bool,
    is_edited: bool,
    /// Whether it, or the program that it was edited from, has broken the teacher's limit on time.
    has_hung: AtomicBool,
    /// Sandboxes that a run left empty. A new one would take as long as a race.
    spare: Mutex<Vec<Sandbox>>,
}

impl<'a> Program<'a> {
    pub fn ready_made(runner: &'a Runner, terms: Terms, path: &Path) -> Self {
        // It may need an interpreter, from anywhere.
        let mut program = Self::new(runner, terms, path.into(), "/".into());
        program.environment.extend(tool::search_path(&[]));
        program
    }

    pub fn compiled(
        runner: &'a Runner,
        terms: Terms,
        compilation: Compilation<'a>,
        sandbox: Sandbox,
    ) -> Self {
        let path = sandbox.folder.join(PROGRAM);
        Self {
            compilation: Some(compilation),
            _sandbox: Some(sandbox),
            ..Self::new(runner, terms, path.clone(), path)
        }
    }

    /// Built again from an edited copy. None if that does not compile.
    pub fn edited(&self, edits: &[Edit], flag: Option<&str>) -> Result<Option<Self>, HostError> {
        let Some(compilation @ Compilation { recipe, sources }) = self.compilation else {
            return Ok(None);
        };
        let sandbox =
            recipe.compile_edited(self.runner, &recipe.command.with(flag), sources, edits, &[])?;
        Ok(sandbox.map(|sandbox| Self {
            is_edited: true,
            has_hung: self.has_hung.load(Relaxed).into(),
            ..Self::compiled(self.runner, self.terms, compilation, sandbox)
        }))
    }

    fn new(runner: &'a Runner, terms: Terms, path: PathBuf, readable: PathBuf) -> Self {
        let bytes = files::read(&path, 64).unwrap_or_default();
        let mut names = bytes.split(|&byte| byte == 0);
        let is_sanitized =
            names.any(|name| name == b"__asan_init" || name.starts_with(b"__ubsan_"));
        Self {
            runner,
            terms,
            compilation: None,
            path,
            _sandbox: None,
            environment: if is_sanitized { sanitizer_options().into() } else { Vec::new() },
            readable: [readable].into_iter().chain(is_sanitized.then(|| PROC.into())).collect(),
            is_sanitized,
            is_edited: false,
            has_hung: false.into(),
            spare: Mutex::default(),
        }
    }

    /// How a shell starts a ready-made executable.
    pub fn as_typed(&self) -> String {
        shell_word(Path::new(".").join(&self.path).components().collect::<PathBuf>().as_os_str())
    }

    pub fn limits(&self, case: &Case, time: Duration) -> Limits {
        let memory = (!self.is_sanitized).then_some(MEMORY_MIB);
        Limits::new(time, memory, MIB + OUTPUT_PER_TURN * case.turns())
    }

    /// `input` is the `case` as the program gets it.
    ///
    /// A busy virtual machine may charge any run with a tenth of a second that it never used. So a run
    /// that breaks a limit below the teacher's is made again, with the teacher's limit unless the
    /// program is known to hang.
    pub fn run(&self, case: &Case, input: &str, limits: Limits) -> Result<Run, HostError> {
        let first = self.run_once(case, input, limits)?;
        if !first.timed_out() {
            return Ok(first);
        }
        if limits.time < self.terms.timeout {
            let time = if self.has_hung.load(Relaxed) { limits.time } else { self.terms.timeout };
            let second = self.run_once(case, input, Limits { time, ..limits })?;
            if !second.timed_out() {
                return Ok(second);
            }
        }
        self.has_hung.store(true, Relaxed);
        Ok(first)
    }

    fn run_once(&self, case: &Case, input: &str, limits: Limits) -> Result<Run, HostError> {
        let spare = || self.spare.lock().expect("nothing panics while holding it");
        let new = || {
            let sandbox =
                self.runner.sandbox(&Vec::from_iter(self.readable.iter().map(PathBuf::as_path)));
            // If this fails, the sandbox is only not used again.
            sandbox.inspect(|sandbox| _ = sandbox.folder.mark_as_new())
        };
        let sandbox = spare().pop();
        let sandbox = sandbox.map_or_else(new, Ok)?;
        // `repairs.h` reads it.
        let seed = self.is_edited.then(|| format!("SEED={}", case.input.parameters.seed).into());
        let environment = &Vec::from_iter(self.environment.iter().cloned().chain(seed));
        let words = &[std::path::absolute(&self.path).unwrap_or_default().into()];
        let run = self.runner.run(&sandbox, &Job { words, environment, input, limits })?;
        if sandbox.folder.is_as_new() {
            spare().push(sandbox);
        } else {
            self.runner.ensure_free_space(&sandbox)?;
        }
        Ok(run)
    }
}
