//! One call of a function of either module.

use super::hof_calls::{self, ListCall};
use super::k_calls::{self, BoardCall, Origin};
use crate::check::results::evidence::Evidence;
use crate::check::results::game_rubric::Check;

#[derive(Clone)]
pub enum Call {
    Board(BoardCall),
    List(ListCall),
}

/// The calls of each function, the simplest first.
pub fn all(random_boards: usize, seed: u64) -> Vec<Vec<Call>> {
    let boards = k_calls::all(random_boards, seed)
        .map(|calls| Vec::from_iter(calls.into_iter().map(Call::Board)));
    let lists = hof_calls::all().map(|calls| Vec::from_iter(calls.into_iter().map(Call::List)));
    boards.into_iter().chain(lists).collect()
}

impl Call {
    pub fn function(&self) -> Check {
        match self {
            Self::Board(call) => call.check(),
            Self::List(call) => call.check(),
        }
    }

    /// The line that asks the driver for it.
    pub fn request(&self) -> String {
        let arguments = match self {
            Self::Board(call) => call.arguments(),
            Self::List(call) => call.arguments(),
        };
        format!("{} {arguments}", self.function().name())
    }

    /// The same call where the score file has this name.
    pub fn with_file(&self, name: &str) -> Self {
        match self {
            Self::Board(_) => self.clone(),
            Self::List(call) => Self::List(ListCall { file: name.into(), ..call.clone() }),
        }
    }

    /// Completes "For example, ...".
    pub fn situation(&self) -> String {
        match self {
            Self::Board(call) => call.situation(),
            Self::List(call) => call.situation(),
        }
    }

    /// The board, the list or the file that it starts from.
    pub fn given(&self) -> Option<Evidence> {
        match self {
            Self::Board(call) => Some(Evidence::Boards(call.boards())),
            Self::List(call) => call.given().map(Evidence::Remark),
        }
    }

    /// Examples avoid such a call, since an empty board looks like a drawing that has failed.
    pub fn has_empty_board(&self) -> bool {
        matches!(self, Self::Board(call) if call.tiles() == 0)
    }

    /// None unless it is a move.
    pub fn direction(&self) -> Option<&'static str> {
        match self {
            Self::Board(call) => call.direction(),
            Self::List(_) => None,
        }
    }

    pub fn origin(&self) -> Origin {
        match self {
            Self::Board(call) => call.origin,
            Self::List(_) => Origin::Designed,
        }
    }

    /// What a function that does nothing must return to pass this call, if it can pass it.
    pub fn constant_answer(&self) -> Option<bool> {
        match self {
            Self::Board(call) => call.constant_answer(),
            Self::List(call) => call.constant_answer(),
        }
    }

    /// Calls that are a step simpler.
    pub fn simpler(&self) -> Vec<Self> {
        match self {
            Self::Board(call) => call.simpler().into_iter().map(Self::Board).collect(),
            Self::List(_) => Vec::new(),
        }
    }
}
