//! Reads integers one at a time, from files as people save them.

use std::collections::VecDeque;
use std::io::{self, BufRead, Take};
use std::num::IntErrorKind;

use crate::text::{Chars, quoted};

/// No number starts later than this, so that an endless input is an error and not a hang.
const LAST_START: u64 = 1 << 20;
/// Leaves the last number room to end.
const LAST_BYTE: u64 = LAST_START + 4096;

pub enum NoNumber {
    Found { line: usize, what: String },
    Io(io::Error),
}

impl From<io::Error> for NoNumber {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub struct Numbers<R> {
    text: Chars<Take<R>>,
    /// Words read but not yet asked for.
    pending: VecDeque<String>,
    /// The line of the latest word; none while only titles have been seen.
    line: Option<usize>,
}

impl<R: BufRead> Numbers<R> {
    pub fn new(source: R) -> Self {
        Self { text: Chars::new(source.take(LAST_BYTE)), pending: VecDeque::new(), line: None }
    }

    pub fn next(&mut self) -> Result<i32, NoNumber> {
        if self.pending.is_empty() {
            self.read_words()?;
        }
        let word = self.pending.pop_front().expect("a group has a word");
        word.parse().map_err(|error: std::num::ParseIntError| {
            let reason = match error.kind() {
                IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => "does not fit a C int",
                _ => "is not an integer",
            };
            self.found(format!("{}, which {reason}", quoted(&word)))
        })
    }

    /// Blames the line of the latest word.
    pub fn found(&self, what: String) -> NoNumber {
        NoNumber::Found { line: self.line.unwrap_or(1), what }
    }

    fn read_words(&mut self) -> Result<(), NoNumber> {
        let previous_line = self.line;
        let group = if previous_line.is_some() { self.group()? } else { self.skip_titles()? };
        if group.is_empty() {
            return Err(self.found("the end of the input".into()));
        }
        self.line = Some(self.text.line());
        self.pending.extend(words(&group));
        if has_comma_between_digits(&group)
            && (previous_line == self.line || self.number_follows()?)
        {
            return Err(self.found(format!(
                "{}, which is ambiguous: is the comma part of a number? Use one kind of separator",
                quoted(&group)
            )));
        }
        Ok(())
    }

    /// Returns the first group of the first line that has a digit.
    fn skip_titles(&mut self) -> Result<String, NoNumber> {
        let mut first_title = None;
        loop {
            let group = self.group()?;
            if group.is_empty() {
                return first_title.map_or(Ok(group), Err);
            }
            if group.contains(is_digit) {
                return Ok(group);
            }
            self.text.skip_while(|c| !is_digit(c) && c != '\n' && c != '#')?;
            if self.text.peek()?.is_some_and(is_digit) {
                return Ok(group);
            }
            first_title.get_or_insert_with(|| NoNumber::Found {
                line: self.text.line(),
                what: format!("{} and no number after it", quoted(&group)),
            });
        }
    }

    /// The next words that only commas divide; empty at the end of the input.
    fn group(&mut self) -> Result<String, NoNumber> {
        self.text.skip_to_word(is_separator)?;
        let start = self.text.offset();
        let group = self.text.word(ends_group, usize::MAX)?;
        if start > LAST_START || self.text.offset() >= LAST_BYTE {
            let what = "more than 1 MiB of input before it".into();
            return Err(NoNumber::Found { line: self.text.line(), what });
        }
        Ok(group)
    }

    fn number_follows(&mut self) -> io::Result<bool> {
        self.text.skip_while(|c| is_separator(c) && c != '\n')?;
        Ok(self.text.peek()?.is_some_and(|c| is_digit(c) || c == '+' || c == '-'))
    }
}

fn words(group: &str) -> impl Iterator<Item = String> {
    group.split(',').filter(|word| !word.is_empty()).map(String::from)
}

fn has_comma_between_digits(group: &str) -> bool {
    let mut triples = group.as_bytes().windows(3);
    triples.any(|triple| matches!(triple, [b'0'..=b'9', b',', b'0'..=b'9']))
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

fn ends_group(c: char) -> bool {
    c.is_whitespace() || c == ';'
}

fn is_separator(c: char) -> bool {
    ends_group(c) || c == ','
}
