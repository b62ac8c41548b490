//! What a function that fails earns with `--partial`. Only the calls that no seed changes count.

use super::attempt::Attempt;
use super::call::Call;
use super::k_calls::Origin;
use crate::check::results::game_rubric::{Check, Clause};
use crate::check::results::marking;

/// Of `update`'s points. The score and the result have half of the rest each, and count only where
/// every board is right, so that a wrong result always earns more than a wrong board.
const FOR_BOARDS: f64 = 0.6;

pub fn of(function: Check, attempts: &[Attempt]) -> f64 {
    let fixed =
        Vec::from_iter(attempts.iter().filter(|attempt| attempt.call.origin() != Origin::Seeded));
    if function != Check::Update {
        return share(&fixed, |attempt| attempt.symptoms.is_empty());
    }
    let has_right_board =
        |attempt: &Attempt| attempt.outcome.is_ok() && !attempt.has(&Clause::WrongBoard);
    // The many boards with one line would outweigh the whole boards, which are like those of a game.
    let (lines, wholes): (Vec<&Attempt>, Vec<&Attempt>) =
        fixed.iter().partition(|attempt| attempt.call.origin() == Origin::Designed);
    let boards = (share(&lines, has_right_board) + share(&wholes, has_right_board)) / 2.0;
    if !fixed.iter().all(|attempt| has_right_board(attempt)) {
        return FOR_BOARDS * boards;
    }
    let merging = Vec::from_iter(
        fixed
            .iter()
            .copied()
            .filter(|attempt| matches!(&attempt.call, Call::Board(call) if call.scores())),
    );
    let score = share(&merging, |attempt| !attempt.has(&Clause::WrongPoints));
    let result = share(&fixed, |attempt| {
        attempt.symptoms.iter().all(|symptom| *symptom == Clause::WrongPoints)
    });
    FOR_BOARDS + (1.0 - FOR_BOARDS) * (score + result) / 2.0
}

fn share(attempts: &[&Attempt], passes: impl Fn(&Attempt) -> bool) -> f64 {
    // A call that no constant answer passes has an answer of its own.
    let case = |(index, attempt): (usize, &&Attempt)| {
        (attempt.call.constant_answer().ok_or(index), passes(attempt))
    };
    marking::share(attempts.iter().enumerate().map(case))
}
