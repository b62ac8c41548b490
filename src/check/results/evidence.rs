//! What shows a fault.

use super::input::Input;
use super::remark::Remark;
use crate::check::memory::error::RuntimeError;
use crate::game::k::Game;
use crate::race::turn::Turn;
use crate::text::{self, Mismatch};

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
    Remark(Remark),
    Error(RuntimeError),
    /// An earlier turn that every failing race has the like of.
    Earlier(Turn),
    /// The names of the failing cases.
    Cases(Vec<String>),
    Boards(Boards),
    Players {
        expected: List,
        actual: List,
    },
    /// Theirs is none if the header has no such declaration.
    Declarations {
        course: String,
        theirs: Option<String>,
    },
    /// Lines from a tool, or a list of names.
    Message(Vec<String>),
    Reproduce(Reproduce),
}

/// How a student can see a fault again.
#[derive(Clone)]
pub struct Reproduce {
    /// One line for a shell.
    pub command: String,
    /// The C statements in it that matter, if it builds a program of its own.
    pub statements: Vec<String>,
}

impl Reproduce {
    pub fn command(command: String) -> Self {
        Self { command, statements: Vec::new() }
    }
}

/// One call of a function of `k.c`.
#[derive(Clone)]
pub struct Boards {
    /// The call as it is written in C.
    pub call: String,
    /// The right result and the actual one, for a function that has any.
    pub results: Option<[bool; 2]>,
    pub given: Game,
    /// The game after a call that may change it.
    pub expected: Option<Game>,
    pub actual: Option<Game>,
}

impl Boards {
    pub fn labelled(&self) -> impl Iterator<Item = (&'static str, Game)> {
        let all =
            [("given", Some(self.given)), ("expected", self.expected), ("actual", self.actual)];
        all.into_iter().filter_map(|(label, game)| Some((label, game?)))
    }
}

/// The byte that the driver fills the unused part of a list with.
const UNSET: u8 = 0x5a;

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
    /// With words in place of what the driver filled the list with.
    pub fn text(&self) -> String {
        let text = match self {
            Self::Player { name, score } => format!("{} {score}", text::visible(name)),
            Self::Other(line) => text::visible(line),
        };
        let mut text = text.replace(&i32::from_le_bytes([UNSET; 4]).to_string(), "(unset)");
        let filler = char::from(UNSET);
        while let Some(start) = text.find(&filler.to_string().repeat(2)) {
            let length = text[start..].find(|c| c != filler).unwrap_or(text.len() - start);
            text.replace_range(start..start + length, "(unset)");
        }
        text
    }

    pub fn score(&self) -> Option<i32> {
        match self {
            Self::Player { score, .. } => Some(*score),
            Self::Other(_) => None,
        }
    }
}
