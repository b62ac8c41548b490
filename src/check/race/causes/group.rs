//! Sorts symptoms by the clauses that they break.

use std::collections::{BTreeMap, BTreeSet};

use crate::check::race::cases::case::Case;
use crate::check::race::cases::events::Events;
use crate::check::race::judge::symptom::{Part, Symptom};
use crate::check::race::judge::symptoms::accepted_anyway;
use crate::check::results::race_rubric::Clause;

/// Symptoms of one kind have one cause. See [`Case::limits`].
pub type Kind = (Clause, Events);
/// A symptom, with its case and the index of its attempt.
pub type Sighting<'a> = (usize, &'a Case, &'a Symptom);

/// Each symptom joins the simplest kind that would explain it. The most basic kind comes first.
pub fn group<'a>(
    sightings: impl Iterator<Item = Sighting<'a>>,
) -> BTreeMap<Kind, Vec<Sighting<'a>>> {
    let sightings = Vec::from_iter(sightings);
    let kind_of = |&(_, case, symptom): &Sighting| (symptom.clause, case.limits(symptom.clause));
    let causes = sightings.iter().filter(|(.., symptom)| !symptom.is_consequence);
    let kinds = BTreeSet::from_iter(causes.map(kind_of));

    let (mut groups, mut wrong_turns) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for sighting @ (index, case, symptom) in sightings {
        let (clause, limits) = kind_of(&sighting);
        let is_alike =
            |other| other == clause || (other, clause) == (Clause::Swap, Clause::SwapAtFinish);
        // Input that is accepted by mistake may still be refused for another reason, or print no turn.
        let unchecked = case
            .rejection()
            .map(accepted_anyway)
            .filter(|_| matches!(clause, Clause::SilentParameters | Clause::SilentTunnels));
        let other_rule = kinds.iter().find(|(other, _)| {
            symptom.other_rules.contains(&other.rule()) || Some(*other) == unchecked
        });
        let simplest = kinds.iter().find(|kind| is_alike(kind.0) && limits.includes(kind.1));
        let kind = other_rule
            .or(simplest)
            .or(wrong_turns.get(&index))
            .copied()
            .unwrap_or((clause, limits));
        if symptom.part == Part::Turns {
            wrong_turns.insert(index, kind);
        }
        groups.entry(kind).or_default().push(sighting);
    }
    groups
}
