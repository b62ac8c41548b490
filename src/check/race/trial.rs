//! Runs a program on all the cases, without waiting out a hang again and again.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::case::Case;
use super::program::{Judged, Program};
use super::rubric::Scenario;
use crate::check::host::HostError;
use crate::check::parallel::Jobs;

/// A program that hangs in this many ordinary races, tried first, hangs always.
const PROBES: usize = 3;

pub struct Trial<'a> {
    /// The cases that count, which do not depend on the number of jobs.
    pub judged: Vec<(&'a Case, Judged)>,
    pub always_hangs: bool,
}

/// After a timeout, the later cases of the same scenarios are left out: their points are lost.
pub fn run<'a>(program: &Program, cases: &'a [Case], jobs: &Jobs) -> Result<Trial<'a>, HostError> {
    let mut probes: Vec<usize> = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let is_new_kind = probes.iter().all(|&probe| cases[probe].scenarios != case.scenarios);
        if probes.len() < PROBES && case.scenarios[0] >= Scenario::TunnelList && is_new_kind {
            probes.push(index);
        }
    }
    let rest: Vec<usize> = (0..cases.len()).filter(|index| !probes.contains(index)).collect();

    let first_timeouts: BTreeMap<_, _> =
        cases.iter().map(|case| (&case.scenarios, AtomicUsize::new(usize::MAX))).collect();
    let counts =
        |index: usize| index <= first_timeouts[&cases[index].scenarios].load(Ordering::Relaxed);
    let attempt = |&index: &usize| {
        let judged = counts(index).then(|| program.try_on(&cases[index])).transpose()?;
        if judged.as_ref().is_some_and(|judged| judged.timed_out) {
            first_timeouts[&cases[index].scenarios].fetch_min(index, Ordering::Relaxed);
        }
        Ok::<_, HostError>(judged.map(|judged| (index, judged)))
    };

    let mut done = jobs.map(&probes, attempt)?;
    let always_hangs =
        done.iter().flatten().filter(|(_, judged)| judged.timed_out).count() == PROBES;
    if !always_hangs {
        done.extend(jobs.map(&rest, attempt)?);
    }
    // Another job may have got further before it learnt of a timeout.
    let counted = done.into_iter().flatten().filter(|&(index, _)| counts(index));
    Ok(Trial {
        judged: counted.map(|(index, judged)| (&cases[index], judged)).collect(),
        always_hangs,
    })
}
