//! Runs the diagnostic builds of a program, and gathers the errors of each case.
//!
//! A clean program needs only the build that fills its variables with a pattern. If that one finds
//! anything, or does not do what the ordinary build did, a build that fills with zeroes follows.
//! An error counts if both report it. Where the two differ, valgrind looks for the reason.

use super::shrink;
use crate::check::exec::host::HostError;
use crate::check::exec::run::End;
use crate::check::exec::tool::install;
use crate::check::memory::warnings::Warnings;
use crate::check::memory::{Class, ErrorKind, RuntimeError, TIMEOUT_FACTOR};
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::program::sanitized::{Builds, Fill, Observation, Sanitized};
use crate::text::Strictness;

/// Floods are slow under the sanitizers, and much alike.
const MOST_FLOODS: usize = 10;

/// What the sanitized build did in one case.
pub struct SecondRun {
    pub attempt: Attempt,
    /// All of its output, with what a crash would have left in the buffer.
    pub stdout: Vec<u8>,
    pub errors: Vec<RuntimeError>,
    /// Whether the result changed with what the variables were filled with.
    depends_on_fill: bool,
}

#[derive(Default)]
pub struct MemoryPass {
    /// One for each attempt. Most are none for a clean program.
    pub second_runs: Vec<Option<SecondRun>>,
    pub warnings: Warnings,
    pub notes: Vec<String>,
}

impl MemoryPass {
    pub fn run(
        builds: &Builds,
        attempts: &[Attempt],
        strictness: Strictness,
    ) -> Result<Self, HostError> {
        let mut by_size = Vec::from_iter(0..attempts.len());
        by_size.sort_by_key(|&index| shrink::size(&attempts[index].case));
        let ending = |wanted: fn(&End) -> bool| {
            by_size.iter().copied().filter(move |&index| wanted(&attempts[index].run.end))
        };
        // A case that was only tried for a refusal may have timed out without a symptom.
        let hangs = ending(|end| matches!(end, End::TimedOut(_)));
        let hangs = Vec::from_iter(hangs.filter(|&index| !attempts[index].symptoms.is_empty()));
        let floods = ending(|end| *end == End::Flooded).take(MOST_FLOODS);
        let others = Vec::from_iter(
            ending(|end| matches!(end, End::Exited(_) | End::Signalled(_))).chain(floods),
        );
        let cases =
            |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| &attempts[index].case));

        let mut pass = Self { warnings: builds.warnings()?, ..Self::default() };
        pass.second_runs.resize_with(attempts.len(), || None);
        let Some(pattern) = builds.sanitized(Fill::Pattern)? else {
            pass.notes
                .push("the memory pass was skipped: the sanitized build does not link".into());
            return Ok(pass);
        };
        let with_pattern = pattern.observe(&cases(&others), TIMEOUT_FACTOR)?;
        let is_unremarkable = |(seen, &index): (&Option<Observation>, &usize)| {
            seen.as_ref().is_none_or(|seen| {
                let second = Attempt::of(&attempts[index].case, seen.run.clone(), strictness);
                seen.errors.is_empty() && second.ends_like(&attempts[index])
            })
        };
        if !hangs.is_empty() || !with_pattern.iter().zip(&others).all(is_unremarkable) {
            let zero = if builds.toolkit.can_fill { builds.sanitized(Fill::Zero)? } else { None };
            let zero = zero.as_ref().unwrap_or(&pattern);
            let with_zero = zero.observe(&cases(&others), TIMEOUT_FACTOR)?;
            for ((&index, one), other) in others.iter().zip(with_zero).zip(&with_pattern) {
                let second =
                    |seen| SecondRun::new(&attempts[index].case, seen, other.as_ref(), strictness);
                pass.second_runs[index] = one.map(second);
            }
            pass.observe_hangs(zero, attempts, &hangs, strictness)?;
        }
        if let unseen @ 1.. = with_pattern.iter().filter(|seen| seen.is_none()).count() {
            pass.notes
                .push(format!("the memory pass broke off, and left out {unseen} of the cases"));
        }
        pass.find_uninitialised(builds, attempts, &by_size)?;
        Ok(pass)
    }

    /// One hang that happens again stands for the rest.
    fn observe_hangs(
        &mut self,
        build: &Sanitized,
        attempts: &[Attempt],
        hangs: &[usize],
        strictness: Strictness,
    ) -> Result<(), HostError> {
        for &index in hangs {
            let case = &attempts[index].case;
            let seen = build.observe(&[case], 1)?.remove(0);
            self.second_runs[index] = seen.map(|seen| SecondRun::new(case, seen, None, strictness));
            if self.second_runs[index].as_ref().is_none_or(|second| second.attempt.timed_out()) {
                break;
            }
        }
        Ok(())
    }

    fn find_uninitialised(
        &mut self,
        builds: &Builds,
        attempts: &[Attempt],
        by_size: &[usize],
    ) -> Result<(), HostError> {
        let is_suspect = |&index: &usize| {
            self.second_runs[index].as_ref().is_some_and(|second| {
                second.depends_on_fill
                    || (second.errors.is_empty() && !second.attempt.ends_like(&attempts[index]))
            })
        };
        let suspects = Vec::from_iter(by_size.iter().copied().filter(is_suspect));
        // The smallest of them, and a race in which most of the program runs.
        let is_rich =
            |&index: &usize| attempts[index].case.is_rich() && !attempts[index].timed_out();
        let is_worth_it = !self.warnings.uninitialised.is_empty()
            || !self.warnings.maybe_uninitialised.is_empty()
            || !builds.toolkit.can_fill;
        let rich = by_size
            .iter()
            .copied()
            .find(is_rich)
            .or(by_size.first().copied())
            .filter(|_| is_worth_it);
        let mut chosen = Vec::from_iter(suspects.first().copied().into_iter().chain(rich));
        chosen.dedup();
        if chosen.is_empty() {
            return Ok(());
        }

        let cases = Vec::from_iter(chosen.iter().map(|&index| &attempts[index].case));
        let mut found = builds.uninitialised(&cases)?.unwrap_or_else(|| {
            self.notes.push(format!("to trace uninitialised values, {}", install("valgrind")));
            vec![Vec::new()]
        });
        self.add_compilers_lines(&mut found);
        // What valgrind found in the first suspect explains the others too.
        let explained = suspects.iter().map(|&index| (index, &found[0][..found[0].len().min(1)]));
        for (index, errors) in
            chosen.iter().copied().zip(found.iter().map(Vec::as_slice)).chain(explained)
        {
            let second =
                self.second_runs[index].get_or_insert_with(|| SecondRun::same_as(&attempts[index]));
            // To valgrind, what lies outside a local array is uninitialised too.
            let reads_outside =
                second.errors.iter().any(|error| error.kind.class() == Class::BadAccess);
            if second.depends_on_fill || !reads_outside {
                errors.iter().for_each(|error| error.clone().add_to(&mut second.errors));
            }
        }
        Ok(())
    }

    /// Where the compiler is certain, its line is nearer the cause than valgrind's. And valgrind misses
    /// a variable in a loop, which holds what the last round left.
    fn add_compilers_lines(&self, found: &mut [Vec<RuntimeError>]) {
        let Warnings { uninitialised: certain, maybe_uninitialised: possible, .. } = &self.warnings;
        for errors in found.iter_mut().filter(|_| !certain.is_empty()) {
            errors.retain(|error| error.kind == ErrorKind::Uninitialised(None));
            errors.splice(..0, certain.iter().cloned());
        }
        let is_proof = |second: &SecondRun| {
            second.depends_on_fill && second.errors.is_empty() && second.attempt.symptoms.is_empty()
        };
        if found.iter().all(Vec::is_empty) && self.second_runs.iter().flatten().any(is_proof) {
            let unplaced = vec![RuntimeError::at(ErrorKind::Uninitialised(None), None)];
            found[0] = if possible.is_empty() { unplaced } else { possible.clone() };
        }
    }
}

impl SecondRun {
    fn new(
        case: &Case,
        seen: Observation,
        other_fill: Option<&Observation>,
        strictness: Strictness,
    ) -> Self {
        let Observation { run, mut errors } = seen;
        let depends_on_fill =
            other_fill.is_some_and(|other| other.run != run || other.errors != errors);
        if let Some(other) = other_fill {
            errors.retain_mut(|error| {
                let Some(twin) = other.errors.iter().find(|twin| twin.is_same(error)) else {
                    return false;
                };
                match error.kind.class() {
                    // A pointer that was never set is null in one build only.
                    Class::Crash if twin.kind != error.kind => error.kind = ErrorKind::BadAddress,
                    Class::Crash | Class::Hang => {}
                    _ => return twin.kind == error.kind,
                }
                true
            });
        }
        Self {
            stdout: run.stdout.clone(),
            attempt: Attempt::of(case, run, strictness),
            errors,
            depends_on_fill,
        }
    }

    fn same_as(attempt: &Attempt) -> Self {
        Self {
            attempt: attempt.clone(),
            stdout: Vec::new(),
            errors: Vec::new(),
            depends_on_fill: false,
        }
    }
}
