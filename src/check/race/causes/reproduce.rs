//! The shell command that shows a fault again.
//!
//! A command can follow a repair of the input or of the build. It cannot follow an edit of the
//! source, so a fault that shows only after one gets no command.

use super::ledger::Example;
use super::setting::Setting;
use super::version::Version;
use crate::check::exec::compiler::Filling;
use crate::check::exec::run::{MEMORY_MIB, STACK_MIB};
use crate::check::memory::error::{ErrorKind, RuntimeError};
use crate::check::memory::sanitizers::{self, GO_ON};
use crate::check::race::cases::case::Case;
use crate::check::race::program::executable::{Program, Source};
use crate::check::results::evidence::{Evidence, Reproduce};
use crate::check::results::race_rubric::Clause;

/// glibc then fills each new block from `malloc`.
const FILL_HEAP: &str = "MALLOC_PERTURB_=1";

/// What the `examples` show. `version` is the program in which the hidden ones do.
pub fn symptoms(version: &Version, clause: Clause, examples: &[&Example]) -> Option<Evidence> {
    // By hand there is no sandbox, and so no fault.
    if clause == Clause::Sandbox {
        return None;
    }
    let is_hidden = examples.iter().any(|one| one.is_hidden);
    let setting = if is_hidden { version.setting.clone() } else { Setting::default() };
    let mut command = Command::new(version, setting)?;
    command.is_memory_limited = clause == Clause::MemoryLimit;
    let mut evidence = examples.iter().flat_map(|one| &one.symptom.evidence);
    command.shows_status = evidence.any(|one| matches!(one, Evidence::Status { .. }));
    Some(command.on(examples.iter().map(|one| &one.case)))
}

/// The sanitizers' own reports of the `errors`, which the `cases` have among them.
pub fn errors(version: &Version, errors: &[RuntimeError], cases: &[&Case]) -> Option<Evidence> {
    let mut command =
        Command::new(version, Setting { goes_past_errors: true, ..version.setting.clone() })?;
    for error in errors {
        match error.kind {
            ErrorKind::ArrayLength(_) => command.flags.push("-fsanitize=vla-bound"),
            ErrorKind::Overflow { .. } | ErrorKind::Shift => {
                command.flags.push("-fsanitize=signed-integer-overflow,shift")
            }
            _ => {}
        }
    }
    Some(command.on(cases.iter().copied()))
}

/// A run in which the memory that the `error` tells of is not zero by luck.
pub fn unset(version: &Version, error: &RuntimeError, case: &Case) -> Option<Evidence> {
    let setting = Setting { zeroed: Vec::new(), fill_flag: None, ..version.setting.clone() };
    let mut command = Command::new(version, setting)?;
    let compiler = &version.program.source?.recipe.compiler;
    match error.kind {
        ErrorKind::UnsetBlock => command.environment.push(FILL_HEAP),
        _ => command.flags.push(compiler.fill_locals(Filling::Pattern)?),
    }
    command.shows_status = true;
    Some(command.on([case]))
}

pub fn warnings(version: &Version) -> Option<Evidence> {
    let Source { recipe, sources } = version.program.source?;
    Some(Evidence::Reproduce(Reproduce::command(recipe.for_student(&["-Wall"], sources))))
}

struct Command<'a> {
    program: &'a Program<'a>,
    setting: Setting,
    flags: Vec<&'static str>,
    environment: Vec<&'static str>,
    is_memory_limited: bool,
    shows_status: bool,
}

impl<'a> Command<'a> {
    fn new(version: &'a Version, setting: Setting) -> Option<Self> {
        let (mut flags, mut environment) = (Vec::new(), Vec::new());
        if let Some(Source { recipe, .. }) = version.program.source {
            if setting.goes_past_errors {
                environment.push(GO_ON);
                flags.extend(sanitizers::flags_for_student(&recipe.compiler));
            }
            if let Some(flag) = setting.fill_flag {
                flags.push(flag);
            } else if !setting.zeroed.is_empty() {
                flags.push(recipe.compiler.fill_locals(Filling::Zero)?);
            }
        }
        let program = &*version.program;
        setting.edits.is_empty().then_some(Self {
            program,
            setting,
            flags,
            environment,
            is_memory_limited: false,
            shows_status: false,
        })
    }

    fn on<'c>(&self, cases: impl IntoIterator<Item = &'c Case>) -> Evidence {
        let program = match self.program.source {
            Some(_) => [&self.environment[..], &["./a.out"]].concat().join(" "),
            None => self.program.as_typed(),
        };
        let typed = |case: &Case| self.setting.typed(&case.input).trim_end().replace('\n', " ");
        let inputs = Vec::from_iter(cases.into_iter().map(typed));
        let run = |input: &str| {
            let mut run = format!("echo {input} | {program}");
            if self.is_memory_limited {
                run = format!(
                    "(ulimit -s {}; ulimit -v {}; {run})",
                    STACK_MIB << 10,
                    MEMORY_MIB << 10
                );
            }
            run + if self.shows_status { "; echo \" status $?\"" } else { "" }
        };
        let runs = match &inputs[..] {
            [only] => run(only),
            several => {
                format!("for input in '{}'; do {}; echo; done", several.join("' '"), run("$input"))
            }
        };
        let compile = self
            .program
            .source
            .map(|Source { recipe, sources }| recipe.for_student(&self.flags, sources) + " && ");
        Evidence::Reproduce(Reproduce::command(compile.unwrap_or_default() + &runs))
    }
}
