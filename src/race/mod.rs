//! Quantum Racing, the first assignment: two cars, two dice and a track with tunnels.
//!
//! [`main`] has the steps of the C program. `track` has the two validations, `rng` the dice, `turn`
//! the rules and `log` the output. Nothing in `fast/` is needed to understand them.

pub mod ending;
pub mod explain;
mod fast;
pub mod input;
pub mod log;
mod numbers;
pub mod rng;
pub mod track;
pub mod turn;

#[cfg(test)]
mod properties;

use std::io::{BufRead, Write};

use self::turn::{Race, Visits};
use crate::failure::Failure;

/// Four times the longest race on 50,000 random tracks.
const ORDINARY_TURNS: usize = 10_000;

/// The assignment's `main`.
pub fn main(source: impl BufRead, max_turns: u64, out: &mut impl Write) -> Result<(), Failure> {
    // Reads `s t n` and the tunnels, and checks each as it comes.
    let race = input::read(source)?;
    if race.turns().nth(ORDINARY_TURNS).is_some() {
        return fast::play(&race, max_turns, out);
    }
    ending::count_turns(&race, max_turns)?;
    play(&race, out).map_err(Failure::stdout)
}

/// Plays a race that ends, and prints its log. The last line has no newline.
pub fn play(race: &Race, out: &mut impl Write) -> std::io::Result<()> {
    writeln!(out, "{}", log::tunnels_line(&race.track))?;
    let mut visits = Visits::new(&race.track);
    for turn in race.turns() {
        writeln!(out, "{turn}")?;
        visits.count(turn.before, turn.after, turn.swapped);
        if turn.wins {
            writeln!(out, "{}", log::winner_line(turn.player()))?;
        }
    }
    write!(out, "{}", log::visits_line(&visits))
}
