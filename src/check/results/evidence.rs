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
        /// Whether `actual` comes from after a repair.
        is_mended: bool,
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
    /// Whether it writes a program of its own, which makes it too long for a terminal's report.
    pub builds_example: bool,
    /// The C statements of that program, if they alone show the fault.
    pub statements: Vec<String>,
    /// What a student should know about it.
    pub note: Option<&'static str>,
}

impl Reproduce {
    pub fn command(command: String) -> Self {
        Self { command, builds_example: false, statements: Vec::new(), note: None }
    }

    /// What follows a command under `timeout`, which stops a program in silence. The status stays.
    pub fn tell_if_stopped(seconds: u64) -> String {
        format!("; s=$?; [ $s = 124 ] && echo ' stopped after {seconds} s'; (exit $s)")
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
    /// The row and column of each cell that should have made the result true.
    pub overlooked: Vec<(usize, usize)>,
    /// The game after a call that may change it.
    pub expected: Option<Game>,
    pub actual: Option<Game>,
    /// Whether `actual` comes from after a repair.
    pub is_mended: bool,
}

/// The byte that the driver fills the unused part of a list with.
const UNSET: u8 = b'?';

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
        /// Whether the name runs on into memory that nothing has set.
        runs_on: bool,
        /// None if nothing has set it.
        score: Option<i32>,
    },
    /// A line of a file that is no `NAME SCORE`.
    Other(Vec<u8>),
}

impl Row {
    /// From what the driver found in a list or a file.
    pub fn player(name: &[u8], score: i32) -> Self {
        let set = name.iter().take_while(|&&byte| byte != UNSET).count();
        let score = Some(score).filter(|&score| score != i32::from_le_bytes([UNSET; 4]));
        Self::Player { name: name[..set].into(), runs_on: set < name.len(), score }
    }

    pub fn text(&self) -> String {
        self.text_within(usize::MAX)
    }

    /// A name or a line that is longer than so many `columns` is cut. A score never is.
    pub fn text_within(&self, columns: usize) -> String {
        let shown = |bytes| text::cut(&text::visible(bytes), columns);
        match self {
            Self::Player { name, runs_on, score } => {
                let score = score.map_or("(unset)".into(), |score| score.to_string());
                let end = match (runs_on, name.is_empty()) {
                    (false, _) => "",
                    (true, true) => "(unset)",
                    (true, false) => "(no terminating zero)",
                };
                format!("{}{end} {score}", shown(name))
            }
            Self::Other(line) => shown(line),
        }
    }

    pub fn name(&self) -> &[u8] {
        match self {
            Self::Player { name, .. } => name,
            Self::Other(_) => b"",
        }
    }

    pub fn score(&self) -> Option<i32> {
        match self {
            Self::Player { score, .. } => *score,
            Self::Other(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_name_of_a_row_is_cut() {
        let row = Row::player(b"abcdefghijklmnopqrstuvwxyz???", 12345);
        assert_eq!(row.text_within(10), "abcdefg...(no terminating zero) 12345");
    }
}
