//! What a function that fails earns with `--partial`. Only the calls that no seed changes count.

use super::attempt::Attempt;
use super::call::Call;
use super::k_calls::Origin;
use crate::check::results::game_rubric::{Check, Clause};
use crate::check::results::share::{Answer, Share, Tally};
use crate::game::k::Game;

pub fn of(function: Check, attempts: &[Attempt]) -> Vec<Share> {
    let fixed = attempts.iter().filter(|attempt| attempt.call.origin() != Origin::Seeded);
    let is_cut_short = fixed.clone().any(|attempt| attempt.has(&Clause::NotReached));
    let shares = match function {
        Check::Update => of_update(&Vec::from_iter(fixed.filter_map(Move::of))),
        _ => Vec::from_iter(of_other(function, fixed)),
    };
    shares.into_iter().map(|share| Share { is_cut_short, ..share }).collect()
}

fn of_other<'a>(function: Check, attempts: impl Iterator<Item = &'a Attempt>) -> Option<Share> {
    let case = |(index, attempt): (usize, &Attempt)| {
        let answer = match (function, attempt.call.constant_answer()) {
            (Check::IsGameWon, Some(true)) => Answer::Common("boards with no K"),
            (Check::IsGameWon, _) => Answer::Common("boards with a K"),
            (Check::IsMovePossible, Some(true)) => Answer::Common("boards with no move"),
            (Check::IsMovePossible, _) => Answer::Common("boards with a move"),
            (Check::Save, Some(false)) => Answer::Common("calls in which the file can be written"),
            (Check::AddPlayer, Some(false)) => Answer::Common("calls that must add the player"),
            _ => Answer::Rare(index.to_string()),
        };
        (answer, attempt.symptoms.is_empty())
    };
    Share::of("calls", attempts.enumerate().map(case))
}

/// One call of `update`.
struct Move {
    is_on_whole_board: bool,
    should_move: bool,
    should_score: bool,
    has_right_board: bool,
    has_right_score: bool,
    has_right_result: bool,
}

impl Move {
    fn of(attempt: &Attempt) -> Option<Self> {
        let Call::Board(call) = &attempt.call else { return None };
        let (should_move, Game { board, score }) = call.expected()?;
        let verdict = attempt.outcome.as_ref().ok();
        let game = verdict.and_then(|verdict| verdict.game);
        Some(Self {
            is_on_whole_board: call.origin == Origin::Drawn,
            should_move,
            should_score: score != call.game.score,
            has_right_board: game.is_some_and(|game| game.board == board),
            has_right_score: game.is_some_and(|game| game.score == score),
            has_right_result: verdict.is_some_and(|verdict| (verdict.returned != 0) == should_move),
        })
    }
}

/// Whole boards are counted apart, since they are like those of a game, and the many boards with one
/// line would outweigh them.
fn of_update(moves: &[Move]) -> Vec<Share> {
    type Test = fn(&Move) -> bool;
    let share = |aspect, passes: Test, groups: [(&str, Test); 2]| {
        let group = |(name, has): (&str, Test)| {
            (name.to_owned(), Tally::of(moves.iter().filter(|call| has(call)).map(passes)))
        };
        let groups = groups.map(group).into_iter().filter(|(_, tally)| tally.cases > 0);
        Some(Share { aspect: Some(aspect), ..Share::worst(groups)? })
    };
    let board = share(
        ("The board", 60),
        |call| call.has_right_board,
        [
            ("moves with tiles in one line", |call| call.should_move && !call.is_on_whole_board),
            ("moves with tiles all over the board", |call| {
                call.should_move && call.is_on_whole_board
            }),
        ],
    );
    let score = share(
        ("The score", 20),
        |call| call.has_right_score,
        [
            ("merges with tiles in one line", |call| call.should_score && !call.is_on_whole_board),
            ("merges with tiles all over the board", |call| {
                call.should_score && call.is_on_whole_board
            }),
        ],
    );
    let result = share(
        ("The return value", 20),
        |call| call.has_right_result,
        [
            ("calls that must return true", |call| call.should_move),
            ("calls that must return false", |call| !call.should_move),
        ],
    );
    [board, score, result].into_iter().flatten().collect()
}
