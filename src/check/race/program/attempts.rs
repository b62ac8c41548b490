//! Runs a program on all the cases, without waiting out a hang again and again.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::executable::{Program, Terms};
use crate::check::exec::host::HostError;
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::check::results::race_rubric::Scenario;

/// A program that refuses its input does so within this part of the time limit.
const REFUSAL_DIVISOR: u32 = 200;
const LEAST_REFUSAL_TIME: Duration = Duration::from_millis(10);

/// After a timeout, the later cases of that kind are left out, as their points are lost. Which
/// cases count does not depend on the number of jobs.
pub fn try_all(program: &Program, cases: &[Case]) -> Result<Vec<Attempt>, HostError> {
    let first_timeouts = Scenario::all().map(|_| AtomicUsize::new(usize::MAX));
    let counts = |index, case: &Case| index <= first_timeouts[case.kind as usize].load(Relaxed);
    let attempt = |&(index, case): &(usize, &Case), time: Duration| {
        let attempt = counts(index, case).then(|| try_on(program, case, time)).transpose()?;
        if attempt.as_ref().is_some_and(Attempt::was_costly) {
            first_timeouts[case.kind as usize].fetch_min(index, Relaxed);
        }
        Ok::<_, HostError>((index, attempt))
    };
    let mut kinds = BTreeSet::new();
    let (mut firsts, others): (Vec<_>, Vec<_>) =
        cases.iter().enumerate().partition(|(_, case)| kinds.insert(case.kind));
    firsts.sort_by_key(|(_, case)| case.turns());
    // The shortest of those races, and one input that is to be refused.
    let mut sorts_met = BTreeSet::new();
    let is_first_of_its_sort = |(_, case): &(usize, &Case)| sorts_met.insert(case.race().is_some());
    let (shortest, firsts): (Vec<_>, Vec<_>) = firsts.into_iter().partition(is_first_of_its_sort);

    // Cases that may hang start together, so that they wait out their limits side by side.
    let (jobs, timeout) = (&program.runner.jobs, program.terms.timeout);
    let mut attempts = jobs.map_at_once(&shortest, |one| attempt(one, timeout))?;
    let time = time_after(program.terms, attempts.iter().flat_map(|(_, attempt)| attempt));
    attempts.extend(jobs.map_at_once(&firsts, |one| attempt(one, time))?);
    attempts.extend(jobs.map(&others, |one| attempt(one, timeout))?);
    attempts.sort_by_key(|&(index, _)| index);

    // Another job may have got further before it learnt of a timeout.
    let (counted, left_out): (Vec<_>, Vec<_>) =
        attempts.into_iter().partition(|&(index, _)| counts(index, &cases[index]));
    let refused = refusals(program, left_out.iter().map(|&(index, _)| &cases[index]))?;
    Ok(counted.into_iter().filter_map(|(_, attempt)| attempt).chain(refused).collect())
}

/// The time for the first case of each other kind. A program that cannot end even the shortest race
/// would only use up the whole limit again and again. One that is slow to start gets more.
fn time_after<'a>(terms: Terms, shortest: impl Iterator<Item = &'a Attempt> + Clone) -> Duration {
    let hangs = shortest.clone().any(|one| one.case.race().is_some() && one.timed_out());
    let needed = shortest.map(|one| 2 * terms.time_for(one)).max().filter(|_| hangs);
    needed.map_or(terms.timeout, |needed| needed.min(terms.timeout))
}

/// A hang is no refusal, so the legal inputs of scenarios 1 and 2 can still pass or fail.
fn refusals<'a>(
    program: &Program,
    left_out: impl Iterator<Item = &'a Case>,
) -> Result<Vec<Attempt>, HostError> {
    let cases = Vec::from_iter(
        left_out.filter(|case| case.race().is_some() && case.listed[0].judges_refusal()),
    );
    let time = (program.terms.timeout / REFUSAL_DIVISOR).max(LEAST_REFUSAL_TIME);
    let mut attempts = program.runner.jobs.map(&cases, |case| try_on(program, case, time))?;
    for attempt in &mut attempts {
        attempt.symptoms.retain(|symptom| symptom.clause.is_refusal());
        attempt.case.belongs.truncate(1);
    }
    Ok(attempts)
}

fn try_on(program: &Program, case: &Case, time: Duration) -> Result<Attempt, HostError> {
    let run = program.run(case, &case.input.to_string(), program.limits(case, time))?;
    Ok(Attempt::of(case, run, program.terms.strictness))
}
