//! The boards that `k.c` is tried on.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::check::Random;
use crate::check::results::evidence::Boards;
use crate::check::results::game_rubric::Check;
use crate::game::k::{self, Direction, EMPTY, Game, SIZE};

pub const DEFAULT_RANDOM_BOARDS: usize = 1000;
const FIXED_RANDOM_BOARDS: usize = 300;

/// No two cells of a row, of a column or across a corner are equal, and there is no K.
const STUCK: Game = Game { board: [*b"ABCD", *b"EFGH", *b"IJAB", *b"CDEF"], score: 0 };

/// As in a real game: some tiles, some empty cells, and a score.
const MIDGAME: Game = Game { board: [*b" A  ", *b"CB A", *b"EEDB", *b"JIDF"], score: 14_860 };

type Position = (usize, usize);

#[derive(Clone, Copy)]
pub enum Function {
    IsGameWon,
    IsMovePossible,
    Update {
        dy: i32,
        dx: i32,
    },
    /// After `srand(seed)`.
    AddRandomTile {
        seed: u32,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// One of the few calls that are there for one rule.
    Designed,
    /// One of the many calls that go through every case of one kind.
    Swept,
    /// A random board that is the same under any seed.
    Drawn,
    Seeded,
}

#[derive(Clone)]
pub struct BoardCall {
    pub function: Function,
    pub game: Game,
    pub origin: Origin,
}

impl BoardCall {
    pub fn tiles(&self) -> usize {
        tiles(&self.game)
    }

    pub fn check(&self) -> Check {
        match self.function {
            Function::IsGameWon => Check::IsGameWon,
            Function::IsMovePossible => Check::IsMovePossible,
            Function::Update { .. } => Check::Update,
            Function::AddRandomTile { .. } => Check::AddRandomTile,
        }
    }

    pub fn direction(&self) -> Option<&'static str> {
        let Function::Update { dy, dx } = self.function else { return None };
        Some(match Direction::from_steps(dy, dx)? {
            Direction::Up => "up",
            Direction::Down => "down",
            Direction::Left => "left",
            Direction::Right => "right",
        })
    }

    pub fn situation(&self) -> String {
        match (self.function, self.direction()) {
            (_, Some(direction)) => format!("moving {direction}"),
            (Function::Update { dy, dx }, None) => {
                format!("with dy = {dy} and dx = {dx}, which is no direction")
            }
            _ => "on this board".into(),
        }
    }

    /// The right result and the game after it. None for `add_random_tile`, which has many.
    pub fn expected(&self) -> Option<(bool, Game)> {
        let mut game = self.game;
        let result = match self.function {
            Function::IsGameWon => k::is_game_won(&game),
            Function::IsMovePossible => k::is_move_possible(&game),
            Function::Update { dy, dx } => k::update(&mut game, dy, dx),
            Function::AddRandomTile { .. } => return None,
        };
        Some((result, game))
    }

    pub fn constant_answer(&self) -> Option<bool> {
        self.expected().filter(|(_, game)| *game == self.game).map(|(result, _)| result)
    }

    /// With no answer yet.
    pub fn boards(&self) -> Boards {
        Boards {
            call: self.expression(),
            results: None,
            given: self.game,
            overlooked: Vec::new(),
            expected: None,
            actual: None,
            is_mended: false,
        }
    }

    fn expression(&self) -> String {
        match self.function {
            Function::Update { dy, dx } => format!("update(&game, {dy}, {dx})"),
            Function::AddRandomTile { .. } => "add_random_tile(&game)".into(),
            _ => format!("{}(game)", self.check()),
        }
    }

    /// For `k_driver.c`.
    pub fn arguments(&self) -> String {
        let cells = String::from_utf8_lossy(self.game.board.as_flattened()).replace(' ', ".");
        let (dy, dx, seed) = match self.function {
            Function::Update { dy, dx } => (dy, dx, 1),
            Function::AddRandomTile { seed } => (0, 0, seed),
            _ => (0, 0, 1),
        };
        format!("{} {dy} {dx} {seed} {cells}", self.game.score)
    }

    pub fn in_c(&self) -> Vec<String> {
        let rows = self.game.board.map(|row| format!("\"{}\"", row.escape_ascii())).join(", ");
        vec![
            format!("struct game game = {{.board = {{{rows}}}, .score = {}}};", self.game.score),
            match self.function {
                Function::AddRandomTile { seed } => {
                    format!("srand({seed}); {};", self.expression())
                }
                _ => format!("printf(\"returns %d\\n\", {});", self.expression()),
            },
        ]
    }

    pub fn simpler(&self) -> Vec<Self> {
        let without = |index: usize| {
            let mut game = self.game;
            game.board[index / SIZE][index % SIZE] = EMPTY;
            game
        };
        let games = (0..SIZE * SIZE).map(without).chain([Game { score: 0, ..self.game }]);
        games
            .filter(|game| *game != self.game && tiles(game) > 0)
            .map(|game| Self { game, ..*self })
            .collect()
    }
}

pub fn tiles(game: &Game) -> usize {
    game.board.as_flattened().iter().filter(|&&cell| cell != EMPTY).count()
}

pub fn all(random_boards: usize, seed: u64) -> [Vec<BoardCall>; 4] {
    let asked = |function, games: Vec<Game>| {
        games
            .into_iter()
            .map(|game| BoardCall { function, game, origin: Origin::Designed })
            .collect()
    };
    let mut updates = line_patterns();
    updates.extend(merges().chain(wrong_calls()));
    updates.sort_by_key(|call| (call.tiles(), call.game.score));
    updates.extend(random(FIXED_RANDOM_BOARDS, 0, Origin::Drawn).chain(high_scores()));
    // A hang ends the calls, so those that the seed chooses come last.
    updates.extend(random(random_boards, seed, Origin::Seeded));
    [
        asked(Function::IsGameWon, won()),
        asked(Function::IsMovePossible, possible()),
        updates,
        new_tiles(),
    ]
}

pub fn positions() -> impl Iterator<Item = Position> {
    (0..SIZE * SIZE).map(|index| (index / SIZE, index % SIZE))
}

fn with(mut game: Game, cells: impl IntoIterator<Item = (Position, u8)>) -> Game {
    cells.into_iter().for_each(|((row, column), cell)| game.board[row][column] = cell);
    game
}

fn won() -> Vec<Game> {
    let backgrounds = [Game::default(), STUCK];
    let with_k = |game| positions().map(move |position| with(game, [(position, b'K')]));
    // The score's first byte lies right after the board, and 75 is the code of K.
    let lookalikes = [75, 2048, 30_000].map(|score| Game { board: [[b'J'; SIZE]; SIZE], score });
    // One move can make two Ks: in a row, in a column or apart.
    let two_ks = [(0, 1), (1, 0), (3, 3)]
        .map(|second| with(Game::default(), [((0, 0), b'K'), (second, b'K')]));
    let only_ks = Game { board: [[b'K'; SIZE]; SIZE], score: 0 };
    backgrounds
        .into_iter()
        .chain(backgrounds.into_iter().flat_map(with_k))
        .chain(lookalikes)
        .chain(two_ks)
        .chain([MIDGAME, with(MIDGAME, [((3, 0), b'K')]), only_ks])
        .collect()
}

fn possible() -> Vec<Game> {
    let mut games = vec![STUCK, with(STUCK, [((2, 2), b'K')])];
    games.extend(positions().map(|position| with(STUCK, [(position, EMPTY)])));
    // An equal pair on any two cells: only neighbours make a move possible.
    let without_j = with(STUCK, [((2, 1), b'H')]);
    for first in positions() {
        let later = positions().filter(|&second| second > first);
        games.extend(later.map(|second| with(without_j, [(first, b'J'), (second, b'J')])));
    }
    // A look below the last row would find the score's first byte there.
    games.extend([EMPTY, b'C', b'F'].map(|byte| Game { score: byte.into(), ..STUCK }));
    games.push(with(Game::default(), [((1, 1), b'A')]));
    games.extend([with(STUCK, [((0, 0), EMPTY), ((3, 3), EMPTY)]), MIDGAME]);
    // Two letters are enough to leave no move, and a pair of any third one makes a move.
    let chequered = |one, other| {
        let cell = |(row, column): Position| if (row + column) % 2 == 0 { one } else { other };
        with(Game { score: 100, ..STUCK }, positions().map(|position| (position, cell(position))))
    };
    games.push(chequered(b'A', b'B'));
    for letter in b'A'..b'J' {
        let others = if letter < b'C' { chequered(b'C', b'D') } else { chequered(b'A', b'B') };
        let with_pair = |second| with(others, [((0, 0), letter), (second, letter)]);
        games.extend([(0, 1), (1, 0)].map(with_pair));
    }
    // Two pairs, and then nothing but pairs.
    games.push(with(STUCK, [((0, 1), b'A'), ((3, 3), b'E')]));
    games.push(chequered(b'A', b'A'));
    games
}

/// So many draws that a fair function misses no cell and no letter, in whatever order it calls
/// `rand()`. A full board is left open.
fn new_tiles() -> Vec<BoardCall> {
    const DRAWS: usize = 400;
    let stuck = Game { score: 100, ..STUCK };
    let chequered = with(
        stuck,
        positions().filter(|(row, column)| (row + column) % 2 == 0).map(|at| (at, EMPTY)),
    );
    let nearly_full = positions().flat_map(|position| [with(stuck, [(position, EMPTY)]); 3]);
    let games = [Game::default(); DRAWS].into_iter().chain([chequered; DRAWS]).chain(nearly_full);
    (1..)
        .zip(games)
        .map(|(seed, game)| BoardCall {
            function: Function::AddRandomTile { seed },
            game,
            origin: if tiles(&game) == SIZE * SIZE - 1 { Origin::Designed } else { Origin::Swept },
        })
        .collect()
}

fn update(game: Game, (dy, dx): (i32, i32)) -> BoardCall {
    BoardCall { function: Function::Update { dy, dx }, game, origin: Origin::Designed }
}

/// Four letters in a row give every way that the tiles of a line can be equal, or one merge apart.
fn line_patterns() -> Vec<BoardCall> {
    const CELLS: &[u8] = b" ABCD";
    let mut calls = Vec::new();
    for pattern in 0..CELLS.len().pow(SIZE as u32) {
        let line =
            || (0..SIZE as u32).map(|place| CELLS[pattern / CELLS.len().pow(place) % CELLS.len()]);
        for direction in Direction::ALL {
            let in_lane =
                |lane| with(Game::default(), direction.lane(lane).into_iter().zip(line()));
            calls.extend((0..SIZE).map(|lane| update(in_lane(lane), direction.steps())));
        }
    }
    calls.into_iter().map(|call| BoardCall { origin: Origin::Swept, ..call }).collect()
}

/// Up to J and J, since the assignment leaves K and K open.
fn merges() -> impl Iterator<Item = BoardCall> {
    (b'A'..=b'J').flat_map(|letter| {
        Direction::ALL.map(|direction| {
            let pair = direction.lane(1).into_iter().zip([letter; 2]);
            update(with(Game::default(), pair), direction.steps())
        })
    })
}

fn wrong_calls() -> impl Iterator<Item = BoardCall> {
    let block = [(1, 1), (1, 2), (2, 1), (2, 2)].map(|position| (position, b'A'));
    let games = [1, 4].map(|tiles| with(Game::default(), block[..tiles].iter().copied()));
    [(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]
        .into_iter()
        .flat_map(move |steps| games.map(|game| update(game, steps)))
}

/// A merge and two wrong calls, with more points than a `short` holds.
fn high_scores() -> [BoardCall; 3] {
    let game = with(Game { score: 70_000, ..Game::default() }, [((1, 0), b'A'), ((1, 1), b'A')]);
    [(0, -1), (0, 0), (1, 1)].map(|steps| update(game, steps))
}

fn random(count: usize, seed: u64, origin: Origin) -> impl Iterator<Item = BoardCall> {
    let mut random = Random::seed_from_u64(seed);
    (0..count).map(move |_| {
        let cells: &[u8] =
            [&b"  ABC"[..], b"ABCDE", b" EFGHIJ", b"ABCDEFGHIJ"].choose(&mut random).expect("four");
        let board =
            [(); SIZE].map(|()| [(); SIZE].map(|()| cells[random.random_range(0..cells.len())]));
        let game = Game { board, score: 4 * random.random_range(1..5_000) };
        BoardCall { origin, ..update(game, Direction::ALL[random.random_range(0..4)].steps()) }
    })
}
