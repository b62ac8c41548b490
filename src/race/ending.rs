//! Finds out, before anything is printed, whether a race ends.

use std::fmt;

use super::rng::{Dice, Rng};
use super::track::{ByCell, Cell, Track};
use super::turn::{Position, Race, Turns};

pub const DEFAULT_MAX_TURNS: u64 = 10_000_000;

/// Turns between two checkpoints.
pub const STRETCH: u64 = 1 << 12;
/// Turns between two searches for a wall. A search costs about a tenth as much as they do.
const SEARCH_INTERVAL: u64 = 1024 * STRETCH;

#[derive(Debug, PartialEq)]
pub enum NoEnd {
    OnlyOnes { seed: u32 },
    Wall { first: Cell, last: Cell },
    TooLong { max_turns: u64 },
}

impl NoEnd {
    pub const STATUS: u8 = 3;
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
    count_turns_by(race, max_turns, Turns::after)
}

/// The same, where `play` stands for [`Turns::after`], and gets one [`STRETCH`] after another.
pub fn count_turns_by<'a>(
    race: &'a Race,
    max_turns: u64,
    mut play: impl FnMut(&Turns<'a>, u64) -> Turns<'a>,
) -> Result<u64, NoEnd> {
    if Rng::srnd(race.seed).is_stuck() {
        return Err(NoEnd::OnlyOnes { seed: race.seed });
    }
    let mut turns = race.turns();
    while turns.played() < max_turns {
        turns = play(&turns, STRETCH.min(max_turns - turns.played()));
        if turns.is_over() {
            return Ok(turns.played());
        }
        if (turns.played().is_multiple_of(SEARCH_INTERVAL) || turns.played() == max_turns)
            && let Some(wall) = wall_ahead(&race.track, turns.position())
        {
            return Err(wall);
        }
    }
    Err(NoEnd::TooLong { max_turns })
}

/// The wall that stops the cars, if no dice at all lead from `start` to the finish.
///
/// The track alone cannot tell: a tunnel may bridge a wall, and yet both cars may have missed it
/// for good.
#[inline(never)] // Inlined, its 64 KiB would be touched by every short race.
fn wall_ahead(track: &Track, start: Position) -> Option<NoEnd> {
    let mut seen = ByCell::new(|_| ByCell::new(|_| false));
    let mut pending = vec![start];
    let mut farthest = 0;
    while let Some(position) = pending.pop() {
        farthest = position.mover.max(farthest);
        for turn in Dice::all().map(|dice| position.play(track, dice)) {
            if turn.wins {
                return None;
            }
            let next = turn.next_position();
            if !std::mem::replace(&mut seen[next.mover][next.opponent], true) {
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
