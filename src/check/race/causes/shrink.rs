//! Looks for the smallest input that still shows a fault.

use std::ops::RangeInclusive;

use crate::check::race::cases::case::Case;
use crate::check::race::cases::events::{Event, Events};
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::judge::symptom::Symptom;
use crate::check::results::input::Input;
use crate::check::results::race_rubric::Rule;
use crate::race::track::{LENGTHS, Parameters, Tunnel};

/// The search is bounded in runs and not in time, so that it always finds the same input.
const MOST_RUNS: usize = 600;
const MOST_TIMEOUTS: usize = 2;
/// The reference tries these on each layout; the program gets only the most promising.
const SEEDS: RangeInclusive<i32> = 1..=400;
const SEEDS_PER_EVENT: usize = 2;
/// A candidate may be as long as the race at hand, within these bounds.
const TURNS: RangeInclusive<u64> = 200..=5_000;

/// The input stays on the `limits`, or it might slide into a different fault of the same clause.
pub fn shrink<E>(
    try_on: impl Fn(&Case) -> Result<Attempt, E>,
    mut case: Case,
    mut symptom: Symptom,
    limits: Events,
) -> Result<(Case, Symptom), E> {
    let mut tried = Vec::new();
    let mut timeouts = 0;
    'smaller: while symptom.clause.rule() != Rule::Compile {
        let suspects = suspects(&case, &symptom);
        for layout in smaller_layouts(&case.input) {
            for candidate in promising(&layout, &case, &suspects) {
                let is_better = candidate.size() < case.size()
                    && candidate.limits(symptom.clause).includes(limits);
                if !is_better || tried.contains(&candidate.input) {
                    continue;
                }
                if tried.len() == MOST_RUNS || timeouts == MOST_TIMEOUTS {
                    break 'smaller;
                }
                tried.push(candidate.input.clone());
                let attempt = try_on(&candidate)?;
                timeouts += usize::from(attempt.timed_out());
                if let Some(same) = attempt
                    .symptoms
                    .into_iter()
                    .find(|found| found.clause == symptom.clause && !found.is_consequence)
                {
                    (case, symptom) = (candidate, same);
                    continue 'smaller;
                }
            }
        }
        break;
    }
    Ok((case, symptom))
}

/// Layouts like that of `input`, the smallest first, and ending with its own.
fn smaller_layouts(input: &Input) -> Vec<Input> {
    let Parameters { seed, length, .. } = input.parameters;
    let all = &input.tunnels;
    let mut selections = vec![all.clone()];
    for index in 0..all.len() {
        selections.push(all[..index].into());
        selections.push([&all[..index], &all[index + 1..]].concat());
    }
    let mut layouts = Vec::new();
    for tunnels in selections {
        let dropped = (all.len() - tunnels.len()) as i32;
        let layout = Input::new(seed, length, tunnels);
        let spare = length
            .saturating_sub((4 * layout.parameters.tunnels).max(*LENGTHS.start()))
            .clamp(0, 1000);
        // Four cells for each dropped tunnel keep 4t - n as it was.
        for cells in [spare, spare / 2, 4 * dropped, 1, 0] {
            layouts.extend([true, false].map(|from_start| squeezed(&layout, cells, from_start)));
        }
    }
    layouts.sort_by_key(|layout| (layout.tunnels.len(), layout.parameters.length));
    layouts.dedup();
    layouts
}

/// Removes unused cells from within the track, so that the tunnels keep their order, and an end on
/// or past a limit stays there.
fn squeezed(layout: &Input, count: i32, from_start: bool) -> Input {
    let Parameters { seed, length, .. } = layout.parameters;
    let is_unused = |&cell: &i32| layout.tunnels.iter().all(|t| t.enter != cell && t.exit != cell);
    let unused: Vec<i32> = (1..length.clamp(0, 1000) - 1).filter(is_unused).collect();
    let count = unused.len().min(count as usize);
    let removed = if from_start { &unused[..count] } else { &unused[unused.len() - count..] };
    let moved = |cell: i32| cell - removed.iter().filter(|&&gone| gone < cell).count() as i32;
    let tunnels =
        layout.tunnels.iter().map(|t| Tunnel { enter: moved(t.enter), exit: moved(t.exit) });
    Input::new(seed, moved(length), tunnels.collect())
}

/// What may have set the fault off: any one event of the race, or those of the wrong turn together.
fn suspects(case: &Case, symptom: &Symptom) -> Vec<Events> {
    let Some(race) = case.race() else { return Vec::new() };
    let all = Events::of_race(race);
    let together = symptom.turn.map_or(all, |turn| Events::of_turn(&turn, &race.track));
    let singles =
        Event::ALL.iter().filter(|&&event| all.has(event)).map(|&event| Events::of(&[event]));
    singles.chain([Events::default(), together]).collect()
}

/// The layout with those seeds that are the likeliest to show the fault in a short race.
fn promising(layout: &Input, like: &Case, suspects: &[Events]) -> Vec<Case> {
    let max_turns = like.turns().clamp(*TURNS.start(), *TURNS.end());
    let with_seed = |seed| {
        let input = Input::new(seed, layout.parameters.length, layout.tunnels.clone());
        Case::new(input, max_turns).ok().filter(|case| case.status() == like.status())
    };
    let own_seed = with_seed(layout.parameters.seed);
    if like.race().is_none() {
        return with_seed(1).into_iter().chain(own_seed).collect();
    }

    let with_events = |case: Case| Some((Events::of_race(case.race()?), case));
    let mut races: Vec<_> = SEEDS.filter_map(with_seed).filter_map(with_events).collect();
    races.sort_by_key(|(_, case)| case.turns());

    let shortest_with = |wanted| {
        let having = races.iter().filter(move |(events, _)| events.includes(wanted));
        having.take(SEEDS_PER_EVENT).map(|(_, case)| case.clone())
    };
    let mut cases: Vec<Case> =
        suspects.iter().copied().flat_map(shortest_with).chain(own_seed).collect();
    cases.sort_by_key(Case::size);
    cases
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::exec::run::{End, Run};
    use crate::text::Strictness;

    #[test]
    fn a_long_race_shrinks_to_the_least_that_the_fault_needs() {
        let long = Case::read(b"77 4 60  5 9  14 3  30 41  50 22").unwrap();
        for (forgotten_mark, tunnels) in [(" T", 1), (" E", 0)] {
            let try_on = |case: &Case| {
                let stdout = String::from_utf8(case.output()).unwrap().replace(forgotten_mark, "");
                let run = Run { stdout: stdout.into(), ..Run::without_output(End::Exited(0)) };
                Ok::<_, ()>(Attempt::of(case, run, Strictness::Exact))
            };
            let symptom = try_on(&long).unwrap().symptoms.remove(0);
            let (small, same) =
                shrink(try_on, long.clone(), symptom.clone(), Events::default()).unwrap();
            assert_eq!((small.input.tunnels.len(), small.input.parameters.length), (tunnels, 10));
            assert!(same.clause == symptom.clause && small.turns() <= 6, "{}", small.input);
        }
    }
}
