//! Move scripts: what a redirected run reads, and what a saved game is.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use super::session::Action;
use crate::failure::Failure;
use crate::game::k::Direction::{Down, Left, Right, Up};
use crate::text::{Chars, quoted};

pub const UNREADABLE_STATUS: u8 = 1;

/// Each action with its letter and its word.
const SPELLINGS: [(Action, char, &str); 5] = [
    (Action::Move(Up), 'w', "up"),
    (Action::Move(Left), 'a', "left"),
    (Action::Move(Down), 's', "down"),
    (Action::Move(Right), 'd', "right"),
    (Action::Undo, 'u', "undo"),
];

/// A longer run of letters is read in pieces, which keeps memory flat.
const LONGEST_WORD: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Act(Action),
    Quit,
}

#[derive(Debug)]
pub enum ScriptError {
    Unreadable(String),
    Io(io::Error),
}

impl From<io::Error> for ScriptError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<ScriptError> for Failure {
    fn from(error: ScriptError) -> Self {
        match error {
            ScriptError::Unreadable(message) => Self::new(UNREADABLE_STATUS, message),
            ScriptError::Io(cause) => Self::stdin(cause),
        }
    }
}

pub fn letter(action: Action) -> char {
    SPELLINGS.iter().find(|spelling| spelling.0 == action).expect("every action is spelled").1
}

pub fn action(letter: char) -> Option<Action> {
    SPELLINGS.iter().find(|spelling| spelling.1 == letter).map(|spelling| spelling.0)
}

pub struct Script<R> {
    text: Chars<R>,
    /// The first word, where [`Self::seed`] found that it is not its own.
    put_back: Option<String>,
    run: VecDeque<Action>,
    word_offset: u64,
}

impl<R: BufRead> Script<R> {
    pub fn new(source: R) -> Self {
        Self { text: Chars::new(source), put_back: None, run: VecDeque::new(), word_offset: 0 }
    }

    /// Reads `seed N`, if the script starts with it.
    pub fn seed(&mut self) -> Result<Option<u32>, ScriptError> {
        let first = self.word()?;
        if !first.eq_ignore_ascii_case("seed") {
            self.put_back = Some(first);
            return Ok(None);
        }
        let line = self.text.line();
        let number = self.word()?;
        number.parse().map(Some).map_err(|_| {
            ScriptError::Unreadable(format!(
                "line {line}: expected a seed from 0 to {}, found {}",
                u32::MAX,
                if number.is_empty() { "nothing".into() } else { quoted(&number) }
            ))
        })
    }

    /// The next step, or none at the end of the input.
    pub fn next(&mut self) -> Result<Option<Step>, ScriptError> {
        if self.run.is_empty() {
            let typed = self.word()?;
            let word = typed.to_ascii_lowercase();
            if word == "q" || word == "quit" {
                return Ok(Some(Step::Quit));
            }
            // A word is taken whole or not at all: "dwon" must not play d and w.
            self.run = actions(&word).ok_or_else(|| {
                let hint = match word.as_str() {
                    "seed" => "a seed may only start the script",
                    _ => "expected w, a, s, d, u, up, left, down, right, undo, q or quit",
                };
                let line = self.text.line();
                ScriptError::Unreadable(format!(
                    "line {line}: unknown move {}: {hint}",
                    quoted(&typed)
                ))
            })?;
        }
        Ok(self.run.pop_front().map(Step::Act))
    }

    /// How many bytes precede the word that the last step came from.
    pub fn word_offset(&self) -> u64 {
        self.word_offset
    }

    pub fn skip_line(&mut self) -> io::Result<()> {
        self.text.skip_while(|c| c != '\n')
    }

    fn word(&mut self) -> io::Result<String> {
        if let Some(word) = self.put_back.take() {
            return Ok(word);
        }
        let is_separator = |c: char| c.is_whitespace() || c == ',';
        self.text.skip_to_word(is_separator)?;
        self.word_offset = self.text.offset();
        self.text.word(is_separator, LONGEST_WORD)
    }
}

fn actions(word: &str) -> Option<VecDeque<Action>> {
    match SPELLINGS.iter().find(|spelling| spelling.2 == word) {
        Some(spelling) => Some([spelling.0].into()),
        None => word.chars().map(action).collect(),
    }
}
