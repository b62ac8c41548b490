//! The course of one game, which `main.c` holds in C: a tile, a move, a tile, and so on.

use crate::game::k::{self, Direction, Game};
use crate::game::rng::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Move(Direction),
    Undo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Won,
    Lost,
}

pub struct Session {
    seed: u32,
    now: Moment,
    earlier: Vec<Moment>,
    used_undo: bool,
}

/// Holds the generator too, so that undoing a move and repeating it brings the same tile.
#[derive(Clone)]
struct Moment {
    game: Game,
    rng: Rng,
    newest_tile: Option<(usize, usize)>,
    last_move: Option<Direction>,
}

impl Moment {
    fn start_turn(&mut self) {
        self.newest_tile = match k::is_game_won(&self.game) {
            true => None,
            false => k::add_random_tile(&mut self.game, || self.rng.rand()),
        };
    }
}

impl Session {
    pub fn new(seed: u32) -> Self {
        let mut now = Moment {
            game: Game::default(),
            rng: Rng::srand(seed),
            newest_tile: None,
            last_move: None,
        };
        now.start_turn();
        Self { seed, now, earlier: Vec::new(), used_undo: false }
    }

    /// Returns whether the board changed. Once the game has ended, it never does.
    pub fn apply(&mut self, action: Action) -> bool {
        if self.ending().is_some() {
            return false;
        }
        match action {
            Action::Move(direction) => {
                let mut next = Moment { last_move: Some(direction), ..self.now.clone() };
                if !k::slide(&mut next.game, direction) {
                    return false;
                }
                next.start_turn();
                self.earlier.push(std::mem::replace(&mut self.now, next));
            }
            Action::Undo => return self.take_back(),
        }
        true
    }

    /// Undoes the last move, even one that ended the game. False if there is none.
    pub fn take_back(&mut self) -> bool {
        let Some(previous) = self.earlier.pop() else { return false };
        (self.now, self.used_undo) = (previous, true);
        true
    }

    /// The move that led to this board, and the points that it scored.
    pub fn last_move(&self) -> Option<(Direction, i32)> {
        Some((self.now.last_move?, self.now.game.score - self.earlier.last()?.game.score))
    }

    pub fn ending(&self) -> Option<Ending> {
        if k::is_game_won(self.game()) {
            Some(Ending::Won)
        } else if k::is_move_possible(self.game()) {
            None
        } else {
            Some(Ending::Lost)
        }
    }

    /// The result, were the game to stop now.
    pub fn result(&self) -> &'static str {
        match self.ending() {
            Some(Ending::Won) => "won",
            Some(Ending::Lost) => "lost",
            None => "quit",
        }
    }

    pub fn seed(&self) -> u32 {
        self.seed
    }

    pub fn game(&self) -> &Game {
        &self.now.game
    }

    pub fn newest_tile(&self) -> Option<(usize, usize)> {
        self.now.newest_tile
    }

    pub fn used_undo(&self) -> bool {
        self.used_undo
    }
}
