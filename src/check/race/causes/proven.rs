//! Tells the causes that a repair has proved.

use super::ledger::{Instance, Ledger};
use super::memory_pass::MemoryPass;
use super::reproduce;
use super::setting::InputOrder;
use super::version::{Repair, Version};
use crate::check::causes::{Cause, Cure};
use crate::check::exec::run::{MEMORY_MIB, MIB};
use crate::check::memory::error::{ErrorKind, RuntimeError};
use crate::check::memory::suspects::{self, Suspects};
use crate::check::memory::warnings::Warnings;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::judge::symptom::Symptom;
use crate::check::race::judge::symptoms::accepted_anyway;
use crate::check::results::evidence::Evidence;
use crate::check::results::race_rubric::Clause;
use crate::check::results::remark::Remark;

pub fn tell(cause: &Cause<Version>, ledger: &mut Ledger) {
    let errors = |all: &[RuntimeError]| Vec::from_iter(all.iter().cloned().map(Evidence::Error));
    let (clause, evidence) = match &cause.repair {
        Repair::InputOrder(InputOrder(order)) => {
            (Clause::InputOrder, vec![Evidence::Remark(Remark::ReadsInOrder(order))])
        }
        Repair::Prompt(_) => (Clause::Prompt, Vec::new()),
        Repair::Source { clause, errors: all, .. } => (*clause, errors(all)),
        Repair::MoreMemory => {
            (Clause::MemoryLimit, errors(largest_array(cause.program.warnings).as_slice()))
        }
        Repair::SetVariables(all) => {
            (Clause::Undefined, all.iter().map(|one| Evidence::Error(one.error.clone())).collect())
        }
        Repair::FillLocals(_) => (Clause::Undefined, vec![Evidence::Remark(Remark::SomeVariable)]),
        Repair::GoPastErrors => return tell_errors(cause, ledger),
    };
    let instances = Vec::from_iter(cause.cures.iter().flat_map(instances));
    let (_, example) = ledger.example(&instances).expect("a cause has cured something");
    let command = reproduce::symptoms(&cause.program, clause, &[&example]);
    ledger.add_with_cause(clause, &instances, &example, evidence, command);
}

fn instances(cure: &Cure<Attempt>) -> Vec<Instance> {
    Instance::of(cure.index, &cure.symptoms)
}

fn largest_array(warnings: &Warnings) -> Option<RuntimeError> {
    let array = warnings.large.first().filter(|array| array.bytes > MEMORY_MIB * MIB / 2)?;
    Some(RuntimeError::at(ErrorKind::MemoryLimit, Some(array.line.clone())))
}

/// The sanitized build goes past every error at once, so the cases must tell them apart.
fn tell_errors(cause: &Cause<Version>, ledger: &mut Ledger) {
    let pass = cause.program.finished_memory_pass().expect("the repair ran its build");
    let early_errors = |cure: &Cure<Attempt>| {
        let spot = cure.symptoms.iter().map(Symptom::spot).min().expect("a cure has a symptom");
        let errors = pass.seen[cure.index].iter().flat_map(|seen| seen.errors_up_to(spot));
        Vec::from_iter(errors.filter(|error| !error.kind.is_fatal()).cloned())
    };
    let runs = Vec::from_iter(cause.cures.iter().map(early_errors));
    for Suspects { mut errors, are_proven, runs: own } in suspects::blame(&runs) {
        let mut instances =
            Vec::from_iter(own.iter().flat_map(|&run| instances(&cause.cures[run])));
        if instances.iter().all(|one| follows_from_missing_check(one.index, ledger)) {
            ledger
                .open
                .extend(instances.into_iter().map(|one| as_missing_check(one, ledger.attempts)));
            continue;
        }
        // A case with other errors besides would show the student less.
        let plainest = own.iter().filter(|&&run| runs[run].len() == runs[own[0]].len());
        let plainest = Vec::from_iter(plainest.map(|&run| cause.cures[run].index));
        let shown = instances.iter().filter(|one| plainest.contains(&one.index));
        let (index, example) = ledger.example(shown).expect("it explains some run");
        instances.extend(take_long_overruns(&errors, &instances, pass, ledger));

        let count = errors.len();
        let is_told_apart = |other: &RuntimeError| {
            runs.iter().any(|run| matches!(&run[..], [only] if only.is_same(other)))
        };
        let same_array = pass
            .errors()
            .filter(|one| errors.iter().any(|own| own.shares_array(one)) && !is_told_apart(one));
        for other in suspects::by_array(same_array).concat() {
            other.add_to(&mut errors);
        }
        let cases = pass.showing(&mut errors, Some(index));
        let (remark, command) = match count {
            0 => (
                Some(Remark::NoLine),
                reproduce::symptoms(&cause.program, Clause::Memory, &[&example]),
            ),
            _ => (
                (!are_proven).then_some(Remark::Candidates),
                reproduce::errors(&cause.program, &errors, &cases),
            ),
        };
        let has_index = errors.iter().any(|error| matches!(error.kind, ErrorKind::OutOfBounds(_)));
        let mut evidence = Vec::from_iter(errors.into_iter().map(Evidence::Error));
        if count < evidence.len() {
            evidence.insert(count, Evidence::Remark(Remark::SameArray));
        }
        evidence.extend(has_index.then_some(Evidence::Remark(Remark::CheckIndex)));
        evidence.splice(..0, remark.map(Evidence::Remark));
        ledger.add_with_cause(Clause::Memory, &instances, &example, evidence, command);
    }
}

/// Whether the input is out of a range that the program is known not to check.
fn follows_from_missing_check(index: usize, ledger: &Ledger) -> bool {
    let clause = ledger.case(index).rejection().map(accepted_anyway);
    clause.is_some_and(|clause| {
        clause.is_missing_range_check()
            && ledger.open.iter().any(|one| one.symptom.clause == clause)
    })
}

/// It then counts for the fault of that check, and is no example of it.
fn as_missing_check(instance: Instance, attempts: &[Attempt]) -> Instance {
    let rejection = attempts[instance.index].case.rejection().expect("the input is out of range");
    let symptom =
        Symptom { clause: accepted_anyway(rejection), is_consequence: true, ..instance.symptom };
    Instance { symptom, ..instance }
}

/// A long overrun reaches other variables in the sanitized build too. So a write that is proven to
/// break a clause also takes the cases in which it happens, and in which that clause stays broken.
fn take_long_overruns(
    errors: &[RuntimeError],
    cured: &[Instance],
    pass: &MemoryPass,
    ledger: &mut Ledger,
) -> Vec<Instance> {
    let is_proven_write =
        |error: &RuntimeError| error.kind.writes() && errors.iter().any(|own| own.is_same(error));
    ledger.take(|Instance { index, symptom }| {
        cured.iter().any(|one| one.symptom.clause == symptom.clause)
            && pass.seen[*index]
                .iter()
                .flat_map(|seen| seen.errors_up_to(symptom.spot()))
                .any(is_proven_write)
    })
}
