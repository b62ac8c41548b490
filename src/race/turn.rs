//! The rules of the race. Everything else reads the [`Turn`] that they return.

use std::hint::select_unpredictable;

use super::rng::{Dice, Rng};
use super::table::looked_up;
use super::track::{ByCell, Cell, OFF_TRACK, Track};

/// A car enters with a sum above this, on the cell that the excess gives.
pub const ENTRY_SUM: i8 = 7;

/// All that decides a race.
#[derive(Clone)]
pub struct Race {
    pub seed: u32,
    pub track: Track,
}

impl Race {
    /// The turns up to the winning one, which may never come: see [`super::ending`].
    pub fn turns(&self) -> Turns<'_> {
        self.restarted_after(0)
    }

    /// How it would go on if both cars were off the track after `turns_played`.
    pub fn restarted_after(&self, turns_played: u64) -> Turns<'_> {
        Turns {
            track: &self.track,
            rng: Rng::srnd(self.seed).after_rolls(turns_played),
            position: Position { turns_played, ..Position::START },
            won: false,
        }
    }
}

/// The rest of a race. A copy goes on from the same turn.
#[derive(Clone)]
pub struct Turns<'a> {
    track: &'a Track,
    rng: Rng,
    position: Position,
    won: bool,
}

impl Turns<'_> {
    pub fn played(&self) -> u64 {
        self.position.turns_played
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn is_over(&self) -> bool {
        self.won
    }

    /// The rest after `count` more turns, or after the winning one.
    pub fn after(&self, count: u64) -> Self {
        let mut rest = self.clone();
        rest.by_ref().take(count as usize).for_each(drop);
        rest
    }
}

impl Iterator for Turns<'_> {
    type Item = Turn;

    #[inline(always)]
    fn next(&mut self) -> Option<Turn> {
        if self.won {
            return None;
        }
        let turn = self.position.play(self.track, self.rng.roll());
        (self.position, self.won) = (turn.next_position(), turn.wins);
        Some(turn)
    }
}

/// The state between two turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub turns_played: u64,
    pub mover: Cell,
    pub opponent: Cell,
}

impl Position {
    pub const START: Self = Self { turns_played: 0, mover: OFF_TRACK, opponent: OFF_TRACK };

    pub fn play(self, track: &Track, dice: Dice) -> Turn {
        let Self { mover, opponent, .. } = self;
        let swapped = self.swaps(dice);
        let target = if swapped { opponent } else { looked_up!(advance(mover, dice)) };
        // No car rests on an entrance, so a swap never teleports.
        let after = track.landing(target);
        Turn {
            number: self.turns_played + 1,
            before: mover,
            opponent,
            dice,
            target,
            after,
            swapped,
            wins: after >= track.length(),
        }
    }

    /// Two sixes from behind, or two ones from ahead, with both cars on the track.
    fn swaps(self, dice: Dice) -> bool {
        let Self { mover, opponent, .. } = self;
        match dice {
            Dice::SIXES => mover != OFF_TRACK && mover < opponent,
            Dice::ONES => opponent != OFF_TRACK && mover > opponent,
            _ => false,
        }
    }
}

/// Where the dice take a car, tunnels and the other car aside.
const fn advance(car: Cell, dice: Dice) -> Cell {
    match car {
        OFF_TRACK if dice.sum() > ENTRY_SUM => dice.sum() - ENTRY_SUM,
        OFF_TRACK => OFF_TRACK,
        _ => car.saturating_add(dice.higher()),
    }
}

pub fn player_of(turn_number: u64) -> u8 {
    if turn_number % 2 == 1 { 1 } else { 2 }
}

/// What happened in one turn.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// Counted from 1.
    pub number: u64,
    pub before: Cell,
    /// The other car, before the turn.
    pub opponent: Cell,
    pub dice: Dice,
    /// Where the car arrived, before any tunnel took it on.
    pub target: Cell,
    pub after: Cell,
    pub swapped: bool,
    pub wins: bool,
}

impl Turn {
    pub fn player(&self) -> u8 {
        player_of(self.number)
    }

    pub fn other_player(&self) -> u8 {
        3 - self.player()
    }

    pub fn teleported(&self) -> bool {
        self.after != self.target
    }

    pub fn eliminated(&self) -> bool {
        // `&&` would make branches of these, and the long race slower.
        (self.after == self.opponent) & (self.after != OFF_TRACK) & !self.swapped
    }

    pub fn next_position(&self) -> Position {
        // A car that is landed on gives way: in a swap to the mover's old cell, else off the track.
        let refuge = if self.swapped { self.before } else { OFF_TRACK };
        let other_car = select_unpredictable(self.after == self.opponent, refuge, self.opponent);
        Position { turns_played: self.number, mover: other_car, opponent: self.after }
    }
}

/// How often each cell was visited.
pub struct Visits(ByCell<u64>);

impl Visits {
    pub fn new() -> Self {
        Self(ByCell::new(|_| 0))
    }

    /// A turn counts once where its car ends up, and a swap also where the other car does.
    pub fn count(&mut self, before: Cell, after: Cell, swapped: bool) {
        self.0[after] += 1;
        if swapped {
            self.0[before] += 1;
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.0 = ByCell::new(|cell| self.0[cell] + other.0[cell]);
    }

    pub fn on(&self, track: &Track) -> impl Iterator<Item = u64> {
        track.cells().map(|cell| self.0[cell])
    }
}
