//! Runs a program on cases and judges the runs, without waiting out a hang again and again.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::symptom::Symptom;
use super::symptoms::judge;
use crate::check::exec::host::HostError;
use crate::check::exec::parallel::Jobs;
use crate::check::exec::run::{End, Run};
use crate::check::race::cases::case::Case;
use crate::check::race::program::executable::Program;
use crate::check::results::race_rubric::Scenario;
use crate::text::{Forgiven, Strictness, cleaned};

/// A program that refuses its input does so within this part of the time limit.
const REFUSAL_DIVISOR: u32 = 20;
/// Of stderr, only a prompt is of interest once a run is judged.
const PROMPT_BYTES: usize = 2048;

/// One case, and how a program did in it.
#[derive(Clone)]
pub struct Attempt {
    pub case: Case,
    pub symptoms: Vec<Symptom>,
    pub forgiven: BTreeSet<Forgiven>,
    /// With no more of its output than can matter.
    pub run: Run,
}

impl Attempt {
    pub fn of(case: &Case, mut run: Run, strictness: Strictness) -> Self {
        let symptoms = judge(case, &run, strictness);
        let forgiven =
            if symptoms.is_empty() { cleaned(&run.stdout, strictness).1 } else { [].into() };
        run.stdout.truncate(if symptoms.is_empty() { 0 } else { case.telling_bytes() });
        run.stderr.truncate(PROMPT_BYTES);
        [&mut run.stdout, &mut run.stderr].into_iter().for_each(Vec::shrink_to_fit);
        Self { case: case.clone(), symptoms, forgiven, run }
    }

    /// Whether two builds did the same.
    pub fn ends_like(&self, other: &Self) -> bool {
        (&self.run.end, &self.run.stdout) == (&other.run.end, &other.run.stdout)
    }

    fn was_costly(&self) -> bool {
        self.timed_out() || matches!(self.run.end, End::FilledDisk | End::TooManyProcesses)
    }

    pub fn timed_out(&self) -> bool {
        matches!(self.run.end, End::TimedOut(_))
    }
}

pub struct Examiner<'a> {
    pub program: &'a Program<'a>,
    pub jobs: &'a Jobs,
    pub timeout: Duration,
    pub strictness: Strictness,
}

impl Examiner<'_> {
    pub fn try_on(&self, case: &Case) -> Result<Attempt, HostError> {
        self.try_within(case, self.timeout)
    }

    /// With other text as the input.
    pub fn try_typed(&self, case: &Case, typed: &str) -> Result<Attempt, HostError> {
        let run = self.program.run(typed, self.program.limits(case, self.timeout))?;
        Ok(Attempt::of(case, run, self.strictness))
    }

    /// With sixteen times the memory.
    pub fn try_with_more_memory(&self, case: &Case) -> Result<Attempt, HostError> {
        let mut limits = self.program.limits(case, self.timeout);
        limits.memory = limits.memory.map(|bytes| 16 * bytes);
        Ok(Attempt::of(case, self.program.run(&case.input.to_string(), limits)?, self.strictness))
    }

    fn try_within(&self, case: &Case, time: Duration) -> Result<Attempt, HostError> {
        let run = self.program.run(&case.input.to_string(), self.program.limits(case, time))?;
        Ok(Attempt::of(case, run, self.strictness))
    }

    /// After a timeout, the later cases of that kind are left out, as their points are lost. Which
    /// cases count does not depend on the number of jobs.
    pub fn try_all(&self, cases: &[Case]) -> Result<Vec<Attempt>, HostError> {
        // The first case of each kind goes first, so that no two jobs wait for the same news.
        let mut kinds = BTreeSet::new();
        let mut order = Vec::from_iter(cases.iter().enumerate());
        order.sort_by_cached_key(|(_, case)| !kinds.insert(case.kind));

        let first_timeouts = Scenario::all().map(|_| AtomicUsize::new(usize::MAX));
        let counts = |index, case: &Case| index <= first_timeouts[case.kind as usize].load(Relaxed);
        let mut attempts = self.jobs.map(&order, |&(index, case)| {
            let attempt = counts(index, case).then(|| self.try_on(case)).transpose()?;
            if attempt.as_ref().is_some_and(Attempt::was_costly) {
                first_timeouts[case.kind as usize].fetch_min(index, Relaxed);
            }
            Ok::<_, HostError>((index, attempt))
        })?;
        attempts.sort_by_key(|&(index, _)| index);

        // Another job may have got further before it learnt of a timeout.
        let (counted, left_out): (Vec<_>, Vec<_>) =
            attempts.into_iter().partition(|&(index, _)| counts(index, &cases[index]));
        let left_out = left_out.iter().map(|&(index, _)| &cases[index]);
        let refused = self.refusals(&Vec::from_iter(left_out))?;
        Ok(counted.into_iter().filter_map(|(_, attempt)| attempt).chain(refused).collect())
    }

    /// A hang is no refusal, so the legal inputs of scenarios 1 and 2 can still pass or fail.
    fn refusals(&self, left_out: &[&Case]) -> Result<Vec<Attempt>, HostError> {
        let asks_acceptance =
            |case: &&&Case| case.race().is_some() && case.listed[0].judges_refusal();
        let cases = Vec::from_iter(left_out.iter().filter(asks_acceptance));
        let time = self.timeout / REFUSAL_DIVISOR;
        let mut attempts = self.jobs.map(&cases, |case| self.try_within(case, time))?;
        for attempt in &mut attempts {
            attempt.symptoms.retain(|symptom| symptom.clause.is_refusal());
            attempt.case.belongs.truncate(1);
        }
        Ok(attempts)
    }
}
