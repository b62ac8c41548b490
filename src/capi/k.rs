//! `k.h`.

use libc::c_int;

use crate::game::k::{self, Game, SIZE};

/// `struct game`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CGame {
    board: [[u8; SIZE]; SIZE],
    score: c_int,
}

impl From<CGame> for Game {
    fn from(CGame { board, score }: CGame) -> Self {
        Self { board, score }
    }
}

impl CGame {
    fn change<T>(&mut self, change: impl FnOnce(&mut Game) -> T) -> T {
        let mut game = Game::from(*self);
        let result = change(&mut game);
        *self = Self { board: game.board, score: game.score };
        result
    }
}

#[unsafe(no_mangle)]
extern "C" fn add_random_tile(game: Option<&mut CGame>) {
    // SAFETY: `rand` has no preconditions. Its state is the caller's, seeded by their `srand`.
    let rand = || unsafe { libc::rand() }.unsigned_abs();
    if let Some(game) = game {
        game.change(|game| k::add_random_tile(game, rand));
    }
}

#[unsafe(no_mangle)]
extern "C" fn update(game: Option<&mut CGame>, dy: c_int, dx: c_int) -> bool {
    game.is_some_and(|game| game.change(|game| k::update(game, dy, dx)))
}

#[unsafe(no_mangle)]
extern "C" fn is_move_possible(game: CGame) -> bool {
    k::is_move_possible(&game.into())
}

#[unsafe(no_mangle)]
extern "C" fn is_game_won(game: CGame) -> bool {
    k::is_game_won(&game.into())
}
