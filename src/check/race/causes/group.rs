//! Sorts symptoms by the clauses that they break.

use std::collections::BTreeMap;

use super::ledger::Instance;
use crate::check::race::cases::events::Events;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::judge::symptom::{Part, Symptom};
use crate::check::results::race_rubric::Clause;

/// Symptoms of one kind are one fault.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub clause: Clause,
    /// See [`Case::limits`].
    pub limits: Events,
}

/// Each symptom joins the simplest group that would explain it, or else starts the group of its own
/// kind. So the first symptom of every group is an example of that kind.
pub fn group(mut instances: Vec<Instance>, attempts: &[Attempt]) -> BTreeMap<Kind, Vec<Instance>> {
    let kind_of = |Instance { index, symptom }: &Instance| Kind {
        clause: symptom.clause,
        limits: attempts[*index].case.limits(symptom.clause),
    };
    // A symptom waits until each group that it could join has had its chance to start.
    instances.sort_by_cached_key(|instance| {
        let Symptom { clause, other_clauses, is_consequence, .. } = &instance.symptom;
        let latest = other_clauses.iter().fold(*clause, |latest, &other| latest.max(other));
        (*is_consequence, latest, latest != *clause, kind_of(instance))
    });

    let mut groups = BTreeMap::<Kind, Vec<_>>::new();
    let mut wrong_turns = BTreeMap::new();
    for instance in instances {
        let (own, symptom) = (kind_of(&instance), &instance.symptom);
        let is_other_reading = |kind: &&Kind| symptom.other_clauses.contains(&kind.clause);
        let is_simpler =
            |kind: &&Kind| kind.clause == own.clause && own.limits.includes(kind.limits);
        let known = groups.keys().find(is_other_reading).or(groups.keys().find(is_simpler));
        let kind = match (known, wrong_turns.get(&instance.index)) {
            (Some(&kind), _) => kind,
            (None, Some(&kind)) if symptom.is_consequence && own.clause != Clause::Finish => kind,
            _ => own,
        };
        if symptom.part == Part::Turns {
            wrong_turns.insert(instance.index, kind);
        }
        groups.entry(kind).or_default().push(instance);
    }
    groups
}
