//! Compares a student's `k.c` with our `k`, and names the rule that it breaks.

use std::path::Path;

use super::driver::{Call, from_hex, side_by_side};
use super::verdict::{Problem, broken};
use crate::game::k::{self, Direction, EMPTY, Game, SIZE};
use crate::game::ui;

#[derive(Clone, Copy)]
pub enum Function {
    IsGameWon,
    IsMovePossible,
    Update { dy: i32, dx: i32 },
}

#[derive(Clone)]
pub struct BoardCall {
    pub function: Function,
    pub game: Game,
}

impl BoardCall {
    pub fn tiles(&self) -> usize {
        tiles(&self.game)
    }

    fn name(&self) -> &'static str {
        match self.function {
            Function::IsGameWon => "is_game_won",
            Function::IsMovePossible => "is_move_possible",
            Function::Update { .. } => "update",
        }
    }

    fn expression(&self) -> String {
        match self.function {
            Function::Update { dy, dx } => format!("update(&game, {dy}, {dx})"),
            _ => format!("{}(game)", self.name()),
        }
    }
}

impl Call for BoardCall {
    const MODULE: &str = "k";
    const FUNCTIONS: [&str; 3] = ["is_game_won", "is_move_possible", "update"];
    const DRIVER: &str = include_str!("k_driver.c");

    fn request(&self) -> String {
        let cells = String::from_utf8_lossy(self.game.board.as_flattened()).replace(' ', ".");
        let (dy, dx) =
            if let Function::Update { dy, dx } = self.function { (dy, dx) } else { (0, 0) };
        format!("{} {cells} {} {dy} {dx}", self.name(), self.game.score)
    }

    fn judge(&self, answer: &[&str], _: &Path) -> Option<Vec<Problem>> {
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
            Function::IsGameWon if wanted => vec!["false though a K is on the board"],
            Function::IsGameWon => vec!["true though no K is on the board"],
            _ if !wanted => vec!["true though the board is full and no neighbours are equal"],
            _ if self.tiles() < SIZE * SIZE => vec!["false though a cell is empty"],
            _ => vec!["false though two neighbours are equal"],
        };

        let evidence = || {
            let shown = if matches!(self.function, Function::Update { .. }) { 3 } else { 1 };
            let boards = [("given", before), ("expected", expected), ("actual", actual)].map(
                |(heading, game)| (heading, ui::picture(&game).lines().map(String::from).collect()),
            );
            let verdict = if returned == wanted { "as it should" } else { "which is wrong" };
            let summary = format!("{} returned {returned}, {verdict}.", self.expression());
            [vec![summary], side_by_side(&boards[..shown])].concat()
        };
        Some(rules.into_iter().map(|rule| Problem::new(rule, evidence())).collect())
    }

    fn in_c(&self) -> Vec<String> {
        let rows = self.game.board.map(|row| format!("\"{}\"", row.escape_ascii())).join(", ");
        vec![
            format!("struct game game = {{.board = {{{rows}}}, .score = {}}};", self.game.score),
            format!("printf(\"%d\\n\", {});", self.expression()),
        ]
    }

    fn simpler(&self) -> Vec<Self> {
        let without = |index: usize| {
            let mut game = self.game;
            game.board[index / SIZE][index % SIZE] = EMPTY;
            game
        };
        let games = (0..SIZE * SIZE).map(without).chain([Game { score: 0, ..self.game }]);
        games.filter(|game| *game != self.game).map(|game| Self { game, ..*self }).collect()
    }
}

/// The board, the score and the return value are judged apart.
fn update_rules(
    direction: Option<Direction>,
    games: [&Game; 3],
    returned: bool,
) -> Vec<&'static str> {
    let [before, expected, actual] = games;
    let Some(direction) = direction else {
        return broken([
            (actual != before, "changed the game on a wrong call"),
            (returned, "true on a wrong call"),
        ]);
    };
    // Points for a wrong board are a consequence, and so is a result that is true to that board.
    let state = match actual.board == expected.board {
        true => (actual.score != expected.score).then_some("wrong points"),
        false => Some(board_rule(direction, games)),
    };
    let result = match (returned, expected != before, actual.board != before.board) {
        (true, false, false) => Some("true though nothing moved"),
        (false, true, true) => Some("false though tiles moved"),
        _ => None,
    };
    state.into_iter().chain(result).collect()
}

fn board_rule(direction: Direction, [before, expected, actual]: [&Game; 3]) -> &'static str {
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
        _ if matches!(differences[..], [(&EMPTY, b'A' | b'B')]) => "added a tile",
        _ if got == lines(expected) => "did not slide the tiles all the way in the given direction",
        None => "lost, changed or misplaced a tile",
        Some(3..) => "merged twice",
        _ if tiles(actual) > tiles(expected) => "left equal neighbours unmerged",
        _ => "merged from the wrong end",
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

fn tiles(game: &Game) -> usize {
    game.board.as_flattened().iter().filter(|&&cell| cell != EMPTY).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_line_gets_the_name_of_its_mistake() {
        for (given, got, rule) in [
            (b"AAB ", b"C   ", "merged twice"),
            (b"AABB", b"CB  ", "merged twice"),
            (b"AAA ", b"AB  ", "merged from the wrong end"),
            (b"AAAA", b"BAA ", "left equal neighbours unmerged"),
            (b"AA  ", b"B  A", "added a tile"),
            (b"AAB ", b"B B ", "did not slide"),
            (b"ABA ", b"BB  ", "lost, changed"),
            (b"AA  ", b"\xff   ", "lost, changed"),
        ] {
            let [mut before, mut actual] = [Game::default(); 2];
            (before.board[0], actual.board[0]) = (*given, *got);
            let mut expected = before;
            k::update(&mut expected, 0, -1);
            let named = board_rule(Direction::Left, [&before, &expected, &actual]);
            assert!(named.starts_with(rule), "{}: {named}", given.escape_ascii());
        }
    }
}
