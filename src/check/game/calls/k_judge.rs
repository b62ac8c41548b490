//! Compares a student's `k.c` with our `k`, and names the rule that it breaks.

use super::call::Call;
use super::driver::from_hex;
use super::functions::Example;
use super::k_calls::{BoardCall, Function, positions, tiles};
use crate::check::results::evidence::{Boards, Evidence};
use crate::check::results::game_rubric::{Clause, Symptom, broken};
use crate::game::k::{self, Direction, EMPTY, Game, SIZE};

/// What a call returned, and the game that it left.
fn parse(answer: &[String]) -> Option<(bool, Game)> {
    let [result, score, cells] = answer else { return None };
    let board = from_hex(cells)?.as_chunks().0.try_into().ok()?;
    Some((result != "0", Game { board, score: score.parse().ok()? }))
}

/// A symptom for each clause that the answer breaks; none if the answer is garbled.
pub fn judge(call: &BoardCall, answer: &[String]) -> Option<Vec<Symptom>> {
    let ((returned, actual), given) = (parse(answer)?, call.game);
    let mut boards =
        Boards { call: call.expression(), results: None, given, expected: None, actual: None };
    let mut compare = |wanted| {
        boards.results = Some([wanted, returned]);
        (wanted, returned)
    };
    let clauses = match call.function {
        Function::IsGameWon => match compare(k::is_game_won(&given)) {
            (true, false) => vec![Clause::MissesK],
            (false, true) => vec![Clause::InventsK],
            _ => Vec::new(),
        },
        Function::IsMovePossible => match compare(k::is_move_possible(&given)) {
            (true, false) if call.tiles() < SIZE * SIZE => vec![Clause::MissesEmptyCell],
            (true, false) => vec![Clause::MissesPair],
            (false, true) => vec![Clause::InventsMove],
            _ => Vec::new(),
        },
        Function::Update { dy, dx } => {
            let mut expected = given;
            compare(k::update(&mut expected, dy, dx));
            (boards.expected, boards.actual) = (Some(expected), Some(actual));
            update_rules(Direction::from_steps(dy, dx), [&given, &expected, &actual], returned)
        }
        Function::AddRandomTile { .. } => {
            boards.actual = Some(actual);
            Vec::from_iter(new_tile(&given, &actual).err())
        }
    };
    Some(
        clauses
            .into_iter()
            .map(|clause| (clause, vec![Evidence::Boards(boards.clone())]))
            .collect(),
    )
}

/// What only all the answers of a function together can show. It removes from `found` what that
/// explains.
pub fn judge_all(
    answers: &[(&Call, &[String])],
    found: &mut Vec<Example>,
    may_be_stub: bool,
) -> Vec<Symptom> {
    let parsed = answers.iter().filter_map(|(call, answer)| match call {
        Call::Board(call) => Some((call, parse(answer)?)),
        Call::List(_) => None,
    });
    let parsed = Vec::from_iter(parsed);
    let Some(&(first, (first_result, _))) = parsed.first() else { return Vec::new() };
    let has = |found: &[Example], clause| found.iter().any(|example| example.symptom.0 == clause);
    let stub = match first.function {
        _ if found.is_empty() || found.iter().any(|example| example.symptom.0.is_death()) => None,
        Function::IsGameWon | Function::IsMovePossible => {
            let is_constant = parsed.iter().all(|(_, (result, _))| *result == first_result);
            is_constant.then(|| Clause::AlwaysReturns(first_result.to_string()))
        }
        _ => {
            parsed.iter().all(|(call, (_, game))| *game == call.game).then_some(Clause::DoesNothing)
        }
    };
    if let Some(clause) = stub.filter(|_| may_be_stub) {
        found.clear();
        return vec![(clause, Vec::new())];
    }
    // A random tile may fall just where a merged one was.
    if has(found, Clause::AddsTile) {
        found.retain(|example| example.symptom.0 != Clause::KeepsMergedTile);
    }
    name_wrong_direction(&parsed, found);
    match first.function {
        Function::AddRandomTile { .. } if found.is_empty() => never_drawn(&parsed),
        _ => Vec::new(),
    }
}

/// Puts one fault in place of all those in directions that always get another direction's board.
fn name_wrong_direction(answers: &[(&BoardCall, (bool, Game))], found: &mut Vec<Example>) {
    let direction = |call: &BoardCall| match call.function {
        Function::Update { dy, dx } => Direction::from_steps(dy, dx),
        _ => None,
    };
    let taken_for = |asked: Direction| {
        Direction::ALL.into_iter().filter(|&got| got != asked).find(|got| {
            let mut own = answers.iter().filter(|(call, _)| direction(call) == Some(asked));
            own.all(|(call, (_, actual))| {
                let (mut moved, (dy, dx)) = (call.game, got.steps());
                k::update(&mut moved, dy, dx);
                moved.board == actual.board
            })
        })
    };
    let confusion = |example: &Example| {
        let Call::Board(call) = &example.call else { return None };
        let asked = direction(call).filter(|_| !example.symptom.0.is_death())?;
        Some([asked, taken_for(asked)?].map(|way| format!("{way:?}").to_lowercase()))
    };
    let Some([asked, got]) = found.iter().find_map(confusion) else { return };
    let mut first = Vec::from_iter(found.extract_if(.., |one| confusion(one).is_some())).remove(0);
    first.symptom.0 = Clause::WrongDirection(asked, got);
    found.push(first);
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

fn never_drawn(answers: &[(&BoardCall, (bool, Game))]) -> Vec<Symptom> {
    /// With fewer draws, a fair function might miss a cell.
    const ENOUGH: usize = 300;
    let on_empty = answers.iter().filter(|(call, _)| call.tiles() == 0);
    let drawn =
        Vec::from_iter(on_empty.filter_map(|(call, (_, game))| new_tile(&call.game, game).ok()));
    let letter = [b'A', b'B'].into_iter().find(|&letter| drawn.iter().all(|tile| tile.1 != letter));
    let cell =
        positions().find(|&cell| drawn.len() >= ENOUGH && drawn.iter().all(|tile| tile.0 != cell));
    let clauses = letter.map(|letter| Clause::NeverLetter(letter.into())).into_iter();
    let clauses = clauses.chain(cell.map(|(row, column)| Clause::NeverCell(row, column)));
    clauses.map(|clause| (clause, Vec::new())).collect()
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
        _ if keeps_merged_tile(&given, &got) => Clause::KeepsMergedTile,
        _ if matches!(differences[..], [(&EMPTY, b'A' | b'B')]) => Clause::AddsTile,
        _ if got == lines(expected) => Clause::DoesNotSlide,
        None => Clause::LosesTile,
        Some(3..) => Clause::MergesTwice,
        _ if tiles(actual) > tiles(expected) => Clause::DoesNotMerge,
        _ => Clause::MergesWrongEnd,
    }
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
        for (given, got, rule) in [
            (b"AAB ", b"C   ", Clause::MergesTwice),
            (b"AABB", b"CB  ", Clause::MergesTwice),
            (b"AAA ", b"AB  ", Clause::MergesWrongEnd),
            (b"AAAA", b"BAA ", Clause::DoesNotMerge),
            (b"AA  ", b"B  B", Clause::AddsTile),
            (b"AA  ", b"BA  ", Clause::KeepsMergedTile),
            (b"ACC ", b"ADC ", Clause::KeepsMergedTile),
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
