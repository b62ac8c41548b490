//! What shows a fault.

use super::race::case::Input;
use super::run::End;
use crate::game::k::Game;
use crate::race::turn::Turn;
use crate::text::Mismatch;

#[derive(Clone)]
pub enum Evidence {
    Input(Input),
    Stdout(Mismatch),
    Stderr(Mismatch),
    Status {
        expected: u8,
        actual: i32,
    },
    /// What should have happened in a turn.
    Turn(Turn),
    End(End),
    Boards(Boards),
    Players {
        expected: List,
        actual: List,
    },
    /// Lines from a tool, or a list of names.
    Message(Vec<String>),
    /// C statements that show the fault again.
    Reproduce(Vec<String>),
}

/// One call of a function of `k.c`.
#[derive(Clone)]
pub struct Boards {
    /// The call as it is written in C.
    pub call: String,
    pub returned: bool,
    pub should_return: bool,
    pub given: Game,
    /// The expected and the actual game, for a function that may change it.
    pub after: Option<[Game; 2]>,
}

/// What a function of `hof.c` returned, and the list or the file that it left.
#[derive(Clone)]
pub struct List {
    pub result: i32,
    pub size: i32,
    pub rows: Vec<Row>,
}

#[derive(Clone, PartialEq)]
pub enum Row {
    Player {
        name: Vec<u8>,
        score: i32,
    },
    /// A line of a file that is no `NAME SCORE`.
    Other(Vec<u8>),
}

impl Row {
    pub fn score(&self) -> Option<i32> {
        match self {
            Self::Player { score, .. } => Some(*score),
            Self::Other(_) => None,
        }
    }
}
