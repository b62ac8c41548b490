//! Sorts symptoms by the clauses that they break.

use std::collections::{BTreeMap, BTreeSet};

use super::ledger::Instance;
use crate::check::race::cases::events::Events;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::judge::symptom::Part;
use crate::check::race::judge::symptoms::accepted_anyway;
use crate::check::results::race_rubric::Clause;

/// Symptoms of one kind are one fault.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub clause: Clause,
    /// See [`Case::limits`].
    pub limits: Events,
}

/// Each symptom joins the simplest kind that would explain it. The most basic kind comes first.
pub fn group(instances: Vec<Instance>, attempts: &[Attempt]) -> BTreeMap<Kind, Vec<Instance>> {
    let kind_of = |one: &Instance| Kind {
        clause: one.symptom.clause,
        limits: attempts[one.index].case.limits(one.symptom.clause),
    };
    let kinds = BTreeSet::from_iter(
        instances.iter().filter(|one| !one.symptom.is_consequence).map(kind_of),
    );

    let mut groups = BTreeMap::<_, Vec<_>>::new();
    let mut wrong_turns = BTreeMap::new();
    for instance in instances {
        let (own, symptom) = (kind_of(&instance), &instance.symptom);
        // Input that is accepted by mistake may still be refused for another reason, or print no turn.
        let is_about_silence =
            matches!(own.clause, Clause::SilentParameters | Clause::SilentTunnels);
        let unchecked = attempts[instance.index]
            .case
            .rejection()
            .map(accepted_anyway)
            .filter(|_| is_about_silence);
        let is_other_reading = |kind: &&Kind| {
            symptom.other_rules.contains(&kind.clause.rule()) || Some(kind.clause) == unchecked
        };
        let is_simpler = |kind: &&Kind| {
            let is_alike = kind.clause == own.clause
                || (kind.clause, own.clause) == (Clause::Swap, Clause::SwapAtFinish);
            is_alike && own.limits.includes(kind.limits)
        };
        let known = kinds.iter().find(is_other_reading).or(kinds.iter().find(is_simpler));
        let kind = *known.or(wrong_turns.get(&instance.index)).unwrap_or(&own);
        if symptom.part == Part::Turns {
            wrong_turns.insert(instance.index, kind);
        }
        groups.entry(kind).or_default().push(instance);
    }
    groups
}
