//! Tells what is wrong with one function: what the repairs showed, and then what is left.

use std::collections::{BTreeMap, BTreeSet};

use super::attempt::Attempt;
use super::functions::Tested;
use super::k_calls::Origin;
use super::memory::{Errors, Seen};
use super::repairs::{Repair, Version};
use super::reproduce::{self, Watcher};
use super::{k_judge, share};
use crate::check::causes::{Cause, Cure, Repairable, guarded};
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
    let tally = tally(attempts);
    findings.scores.push(Score {
        function: *function,
        tally,
        shares: share::of(*function, attempts),
        is_sampled: tested.is_sampled,
        may_vary: errors.has_undefined_behaviour(),
    });
    if tested.is_sampled {
        let reason = format!("{function} is slow, and got only a sample of its calls");
        findings.flag(&[*function], reason);
    }
    if let Some(name) = attempts.iter().find_map(Attempt::missing_name) {
        let reason = format!("{function} could not run to its end, since our link lacks {name}");
        findings.flag(&[*function], reason);
    }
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
    findings.flags.extend_from_slice(&tested.flags);
    let told = guarded(&mut findings.flags, || causes(tested, errors))?;
    findings.merge(told.unwrap_or_default());
    Ok(())
}

fn tally(attempts: &[Attempt]) -> Tally {
    Tally::of(attempts.iter().map(|attempt| attempt.symptoms.is_empty()))
}

/// The attempts that have one symptom.
struct Failures<'t> {
    attempts: Vec<&'t Attempt>,
    /// Whether they have it only after a repair.
    is_mended: bool,
}

fn causes(tested: &Tested, errors: &Errors) -> Result<Findings, HostError> {
    let Tested { function, search, .. } = tested;
    let mut findings = Findings::default();
    // What hides behind the proven causes is told right after the last of them.
    let mut fewest_calls = usize::MAX;
    for (index, cause) in search.causes.iter().enumerate() {
        let finding = proven(tested, cause, &search.causes[..index], fewest_calls);
        fewest_calls = fewest_calls.min(finding.calls);
        findings.add(finding);
    }
    if let Some(gain) = gain(tested) {
        let causes = Vec::from_iter(findings.found.iter().map(|found| found.clause.to_string()));
        let repairs = if causes.len() == 1 { "one repair" } else { "two repairs" };
        findings.flag(&[*function], format!("{repairs} would {gain}: {}", causes.join("; ")));
    }
    for (symptom, failures) in by_symptom(tested) {
        let mut finding = left(tested, symptom, &failures, errors, &mut findings)?;
        if failures.is_mended {
            finding.calls = fewest_calls;
        }
        findings.add(finding);
    }
    if search.attempts.iter().any(|attempt| attempt.has(&Clause::Sandbox)) {
        let reason = format!("our sandbox denied {function} something, so try it by hand");
        findings.flag(&[*function], reason);
    }
    Ok(findings)
}

/// What the repairs do for the function, if that is enough for a teacher to think about its mark.
fn gain(Tested { function, attempts, search, .. }: &Tested) -> Option<String> {
    let [before, after] = [attempts, &search.attempts].map(|attempts| tally(attempts).passed);
    let half = attempts.len() / 2;
    if before < after && after == attempts.len() {
        Some(format!("win back all of {function}"))
    } else if before <= half && after > half {
        Some(format!("make {function} right in {after} of its {} calls", attempts.len()))
    } else {
        None
    }
}

/// What no repair cured, and any hang, if possible as the student's own code shows it.
fn by_symptom<'t>(tested: &'t Tested) -> BTreeMap<&'t Clause, Failures<'t>> {
    let (mut own, mut hidden) = (BTreeMap::new(), BTreeMap::new());
    for (original, repaired) in tested.attempts.iter().zip(&tested.search.attempts) {
        let is_mended = !original.ends_like(repaired);
        let group = if is_mended { &mut hidden } else { &mut own };
        for symptom in &repaired.symptoms {
            let failures =
                group.entry(symptom).or_insert(Failures { attempts: Vec::new(), is_mended });
            failures.attempts.push(repaired);
        }
    }
    // A hang costs the calls after it, so it is told even if a repair cures it.
    if let Some(hang) = tested.attempts.iter().find(|attempt| attempt.has(&Clause::Hangs)) {
        own.insert(&Clause::Hangs, Failures { attempts: vec![hang], is_mended: false });
    }
    // Where both have a symptom, the student's own attempts replace the repaired ones.
    hidden.append(&mut own);
    hidden.remove(&Clause::NotReached);
    hidden
}

/// A cause that only an `earlier` repair brings to light gets the `fewest_calls` of those before it.
fn proven(
    tested: &Tested,
    cause: &Cause<Version>,
    earlier: &[Cause<Version>],
    fewest_calls: usize,
) -> Finding {
    let cured = cause.cures.len();
    // A board or a list shows more than a crash does.
    let rank =
        |cure: &&Cure<Attempt>| (cure.before.outcome.is_err(), cure.before.call.has_empty_board());
    let Cure { index, before: example, .. } =
        cause.cures.iter().min_by_key(rank).expect("a cause has cured something");
    let is_mended = !tested.attempts[*index].ends_like(example);
    let (clause, remark) = match &cause.repair {
        Repair::OtherFile(opened) => (
            Clause::WrongFile(opened.clone(), cause.program.linked.score_file.clone()),
            Remark::UseHofFile,
        ),
        Repair::StandIn(Check::AddRandomTile) => {
            (Clause::CallsAddRandomTile, Remark::RightWithoutTile(cured))
        }
        Repair::StandIn(_) => (Clause::TrustsIsMovePossible, Remark::RightWithStandIn(cured)),
    };
    let mut evidence = shown(tested, vec![remark], example, is_mended.then_some(earlier));
    if !is_mended {
        evidence.extend(reproduce::evidence(cause.program.linked, example, Watcher::Nobody));
    }
    Finding::new(tested.function, clause, evidence, if is_mended { fewest_calls } else { cured })
}

/// A `symptom` that no repair cured, or a hang.
fn left(
    tested: &Tested,
    symptom: &Clause,
    failures: &Failures,
    errors: &Errors,
    findings: &mut Findings,
) -> Result<Finding, HostError> {
    let &Failures { ref attempts, is_mended } = failures;
    let version = &tested.search.program;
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
    let ending = endings
        .iter()
        .filter(has_first_line)
        .min_by_key(|(attempt, _)| attempt.call.has_empty_board());
    let first =
        attempts.iter().find(|attempt| !attempt.call.has_empty_board()).unwrap_or(&attempts[0]);
    let example = match ending {
        Some((attempt, _)) => attempt.clone(),
        // On a smaller board, the student's own code may do something else than the repaired one.
        None if !is_mended && !tested.search.causes.is_empty() => (*first).clone(),
        None => shrink(version, first, symptom, &clause)?,
    };

    let (remark, calls) = count_calls(tested, symptom, failures);
    let mut remarks = vec![remark];
    remarks.extend(only_moving(&tested.search.attempts, symptom));
    let mut evidence = shown(tested, remarks, &example, is_mended.then_some(&tested.search.causes));
    if clause == Clause::WrongTies && tested.function == Check::AddPlayer {
        evidence.push(Evidence::Remark(Remark::OrderOfTies));
    } else if clause == Clause::TiesByName {
        evidence.push(Evidence::Remark(Remark::OutdatedComment));
        let reason =
            "orders equal scores by name, as an outdated comment in the course's hof.h asks";
        findings.flag(&[tested.function], format!("{} {reason}", tested.function));
    }
    if endings.iter().any(|(_, own)| own.len() > 1) {
        evidence.push(Evidence::Remark(Remark::Candidates));
    }
    if ending.is_some_and(|(_, own)| error::distinct(own).len() < lines.len()) {
        evidence.push(Evidence::Remark(Remark::OtherCalls));
    }
    evidence.extend(lines.iter().cloned().map(Evidence::Error));

    if *symptom != Clause::Hangs && !version.try_again(&[&example])?[0].has(symptom) {
        let is_luck = errors.has_undefined_behaviour();
        let remark = if is_luck { Remark::NotAgain } else { Remark::NeedsEarlierCall };
        evidence.push(Evidence::Remark(remark));
        findings.unrepeatable.push(tested.function);
    } else if !is_mended {
        let needs_tool = !lines.is_empty() && *symptom == Clause::Crashes;
        let watcher = if needs_tool { Watcher::Sanitizers } else { Watcher::Nobody };
        evidence.extend(reproduce::evidence(version.linked, &example, watcher));
    }
    Ok(Finding { errors: lines, ..Finding::new(tested.function, clause, evidence, calls) })
}

/// What the report says of the calls that the `symptom` costs, and the count that orders it.
fn count_calls(tested: &Tested, symptom: &Clause, failures: &Failures) -> (Remark, usize) {
    let failed = failures.attempts.len();
    let attempts = if failures.is_mended { &tested.search.attempts } else { &tested.attempts };
    let not_made = attempts.iter().filter(|attempt| attempt.has(&Clause::NotReached)).count();
    if *symptom != Clause::Hangs || not_made == 0 {
        // The calls in which a proven cause hides it count too.
        let repaired = tested.search.attempts.iter().filter(|attempt| attempt.has(symptom));
        let remark = Remark::Calls { failed: repaired.count().max(failed), all: attempts.len() };
        return (remark, failed);
    }
    // A hang that a repair cures only follows from that cause, and so does not lead.
    let is_cured = !tested.search.attempts.iter().any(|attempt| attempt.has(symptom));
    (Remark::NotMade(not_made), if is_cured { failed } else { failed + not_made })
}

/// The directions in which `update` has the `symptom`, if all its calls show that those are not all four.
fn only_moving(attempts: &[Attempt], symptom: &Clause) -> Option<Remark> {
    let failing = attempts.iter().filter(|attempt| attempt.has(symptom));
    let directions: BTreeSet<_> =
        failing.map(|attempt| attempt.call.direction()).collect::<Option<_>>()?;
    let has_seen_all = !attempts.iter().any(|attempt| attempt.has(&Clause::NotReached));
    (has_seen_all && (1..Direction::ALL.len()).contains(&directions.len()))
        .then(|| Remark::OnlyMoving(Vec::from_iter(directions)))
}

/// The `remarks`, and then the `example`. It may show only once some causes are `mended`.
fn shown(
    tested: &Tested,
    mut remarks: Vec<Remark>,
    example: &Attempt,
    mended: Option<&[Cause<Version>]>,
) -> Vec<Evidence> {
    if let Some(causes) = mended {
        let repairs = causes.iter().map(|cause| cause.repair.effect()).collect();
        remarks.insert(0, Remark::OnceMended(repairs));
    }
    remarks.push(Remark::Example(example.call.situation()));
    let mut evidence = Vec::from_iter(remarks.into_iter().map(Evidence::Remark));
    evidence.extend(example.evidence(mended.is_some()));
    if tested.function == Check::Save
        && let Some(Evidence::Players { expected, actual, .. }) = evidence.last()
        && expected.rows.len() + actual.rows.len() > 0
    {
        let file = tested.search.program.linked.score_file.clone();
        evidence.push(Evidence::Remark(Remark::RowsOfFile(file)));
    }
    evidence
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
    while matches!(example.call.origin(), Origin::Drawn | Origin::Seeded)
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
