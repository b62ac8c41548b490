//! Sorts the symptoms of a submission by their causes.

use std::collections::{BTreeMap, BTreeSet};

use super::case::Case;
use super::events::Events;
use super::rubric::Clause;
use super::symptom::{Part, Symptom};
use super::trial::Trial;

/// Symptoms of one kind have one cause. See [`Case::edges`].
pub type Kind = (Clause, Events);
pub type Sighting<'a> = (&'a Case, &'a Symptom);

/// Each symptom joins the simplest kind that would explain it. The most basic kind comes first.
pub fn group(trials: &[Trial]) -> BTreeMap<Kind, Vec<Sighting<'_>>> {
    let kind_of = |case: &Case, symptom: &Symptom| (symptom.clause, case.edges(symptom.clause));
    let mut kinds = BTreeSet::new();
    for Trial { case, symptoms, .. } in trials {
        let causes = symptoms.iter().filter(|symptom| !symptom.is_consequence);
        kinds.extend(causes.map(|symptom| kind_of(case, symptom)));
    }
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Trial { case, symptoms, .. } in trials {
        let mut wrong_turn = None;
        for symptom in symptoms {
            let (clause, edges) = kind_of(case, symptom);
            let rival = kinds.iter().find(|(other, _)| symptom.rivals.contains(&other.rule()));
            let simplest = kinds.iter().find(|kind| kind.0 == clause && edges.includes(kind.1));
            let kind = rival.or(simplest).or(wrong_turn).expect("a consequence follows its cause");
            wrong_turn = wrong_turn.or((symptom.part == Part::Turns).then_some(kind));
            groups.entry(*kind).or_default().push((case, symptom));
        }
    }
    groups
}
