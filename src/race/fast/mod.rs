//! Plays a race of millions of turns, many times as fast as the plain code and in little memory.
//!
//! No rule is stated here. The dice come from the plain generator, `moves` asks the plain rules once
//! about each position and roll, and `lines` cuts its text from the plain log.

mod lines;
mod moves;

use std::io::{self, Write};
use std::iter;

use self::lines::Lines;
use self::moves::{Moves, Place};
use super::rng::Rng;
use super::turn::{self, Position, Race, Turn};
use super::{ending, log};
use crate::failure::Failure;

/// The silent pass remembers so many turns, in 8 MiB. Any later ones are played again for printing.
/// The tests' races are short, and must reach both parts.
const REMEMBERED_TURNS: usize = if cfg!(test) { 1500 } else { 1 << 22 };

/// Prints what [`super::play`] would, once a silent pass has shown that the race ends.
pub fn play(race: &Race, max_turns: u64, out: &mut impl Write) -> Result<(), Failure> {
    let start = State { rng: Rng::srnd(race.seed), place: Place::of(Position::START) };
    let mut pass = SilentPass {
        moves: Moves::new(&race.track),
        now: start.clone(),
        turns_played: 0,
        remembered: Vec::with_capacity(REMEMBERED_TURNS),
        after_remembered: start,
    };
    ending::count_turns_by(race, max_turns, |count| pass.play(count))?;
    write(race, pass, out).map_err(Failure::stdout)
}

/// All that decides the rest of a race.
#[derive(Clone)]
struct State {
    rng: Rng,
    place: Place,
}

struct SilentPass<'a> {
    moves: Moves<'a>,
    now: State,
    turns_played: u64,
    /// The kinds of the first turns.
    remembered: Vec<u16>,
    after_remembered: State,
}

impl SilentPass<'_> {
    /// Plays `count` turns, or up to the winning one, and returns the last.
    fn play(&mut self, count: usize) -> Turn {
        let State { mut rng, mut place } = self.now.clone();
        let mut number = self.turns_played;
        let last = number + count as u64;
        loop {
            let (before, dice) = (place, rng.roll());
            let known = self.moves.learn(before, dice);
            place = known.next;
            number += 1;
            if self.remembered.len() < REMEMBERED_TURNS {
                self.remembered.push(known.kind);
                self.after_remembered = State { rng: rng.clone(), place };
            }
            if place == Place::FINISH || number == last {
                self.now = State { rng, place };
                self.turns_played = number;
                return Turn { number, ..self.moves.turn(before, dice) };
            }
        }
    }
}

fn write(race: &Race, pass: SilentPass, out: &mut impl Write) -> io::Result<()> {
    let SilentPass { moves, turns_played, remembered, after_remembered, .. } = pass;
    let State { mut rng, mut place } = after_remembered;
    let later = iter::repeat_with(|| {
        let known = moves.known(place, rng.roll());
        place = known.next;
        known.kind
    });
    let later = later.take(turns_played as usize - remembered.len());

    writeln!(out, "{}", log::tunnels_line(&race.track))?;
    let mut lines = Lines::new(&race.track, moves.kinds());
    lines.write(remembered.into_iter(), out)?;
    lines.write(later, out)?;
    writeln!(out, "{}", log::winner_line(turn::player_of(turns_played)))?;
    write!(out, "{}", log::visits_line(&lines.visits()))
}
