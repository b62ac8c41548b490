//! Finds the rule behind the first turn that a program gets wrong.

use super::output::Claim;
use super::rubric::Clause;
use crate::race::rng::Dice;
use crate::race::track::{OFF_TRACK, Track};
use crate::race::turn::{Position, Turn};

#[derive(Clone, Copy)]
pub struct Blame {
    pub clause: Clause,
    /// The turn that went wrong, which may have looked right itself.
    pub turn: Turn,
    /// A wrong step of any length could have led to the same line.
    pub is_doubtful: bool,
}

impl Blame {
    pub fn certain(clause: Clause, turn: Turn) -> Self {
        Self { clause, turn, is_doubtful: false }
    }
}

/// None if the `claim` is what happened in `turn`. `earlier` are the two turns before it, the
/// latest first, which the program got right.
pub fn blame(
    claim: &Claim,
    turn: &Turn,
    earlier: [Option<Turn>; 2],
    track: &Track,
) -> Option<Blame> {
    let surely = |clause, turn: &Turn| Some(Blame::certain(clause, *turn));
    let perhaps = |clause, turn: &Turn| Some(Blame { clause, turn: *turn, is_doubtful: true });
    let step = if turn.before == OFF_TRACK { Clause::ENTRY } else { Clause::MOVE };

    if (claim.number, claim.player) != (turn.number as i64, turn.player().into()) {
        return surely(Clause::TURN_FORMAT, turn);
    }
    if claim.dice != (turn.dice.first().into(), turn.dice.second().into()) {
        return surely(Clause::DICE, turn);
    }
    if claim.before != turn.before {
        // The car is not where the log left it, so an earlier turn did more or less than it said.
        return match earlier {
            [Some(last), _] if last.swapped => surely(Clause::SWAP, &last),
            [Some(last), _] if last.eliminated() || claim.before == OFF_TRACK => {
                surely(Clause::ELIMINATION, &last)
            }
            [_, Some(own)] if own.swapped => surely(Clause::SWAP, &own),
            [_, Some(own)] if own.teleported() => surely(Clause::TELEPORT, &own),
            _ if claim.before == claim.after => surely(Clause::TURN_FORMAT, turn),
            _ => surely(step, turn),
        };
    }

    let marks = (claim.swapped, claim.teleported, claim.eliminated);
    if claim.after == turn.after {
        return match marks {
            _ if marks == (turn.swapped, turn.teleported(), turn.eliminated()) => None,
            _ if turn.swapped => surely(Clause::SWAP, turn),
            (true, ..) => surely(Clause::NO_SWAP, turn),
            _ if claim.teleported != turn.teleported() => perhaps(Clause::TELEPORT, turn),
            _ => surely(Clause::ELIMINATION, turn),
        };
    }

    // Where the car would be, had the last turn not moved it.
    let as_if_unmoved = |last: &Turn| {
        let position = Position { mover: last.opponent, ..last.next_position() };
        last.opponent != turn.before && claim.after == position.play(track, turn.dice).after
    };
    let is_double = matches!(turn.dice, Dice::ONES | Dice::SIXES);
    match earlier[0].filter(as_if_unmoved) {
        _ if turn.swapped => perhaps(Clause::SWAP, turn),
        _ if claim.swapped => surely(Clause::NO_SWAP, turn),
        Some(last) if last.eliminated() => perhaps(Clause::ELIMINATION, &last),
        Some(last) => perhaps(Clause::SWAP, &last),
        None if claim.teleported || claim.after == turn.target => perhaps(Clause::TELEPORT, turn),
        None if turn.wins && (track.length() - 1..=track.length()).contains(&claim.after) => {
            perhaps(Clause::FINISH, turn)
        }
        // Doubles that are no swap, and yet left the car where it was or where the other is.
        None if is_double && [turn.before, turn.opponent].contains(&claim.after) => {
            perhaps(Clause::NO_SWAP, turn)
        }
        None => surely(step, turn),
    }
}
