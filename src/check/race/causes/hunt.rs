//! Looks for a fault in the kinds of race where it has not shown yet.
//!
//! The turns of the failing races share some traits: a cell, a roll, a swap just before. The
//! reference plays thousands of races, and the program gets those with the most similar turn.
//! These races count towards the mark. The suite's seed can still change which ones are drawn, since
//! a fault that no edge shows is traced from the seeded cases that fail.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};

use super::group::group;
use super::ledger::Instance;
use crate::check::Random;
use crate::check::race::cases::case::Case;
use crate::check::race::cases::suite;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::judge::symptom::Part;
use crate::check::results::input::Input;
use crate::check::results::race_rubric::Scenario;
use crate::race::track::OFF_TRACK;
use crate::race::turn::Race;

const CANDIDATES: usize = 6_000;
const CASES_PER_KIND: usize = 12;
const MAX_TURNS: u64 = 400;

const TRAITS: usize = 20;
type Traits = [u8; TRAITS];
/// A number for each value of each trait.
type Table = [[f32; 256]; TRAITS];

/// For each fault, races like those that show it, of the kinds that no fault has cost yet.
pub fn lookalikes(attempts: &[Attempt]) -> Vec<Case> {
    let instances = Instance::all(attempts);
    let lost = BTreeSet::from_iter(
        instances
            .iter()
            .flat_map(|instance| instance.symptom.costs(&attempts[instance.index].case)),
    );
    let open = Vec::from_iter(
        Scenario::all().into_iter().filter(|kind| kind.judges_turns() && !lost.contains(kind)),
    );
    let passing =
        attempts.iter().filter(|attempt| attempt.symptoms.is_empty() && !attempt.case.is_seeded);
    let passing = Vec::from_iter(passing.map(|attempt| &attempt.case));

    let mut cases = Vec::new();
    if open.is_empty() {
        return cases;
    }
    for mut instances in group(instances, attempts).into_values() {
        // The order decides which races are drawn, and so it may decide a mark.
        instances.sort_by_key(|instance| instance.index);
        let wrong_race = |Instance { index, symptom }: &Instance| {
            let case = &attempts[*index].case;
            let costs_turns =
                matches!(symptom.part, Part::Run | Part::Turns) && !symptom.clause.is_refusal();
            (costs_turns && case.race().is_some())
                .then_some((case, symptom.turn.map(|turn| turn.number)))
        };
        let mut failing = Vec::from_iter(instances.iter().filter_map(wrong_race));
        if failing.iter().any(|(case, _)| !case.is_seeded) {
            failing.retain(|(case, _)| !case.is_seeded);
        }
        if !failing.is_empty() {
            cases.extend(resembling(&failing, &passing, &open));
        }
    }
    cases
}

/// The traits of each turn.
fn traits(race: &Race) -> impl Iterator<Item = Traits> {
    let (length, tunnels) = (race.track.length(), race.track.tunnels().count());
    let (mut last, mut last_but_one, mut ever) = (0, 0, 0);
    race.turns().map(move |turn| {
        let [swap, teleport, elimination] =
            [turn.swapped, turn.teleported(), turn.eliminated()].map(u8::from);
        let traits = [
            turn.player(),
            turn.before as u8,
            turn.opponent as u8,
            turn.target as u8,
            turn.after as u8,
            (turn.after - length) as u8,
            (8 * turn.dice.r1 + turn.dice.r2) as u8,
            turn.number.min(255) as u8,
            length as u8,
            tunnels as u8,
            swap,
            teleport,
            elimination,
            (turn.before == OFF_TRACK).into(),
            (turn.opponent == OFF_TRACK).into(),
            (turn.before < turn.opponent).into(),
            (turn.before + turn.dice.higher() >= length).into(),
            last,
            last_but_one,
            ever & 1,
        ];
        (last_but_one, last) = (last, swap | teleport << 1 | elimination << 2);
        ever |= last;
        traits
    })
}

/// In how many of the races each value occurs: in the given turn, or else in any.
fn count<'a>(races: impl Iterator<Item = (&'a Race, Option<u64>)>) -> Table {
    let mut table = [[0.0; 256]; TRAITS];
    for (race, only) in races {
        let mut seen = [[false; 256]; TRAITS];
        for (_, values) in
            (1..).zip(traits(race)).filter(|(n, _)| only.is_none_or(|only| only == *n))
        {
            for (index, value) in values.map(usize::from).into_iter().enumerate() {
                table[index][value] += f32::from(!std::mem::replace(&mut seen[index][value], true));
            }
        }
    }
    table
}

/// Races of the `wanted` kinds that resemble the `failing` ones, each given with its wrong turn.
fn resembling(
    failing: &[(&Case, Option<u64>)],
    passing: &[&Case],
    wanted: &[Scenario],
) -> Vec<Case> {
    let mut weights = count(failing.iter().filter_map(|&(case, turn)| Some((case.race()?, turn))));
    let innocent = count(passing.iter().filter_map(|case| Some((case.race()?, None))));
    for (weight, innocent) in weights.as_flattened_mut().iter_mut().zip(innocent.as_flattened()) {
        // A value counts if nearly all failing races have it, and more if few others do.
        let share = *weight / failing.len() as f32;
        *weight = share * share * share * share * (1.0 + 4.0 / (1.0 + innocent));
    }
    let likeness = |values: Traits| -> f32 {
        weights.iter().zip(values).map(|(weights, value)| weights[usize::from(value)]).sum()
    };

    let mut random = Random::seed_from_u64(0);
    let mut rated = Vec::new();
    for (model, _) in failing.iter().cycle().take(CANDIDATES) {
        let Ok(case) = Case::new(varied(&model.input, &mut random), MAX_TURNS) else { continue };
        if let Some(race) = case.race()
            && wanted.contains(&case.kind)
        {
            rated.push((traits(race).map(likeness).fold(0.0, f32::max), case));
        }
    }
    rated.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    let best = |&kind: &Scenario| {
        let of_kind = rated.iter().filter(move |(_, case)| case.kind == kind);
        of_kind.take(CASES_PER_KIND).map(|(_, case)| case.clone())
    };
    wanted.iter().flat_map(best).collect()
}

/// A track of the same length, with the same, fewer or other tunnels.
fn varied(model: &Input, random: &mut Random) -> Input {
    let (mut seed, length) = (random.random_range(2..i32::MAX - 1), model.parameters.length);
    let mut tunnels = model.tunnels.clone();
    match random.random_range(0..8) {
        0 | 1 => {}
        2 => tunnels.clear(),
        3 | 4 => tunnels.retain(|_| random.random_ratio(1, 3)),
        choice => {
            tunnels = suite::scatter(random.random_range(1..=length / 8 + 1), length, random);
            if choice == 5 {
                seed = model.parameters.seed;
            }
        }
    }
    Input::new(seed, length, tunnels)
}
