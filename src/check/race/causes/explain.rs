//! From the symptoms of a program to its distinct faults: first the slips, then missing returns
//! and memory errors, and what is left by the rules of the race.

use super::group::{Kind, Sighting, group};
use super::memory_pass::MemoryPass;
use super::open::Causes;
use super::{memory_faults, returns, shrink, slips};
use crate::check::exec::host::HostError;
use crate::check::exec::run::{MEMORY_MIB, MIB};
use crate::check::memory::{ErrorKind, RuntimeError};
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Examiner;
use crate::check::race::judge::symptom::{Part, Symptom};
use crate::check::race::program::recipe::Recipe;
use crate::check::results::evidence::Evidence;
use crate::check::results::graded::Fault;
use crate::check::results::race_rubric::Clause;
use crate::race::turn::Turn;

/// The most basic fault comes first, and warnings come last.
pub fn explain(
    examiner: &Examiner,
    recipe: Option<&Recipe>,
    pass: &MemoryPass,
    mut causes: Causes,
) -> Result<Vec<Fault>, HostError> {
    slips::input_order(examiner, &mut causes)?;
    slips::prompt(examiner, &mut causes);
    slips::dice(pass, &mut causes);
    if let Some(recipe) = recipe {
        returns::tell(examiner, recipe, &pass.warnings.errors, &mut causes)?;
    }
    memory_limit(examiner, pass, &mut causes)?;
    memory_faults::tell(pass, &mut causes);
    broken_rules(examiner, &mut causes)?;
    causes.faults.sort_by_key(|fault| (fault.costs.is_empty(), fault.id.clone()));
    Ok(causes.faults)
}

/// The limit is the cause of an early end, if that end does not come with more memory.
fn memory_limit(
    examiner: &Examiner,
    pass: &MemoryPass,
    causes: &mut Causes,
) -> Result<(), HostError> {
    let ends_early = |one: &Symptom| matches!(one.clause, Clause::Crash | Clause::ExitStatus);
    let has_no_error = |index: usize| {
        pass.second_runs.get(index).and_then(Option::as_ref).is_none_or(|one| one.errors.is_empty())
    };
    let early =
        causes.sightings().filter(|&(index, _, one)| ends_early(one) && has_no_error(index));
    let Some((index, case, symptom)) = early.min_by_key(|(_, case, _)| shrink::size(case)) else {
        return Ok(());
    };
    let (case, clause, mut evidence) = (case.clone(), symptom.clause, symptom.evidence.clone());
    if examiner.try_with_more_memory(&case)?.run.end == causes.attempts[index].run.end {
        return Ok(());
    }
    for index in (0..causes.attempts.len()).filter(|&index| has_no_error(index)) {
        causes.take(index, |one| one.clause == clause);
    }
    let array = pass.warnings.large.first().filter(|(bytes, ..)| *bytes > MEMORY_MIB * MIB / 2);
    let error =
        array.map(|(_, line, _)| RuntimeError::at(ErrorKind::MemoryLimit, Some(line.clone())));
    evidence.splice(..0, error.map(Evidence::Error));
    causes.conclude(Clause::MemoryLimit, Some(&case), evidence);
    Ok(())
}

fn broken_rules(examiner: &Examiner, causes: &mut Causes) -> Result<(), HostError> {
    let groups = Vec::from_iter(group(causes.sightings()));
    let explained = examiner.jobs.map(&groups, |(kind, members)| {
        let (case, symptom) = example(examiner, *kind, members)?;
        let earlier = earlier_event(members, &case, &symptom);
        let members = members.iter().map(|&(index, _, one)| (index, one.clone())).collect();
        Ok::<_, HostError>(BrokenRule { case, symptom, earlier, members })
    })?;
    for alike in explained.chunk_by(BrokenRule::has_cause_of) {
        for (index, member) in alike.iter().flat_map(|one| &one.members) {
            causes.charge(*index, member);
        }
        let BrokenRule { case, symptom, earlier, .. } = &alike[0];
        let evidence = symptom.evidence.iter().cloned().chain(earlier.map(Evidence::Earlier));
        causes.conclude(symptom.clause, Some(case), evidence.collect());
    }
    Ok(())
}

/// A group of symptoms, and its smallest example.
struct BrokenRule {
    case: Case,
    symptom: Symptom,
    earlier: Option<Turn>,
    /// Each with the index of its attempt.
    members: Vec<(usize, Symptom)>,
}

impl BrokenRule {
    /// A stale position breaks one rule both ways, as with a missed swap and a needless one.
    fn has_cause_of(&self, other: &Self) -> bool {
        self.symptom.clause.rule() == other.symptom.clause.rule()
            && self.earlier.zip(other.earlier).is_some_and(|(a, b)| a.swapped == b.swapped)
    }
}

/// The smallest input that can be found for a group.
fn example(
    examiner: &Examiner,
    (clause, limits): Kind,
    members: &[Sighting],
) -> Result<(Case, Symptom), HostError> {
    let own = members.iter().filter(|(.., one)| one.clause == clause);
    let smallest = own.min_by_key(|(_, case, one)| (one.is_consequence, shrink::size(case)));
    let &(_, case, symptom) = smallest.expect("a group has a founder");
    shrink::shrink(|case| examiner.try_on(case), case.clone(), symptom.clone(), limits)
}

/// The last swap or elimination before the wrong turn, if no race goes wrong without one.
fn earlier_event(members: &[Sighting], case: &Case, symptom: &Symptom) -> Option<Turn> {
    let last_before = |case: &Case, symptom: &Symptom, is_event: fn(&Turn) -> bool| {
        case.race()?.turns().take(symptom.turn?.number as usize - 1).filter(is_event).last()
    };
    let events: [fn(&Turn) -> bool; 2] = [|turn| turn.swapped, Turn::eliminated];
    events.into_iter().find_map(|is_event| {
        let mut wrong_turns = members.iter().filter(|(.., one)| one.part == Part::Turns);
        let is_needed =
            wrong_turns.all(|(_, case, one)| last_before(case, one, is_event).is_some());
        last_before(case, symptom, is_event).filter(|_| is_needed)
    })
}
