//! Tells what no repair cured: each broken rule of the race, on the smallest input that shows it.

use std::collections::{BTreeMap, BTreeSet};

use super::group::{Kind, group};
use super::ledger::{Example, Instance, Ledger};
use super::reproduce;
use super::shrink::shrink;
use crate::check::exec::host::HostError;
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::judge::compare::accepted_anyway;
use crate::check::race::judge::output::Lines;
use crate::check::race::judge::symptom::{Part, Symptom};
use crate::check::results::evidence::Evidence;
use crate::check::results::race_rubric::{Clause, Rule};
use crate::check::results::remark::{Remark, TunnelEnd};
use crate::race::turn::Turn;

/// A part of a rule that a student can get wrong, or put right, without the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Half {
    Whole,
    Tunnel(TunnelEnd),
    SwapFromBehind,
    SwapFromAhead,
}

impl Half {
    fn of(case: &Case, symptom: &Symptom) -> Self {
        match (case.rejection(), symptom.turn) {
            (Some(rejection), _) if symptom.clause == accepted_anyway(rejection) => {
                TunnelEnd::of(rejection, &case.input).map_or(Self::Whole, Self::Tunnel)
            }
            (_, Some(turn)) if symptom.clause == Clause::Swap && turn.before < turn.opponent => {
                Self::SwapFromBehind
            }
            (_, Some(_)) if symptom.clause == Clause::Swap => Self::SwapFromAhead,
            _ => Self::Whole,
        }
    }
}

struct BrokenRule {
    clause: Clause,
    instances: Vec<Instance>,
    /// One for each half that fails.
    examples: Vec<Example>,
    earlier: Option<Turn>,
}

impl BrokenRule {
    /// A stale position breaks one rule both ways, as with a missed swap and a needless one.
    fn has_cause_of(&self, other: &Self) -> bool {
        self.clause.rule() == other.clause.rule()
            && self
                .earlier
                .zip(other.earlier)
                .is_some_and(|(own, other)| own.swapped == other.swapped)
    }

    fn evidence(&self) -> Vec<Evidence> {
        let mut evidence = Vec::new();
        for (place, Example { case, symptom, .. }) in self.examples.iter().enumerate() {
            evidence.push(Evidence::Input(case.input.clone()));
            if let Half::Tunnel(end) = Half::of(case, symptom) {
                evidence.push(Evidence::Remark(Remark::TunnelEnd(end)));
                // What follows an accepted tunnel is the same each time.
                if place > 0 {
                    continue;
                }
            }
            evidence.extend(symptom.clone().into_evidence());
            if place == 0 {
                evidence.extend(self.earlier.map(Evidence::Earlier));
            }
        }
        evidence
    }
}

pub fn tell(ledger: &mut Ledger) -> Result<(), HostError> {
    let groups = Vec::from_iter(group(ledger.take(|_| true), ledger.attempts));
    let broken = ledger.original.program.runner.jobs.map(&groups, |(kind, instances)| {
        let examples = examples(*kind, instances, ledger)?;
        let earlier = earlier_event(instances, &examples[0], ledger);
        Ok::<_, HostError>(BrokenRule {
            clause: kind.clause,
            instances: instances.clone(),
            examples,
            earlier,
        })
    })?;
    for alike in broken.chunk_by(BrokenRule::has_cause_of) {
        let (rule, instances) =
            (&alike[0], Vec::from_iter(alike.iter().flat_map(|rule| rule.instances.clone())));
        let is_seed_unused =
            rule.clause == Clause::Dice && has_same_dice_for_any_seed(&instances, ledger);
        let clause = if is_seed_unused { Clause::SeedUnused } else { rule.clause };
        let command = reproduce::symptoms(ledger.repaired, clause, &Vec::from_iter(&rule.examples));
        let needs_repair = rule.examples.iter().any(|example| example.needs_repair);
        ledger.add(clause, &instances, rule.evidence(), needs_repair, command);
    }
    Ok(())
}

fn examples(
    kind: Kind,
    instances: &[Instance],
    ledger: &Ledger,
) -> Result<Vec<Example>, HostError> {
    let mut halves = BTreeMap::<_, Vec<_>>::new();
    // The group's first symptom is a consequence only if all of them are.
    let is_example = |Instance { symptom, .. }: &&Instance| {
        symptom.clause == kind.clause
            && symptom.is_consequence == instances[0].symptom.is_consequence
    };
    for instance in instances.iter().filter(is_example) {
        halves
            .entry(Half::of(ledger.case(instance.index), &instance.symptom))
            .or_default()
            .push(instance);
    }
    let smallest = halves.into_values().filter_map(|instances| ledger.example(instances));
    smallest
        .map(|(index, example)| shrunk(example, &ledger.attempts[index], kind, ledger))
        .collect()
}

/// A smaller input must show the fault after the repairs, so that it is the same fault. It must
/// also show it before them, if this one does, so that the student sees it.
fn shrunk(
    example: Example,
    attempt: &Attempt,
    kind: Kind,
    ledger: &Ledger,
) -> Result<Example, HostError> {
    let Example { case, symptom, needs_repair } = example;
    if symptom.clause == Clause::Timeout {
        return Ok(Example { case, symptom, needs_repair });
    }
    let (half, time) = (Half::of(&case, &symptom), ledger.original.program.terms.time_for(attempt));
    let try_on = |case: &Case| {
        let shown = if needs_repair { ledger.repaired } else { ledger.original };
        let mut attempt = shown.try_on(case, time)?;
        attempt.symptoms.retain(|own| own.clause == kind.clause && Half::of(case, own) == half);
        if !attempt.symptoms.is_empty() && !needs_repair && ledger.repaired.is_repaired {
            let repaired = ledger.repaired.try_on(case, time)?;
            attempt.symptoms.retain(|own| repaired.has_like(own));
        }
        Ok::<_, HostError>(attempt)
    };
    let (case, symptom) = shrink(try_on, case, symptom, kind.limits)?;
    Ok(Example { case, symptom, needs_repair })
}

/// The last swap or elimination before the wrong turn, if no race goes wrong without one.
fn earlier_event(instances: &[Instance], example: &Example, ledger: &Ledger) -> Option<Turn> {
    let last_before = |case: &Case, symptom: &Symptom, is_event: fn(&Turn) -> bool| {
        case.race()?.turns().take(symptom.turn?.number as usize - 1).filter(is_event).last()
    };
    // Any long race has both events, so they say something only about their own two rules.
    if !matches!(example.symptom.clause.rule(), Rule::Swap | Rule::Elimination) {
        return None;
    }
    let events: [fn(&Turn) -> bool; 2] = [|turn| turn.swapped, Turn::eliminated];
    events.into_iter().find_map(|is_event| {
        let mut wrong_turns =
            instances.iter().filter(|instance| instance.symptom.part == Part::Turns);
        let is_needed = wrong_turns.all(|instance| {
            last_before(ledger.case(instance.index), &instance.symptom, is_event).is_some()
        });
        if is_needed { last_before(&example.case, &example.symptom, is_event) } else { None }
    })
}

/// Whether races with several seeds all begin with the same dice. One number over and over, or one
/// that no die has, comes from no seed at all.
fn has_same_dice_for_any_seed(instances: &[Instance], ledger: &Ledger) -> bool {
    let first_dice = |instance: &Instance| {
        let claims = Lines::of(&ledger.attempts[instance.index].run.stdout).claims();
        Vec::from_iter(claims.take(3).flat_map(|claim| [claim.dice.0, claim.dice.1]))
    };
    let dice = first_dice(&instances[0]);
    let seeds = BTreeSet::from_iter(
        instances.iter().map(|instance| ledger.case(instance.index).input.parameters.seed),
    );
    seeds.len() > 2
        && dice.iter().all(|die| (1..=6).contains(die))
        && dice.iter().any(|&die| die != dice[0])
        && instances
            .iter()
            .all(|instance| first_dice(instance).iter().zip(&dice).all(|(own, first)| own == first))
}
