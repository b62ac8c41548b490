//! The check of one function: all its calls, and each broken clause on its simplest call.

use super::call::{self, Call};
use super::driver::{Batch, Driver, Reply};
use super::{hof_judge, k_judge};
use crate::check::exec::host::HostError;
use crate::check::exec::run::End;
use crate::check::results::evidence::Evidence;
use crate::check::results::game_rubric::{Clause, Symptom};
use crate::check::results::remark::Remark;

/// A function that is too slow for all its calls gets so many.
const SLOW_CALLS: usize = 200;
const MOST_CRASHES: usize = 3;

pub struct Tested {
    /// Each with the call that shows it, and what the probe said during that call.
    pub faults: Vec<(Symptom, Option<(Call, String)>)>,
    /// The calls that returned, and the first few that crashed.
    pub returned: Vec<Call>,
    pub crashed: Vec<Call>,
    pub is_sampled: bool,
}

pub fn test(driver: &Driver, all: &[Call], may_be_stub: bool) -> Result<Tested, HostError> {
    let (mut calls, mut batch) = (all.to_vec(), driver.run(all)?);
    let is_sampled =
        matches!(batch.end, End::TimedOut(_)) && returns(driver, all.get(batch.replies.len()))?;
    if is_sampled {
        calls = call::sample(all, SLOW_CALLS);
        batch = driver.run_within(&calls, driver.timeout * SLOW_CALLS as u32)?;
    }
    let replied = || calls.iter().zip(&batch.replies);
    let answered = Vec::from_iter(
        replied().filter_map(|(call, reply)| Some((call, reply.answer.as_deref().ok()?))),
    );
    let crashed = replied().filter(|(_, reply)| matches!(reply.answer, Err(End::Signalled(_))));

    let mut found = first_of_each_kind(&calls, &batch);
    let overall = match calls[0] {
        _ if answered.is_empty() => Vec::new(),
        Call::Board(_) => k_judge::judge_all(&answered, &mut found, may_be_stub),
        Call::List(_) => {
            hof_judge::judge_all(&answered, &mut found, driver.score_file, may_be_stub)
        }
    };
    let mut faults = Vec::from_iter(overall.into_iter().map(|symptom| (symptom, None)));
    for example in found {
        let Example { call, symptom, log } = shrink(driver, example)?;
        faults.push((symptom, Some((call, log))));
    }
    Ok(Tested {
        faults,
        returned: answered.iter().map(|&(call, _)| call.clone()).collect(),
        crashed: crashed.take(MOST_CRASHES).map(|(call, _)| call.clone()).collect(),
        is_sampled,
    })
}

/// Whether the call during which the time for all ran out was only the last of many slow ones.
fn returns(driver: &Driver, call: Option<&Call>) -> Result<bool, HostError> {
    let Some(call) = call else { return Ok(false) };
    Ok(!driver.run_within(std::slice::from_ref(call), driver.timeout)?.replies.is_empty())
}

pub struct Example {
    pub call: Call,
    pub symptom: Symptom,
    log: String,
}

impl Example {
    /// Libraries lie at long addresses, which may change from run to run.
    fn has_stack_of(&self, log: &str) -> bool {
        let is_own = |line: &&str| line.starts_with("#") && line.len() < "#00 0x100000000".len();
        self.log.lines().filter(is_own).eq(log.lines().filter(is_own))
    }
}

/// For each clause that the batch breaks, and for each place of a crash, the first call.
fn first_of_each_kind(calls: &[Call], batch: &Batch) -> Vec<Example> {
    // A call without a reply ended the whole driver.
    let last = Reply { answer: Err(batch.end.clone()), log: batch.last_log.clone() };
    let replies = batch.replies.iter().chain((batch.end != End::Exited(0)).then_some(&last));
    let mut found: Vec<Example> = Vec::new();
    for (call, Reply { answer, log }) in calls.iter().zip(replies) {
        let symptoms = match (answer, call) {
            (Ok(words), Call::Board(call)) => k_judge::judge(call, words).unwrap_or_default(),
            (Ok(words), Call::List(call)) => hof_judge::judge(call, words).unwrap_or_default(),
            (Err(end), _) => {
                let clause = match end {
                    End::TimedOut(_) | End::Flooded | End::FilledDisk => Clause::Hangs,
                    End::Exited(_) => Clause::Exits,
                    _ => Clause::Crashes,
                };
                vec![(clause, vec![Evidence::Remark(Remark::End(end.clone()))])]
            }
        };
        for symptom in symptoms {
            let alike =
                Vec::from_iter(found.iter().filter(|earlier| earlier.symptom.0 == symptom.0));
            let most = if symptom.0 == Clause::Crashes { MOST_CRASHES } else { 1 };
            if alike.len() < most && alike.iter().all(|earlier| !earlier.has_stack_of(log)) {
                found.push(Example { call: call.clone(), symptom, log: log.clone() });
            }
        }
    }
    found
}

/// Simplifies the call for as long as the symptom stays. A hang is not worth waiting for again.
fn shrink(driver: &Driver, mut example: Example) -> Result<Example, HostError> {
    loop {
        let simpler = example.call.simpler();
        if example.symptom.0 == Clause::Hangs || simpler.is_empty() {
            return Ok(example);
        }
        let found = first_of_each_kind(&simpler, &driver.run(&simpler)?);
        match found
            .into_iter()
            .find(|other| other.symptom.0 == example.symptom.0 && other.has_stack_of(&example.log))
        {
            Some(same) => example = same,
            None => return Ok(example),
        }
    }
}
