//! Finds the rule behind the first turn that a program gets wrong.

use super::output::Claim;
use super::symptom::Symptom;
use crate::check::results::race_rubric::{Clause, Rule};
use crate::race::rng::Dice;
use crate::race::track::{OFF_TRACK, Track};
use crate::race::turn::{Position, Turn};

/// The two turns before this one, the latest first. The program got their lines right.
pub type Earlier = [Option<Turn>; 2];

/// None if the `claim` is what happened in `turn`.
pub fn blame(claim: &Claim, turn: &Turn, earlier: Earlier, track: &Track) -> Option<Symptom> {
    if (claim.number, claim.player) != (turn.number as i64, turn.player().into()) {
        return Some(Symptom::in_turn(Clause::TurnFormat, turn));
    }
    if claim.dice != (turn.dice.r1.into(), turn.dice.r2.into()) {
        return Some(Symptom::in_turn(Clause::Dice, turn));
    }
    if claim.before != turn.before {
        return Some(wrong_start(claim, turn, earlier));
    }
    let mut symptom = match claim.after == turn.after {
        true => wrong_marks(claim, turn)?,
        false => wrong_arrival(claim, turn, earlier[0], track),
    };
    // The other car may have printed its tunnel's exit and yet stayed on the entrance.
    let involves_other_car = matches!(symptom.clause.rule(), Rule::Swap | Rule::Elimination);
    if involves_other_car && earlier[0].is_some_and(|last| last.teleported()) {
        symptom.other_clauses.push(Clause::Teleport);
    }
    Some(symptom)
}

/// The car is not where the log left it, so an earlier turn did more or less than it said.
fn wrong_start(claim: &Claim, turn: &Turn, earlier: Earlier) -> Symptom {
    match earlier {
        [Some(last), _] if last.swapped => Symptom::in_turn(Clause::Swap, &last),
        [Some(last), _] if last.eliminated() || claim.before == OFF_TRACK => {
            Symptom::in_turn(Clause::Elimination, &last)
        }
        [_, Some(own)] if own.swapped => Symptom::in_turn(Clause::Swap, &own),
        [_, Some(own)] if own.teleported() => Symptom::in_turn(Clause::Teleport, &own),
        _ if claim.before == claim.after => Symptom::in_turn(Clause::TurnFormat, turn),
        _ => wrong_step(turn),
    }
}

fn wrong_marks(claim: &Claim, turn: &Turn) -> Option<Symptom> {
    let marks = (claim.swapped, claim.teleported, claim.eliminated);
    Some(match marks {
        _ if marks == (turn.swapped, turn.teleported(), turn.eliminated()) => return None,
        _ if turn.swapped => Symptom::in_turn(Clause::Swap, turn),
        (true, ..) => Symptom::in_turn(Clause::NoSwap, turn),
        _ if claim.teleported != turn.teleported() => unless_a_step(Clause::Teleport, turn),
        _ => Symptom::in_turn(Clause::Elimination, turn),
    })
}

fn wrong_arrival(claim: &Claim, turn: &Turn, last: Option<Turn>, track: &Track) -> Symptom {
    let stops_at_the_edge = (track.length() - 1..=track.length()).contains(&claim.after);
    let is_double = matches!(turn.dice, Dice::ONES | Dice::SIXES);
    let stays_or_takes_others_place = [turn.before, turn.opponent].contains(&claim.after);
    let eliminates_itself = claim.after == OFF_TRACK && (claim.eliminated || turn.eliminated());

    if turn.swapped && claim.after >= track.length() {
        let other_clauses = vec![Clause::Entry, Clause::Move, Clause::Swap];
        Symptom { other_clauses, ..Symptom::in_turn(Clause::SwapAtFinish, turn) }
    } else if turn.swapped {
        unless_a_step(Clause::Swap, turn)
    } else if claim.swapped {
        Symptom::in_turn(Clause::NoSwap, turn)
    } else if let Some(last) = last.filter(|last| ignores(last, claim, turn, track)) {
        unless_a_step(if last.eliminated() { Clause::Elimination } else { Clause::Swap }, &last)
    } else if eliminates_itself {
        unless_a_step(Clause::Elimination, turn)
    } else if claim.teleported || claim.after == turn.target {
        unless_a_step(Clause::Teleport, turn)
    } else if turn.wins && stops_at_the_edge {
        unless_a_step(Clause::Finish, turn)
    } else if is_double && stays_or_takes_others_place {
        unless_a_step(Clause::NoSwap, turn)
    } else {
        wrong_step(turn)
    }
}

/// Whether the car went on from where it stood before the `last` turn moved it.
fn ignores(last: &Turn, claim: &Claim, turn: &Turn, track: &Track) -> bool {
    let unmoved = Position { mover: last.opponent, ..last.next_position() };
    last.opponent != turn.before && claim.after == unmoved.play(track, turn.dice).after
}

fn wrong_step(turn: &Turn) -> Symptom {
    Symptom::in_turn(if turn.before == OFF_TRACK { Clause::Entry } else { Clause::Move }, turn)
}

/// A step of a wrong length could have led to the same line.
fn unless_a_step(clause: Clause, turn: &Turn) -> Symptom {
    Symptom { other_clauses: vec![Clause::Entry, Clause::Move], ..Symptom::in_turn(clause, turn) }
}

#[cfg(test)]
mod tests {
    use super::super::output::Line;
    use super::*;
    use crate::check::race::cases::case::Case;

    #[test]
    fn a_wrong_line_is_blamed_on_its_rule_and_on_the_turn_that_broke_it() {
        // The race in the README: a teleport in turn 2, an elimination in 3 and a swap in 5.
        let case = Case::read(b"2848 2 12 8 3 4 7").unwrap();
        let race = case.race().unwrap();
        let turns: Vec<Turn> = race.turns().collect();
        for (line, expected) in [
            ("[2,2] [-1] [6,5] [7] T", None),
            ("[2,1] [-1] [6,5] [7] T", Some((Clause::TurnFormat, 2))),
            ("[1,1] [-1] [3,5] [1]", Some((Clause::Dice, 1))),
            ("[1,1] [-1] [5,3] [0]", Some((Clause::Entry, 1))),
            ("[2,2] [-1] [6,5] [4]", Some((Clause::Teleport, 2))),
            ("[3,1] [1] [6,4] [11]", Some((Clause::Move, 3))),
            ("[3,1] [1] [6,4] [7]", Some((Clause::Elimination, 3))),
            ("[3,1] [1] [6,4] [-1] E", Some((Clause::Elimination, 3))),
            ("[4,2] [7] [6,2] [13]", Some((Clause::Elimination, 3))),
            ("[4,2] [-1] [6,2] [7] S", Some((Clause::NoSwap, 4))),
            ("[5,1] [7] [1,1] [3] T", Some((Clause::Swap, 5))),
            ("[6,2] [1] [1,6] [7]", Some((Clause::Swap, 5))),
            ("[6,2] [7] [1,6] [12]", Some((Clause::Finish, 6))),
        ] {
            let claim = Line { number: 1, text: line.as_bytes() }.as_turn().unwrap();
            let index = claim.number as usize - 1;
            let earlier = [1, 2].map(|back| index.checked_sub(back).map(|index| turns[index]));
            let found = blame(&claim, &turns[index], earlier, &race.track);
            let found = found.map(|symptom| (symptom.clause, symptom.turn.unwrap().number));
            assert_eq!(found, expected, "{line}");
        }
    }
}
