//! Finds out, before anything is printed, whether a race ends.

use std::fmt;

use super::rng::{Dice, R_MAX};
use super::track::{ByCell, Cell, Track};
use super::turn::{Position, Race, Turn};
use crate::failure::Failure;

pub const DEFAULT_MAX_TURNS: u64 = 10_000_000;
const NO_END_STATUS: u8 = 3;
/// Turns between two searches for a wall. A search costs about a tenth as much as they do.
const SEARCH_INTERVAL: u64 = 1 << 22;

#[derive(Debug, PartialEq)]
pub enum NoEnd {
    OnlyOnes { seed: u32 },
    Wall { first: Cell, last: Cell },
    TooLong { max_turns: u64 },
}

impl From<NoEnd> for Failure {
    fn from(cause: NoEnd) -> Self {
        Self::new(NO_END_STATUS, cause)
    }
}

impl fmt::Display for NoEnd {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OnlyOnes { seed } => write!(
                f,
                "the race never ends: seed {seed} rolls only ones, so no car can enter the track"
            ),
            Self::Wall { first, last } => write!(
                f,
                "the race never ends: the backward tunnels on cells {first} to {last} wall off \
                 the finish"
            ),
            Self::TooLong { max_turns } => {
                write!(f, "the race outlasts the limit of {max_turns} turns (--max-turns)")
            }
        }
    }
}

/// Runs the race in silence, and returns how many turns it takes.
pub fn count_turns(race: &Race, max_turns: u64) -> Result<u64, NoEnd> {
    let mut turns = race.turns();
    count_turns_by(race, max_turns, |count| {
        turns.by_ref().take(count).last().expect("a turn is due")
    })
}

/// The same, where `play` plays so many more turns, or up to the winning one, and returns the last.
pub fn count_turns_by(
    race: &Race,
    max_turns: u64,
    mut play: impl FnMut(usize) -> Turn,
) -> Result<u64, NoEnd> {
    // This seed makes the generator's state 0, and there it stays.
    if u64::from(race.seed) == R_MAX {
        return Err(NoEnd::OnlyOnes { seed: race.seed });
    }
    let mut played = 0;
    while played < max_turns {
        let last = play(SEARCH_INTERVAL.min(max_turns - played) as usize);
        if last.wins {
            return Ok(last.number);
        }
        if let Some(wall) = wall_ahead(&race.track, last.next_position()) {
            return Err(wall);
        }
        played = last.number;
    }
    Err(NoEnd::TooLong { max_turns })
}

/// The wall that stops the cars, if no dice at all lead from `start` to the finish.
///
/// The track alone cannot tell: a tunnel may bridge a wall, and yet both cars may have missed it
/// for good.
fn wall_ahead(track: &Track, start: Position) -> Option<NoEnd> {
    let mut seen = ByCell::new(|_| Vec::new());
    let mut pending = vec![start];
    let mut farthest = 0;
    while let Some(position) = pending.pop() {
        farthest = position.mover.max(farthest);
        for turn in Dice::all().map(|dice| position.play(track, dice)) {
            if turn.wins {
                return None;
            }
            let next = turn.next_position();
            if !seen[next.mover].contains(&next.opponent) {
                seen[next.mover].push(next.opponent);
                pending.push(next);
            }
        }
    }
    // A six from the farthest cell must hit the wall, so that is one of its cells.
    let leads_back = |&cell: &Cell| track.landing(cell) < cell;
    let first = (0..=farthest + 6).rev().take_while(leads_back).last()?;
    let last = (farthest + 6..).take_while(leads_back).last()?;
    Some(NoEnd::Wall { first, last })
}
