//! Tells what is wrong with one function: what the repairs showed, and then what is left.

use std::collections::{BTreeMap, BTreeSet};

use super::attempt::Attempt;
use super::call::Call;
use super::functions::Tested;
use super::k_calls::Origin;
use super::memory::{Errors, Seen};
use super::repairs::{Repair, Version};
use super::reproduce::{self, Watcher};
use super::{k_judge, share};
use crate::check::causes::{Cause, Repairable, guarded};
use crate::check::exec::host::HostError;
use crate::check::game::findings::{Finding, Findings, Score};
use crate::check::memory::error;
use crate::check::results::evidence::Evidence;
use crate::check::results::game_rubric::{Check, Clause};
use crate::check::results::remark::Remark;
use crate::check::results::share::Tally;
use crate::game::k::Direction;

pub fn tell(tested: &Tested, errors: &Errors, findings: &mut Findings) -> Result<(), HostError> {
    let Tested { function, attempts, .. } = tested;
    let tally = Tally::of(attempts.iter().map(|attempt| attempt.symptoms.is_empty()));
    findings.scores.push(Score {
        function: *function,
        tally,
        shares: share::of(*function, attempts),
    });
    if let Some(clause) = &tested.stub {
        findings.fail(*function, clause.clone(), Vec::new());
        return Ok(());
    }
    if *function == Check::AddRandomTile && tally.passed == tally.cases {
        for clause in k_judge::never_drawn(
            attempts.iter().filter_map(|attempt| attempt.outcome.as_ref().ok()?.game),
        ) {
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
    let Tested { function, search, .. } = tested;
    let mut findings = Findings::default();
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
        left(tested, symptom, &attempts, errors, &mut findings)?;
    }
    if let [only] = &findings.found[..]
        && !search.causes.is_empty()
    {
        findings
            .flags
            .push(format!("one repair would win back all of {function}: {}", only.clause));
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
    findings: &mut Findings,
) -> Result<(), HostError> {
    let fits_all = |kind: &&Clause| {
        kind.plain().as_ref() == Some(symptom)
            && attempts.iter().all(|attempt| attempt.kinds().contains(kind))
    };
    let clause = attempts[0].kinds().iter().find(fits_all).unwrap_or(symptom).clone();
    let endings = errors.endings(symptom);
    let lines = error::distinct(endings.iter().flat_map(|(_, errors)| errors));
    let has_first_line = |(_, own): &&Seen| {
        lines.first().is_none_or(|first| own.iter().any(|error| error.is_same(first)))
    };
    let example = match endings.iter().find(has_first_line) {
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

    if endings.iter().any(|(_, own)| own.len() > 1) {
        evidence.push(Evidence::Remark(Remark::Candidates));
    }
    evidence.extend(lines.iter().cloned().map(Evidence::Error));
    let watcher = if !lines.is_empty() && *symptom == Clause::Crashes {
        Watcher::Sanitizers
    } else {
        Watcher::Nobody
    };
    let version = &tested.search.program;
    if *symptom == Clause::Hangs || version.try_again(&[&example])?[0].has(symptom) {
        evidence.extend(reproduce::evidence(version.linked, &example, watcher));
    } else {
        evidence.push(Evidence::Remark(Remark::NeedsEarlierCall));
        findings.stateful.push(tested.function);
    }
    let finding = Finding::new(tested.function, clause, evidence, attempts.len());
    findings.add(Finding { errors: lines, ..finding });
    Ok(())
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
