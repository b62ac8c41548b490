//! A race program with some repairs, as the search for causes needs it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::memory_pass::MemoryPass;
use super::sanitized::{Marked, Observation, SanitizedBuild, Sanitizers};
use super::setting::{InputOrder, Prompt, Setting};
use super::variables::Variable;
use crate::check::causes::Repairable;
use crate::check::exec::host::HostError;
use crate::check::exec::run::{End, Run};
use crate::check::intake::source::{Edit, SourceLine};
use crate::check::memory::error::RuntimeError;
use crate::check::memory::warnings::Warnings;
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::program::executable::Program;
use crate::check::race::program::tokens::{self, Token};
use crate::check::results::race_rubric::Clause;

/// What the repair of more memory multiplies the limit by.
const MORE_MEMORY: u64 = 16;

#[derive(Clone)]
pub enum Repair {
    InputOrder(InputOrder),
    Prompt(Prompt),
    /// An edit of a copy of the source. It shows that the `errors` break the `clause`.
    Source {
        clause: Clause,
        errors: Vec<RuntimeError>,
        edits: Vec<Edit>,
    },
    MoreMemory,
    SetVariables(Vec<Variable>),
    /// With this flag of the compiler.
    FillLocals(&'static str),
    GoPastErrors,
}

#[derive(Clone)]
pub struct Version<'a> {
    pub program: Arc<Program<'a>>,
    pub setting: Setting,
    pub is_repaired: bool,
    pub warnings: &'a Warnings,
    /// None with `--no-memory`.
    sanitizers: Option<&'a Sanitizers>,
    /// These two are made when first needed, and shared by the versions that they are true of.
    sanitized: Arc<OnceLock<Option<SanitizedBuild<'a>>>>,
    memory_pass: Arc<OnceLock<MemoryPass>>,
}

impl<'a> Version<'a> {
    pub fn original(
        program: Program<'a>,
        warnings: &'a Warnings,
        sanitizers: Option<&'a Sanitizers>,
    ) -> Self {
        let (program, setting) = (Arc::new(program), Setting::default());
        Self {
            program,
            setting,
            is_repaired: false,
            warnings,
            sanitizers,
            sanitized: Arc::default(),
            memory_pass: Arc::default(),
        }
    }

    pub fn tokens(&self) -> Vec<Token<'a>> {
        self.program.source.map_or(Vec::new(), |source| tokens::tokens(source.sources))
    }

    pub fn line_of(&self, token: &Token) -> Option<SourceLine> {
        self.program.source?.sources.line_in(token.file, token.line)
    }

    pub fn wants_memory_pass(&self) -> bool {
        self.sanitizers.is_some() && self.program.source.is_some()
    }

    fn sanitized(&self) -> Result<Option<&SanitizedBuild<'a>>, HostError> {
        if let Some((sanitizers, source)) = self.sanitizers.zip(self.program.source)
            && self.sanitized.get().is_none()
        {
            let build =
                SanitizedBuild::new(self.program.runner, sanitizers, source, &self.setting.edits)?;
            self.sanitized.get_or_init(|| build);
        }
        Ok(self.sanitized.get().and_then(Option::as_ref))
    }

    /// None without a source, with `--no-memory`, or if the sanitized build does not link.
    pub fn memory_pass(&self, attempts: &[Attempt]) -> Result<Option<&MemoryPass>, HostError> {
        if let Some(build) = self.sanitized()?.filter(|_| self.memory_pass.get().is_none()) {
            let pass = MemoryPass::run(build, self.program.terms, &self.setting, attempts)?;
            self.memory_pass.get_or_init(|| pass);
        }
        Ok(self.finished_memory_pass())
    }

    pub fn finished_memory_pass(&self) -> Option<&MemoryPass> {
        self.memory_pass.get()
    }

    pub fn try_on(&self, case: &Case, time: Duration) -> Result<Attempt, HostError> {
        Ok(self.try_within(&[(case, time)])?.remove(0))
    }

    fn try_within(&self, cases: &[(&Case, Duration)]) -> Result<Vec<Attempt>, HostError> {
        let Self { program, setting, .. } = self;
        let sanitized = if setting.goes_past_errors { self.sanitized()? } else { None };
        let Some(build) = sanitized else {
            return program.runner.jobs.map(cases, |&(case, time)| {
                let mut limits = program.limits(case, time);
                limits.memory = limits
                    .memory
                    .map(|bytes| if setting.has_more_memory { MORE_MEMORY * bytes } else { bytes });
                let run = program.run(case, &setting.typed(&case.input), limits)?;
                Ok(setting.judge(case, run, program.terms))
            });
        };
        let orders = cases.iter().map(|&(case, time)| setting.order(case, time, Marked::None));
        let observations = build.observe(&Vec::from_iter(orders))?;
        let judged = |(&(case, time), observation): (&(&Case, Duration), Option<Observation>)| {
            let run = observation.map_or(Run::without_output(End::TimedOut(time)), |one| one.run);
            setting.judge(case, run, program.terms)
        };
        Ok(cases.iter().zip(observations).map(judged).collect())
    }

    /// Whether the program compiles with the edits that its setting has now.
    fn rebuild(&mut self) -> Result<bool, HostError> {
        let edits = [&self.setting.edits[..], &self.setting.zeroed].concat();
        let Some(program) = self.program.edited(&edits, self.setting.fill_flag)? else {
            return Ok(false);
        };
        self.program = Arc::new(program);
        Ok(true)
    }
}

impl Repairable for Version<'_> {
    type Attempt = Attempt;
    type Repair = Repair;

    fn with(&self, repair: &Repair) -> Result<Option<Self>, HostError> {
        let mut next = Self { is_repaired: true, ..self.clone() };
        let setting = &mut next.setting;
        match repair {
            Repair::InputOrder(order) => setting.input_order = Some(*order),
            Repair::Prompt(prompt) => setting.prompt = Some(prompt.clone()),
            Repair::Source { edits, .. } => setting.edits.extend_from_slice(edits),
            Repair::MoreMemory => setting.has_more_memory = true,
            Repair::SetVariables(all) => {
                setting.zeroed.extend(all.iter().map(|one| one.zeroed.clone()))
            }
            Repair::FillLocals(flag) => setting.fill_flag = Some(flag),
            Repair::GoPastErrors => setting.goes_past_errors = true,
        }
        let changes_build = matches!(
            repair,
            Repair::Source { .. } | Repair::SetVariables(_) | Repair::FillLocals(_)
        );
        if changes_build && !next.rebuild()? {
            return Ok(None);
        }
        if matches!(repair, Repair::InputOrder(_) | Repair::Prompt(_) | Repair::Source { .. }) {
            next.memory_pass = Arc::default();
        }
        if matches!(repair, Repair::Source { .. }) {
            next.sanitized = Arc::default();
        }
        Ok(Some(next))
    }

    fn try_again(&self, attempts: &[&Attempt]) -> Result<Vec<Attempt>, HostError> {
        let terms = self.program.terms;
        self.try_within(&Vec::from_iter(
            attempts.iter().map(|one| (&one.case, terms.time_for(one))),
        ))
    }

    fn recall(&self, index: usize) -> Option<Attempt> {
        let pass = self.finished_memory_pass().filter(|_| self.setting.goes_past_errors)?;
        Some(pass.seen[index].as_ref()?.attempt.clone())
    }
}
