//! The check of one function: all its calls, and then the search for causes.

use rand::{RngExt, SeedableRng};

use super::attempt::Attempt;
use super::call::Call;
use super::k_calls::Origin;
use super::repairs::Version;
use crate::check::Random;
use crate::check::causes::{Search, guarded};
use crate::check::exec::host::HostError;
use crate::check::exec::run::End;
use crate::check::results::game_rubric::{Check, Clause};

/// A function that is too slow for all its calls gets about so many of each large kind.
const SAMPLED_CALLS: usize = 60;

pub struct Tested<'a> {
    pub function: Check,
    /// Before any repair. These decide the mark.
    pub attempts: Vec<Attempt>,
    /// What to say if the function is still the skeleton's stub.
    pub stub: Option<Clause>,
    pub search: Search<Version<'a>>,
    pub is_sampled: bool,
    pub flags: Vec<String>,
}

pub fn test<'a>(original: &Version<'a>, all: &[Call]) -> Result<Tested<'a>, HostError> {
    let (driver, function) = (&original.driver, all[0].function());
    let batch = driver.run(all)?;
    // The call during which the time for all ran out may be only the last of many slow ones.
    let is_sampled = match (&batch.end, all.get(batch.replies.len()..=batch.replies.len())) {
        (End::TimedOut(_), Some(last)) => {
            !driver.run_within(last, driver.timeout)?.replies.is_empty()
        }
        _ => false,
    };
    let attempts = if is_sampled {
        let calls = sample(all);
        Attempt::all(&calls, driver.run_within(&calls, driver.timeout * calls.len() as u32)?)
    } else {
        Attempt::all(all, batch)
    };
    let stub = if original.linked.build.is_nearly_empty(function) {
        stub(function, &attempts)
    } else {
        None
    };
    let repairs = if stub.is_some() || is_sampled { &[][..] } else { &Version::repairs() };
    let search_with = |repairs| Search::run(original.clone(), attempts.clone(), repairs);
    let mut flags = Vec::new();
    let search =
        guarded(&mut flags, || search_with(repairs))?.map_or_else(|| search_with(&[]), Ok)?;
    Ok(Tested { function, attempts, stub, search, is_sampled, flags })
}

/// Every designed call, and some of the others. They are drawn, since an even step through a sweep
/// might meet only one direction.
fn sample(all: &[Call]) -> Vec<Call> {
    let mut random = Random::seed_from_u64(0);
    let mut calls = all.to_vec();
    for origin in [Origin::Swept, Origin::Drawn, Origin::Seeded] {
        let count = all.iter().filter(|call| call.origin() == origin).count();
        calls.retain(|call| {
            call.origin() != origin || random.random_range(0..count) < SAMPLED_CALLS
        });
    }
    calls
}

fn stub(function: Check, attempts: &[Attempt]) -> Option<Clause> {
    let verdicts: Vec<_> =
        attempts.iter().map(|attempt| attempt.outcome.as_ref().ok()).collect::<Option<_>>()?;
    let returned = verdicts[0].returned;
    let is_idle =
        verdicts.iter().all(|verdict| !verdict.has_effect && verdict.returned == returned);
    is_idle.then(|| match function {
        Check::IsGameWon | Check::IsMovePossible => {
            Clause::AlwaysReturns((returned != 0).to_string())
        }
        Check::Load => Clause::AlwaysReturns(returned.to_string()),
        _ => Clause::DoesNothing,
    })
}

impl Tested<'_> {
    /// The attempts of the student's own code, each with the score file that it opens.
    pub fn own_attempts(&self) -> &[Attempt] {
        if self.function == Check::Update { &self.attempts } else { &self.search.attempts }
    }
}
