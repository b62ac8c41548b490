//! One call of a function of either module.

use super::hof_calls::{self, ListCall};
use super::k_calls::{self, BoardCall};
use crate::check::results::game_rubric::Check;

#[derive(Clone)]
pub enum Call {
    Board(BoardCall),
    List(ListCall),
}

/// The calls of each function, the simplest first.
pub fn all(random_boards: usize, seed: u64) -> Vec<(Check, Vec<Call>)> {
    let boards = k_calls::all(random_boards, seed)
        .map(|calls| Vec::from_iter(calls.into_iter().map(Call::Board)));
    let lists = hof_calls::all().map(|calls| Vec::from_iter(calls.into_iter().map(Call::List)));
    boards.into_iter().chain(lists).map(|calls| (calls[0].function(), calls)).collect()
}

/// At most `count` of the calls, evenly spread.
pub fn sample(calls: &[Call], count: usize) -> Vec<Call> {
    calls.iter().step_by(calls.len().div_ceil(count).max(1)).cloned().collect()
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

    /// C statements that make the call.
    pub fn in_c(&self) -> Vec<String> {
        match self {
            Self::Board(call) => call.in_c(),
            Self::List(call) => call.in_c(),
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
