//! Compares a student's `k.c` with our `k`, and names the rule that it breaks.

use super::driver::from_hex;
use super::k_calls::{BoardCall, Function, positions, tiles};
use super::verdict::{Verdict, holding};
use crate::check::results::evidence::{Boards, Evidence};
use crate::check::results::game_rubric::Clause;
use crate::game::k::{self, Direction, EMPTY, Game, SIZE};

/// What a call returned, and the game that it left.
fn parse(answer: &[String]) -> Option<(bool, Game)> {
    let [result, score, cells] = answer else { return None };
    let board = from_hex(cells)?.as_chunks().0.try_into().ok()?;
    Some((result != "0", Game { board, score: score.parse().ok()? }))
}

/// None if the answer is garbled.
pub fn judge(call: &BoardCall, answer: &[String]) -> Option<Verdict> {
    let (returned, actual) = parse(answer)?;
    let given = call.game;
    let (wanted, expected) = call.expected().unwrap_or((returned, actual));
    let mut boards = Boards { results: Some([wanted, returned]), ..call.boards() };
    let mut kinds = Vec::new();
    let symptoms = match call.function {
        Function::Update { dy, dx } => {
            (boards.expected, boards.actual) = (Some(expected), Some(actual));
            let direction = Direction::from_steps(dy, dx);
            if let Some(direction) = direction
                && actual.board != expected.board
            {
                kinds = board_kinds(direction, [&given, &expected, &actual]);
            }
            update_symptoms(direction, [&given, &expected, &actual], returned)
        }
        Function::AddRandomTile { .. } => {
            (boards.results, boards.actual) = (None, Some(actual));
            Vec::from_iter(new_tile(&given, &actual).err())
        }
        _ if wanted == returned => Vec::new(),
        Function::IsGameWon if returned => vec![Clause::InventsK],
        Function::IsMovePossible if returned => vec![Clause::InventsMove],
        Function::IsGameWon => {
            boards.overlooked = cells_with(&given, b'K');
            vec![Clause::MissesK]
        }
        Function::IsMovePossible if call.tiles() < SIZE * SIZE => {
            boards.overlooked = cells_with(&given, EMPTY);
            vec![Clause::MissesEmptyCell]
        }
        Function::IsMovePossible => {
            boards.overlooked = equal_neighbours(&given);
            vec![Clause::MissesPair]
        }
    };
    Some(Verdict {
        symptoms,
        kinds,
        evidence: Evidence::Boards(boards),
        returned: returned.into(),
        game: Some(actual),
        has_effect: actual != given,
    })
}

fn cells_with(game: &Game, cell: u8) -> Vec<(usize, usize)> {
    positions().filter(|&(row, column)| game.board[row][column] == cell).collect()
}

fn equal_neighbours(game: &Game) -> Vec<(usize, usize)> {
    let has_twin = |&(row, column): &(usize, usize)| {
        let equals = cells_with(game, game.board[row][column]);
        equals.iter().any(|&(y, x)| y.abs_diff(row) + x.abs_diff(column) == 1)
    };
    positions().filter(has_twin).collect()
}

/// The one A or B that an empty cell got.
fn new_tile(given: &Game, actual: &Game) -> Result<((usize, usize), u8), Clause> {
    let mut changed =
        positions().filter(|&(row, column)| given.board[row][column] != actual.board[row][column]);
    match (changed.next(), changed.next()) {
        _ if given.score != actual.score => Err(Clause::ChangesBoard),
        (None, _) => Err(Clause::NoNewTile),
        (Some((row, column)), None) if given.board[row][column] == EMPTY => {
            match actual.board[row][column] {
                letter @ (b'A' | b'B') => Ok(((row, column), letter)),
                _ => Err(Clause::WrongLetter),
            }
        }
        _ => Err(Clause::ChangesBoard),
    }
}

/// What `add_random_tile` never does, by the `games` that it left.
pub fn never_drawn(games: impl Iterator<Item = Game>) -> Vec<Clause> {
    /// With fewer draws, a fair function might miss a cell.
    const ENOUGH: usize = 300;
    let drawn = Vec::from_iter(games.filter_map(|game| new_tile(&Game::default(), &game).ok()));
    let letter = [b'A', b'B'].into_iter().find(|&letter| drawn.iter().all(|tile| tile.1 != letter));
    let cell =
        positions().find(|&cell| drawn.len() >= ENOUGH && drawn.iter().all(|tile| tile.0 != cell));
    let letter = letter.map(|letter| Clause::NeverLetter(letter.into()));
    letter.into_iter().chain(cell.map(|(row, column)| Clause::NeverCell(row, column))).collect()
}

/// The board, the score and the return value are judged apart.
fn update_symptoms(
    direction: Option<Direction>,
    [before, expected, actual]: [&Game; 3],
    returned: bool,
) -> Vec<Clause> {
    if direction.is_none() {
        return holding([
            (actual != before, Clause::ChangesOnWrongCall),
            (returned && actual == before, Clause::TrueOnWrongCall),
        ]);
    }
    // Points for a wrong board are a consequence, and so is a result that is true to that board.
    let (should_move, has_moved) = (expected != before, actual.board != before.board);
    holding([
        (actual.board != expected.board, Clause::WrongBoard),
        (actual.board == expected.board && actual.score != expected.score, Clause::WrongPoints),
        (returned && !should_move && !has_moved, Clause::TrueUnmoved),
        (!returned && should_move && has_moved, Clause::FalseMoved),
    ])
}

/// Every name that a wrong board fits.
fn board_kinds(direction: Direction, [before, expected, actual]: [&Game; 3]) -> Vec<Clause> {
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
    let has_only_pairs = sources.is_some_and(|most| most <= 2);
    let is_move = |other: Direction| {
        let (mut moved, (dy, dx)) = (*before, other.steps());
        k::update(&mut moved, dy, dx);
        moved.board == actual.board
    };
    holding([
        (actual.board == before.board, Clause::LeavesBoard),
        (Direction::ALL.into_iter().any(is_move), Clause::WrongDirection),
        (keeps_merged_tile(&given, &got), Clause::KeepsMergedTile),
        (matches!(differences[..], [(&EMPTY, b'A' | b'B')]), Clause::AddsTile),
        (got == lines(expected), Clause::DoesNotSlide),
        (sources.is_some_and(|most| most > 2), Clause::MergesTwice),
        (has_only_pairs && tiles(actual) > tiles(expected), Clause::DoesNotMerge),
        (
            has_only_pairs && tiles(actual) == tiles(expected) && got != lines(expected),
            Clause::MergesWrongEnd,
        ),
    ])
}

/// Whether the lines have all their tiles still, and some beside an equal one became the next letter.
fn keeps_merged_tile(given: &[Vec<u8>], got: &[Vec<u8>]) -> bool {
    let is_kept = |(given, got): (&Vec<u8>, &Vec<u8>)| {
        let has_twin = |at: usize| {
            [at.wrapping_sub(1), at + 1].iter().any(|&other| given.get(other) == Some(&given[at]))
        };
        given.len() == got.len()
            && (0..got.len())
                .all(|at| got[at] == given[at] || (got[at] == given[at] + 1 && has_twin(at)))
            && (given == got || given.iter().zip(got).any(|(old, new)| old == new))
    };
    given != got && given.iter().zip(got).all(is_kept)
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
        for (given, got, kind) in [
            (b"AAB ", b"C   ", Some(Clause::MergesTwice)),
            (b"AABB", b"CB  ", Some(Clause::MergesTwice)),
            (b"AAA ", b"AB  ", Some(Clause::MergesWrongEnd)),
            (b"AAAA", b"BAA ", Some(Clause::DoesNotMerge)),
            (b"AA  ", b"B  B", Some(Clause::AddsTile)),
            (b"AA  ", b"BA  ", Some(Clause::KeepsMergedTile)),
            (b"ACC ", b"ADC ", Some(Clause::KeepsMergedTile)),
            (b"AAB ", b"B B ", Some(Clause::DoesNotSlide)),
            (b"AA  ", b"   B", Some(Clause::WrongDirection)),
            (b"ABA ", b"BB  ", None),
            (b"AA  ", b"\xff   ", None),
        ] {
            let [mut before, mut actual] = [Game::default(); 2];
            (before.board[0], actual.board[0]) = (*given, *got);
            let mut expected = before;
            k::update(&mut expected, 0, -1);
            let kinds = board_kinds(Direction::Left, [&before, &expected, &actual]);
            assert_eq!(kinds.first(), kind.as_ref(), "{}", given.escape_ascii());
        }
    }
}
