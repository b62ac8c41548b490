//! Plays a race of millions of turns, many times as fast as the plain code and in flat memory.
//!
//! No rule is stated here. `moves` asks the plain rules once about each position and roll, `lines`
//! cuts its text from the plain log, and `rolls` runs several copies of the plain generator.

mod lines;
mod moves;
mod rolls;

use std::io::{self, Write};

use self::lines::Lines;
use self::moves::{Moves, Place};
use self::rolls::Rolls;
use super::turn::{self, Position, Race, Turn};
use super::{ending, log};
use crate::failure::Failure;

/// Prints what [`super::play`] would, once a silent pass has shown that the race ends.
pub fn play(race: &Race, max_turns: u64, out: &mut impl Write) -> Result<(), Failure> {
    let mut moves = Moves::new(&race.track);
    let mut cars = Cars::start(race);
    let turns = ending::count_turns_by(race, max_turns, |count| cars.skip(&mut moves, count))?;
    write(race, turns, &moves, out).map_err(Failure::stdout)
}

/// The silent pass.
struct Cars {
    rolls: Rolls,
    place: Place,
    turns_played: u64,
}

impl Cars {
    fn start(race: &Race) -> Self {
        Self { rolls: Rolls::new(race.seed), place: Place::of(Position::START), turns_played: 0 }
    }

    /// Plays `count` turns, or up to the winning one, and returns the last.
    fn skip(&mut self, moves: &mut Moves, count: usize) -> Turn {
        let (mut place, mut played) = (self.place, self.turns_played);
        let end = played + count as u64;
        loop {
            for &roll in self.rolls.take((end - played) as usize) {
                let before = place;
                place = moves.learn(before, roll).next;
                played += 1;
                if place == Place::FINISH || played == end {
                    (self.place, self.turns_played) = (place, played);
                    return Turn { number: played, ..moves.turn(before, roll) };
                }
            }
        }
    }
}

/// The silent pass has learnt every move that this one makes.
fn write(race: &Race, turns: u64, moves: &Moves, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", log::tunnels_line(&race.track))?;
    let mut lines = Lines::new(&race.track, moves.kinds());
    let mut rolls = Rolls::new(race.seed);
    let mut place = Place::of(Position::START);
    let mut played = 0;
    while played < turns {
        let rolls = rolls.take(Lines::most_from(played + 1).min(turns - played) as usize);
        let kinds = rolls.iter().map(|&roll| {
            let known = moves.known(place, roll);
            place = known.next;
            known.kind
        });
        out.write_all(lines.text(played + 1, kinds))?;
        played += rolls.len() as u64;
    }
    writeln!(out, "{}", log::winner_line(turn::player_of(turns)))?;
    write!(out, "{}", log::visits_line(&lines.visits()))
}
