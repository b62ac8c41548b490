//! Tells the one fault of undefined behaviour.
//!
//! Any rebuild moves what lies beyond an array. So a symptom that follows a bad access or an unset
//! value, and that the sanitized build does not share, shows that error and proves nothing else.

use std::collections::BTreeSet;

use super::ledger::{Instance, Ledger};
use super::memory_pass::MemoryPass;
use super::reproduce;
use crate::check::causes::{Judged, Repairable};
use crate::check::exec::host::HostError;
use crate::check::memory::error::{self, Class, ErrorKind, RuntimeError};
use crate::check::race::judge::symptom::Spot;
use crate::check::results::evidence::Evidence;
use crate::check::results::race_rubric::Clause;
use crate::check::results::remark::Remark;

pub fn tell(pass: &MemoryPass, ledger: &mut Ledger) -> Result<(), HostError> {
    let behind = |instance: &Instance| pass.errors_behind(instance.index, &instance.symptom);
    let own = ledger.take(|instance| {
        let Instance { index, symptom } = instance;
        !symptom.is_consequence && (!behind(instance).is_empty() || pass.is_luck(*index, symptom))
    });
    let with_error = ledger.example(own.iter().filter(|instance| !behind(instance).is_empty()));
    let Some((index, example)) = with_error.or(ledger.example(&own)) else { return Ok(()) };
    let mut errors = error::distinct(own.iter().flat_map(behind));
    let instances = [take_alike(&own, &errors, pass, ledger), own].concat();

    let cases = pass.showing(&mut errors, Some(index));
    let mut evidence = ledger.tell_errors(&errors);
    let has_index = errors.iter().any(|error| matches!(error.kind, ErrorKind::OutOfBounds(_)));
    if has_index {
        evidence.push(Evidence::Remark(Remark::CheckIndex));
    }
    let advice = if errors.is_empty() { Remark::NoLine } else { Remark::MendAndRunAgain };
    evidence.push(Evidence::Remark(advice));
    if errors.iter().all(|error| error.kind.class() != Class::Uninitialised)
        && let Some(version) = ledger.repaired.with_locals_set()?
        && version.try_again(&[&ledger.attempts[index]])?[0].is_rid_of(&example.symptom)
    {
        let lead = if errors.is_empty() { Remark::SomeVariable } else { Remark::PerhapsAVariable };
        evidence.push(Evidence::Remark(lead));
    }
    let clause = if has_index { Clause::Memory } else { Clause::Undefined };
    let command = match (&cases[..], errors.first()) {
        ([], Some(unset)) => reproduce::unset(ledger.repaired, unset, &example.case),
        ([], None) => reproduce::symptoms(ledger.repaired, clause, &[&example]),
        _ => reproduce::errors(ledger.repaired, &cases),
    };
    ledger.add_with_cause(clause, &instances, &example, evidence, command);
    Ok(())
}

/// What follows from the `own` symptoms in their cases, and what the `errors` did to both builds
/// alike: a crash, or a symptom of the same clause after a bad write or on the line of a bad read.
fn take_alike(
    own: &[Instance],
    errors: &[RuntimeError],
    pass: &MemoryPass,
    ledger: &mut Ledger,
) -> Vec<Instance> {
    let indices = BTreeSet::from_iter(own.iter().map(|instance| instance.index));
    let clauses = BTreeSet::from_iter(own.iter().map(|instance| instance.symptom.clause));
    ledger.take(|Instance { index, symptom }| {
        let explains = |(error, spot): &(RuntimeError, Spot)| {
            let is_near = error.kind.writes() || spot.line == symptom.spot().line;
            *spot <= symptom.spot()
                && errors.iter().any(|known| known.is_same(error))
                && (symptom.clause == Clause::Crash
                    || (is_near && clauses.contains(&symptom.clause)))
        };
        (symptom.is_consequence && indices.contains(index))
            || pass.seen[*index].iter().flat_map(|seen| &seen.errors).any(explains)
    })
}
