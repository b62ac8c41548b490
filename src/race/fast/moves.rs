//! A table of what each roll does in each position, filled from the plain rules as it is needed.

use std::collections::HashMap;

use crate::race::rng::Dice;
use crate::race::track::{Cell, LENGTHS, OFF_TRACK, Track};
use crate::race::turn::{Position, Turn};

/// A car is on one of the cells, or off the track.
const STANDS: usize = *LENGTHS.end() as usize + 1;
const ROLLS: usize = 6 * 6;

/// Where both cars are, as the start of their row in the table.
#[derive(Clone, Copy, PartialEq)]
pub struct Place(u32);

impl Place {
    pub const FINISH: Self = Self(u32::MAX);

    pub fn of(position: Position) -> Self {
        let stand = |car: Cell| (car - OFF_TRACK) as usize;
        Self(((stand(position.mover) * STANDS + stand(position.opponent)) * ROLLS) as u32)
    }

    fn position(self) -> Position {
        let row = self.0 as usize / ROLLS;
        let car = |stand: usize| stand as Cell + OFF_TRACK;
        Position { mover: car(row / STANDS), opponent: car(row % STANDS), ..Position::START }
    }

    fn entry(self, dice: Dice) -> usize {
        self.0 as usize + (6 * (dice.r1 - 1) + dice.r2 - 1) as usize
    }
}

#[derive(Clone, Copy)]
pub struct Move {
    pub next: Place,
    /// An index into [`Moves::kinds`]. A track has fewer than 30,000 of them.
    pub kind: u16,
}

/// Turns of one kind have the same line, but for their number and their player.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    before: Cell,
    dice: Dice,
    swapped_with: Option<Cell>,
    eliminated: bool,
}

pub struct Moves<'a> {
    track: &'a Track,
    /// For each entry, its next place and its kind counted from 1. Zeroes stand for a move that has
    /// not been met, so the system need not provide most of the table's pages.
    table: Vec<[u32; 2]>,
    kinds: Vec<Turn>,
    indices: HashMap<Kind, usize>,
}

impl<'a> Moves<'a> {
    pub fn new(track: &'a Track) -> Self {
        let table = vec![[0; 2]; STANDS * STANDS * ROLLS];
        Self { track, table, kinds: Vec::new(), indices: HashMap::new() }
    }

    /// What the plain rules make of a roll.
    pub fn turn(&self, place: Place, dice: Dice) -> Turn {
        place.position().play(self.track, dice)
    }

    /// One turn of each kind that has been met.
    pub fn kinds(&self) -> &[Turn] {
        &self.kinds
    }

    pub fn learn(&mut self, place: Place, dice: Dice) -> Move {
        if self.table[place.entry(dice)][1] == 0 {
            self.ask_the_rules(place, dice);
        }
        self.known(place, dice)
    }

    pub fn known(&self, place: Place, dice: Dice) -> Move {
        let [next, kind] = self.table[place.entry(dice)];
        Move { next: Place(next), kind: kind as u16 - 1 }
    }

    #[cold]
    fn ask_the_rules(&mut self, place: Place, dice: Dice) {
        let turn = self.turn(place, dice);
        let kind = Kind {
            before: turn.before,
            dice: turn.dice,
            swapped_with: turn.swapped.then_some(turn.opponent),
            eliminated: turn.eliminated(),
        };
        let index = *self.indices.entry(kind).or_insert_with(|| {
            self.kinds.push(turn);
            self.kinds.len() - 1
        });
        let next = if turn.wins { Place::FINISH } else { Place::of(turn.next_position()) };
        self.table[place.entry(dice)] = [next.0, index as u32 + 1];
    }
}
