//! From the symptoms of one submission to its distinct faults.

use std::collections::{BTreeMap, BTreeSet};

use super::case::Case;
use super::events::Events;
use super::program::{Grader, Program};
use super::rubric::{Clause, Scenario};
use super::symptom::Symptom;
use super::{shrink, trial};
use crate::check::evidence::Evidence;
use crate::check::graded::{Assignment, CheckId, Fault, FaultId, Graded};
use crate::check::host::HostError;
use crate::check::{Submission, counted};
use crate::text::Forgiven;

/// Symptoms of one kind have one cause. See [`Case::edges`].
type Kind = (Clause, Events);
type Sighting<'a> = (&'a Case, &'a Symptom);

pub fn grade(
    grader: &Grader,
    cases: &[Case],
    submission: &Submission,
) -> Result<Graded, HostError> {
    let graded: BTreeSet<Scenario> =
        cases.iter().flat_map(|case| &case.scenarios).copied().collect();
    let all: BTreeSet<CheckId> = graded.iter().copied().map(CheckId::Race).collect();
    let skip = |check| (!all.contains(&check)).then(|| "no cases".into());
    let program = match Program::prepare(grader, &submission.path)? {
        Ok(program) => program,
        Err(lines) => {
            let (id, evidence) = (FaultId::Race(Clause::Compile), vec![Evidence::Message(lines)]);
            let faults = vec![Fault { id, costs: all.clone(), evidence }];
            return Ok(Graded::new(submission, Assignment::Race, faults, skip));
        }
    };
    let trial = trial::run(&program, cases, &grader.jobs)?;
    let sightings = trial
        .judged
        .iter()
        .flat_map(|(case, judged)| judged.symptoms.iter().map(move |symptom| (*case, symptom)));
    let groups = Vec::from_iter(group(sightings.collect()));
    let mut faults =
        grader.jobs.map(&groups, |(kind, members)| explain(&program, *kind, members, &graded))?;
    if trial.always_hangs {
        faults[0].costs = all.clone();
    }

    let forgiven = trial.judged.iter().flat_map(|(_, judged)| &judged.forgiven).copied().collect();
    let mut notes = Vec::from_iter(Forgiven::note(&forgiven));
    if let left_out @ 1.. = cases.len() - trial.judged.len() {
        notes.push(format!("left out {}, already lost to timeouts", counted(left_out, "case")));
    }
    Ok(Graded { notes, ..Graded::new(submission, Assignment::Race, faults, skip) })
}

/// Each symptom joins the simplest kind that would explain it. The most basic kind comes first.
fn group(sightings: Vec<Sighting>) -> BTreeMap<Kind, Vec<Sighting>> {
    let kind_of = |&(case, symptom): &Sighting| (symptom.clause, case.edges(symptom.clause));
    let kinds: BTreeSet<Kind> = sightings.iter().map(kind_of).collect();
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for sighting in sightings {
        let (clause, edges) = kind_of(&sighting);
        let rival = kinds.iter().find(|(other, _)| sighting.1.rivals.contains(&other.rule()));
        let simplest = kinds.iter().find(|kind| kind.0 == clause && edges.includes(kind.1));
        groups.entry(*rival.or(simplest).expect("its own will do")).or_default().push(sighting);
    }
    groups
}

/// One fault for a group, shown on the smallest input that can be found.
fn explain(
    program: &Program,
    (clause, edges): Kind,
    members: &[Sighting],
    graded: &BTreeSet<Scenario>,
) -> Result<Fault, HostError> {
    let examples = members.iter().filter(|(_, symptom)| symptom.clause == clause);
    let &(case, symptom) =
        examples.min_by_key(|(case, _)| shrink::size(case)).expect("a group has a founder");
    let (case, symptom) =
        shrink::shrink(|case| program.try_on(case), case.clone(), symptom.clone(), edges)?;
    let costs = members.iter().flat_map(|sighting| costs_among(graded, sighting));
    Ok(fault(&case, symptom, costs))
}

pub fn fault(case: &Case, symptom: Symptom, costs: impl IntoIterator<Item = Scenario>) -> Fault {
    Fault {
        id: FaultId::Race(symptom.clause),
        costs: costs.into_iter().map(CheckId::Race).collect(),
        evidence: [vec![Evidence::Input(case.input.clone())], symptom.evidence].concat(),
    }
}

/// A symptom is never free: where its own scenarios are not graded, those of its case pay.
fn costs_among(graded: &BTreeSet<Scenario>, &(case, symptom): &Sighting) -> Vec<Scenario> {
    let costs: Vec<_> = symptom.costs(case).into_iter().filter(|s| graded.contains(s)).collect();
    if costs.is_empty() { case.scenarios.clone() } else { costs }
}
