//! Tells the one fault of undefined behaviour.
//!
//! Any rebuild moves what lies beyond an array. So a symptom that follows a bad access or an unset
//! value, and that the sanitized build does not share, shows that error and proves nothing else.

use std::collections::BTreeSet;

use super::ledger::{Instance, Ledger};
use super::memory_pass::MemoryPass;
use super::reproduce;
use crate::check::causes::Repairable;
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
    let has_proof = own.iter().any(|instance| !behind(instance).is_empty());
    // With no error before any symptom, those that come later in its run are all that is known.
    let errors_of = |instance: &Instance| match &pass.seen[instance.index] {
        Some(seen) if !has_proof => Vec::from_iter(seen.survived_errors(Spot::END)),
        _ => behind(instance),
    };
    let rank = |instance: &Instance| {
        (errors_of(instance).is_empty(), pass.shares_wrong_line(instance.index, &instance.symptom))
    };
    let Some(best @ (_, is_anothers_line)) = own.iter().map(rank).min() else { return Ok(()) };
    let (index, mut example) =
        ledger.example(own.iter().filter(|instance| rank(instance) == best)).expect("one has it");
    let mut errors = error::distinct(own.iter().flat_map(errors_of));
    let instances = [take_alike(&own, &errors, pass, ledger), own].concat();

    let showing = pass.showing(&mut errors, Some(index));
    let mut evidence = ledger.tell_errors(&errors);
    let has_index = errors.iter().any(|error| matches!(error.kind, ErrorKind::OutOfBounds(_)));
    if has_index {
        evidence.push(Evidence::Remark(Remark::TestTheIndex));
    }
    let advice = if errors.is_empty() { Remark::NoLine } else { Remark::MendAndRunAgain };
    evidence.push(Evidence::Remark(advice));
    if errors.iter().all(|error| error.kind.class() != Class::Uninitialised)
        && let Some(version) = ledger.repaired.with_locals_set()?
        && version.try_again(&[&ledger.attempts[index]])?[0].symptoms.is_empty()
    {
        let lead = if errors.is_empty() { Remark::SomeVariable } else { Remark::PerhapsAVariable };
        evidence.push(Evidence::Remark(lead));
    }
    let clause = if has_index { Clause::Memory } else { Clause::Undefined };
    let command = match (&showing[..], errors.first()) {
        ([], Some(unset)) => reproduce::unset(ledger.repaired, unset, &ledger.attempts[index]),
        ([], None) => reproduce::symptoms(ledger.repaired, clause, &[&example]),
        _ => reproduce::errors(ledger.repaired, &showing),
    };
    if is_anothers_line {
        example.symptom.stdout = None;
    }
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
