//! A race program with some repairs, as the search for causes needs it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::changes::{Changes, InputOrder, Prompt};
use super::memory_pass::MemoryPass;
use super::sanitized::{SanitizedBuild, Sanitizers};
use crate::check::causes::{Cure, Repairable};
use crate::check::exec::compiler::Filling;
use crate::check::exec::host::HostError;
use crate::check::intake::source::{Edit, SourceLine};
use crate::check::memory::error::{Class, RuntimeError};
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
    Edits {
        clause: Clause,
        errors: Vec<RuntimeError>,
        edits: Vec<Edit>,
    },
    MoreMemory,
}

#[derive(Clone)]
pub struct Version<'a> {
    pub program: Arc<Program<'a>>,
    pub changes: Changes,
    pub is_repaired: bool,
    pub warnings: &'a Warnings,
    /// None with `--no-memory`.
    sanitizers: Option<&'a Sanitizers>,
    /// Made when first needed.
    memory_pass: Arc<OnceLock<Option<MemoryPass>>>,
}

impl<'a> Version<'a> {
    pub fn original(
        program: Program<'a>,
        warnings: &'a Warnings,
        sanitizers: Option<&'a Sanitizers>,
    ) -> Self {
        let (program, changes) = (Arc::new(program), Changes::default());
        Self {
            program,
            changes,
            is_repaired: false,
            warnings,
            sanitizers,
            memory_pass: Arc::default(),
        }
    }

    pub fn tokens(&self) -> Vec<Token<'a>> {
        self.program
            .compilation
            .map_or(Vec::new(), |compilation| tokens::tokens(compilation.sources))
    }

    pub fn line_of(&self, token: &Token) -> Option<SourceLine> {
        self.program.compilation?.sources.line_in(token.file, token.line)
    }

    pub fn wants_memory_pass(&self) -> bool {
        self.sanitizers.is_some() && self.program.compilation.is_some()
    }

    /// None without a source, with `--no-memory`, or if the sanitized build does not link.
    pub fn memory_pass(&self, attempts: &[Attempt]) -> Result<Option<&MemoryPass>, HostError> {
        let Self { program, changes, .. } = self;
        if let Some((sanitizers, compilation)) = self.sanitizers.zip(program.compilation)
            && self.memory_pass.get().is_none()
        {
            let build =
                SanitizedBuild::new(program.runner, sanitizers, compilation, &changes.edits)?;
            let run = |build| MemoryPass::run(&build, program.terms, changes, attempts);
            let pass = build.map(run).transpose()?;
            self.memory_pass.get_or_init(|| pass);
        }
        Ok(self.memory_pass.get().and_then(Option::as_ref))
    }

    pub fn try_on(&self, case: &Case, time: Duration) -> Result<Attempt, HostError> {
        let Self { program, changes, .. } = self;
        let mut limits = program.limits(case, time);
        if changes.has_more_memory {
            limits.memory = limits.memory.map(|bytes| MORE_MEMORY * bytes);
        }
        let run = program.run(case, &changes.typed(&case.input), limits)?;
        Ok(changes.judge(case, run, program.terms))
    }

    /// None if the compiler cannot give every local variable a value.
    pub fn with_locals_set(&self) -> Result<Option<Self>, HostError> {
        let Some(compilation) = self.program.compilation else { return Ok(None) };
        let compiler = &compilation.recipe.compiler;
        match compiler.fill_locals(Filling::Zero).or(compiler.fill_locals(Filling::Pattern)) {
            None => Ok(None),
            flag => self.clone().rebuilt(flag),
        }
    }

    /// None if the program does not compile with the edits that it has now.
    fn rebuilt(self, flag: Option<&str>) -> Result<Option<Self>, HostError> {
        let program = self.program.edited(&self.changes.edits, flag)?;
        Ok(program.map(|program| Self { program: Arc::new(program), ..self }))
    }
}

impl Repairable for Version<'_> {
    type Attempt = Attempt;
    type Repair = Repair;

    fn with(&self, repair: &Repair) -> Result<Option<Self>, HostError> {
        let mut next = Self { is_repaired: true, memory_pass: Arc::default(), ..self.clone() };
        match repair {
            Repair::InputOrder(order) => next.changes.input_order = Some(*order),
            Repair::Prompt(prompt) => next.changes.prompt = Some(prompt.clone()),
            Repair::MoreMemory => next.changes.has_more_memory = true,
            Repair::Edits { edits, .. } => {
                next.changes.edits.extend_from_slice(edits);
                return next.rebuilt(None);
            }
        }
        Ok(Some(next))
    }

    fn try_again(&self, attempts: &[&Attempt]) -> Result<Vec<Attempt>, HostError> {
        let Program { runner, terms, .. } = &*self.program;
        runner.jobs.map(attempts, |attempt| self.try_on(&attempt.case, terms.time_for(attempt)))
    }

    /// Only an edit of the source moves what lies beyond an array.
    fn is_proof(
        &self,
        repair: &Repair,
        cure: &Cure<Attempt>,
        attempts: &[Attempt],
    ) -> Result<bool, HostError> {
        if !matches!(repair, Repair::Edits { .. }) {
            return Ok(true);
        }
        let Some(pass) = self.memory_pass(attempts)? else { return Ok(true) };
        let errors = pass.errors_behind(cure.index, &cure.symptoms[0]);
        // An overflow gives the same number in any build.
        Ok(errors.iter().all(|error| error.kind.class() == Class::Arithmetic))
    }
}
