//! `k.c`: the rules of the game.

/// The number of rows, and of columns.
pub const SIZE: usize = 4;
/// A cell with no tile.
pub const EMPTY: u8 = b' ';

/// The state of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Game {
    /// Rows from the top, each from the left. A cell is a letter or [`EMPTY`].
    pub board: [[u8; SIZE]; SIZE],
    /// The sum of the values of all tiles that merges have made.
    pub score: i32,
}

impl Default for Game {
    fn default() -> Self {
        Self { board: [[EMPTY; SIZE]; SIZE], score: 0 }
    }
}

/// Puts an A or a B on an empty cell, and returns its row and column.
///
/// `rand` stands for C's `rand()`, and is called in the same order as the course's skeleton calls
/// it. On a full board it is not called at all.
pub fn add_random_tile(game: &mut Game, mut rand: impl FnMut() -> u32) -> Option<(usize, usize)> {
    if !game.board.as_flattened().contains(&EMPTY) {
        return None;
    }
    loop {
        let (row, column) = (rand() as usize % SIZE, rand() as usize % SIZE);
        if game.board[row][column] == EMPTY {
            game.board[row][column] = b'A' + (rand() % 2) as u8;
            return Some((row, column));
        }
    }
}

/// Whether a K is on the board.
pub fn is_game_won(game: &Game) -> bool {
    game.board.as_flattened().contains(&b'K')
}

/// Whether a cell is empty or two neighbours can merge.
pub fn is_move_possible(game: &Game) -> bool {
    // On a full board, what merges one way also merges the opposite way.
    game.board.as_flattened().contains(&EMPTY)
        || [Direction::Left, Direction::Up].into_iter().any(|way| slide(&mut game.clone(), way))
}

/// Slides and merges the tiles, adds no new one, and returns whether anything changed.
///
/// One of `dy` and `dx` must be 0 and the other -1 (up, left) or 1 (down, right). Any other call
/// changes nothing.
///
/// ```
/// use race_and_k::game::k::{Game, update};
///
/// let mut game = Game::default();
/// game.board[0] = *b"A AA";
/// assert!(update(&mut game, 0, 1));
/// assert_eq!((&game.board[0], game.score), (b"  AB", 4));
/// ```
pub fn update(game: &mut Game, dy: i32, dx: i32) -> bool {
    Direction::from_steps(dy, dx).is_some_and(|direction| slide(game, direction))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Direction {
    Up,
    Left,
    Down,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];

    /// `dy` and `dx`.
    pub fn steps(self) -> (i32, i32) {
        match self {
            Self::Up => (-1, 0),
            Self::Left => (0, -1),
            Self::Down => (1, 0),
            Self::Right => (0, 1),
        }
    }

    pub fn from_steps(dy: i32, dx: i32) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.steps() == (dy, dx))
    }

    /// The cells of one row or column, starting at the edge that the tiles move to.
    pub fn lane(self, lane: usize) -> [(usize, usize); SIZE] {
        std::array::from_fn(|from_edge| match self {
            Self::Up => (from_edge, lane),
            Self::Left => (lane, from_edge),
            Self::Down => (SIZE - 1 - from_edge, lane),
            Self::Right => (lane, SIZE - 1 - from_edge),
        })
    }
}

pub(crate) fn slide(game: &mut Game, direction: Direction) -> bool {
    let before = game.board;
    for cells in (0..SIZE).map(|lane| direction.lane(lane)) {
        let (line, points) = slide_line(cells.map(|(row, column)| before[row][column]));
        for ((row, column), tile) in cells.into_iter().zip(line) {
            game.board[row][column] = tile;
        }
        game.score = game.score.saturating_add(points);
    }
    game.board != before
}

/// Slides one line towards its start, and returns it with the points scored.
///
/// Z has no next letter, so it slides but never merges, and so does any byte that is no capital.
fn slide_line(line: [u8; SIZE]) -> ([u8; SIZE], i32) {
    let mut tiles = line.into_iter().filter(|&cell| cell != EMPTY).peekable();
    let mut points = 0;
    let slid = std::array::from_fn(|_| match tiles.next() {
        Some(tile @ b'A'..=b'Y') if tiles.next_if_eq(&tile).is_some() => {
            points += value(tile + 1);
            tile + 1
        }
        tile => tile.unwrap_or(EMPTY),
    });
    (slid, points)
}

/// A is worth 2, B 4, and so on.
pub(crate) fn value(letter: u8) -> i32 {
    2 << (letter - b'A')
}
