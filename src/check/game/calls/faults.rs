//! Tells what is wrong with one function: what the repairs showed, and then what is left.

use std::collections::{BTreeMap, BTreeSet};

use super::attempt::Attempt;
use super::call::Call;
use super::functions::Tested;
use super::k_calls::Origin;
use super::memory::Errors;
use super::repairs::{Repair, Version};
use super::reproduce::{self, Watcher};
use super::{k_judge, share};
use crate::check::causes::{Cause, guarded};
use crate::check::exec::host::HostError;
use crate::check::game::findings::{Finding, Findings, Score};
use crate::check::results::evidence::Evidence;
use crate::check::results::game_rubric::{Check, Clause};
use crate::check::results::graded::Tally;
use crate::check::results::remark::Remark;
use crate::game::k::Direction;

pub fn tell(tested: &Tested, errors: &Errors, findings: &mut Findings) -> Result<(), HostError> {
    let Tested { function, attempts, .. } = tested;
    let passed = attempts.iter().filter(|attempt| attempt.symptoms.is_empty()).count();
    let (tally, share) = (Tally { passed, cases: attempts.len() }, share::of(*function, attempts));
    findings.scores.push(Score { function: *function, tally, share });
    if let Some(clause) = &tested.stub {
        findings.fail(*function, clause.clone(), Vec::new());
        return Ok(());
    }
    if *function == Check::AddRandomTile && passed == attempts.len() {
        for clause in k_judge::never_drawn(attempts.iter().flat_map(|attempt| &attempt.outcome)) {
            findings.fail(*function, clause, Vec::new());
        }
    }
    if tested.is_sampled {
        findings.notes.push(format!("{function} is slow, and got only a sample of its calls"));
    }
    findings.flags.extend_from_slice(&tested.flags);
    let told = guarded(&mut findings.flags, || causes(tested, errors))?;
    findings.merge(told.unwrap_or_default());
    Ok(())
}

fn causes(tested: &Tested, errors: &Errors) -> Result<Findings, HostError> {
    let (Tested { function, search, .. }, mut findings) = (tested, Findings::default());
    for cause in &search.causes {
        findings.add(proven(tested, cause));
    }
    let mut by_symptom: BTreeMap<&Clause, Vec<&Attempt>> = BTreeMap::new();
    for attempt in &search.attempts {
        attempt
            .symptoms
            .iter()
            .for_each(|symptom| by_symptom.entry(symptom).or_default().push(attempt));
    }
    by_symptom.remove(&Clause::NotReached);
    for (symptom, attempts) in by_symptom {
        findings.add(left(tested, symptom, &attempts, errors)?);
    }
    if search.attempts.iter().any(|attempt| attempt.has(&Clause::Sandbox)) {
        findings.flags.push(format!("our sandbox denied {function} something, so try it by hand"));
    }
    Ok(findings)
}

fn proven(tested: &Tested, cause: &Cause<Version>) -> Finding {
    let cures = &cause.cures;
    // A board or a list shows more than a crash does.
    let example =
        &cures.iter().find(|cure| cure.before.outcome.is_ok()).unwrap_or(&cures[0]).before;
    let (clause, remark) = match &cause.repair {
        Repair::OtherFile(opened) => (
            Clause::WrongFile(opened.clone(), tested.search.program.linked.score_file.clone()),
            Some(Remark::TestedWithOtherFile),
        ),
        Repair::StandIn(Check::AddRandomTile) => (Clause::CallsAddRandomTile, None),
        Repair::StandIn(_) => (Clause::TrustsIsMovePossible, Some(Remark::RightWithStandIn)),
    };
    let mut evidence = shown(tested, example, cures.len());
    evidence.extend(remark.map(Evidence::Remark));
    evidence.extend(reproduce::evidence(cause.program.linked, example, Watcher::Nobody));
    Finding::new(tested.function, clause, evidence, cures.len())
}

/// A `symptom` that no repair cured, with all the `attempts` that have it.
fn left(
    tested: &Tested,
    symptom: &Clause,
    attempts: &[&Attempt],
    errors: &Errors,
) -> Result<Finding, HostError> {
    let fits_all = |kind: &&Clause| {
        kind.plain().as_ref() == Some(symptom)
            && attempts.iter().all(|one| one.kinds().contains(kind))
    };
    let clause = attempts[0].kinds().iter().find(fits_all).unwrap_or(symptom).clone();
    let ending = errors.ending(symptom);
    let example = match ending.first() {
        Some((attempt, _)) => attempt.clone(),
        None => shrink(&tested.search.program, attempts[0], symptom, &clause)?,
    };

    let mut evidence = shown(tested, &example, attempts.len());
    let directions = BTreeSet::from_iter(attempts.iter().map(|attempt| attempt.call.direction()));
    let has_seen_all =
        !tested.search.attempts.iter().any(|attempt| attempt.has(&Clause::NotReached));
    if let Some(directions) = directions.into_iter().collect::<Option<Vec<_>>>()
        && directions.len() < Direction::ALL.len()
        && has_seen_all
    {
        evidence.insert(1, Evidence::Remark(Remark::OnlyMoving(directions)));
    }
    evidence.extend(
        (clause == Clause::TiesByName).then_some(Evidence::Remark(Remark::OutdatedComment)),
    );

    let lines = ending.first().map_or(&[][..], |(_, errors)| errors);
    if lines.len() > 1 {
        evidence.push(Evidence::Remark(Remark::Candidates));
    }
    evidence.extend(lines.iter().cloned().map(Evidence::Error));
    let watcher = if !lines.is_empty() && *symptom == Clause::Crashes {
        Watcher::Sanitizers
    } else {
        Watcher::Nobody
    };
    evidence.extend(reproduce::evidence(tested.search.program.linked, &example, watcher));
    Ok(Finding::new(tested.function, clause, evidence, attempts.len()))
}

fn shown(tested: &Tested, example: &Attempt, failed: usize) -> Vec<Evidence> {
    let remarks = [
        Remark::Calls { failed, all: tested.attempts.len() },
        Remark::Example(example.call.situation()),
    ];
    [remarks.map(Evidence::Remark).into(), example.evidence()].concat()
}

/// Simplifies the call for as long as it shows the `symptom` under the same `name`.
fn shrink(
    version: &Version,
    first: &Attempt,
    symptom: &Clause,
    name: &Clause,
) -> Result<Attempt, HostError> {
    let mut example = first.clone();
    let is_alike =
        |other: &Attempt| other.has(symptom) && (name == symptom || other.kinds().contains(name));
    // The simplest boards come first, and a hang is not worth waiting for again.
    while matches!(&example.call, Call::Board(call) if call.origin != Origin::Designed)
        && *symptom != Clause::Hangs
    {
        let Some(simpler) = version.try_on(&example.call.simpler())?.into_iter().find(is_alike)
        else {
            break;
        };
        example = simpler;
    }
    Ok(example)
}
