//! The built-in suite: draws random inputs until the reference reports what a goal asks for.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::case::Case;
use super::edges;
use super::events::Events;
use super::goals::{self, Goal, Place, Shape};
use crate::check::Random;
use crate::check::results::input::Input;
use crate::check::results::race_rubric::Scenario;
use crate::race::track::Tunnel;

/// Keeps every log far below the output limit.
const MAX_TURNS: u64 = 5_000;
const DEFAULT_CASES_PER_GOAL: usize = 3;

/// The scenarios take turns, so that even a short suite has some of each.
fn all_goals() -> Vec<(Scenario, Goal)> {
    let ranked =
        |scenario| (0..).zip(goals::of(scenario)).map(move |(rank, &goal)| (rank, scenario, goal));
    let mut all: Vec<(u32, _, _)> = Scenario::all().into_iter().flat_map(ranked).collect();
    all.sort_by_key(|&(rank, ..)| rank);
    all.into_iter().map(|(_, scenario, goal)| (scenario, goal)).collect()
}

/// The `count` cases that the seed chooses, and the edges. A longer suite has all of a shorter one.
pub fn generate(count: Option<usize>, seed: u64) -> Vec<Case> {
    let goals = all_goals();
    let mut random = Random::seed_from_u64(seed);
    let case = |index: usize| {
        let (scenario, goal) = goals[index % goals.len()];
        let name = format!("{}{}-{}", scenario.prefix(), goal.0, 1 + index / goals.len());
        Case { is_seeded: true, ..find(goal, &mut random).named(&name) }
    };
    let seeded = (0..count.unwrap_or_else(default_count)).map(case);
    seeded.chain(if is_full(count) { edges::cases() } else { Vec::new() }).collect()
}

pub fn default_count() -> usize {
    DEFAULT_CASES_PER_GOAL * all_goals().len()
}

/// A count below the default asks for a quick look, without the edges.
pub fn is_full(count: Option<usize>) -> bool {
    count.is_none_or(|count| count >= default_count())
}

fn find((_, shape, wanted): Goal, random: &mut Random) -> Case {
    loop {
        let Ok(case) = Case::new(lay_out(shape, random), MAX_TURNS) else { continue };
        match (case.race(), wanted) {
            (None, None) => return case,
            (Some(race), Some(wanted)) if Events::of_race(race).isolates(Events::of(wanted)) => {
                return case;
            }
            _ => {}
        }
    }
}

fn lay_out(shape: Shape, random: &mut Random) -> Input {
    use Shape::*;
    let seed = match shape {
        Seed(seed) => seed,
        _ if random.random() => random.random_range(2..10_000),
        _ => random.random_range(2..i32::MAX - 1),
    };
    let (count, length) = match shape {
        Sized(count, length) => (count, length),
        Ordinary | Seed(_) | Enter(_) | Exit(_) | Loop | Neighbours => {
            (random.random_range(1..=3), random.random_range(16..=45))
        }
        Walled => (10, random.random_range(50..=70)),
        _ => (4, random.random_range(20..=45)),
    };
    let mut tunnels = scatter(count, if matches!(shape, Walled) { 26 } else { length }, random);

    let cell = |place| match place {
        Place::Cell(cell) => cell,
        Place::FromEnd(offset) => length + offset,
    };
    let any = random.random_range(0..count.max(1)) as usize;
    match shape {
        Ordinary | Seed(_) | Sized(..) => {}
        Enter(place) => tunnels[any].enter = cell(place),
        Exit(place) => tunnels[any].exit = cell(place),
        Loop => tunnels[any].exit = tunnels[any].enter,
        Neighbours => tunnels[any].exit = tunnels[any].enter + if random.random() { 1 } else { -1 },
        SameEntrance => tunnels[3].enter = tunnels[0].enter,
        SameExit => tunnels[3].exit = tunnels[0].exit,
        SameTunnel => tunnels[3] = tunnels[0],
        ExitOnEarlierEntrance => tunnels[3].exit = tunnels[0].enter,
        ExitOnLaterEntrance => tunnels[0].exit = tunnels[3].enter,
        Unsorted => {
            tunnels.sort_by_key(|tunnel| tunnel.enter);
            if tunnels[0].enter > 9 || tunnels[0].exit < tunnels[1].exit || tunnels[3].enter < 10 {
                return lay_out(shape, random);
            }
            tunnels = [2, 3, 1, 0].map(|index| tunnels[index]).into();
        }
        Walled => {
            let walls = (26..31).chain(40..45);
            tunnels.iter_mut().zip(walls).for_each(|(tunnel, cell)| tunnel.enter = cell);
        }
    }
    Input::new(seed, length, tunnels)
}

/// Tunnels whose ends all differ, and keep clear of the outermost legal cells.
pub fn scatter(count: i32, length: i32, random: &mut Random) -> Vec<Tunnel> {
    let mut cells: Vec<i32> = (2..length - 2).collect();
    let (chosen, _) = cells.partial_shuffle(random, 2 * count as usize);
    chosen.chunks_exact(2).map(|ends| Tunnel { enter: ends[0], exit: ends[1] }).collect()
}

#[cfg(test)]
mod tests {
    use super::super::case::Expected;
    use super::super::events::Event;
    use super::*;

    #[test]
    fn one_round_of_any_seed_covers_every_event_and_every_reason_to_reject() {
        for seed in 0..3 {
            let (mut events, mut reasons) = (Events::default(), std::collections::BTreeSet::new());
            for case in generate(Some(all_goals().len()), seed) {
                let name = case.name.unwrap();
                match case.expected {
                    Expected::Log { race, .. } => events = events.union(Events::of_race(&race)),
                    Expected::Rejection(rejection) => {
                        let prefix = format!("s0{}", rejection.status());
                        assert!(name.starts_with(&prefix), "{name}");
                        reasons.insert(rejection.rule());
                    }
                }
            }
            assert_eq!((events, reasons.len()), (Events::of(Event::ALL), 4 + 5));
        }
    }

    #[test]
    fn races_are_in_the_scenario_that_the_rubric_puts_them_in() {
        for case in generate(None, 1) {
            assert!(
                !case.meant_for[0].judges_turns() || case.meant_for[0] == case.kind,
                "{:?}",
                case.name
            );
        }
    }
}
