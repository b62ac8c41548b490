//! Runs a program on all the cases, without waiting out a hang again and again.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::executable::Program;
use crate::check::exec::host::HostError;
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::check::results::race_rubric::Scenario;

/// A program that refuses a legal input does so within this many times what it needs for a bad one.
const REFUSAL_FACTOR: u32 = 5;
const LEAST_REFUSAL_TIME: Duration = Duration::from_millis(10);

/// After a timeout, the later cases of that kind are left out, as their points are lost. Which
/// cases count does not depend on the number of jobs.
pub fn try_all(program: &Program, cases: &[Case]) -> Result<Vec<Attempt>, HostError> {
    let first_timeouts = Scenario::all().map(|_| AtomicUsize::new(usize::MAX));
    let counts = |index, case: &Case| index <= first_timeouts[case.kind as usize].load(Relaxed);
    let (jobs, timeout) = (&program.runner.jobs, program.terms.timeout);
    let attempt = |&(index, case): &(usize, &Case)| {
        let attempt = counts(index, case).then(|| try_on(program, case, timeout)).transpose()?;
        if attempt.as_ref().is_some_and(Attempt::was_costly) {
            first_timeouts[case.kind as usize].fetch_min(index, Relaxed);
        }
        Ok::<_, HostError>((index, attempt))
    };
    let first_of_kind = Scenario::all().map(|kind| cases.iter().position(|case| case.kind == kind));
    let (firsts, others): (Vec<_>, Vec<_>) =
        cases.iter().enumerate().partition(|&(index, _)| first_of_kind.contains(&Some(index)));
    // Cases that may hang start together, so that they wait out their limits side by side.
    let mut attempts = jobs.map_at_once(&firsts, attempt)?;
    attempts.extend(jobs.map(&others, attempt)?);
    attempts.sort_by_key(|&(index, _)| index);

    // Another job may have got further before it learnt of a timeout.
    let (counted, left_out): (Vec<_>, Vec<_>) =
        attempts.into_iter().partition(|&(index, _)| counts(index, &cases[index]));
    let counted = Vec::from_iter(counted.into_iter().filter_map(|(_, attempt)| attempt));
    let refused = refusals(program, &counted, left_out.iter().map(|&(index, _)| &cases[index]))?;
    Ok([counted, refused].concat())
}

/// A hang is no refusal, so the legal inputs of scenarios 1 and 2 can still pass or fail. A run
/// that is cut short here passes.
fn refusals<'a>(
    program: &Program,
    tried: &[Attempt],
    left_out: impl Iterator<Item = &'a Case>,
) -> Result<Vec<Attempt>, HostError> {
    let is_lost =
        |kind| tried.iter().any(|attempt| attempt.case.kind == kind && attempt.timed_out());
    if is_lost(Scenario::Parameters) && is_lost(Scenario::TunnelValidation) {
        return Ok(Vec::new());
    }
    let cases = Vec::from_iter(
        left_out.filter(|case| case.race().is_some() && case.meant_for[0].judges_refusal()),
    );
    let refused =
        tried.iter().filter(|attempt| attempt.case.race().is_none() && !attempt.timed_out());
    let needed = refused.map(|attempt| attempt.run.time).min().unwrap_or_default();
    let time = (REFUSAL_FACTOR * needed).max(LEAST_REFUSAL_TIME).min(program.terms.timeout);
    let mut attempts = program.runner.jobs.map(&cases, |case| try_on(program, case, time))?;
    for attempt in &mut attempts {
        attempt.symptoms.retain(|symptom| symptom.clause.is_refusal());
        attempt.case.judged_by.retain(|scenario| scenario.judges_refusal());
    }
    Ok(attempts)
}

fn try_on(program: &Program, case: &Case, time: Duration) -> Result<Attempt, HostError> {
    let run = program.run(case, &case.input.to_string(), program.limits(case, time))?;
    Ok(Attempt::of(case, run, program.terms.strictness))
}
