//! A submission made ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::recipe::{Recipe, sanitizer_options};
use crate::check::exec::compiler;
use crate::check::exec::host::HostError;
use crate::check::exec::run::{Job, Limits, MEMORY_MIB, MIB, Run};
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::tool::{self, PROC};
use crate::check::intake::source::{SourceLine, Sources};
use crate::check::race::cases::case::Case;
use crate::{files, text};

/// On top of a mebibyte. A turn takes about 25 bytes, and the rest is room for notes on stderr.
const OUTPUT_PER_TURN: u64 = 100;

/// The lines that say why a submission cannot run.
pub type Unusable = Vec<String>;

pub struct Program<'a> {
    runner: &'a Runner<'a>,
    path: [OsString; 1],
    environment: Vec<OsString>,
    readable: Vec<PathBuf>,
    /// Sanitizers reserve terabytes of address space, so they are asked to keep the limit instead.
    is_sanitized: bool,
    /// Sandboxes that a run left empty. A new one would take as long as a race.
    spare: Mutex<Vec<Sandbox>>,
    /// None for a ready-made executable.
    pub built: Option<Built>,
}

pub struct Built {
    pub sandbox: Sandbox,
    pub sources: Sources,
    /// What the compiler is given, as paths in the sandbox.
    pub units: Vec<OsString>,
}

impl<'a> Program<'a> {
    pub fn ready_made(runner: &'a Runner, path: &Path) -> Result<Self, Unusable> {
        let real = files::ensure_regular(path).and_then(|()| path.canonicalize());
        real.map_err(|cause| vec![format!("Cannot open {}: {cause}", text::path(path))])?;
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        // It may need an interpreter, from anywhere.
        let mut program = Self::new(runner, path, "/".into(), None);
        program.environment.extend(tool::search_path());
        Ok(program)
    }

    /// Only the first of the `sources` is compiled, unless it needs the others.
    pub fn build(
        runner: &'a Runner,
        recipe: &Recipe,
        sources: Sources,
        readable: &[&Path],
    ) -> Result<Result<Self, Unusable>, HostError> {
        let sandbox = runner.sandbox(&[readable, &[PROC.as_ref()]].concat())?;
        sources.copy_to(sandbox.folder.path())?;
        let attempt = |units: &[OsString]| {
            let command = recipe.command.with(["-x", "c"]).with(units).with(["-x", "none", "-lm"]);
            compiler::link(runner, &sandbox, &command, ".race")
        };
        let mut units = sources.units();
        let alone = attempt(&units[..1])?;
        if alone.succeeded() {
            units.truncate(1);
        } else if units.len() == 1 || !attempt(&units)?.succeeded() {
            recipe.prove(runner)?;
            return Ok(Err(compiler::errors_first(&alone)));
        }
        let path = sandbox.folder.join(".race");
        Ok(Ok(Self::new(runner, path.clone(), path, Some(Built { sandbox, sources, units }))))
    }

    /// Built again with one line changed. None if that does not compile.
    pub fn edited(
        &self,
        recipe: &Recipe,
        line: &SourceLine,
        edit: impl Fn(&str) -> String,
    ) -> Result<Option<Self>, HostError> {
        let Some(built) = &self.built else { return Ok(None) };
        Ok(Self::build(self.runner, recipe, built.sources.edited(line, edit), &[])?.ok())
    }

    fn new(runner: &'a Runner, path: PathBuf, readable: PathBuf, built: Option<Built>) -> Self {
        let bytes = files::read(&path, 64).unwrap_or_default();
        let mut names = bytes.split(|&byte| byte == 0);
        let is_sanitized =
            names.any(|name| name == b"__asan_init" || name.starts_with(b"__ubsan_"));
        Self {
            runner,
            path: [path.into()],
            environment: if is_sanitized { sanitizer_options().into() } else { Vec::new() },
            readable: [readable].into_iter().chain(is_sanitized.then(|| PROC.into())).collect(),
            is_sanitized,
            spare: Mutex::default(),
            built,
        }
    }

    pub fn limits(&self, case: &Case, time: std::time::Duration) -> Limits {
        let memory = (!self.is_sanitized).then_some(MEMORY_MIB);
        Limits::new(time, memory, MIB + OUTPUT_PER_TURN * case.turns())
    }

    pub fn run(&self, input: &str, limits: Limits) -> Result<Run, HostError> {
        let spare = || self.spare.lock().expect("nothing panics while holding it");
        let new = || {
            let sandbox =
                self.runner.sandbox(&Vec::from_iter(self.readable.iter().map(PathBuf::as_path)));
            // If this fails, the sandbox is only not used again.
            sandbox.inspect(|sandbox| _ = sandbox.folder.mark_as_new())
        };
        let sandbox = spare().pop();
        let sandbox = sandbox.map_or_else(new, Ok)?;
        let job = Job { words: &self.path, environment: &self.environment, input, limits };
        let run = self.runner.run(&sandbox, &job)?;
        if sandbox.folder.is_as_new() {
            spare().push(sandbox);
        } else {
            self.runner.ensure_free_space(&sandbox)?;
        }
        Ok(run)
    }
}
