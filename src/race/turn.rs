//! The rules of the race. Everything else reads the [`Turn`] that they return.

use super::rng::{Dice, Rng};
use super::track::{Cell, OFF_TRACK, Track};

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
    pub fn turns(&self) -> impl Iterator<Item = Turn> {
        let mut rng = Rng::srnd(self.seed);
        let mut next = Some(Position::START);
        std::iter::from_fn(move || {
            let turn = next?.play(&self.track, rng.roll());
            next = if turn.wins { None } else { Some(turn.next_position()) };
            Some(turn)
        })
    }
}

/// The state between two turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub turns_played: u64,
    /// The car whose turn it is.
    pub mover: Cell,
    pub opponent: Cell,
}

impl Position {
    pub const START: Self = Self { turns_played: 0, mover: OFF_TRACK, opponent: OFF_TRACK };

    pub fn play(self, track: &Track, dice: Dice) -> Turn {
        let Self { mover, opponent, .. } = self;
        let both_on_track = mover != OFF_TRACK && opponent != OFF_TRACK;
        let sixes_from_behind = mover < opponent && dice.sum() == 12;
        let ones_from_ahead = mover > opponent && dice.sum() == 2;
        let swapped = both_on_track && (sixes_from_behind || ones_from_ahead);

        let target = if swapped {
            opponent
        } else if mover != OFF_TRACK {
            mover + dice.higher()
        } else if dice.sum() > ENTRY_SUM {
            dice.sum() - ENTRY_SUM
        } else {
            OFF_TRACK
        };
        // On an entrance, the car goes on to that tunnel's exit.
        let after = track.landing(target);
        let wins = after >= track.length();

        let number = self.turns_played + 1;
        Turn { number, before: mover, opponent, dice, target, after, swapped, wins }
    }
}

pub fn player_of(turn_number: u64) -> u8 {
    if turn_number % 2 == 1 { 1 } else { 2 }
}

/// What happened in one turn.
#[derive(Clone, Copy, Debug, PartialEq)]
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
        self.after == self.opponent && self.after != OFF_TRACK && !self.swapped
    }

    pub fn next_position(&self) -> Position {
        let other_car = if self.swapped {
            self.before
        } else if self.eliminated() {
            OFF_TRACK
        } else {
            self.opponent
        };
        Position { turns_played: self.number, mover: other_car, opponent: self.after }
    }
}

/// How often each cell of the track was visited.
pub struct Visits(pub Vec<u64>);

impl Visits {
    pub fn new(track: &Track) -> Self {
        Self(vec![0; track.cells().len()])
    }

    /// A turn counts once where its car ends up, and a swap also where the other car does.
    pub fn count(&mut self, before: Cell, after: Cell, swapped: bool) {
        self.visit(after);
        if swapped {
            self.visit(before);
        }
    }

    fn visit(&mut self, cell: Cell) {
        if cell >= 0 && (cell as usize) < self.0.len() {
            self.0[cell as usize] += 1;
        }
    }
}
