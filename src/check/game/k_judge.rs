//! Compares a student's `k.c` with our `k`, and names the rule that it breaks.

use std::path::Path;

use super::driver::{Judge, from_hex};
use super::k_calls::{BoardCall, Function, tiles};
use super::rubric::{Clause, Symptom, broken};
use crate::check::evidence::{Boards, Evidence};
use crate::game::k::{self, Direction, EMPTY, Game, SIZE};

impl Judge for BoardCall {
    fn judge(&self, answer: &[&str], _: &Path) -> Option<Vec<Symptom>> {
        let [result, score, cells] = answer else { return None };
        let cells = from_hex(cells)?;
        let actual =
            Game { board: cells.as_chunks().0.try_into().ok()?, score: score.parse().ok()? };
        let (before, returned) = (self.game, *result != "0");

        let mut expected = before;
        let wanted = match self.function {
            Function::IsGameWon => k::is_game_won(&before),
            Function::IsMovePossible => k::is_move_possible(&before),
            Function::Update { dy, dx } => k::update(&mut expected, dy, dx),
        };
        let rules = match self.function {
            Function::Update { dy, dx } => {
                update_rules(Direction::from_steps(dy, dx), [&before, &expected, &actual], returned)
            }
            _ if returned == wanted => Vec::new(),
            Function::IsGameWon if wanted => vec![Clause::MissesK],
            Function::IsGameWon => vec![Clause::InventsK],
            _ if !wanted => vec![Clause::InventsMove],
            _ if self.tiles() < SIZE * SIZE => vec![Clause::MissesEmptyCell],
            _ => vec![Clause::MissesPair],
        };

        let boards = Boards {
            call: self.expression(),
            returned,
            should_return: wanted,
            given: before,
            after: matches!(self.function, Function::Update { .. }).then_some([expected, actual]),
        };
        Some(rules.into_iter().map(|rule| (rule, vec![Evidence::Boards(boards.clone())])).collect())
    }
}

/// The board, the score and the return value are judged apart.
fn update_rules(direction: Option<Direction>, games: [&Game; 3], returned: bool) -> Vec<Clause> {
    let [before, expected, actual] = games;
    let Some(direction) = direction else {
        return broken([
            (actual != before, Clause::ChangesOnWrongCall),
            (returned, Clause::TrueOnWrongCall),
        ]);
    };
    // Points for a wrong board are a consequence, and so is a result that is true to that board.
    let state = match actual.board == expected.board {
        true => (actual.score != expected.score).then_some(Clause::WrongPoints),
        false => Some(board_rule(direction, games)),
    };
    let result = match (returned, expected != before, actual.board != before.board) {
        (true, false, false) => Some(Clause::TrueUnmoved),
        (false, true, true) => Some(Clause::FalseMoved),
        _ => None,
    };
    state.into_iter().chain(result).collect()
}

fn board_rule(direction: Direction, [before, expected, actual]: [&Game; 3]) -> Clause {
    let cells = || expected.board.as_flattened().iter().zip(actual.board.as_flattened());
    let differences: Vec<_> = cells().filter(|(wanted, got)| wanted != got).collect();
    let lines = |game: &Game| -> [Vec<u8>; SIZE] {
        let line = |lane| direction.lane(lane).map(|(row, column)| game.board[row][column]);
        std::array::from_fn(|lane| line(lane).into_iter().filter(|&cell| cell != EMPTY).collect())
    };
    let (given, got) = (lines(before), lines(actual));
    let sources = given
        .iter()
        .zip(&got)
        .try_fold(0, |most, (given, got)| Some(most_sources(given, got)?.max(most)));

    match sources {
        _ if matches!(differences[..], [(&EMPTY, b'A' | b'B')]) => Clause::AddsTile,
        _ if got == lines(expected) => Clause::DoesNotSlide,
        None => Clause::LosesTile,
        Some(3..) => Clause::MergesTwice,
        _ if tiles(actual) > tiles(expected) => Clause::DoesNotMerge,
        _ => Clause::MergesWrongEnd,
    }
}

/// The most neighbours of `given` that went into one tile of `got`; none if no merges lead there.
fn most_sources(given: &[u8], got: &[u8]) -> Option<usize> {
    let worth = |tile: u8| tile.is_ascii_uppercase().then(|| k::value(tile));
    let mut given = given.iter();
    let mut most = 0;
    for &tile in got {
        let (mut lacking, mut sources) = (worth(tile)?, 0);
        while lacking != 0 {
            lacking -= worth(*given.next()?)?;
            sources += 1;
        }
        most = most.max(sources);
    }
    given.next().is_none().then_some(most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_line_gets_the_name_of_its_mistake() {
        for (given, got, rule) in [
            (b"AAB ", b"C   ", Clause::MergesTwice),
            (b"AABB", b"CB  ", Clause::MergesTwice),
            (b"AAA ", b"AB  ", Clause::MergesWrongEnd),
            (b"AAAA", b"BAA ", Clause::DoesNotMerge),
            (b"AA  ", b"B  A", Clause::AddsTile),
            (b"AAB ", b"B B ", Clause::DoesNotSlide),
            (b"ABA ", b"BB  ", Clause::LosesTile),
            (b"AA  ", b"\xff   ", Clause::LosesTile),
        ] {
            let [mut before, mut actual] = [Game::default(); 2];
            (before.board[0], actual.board[0]) = (*given, *got);
            let mut expected = before;
            k::update(&mut expected, 0, -1);
            let named = board_rule(Direction::Left, [&before, &expected, &actual]);
            assert_eq!(named, rule, "{}", given.escape_ascii());
        }
    }
}
