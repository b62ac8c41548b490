//! Takes a program's output apart, however far from a log it is.
//!
//! Lines are found as they are needed and never stored, since a flood may have millions.

use crate::race::track::{Cell, OFF_TRACK};
use crate::text::Mismatch;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a [u8],
}

/// A stretch of lines.
#[derive(Clone)]
pub struct Lines<'a> {
    rest: &'a [u8],
    numbers: std::ops::Range<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a [u8]) -> Self {
        let count = text.iter().filter(|&&byte| byte == b'\n').count();
        Self { rest: text, numbers: 1..1 + count + usize::from(!text.is_empty()) }
    }

    pub fn first(&self) -> Option<Line<'a>> {
        self.clone().next()
    }

    pub fn split_at(&self, count: usize) -> (Self, Self) {
        let mut tail = self.clone();
        tail.by_ref().take(count).for_each(drop);
        (Self { rest: self.rest, numbers: self.numbers.start..tail.numbers.start }, tail)
    }

    pub fn claims(&self) -> impl Iterator<Item = Claim> + use<'a> {
        self.clone().filter_map(|line| line.as_turn())
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let number = self.numbers.next()?;
        let mut halves = self.rest.splitn(2, |&byte| byte == b'\n');
        let text = halves.next()?;
        self.rest = halves.next().unwrap_or_default();
        Some(Line { number, text })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.numbers.size_hint()
    }
}

impl ExactSizeIterator for Lines<'_> {}

/// The lines that stand where each part of a log should. Stray ones join their neighbours.
pub struct Parts<'a> {
    pub tunnels: Lines<'a>,
    pub turns: Lines<'a>,
    pub winner: Lines<'a>,
    pub visits: Lines<'a>,
}

impl<'a> Parts<'a> {
    pub fn of(lines: &Lines<'a>) -> Self {
        let mut turns = lines.clone().filter(|line| line.as_turn().is_some());
        let (start, end) = match turns.next() {
            Some(first) => (first.number - 1, turns.last().unwrap_or(first).number),
            None => {
                let winner = lines.clone().position(|line| line.starts_with("winner"));
                let end = winner.unwrap_or(lines.len());
                (end.min(1), end)
            }
        };
        let (head, tail) = lines.split_at(end);
        let (tunnels, turns) = head.split_at(start);
        let labelled = tail.clone().position(|line| line.starts_with("visit"));
        let (winner, visits) = tail.split_at(labelled.unwrap_or(1));
        Self { tunnels, turns, winner, visits }
    }
}

/// What a line claims about a turn, whatever its punctuation.
#[derive(Clone, Copy, PartialEq)]
pub struct Claim {
    pub number: i64,
    pub player: i64,
    pub before: Cell,
    pub dice: (i64, i64),
    pub after: Cell,
    pub swapped: bool,
    pub teleported: bool,
    pub eliminated: bool,
}

impl Line<'_> {
    /// The digits and letters of an escape sequence, such as a colour, say nothing about the race.
    fn without_escapes(&self) -> Vec<u8> {
        let mut pieces = self.text.split(|&byte| byte == b'\x1b');
        let mut text = pieces.next().unwrap_or_default().to_vec();
        for piece in pieces {
            text.extend(piece.iter().skip_while(|byte| !byte.is_ascii_alphabetic()).skip(1));
        }
        text
    }

    fn starts_with(&self, label: &str) -> bool {
        let text = self.without_escapes();
        let start = text.trim_ascii_start().get(..label.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(label.as_bytes()))
    }

    pub fn integers(&self) -> Vec<i64> {
        integers_in(&self.without_escapes()).collect()
    }

    /// Whether it holds more than one line of a log. A turn has two cells, each alone in brackets.
    pub fn is_several(&self) -> bool {
        let text = String::from_utf8_lossy(self.text);
        let labels = ["TUNNELS", "WINNER", "VISITS"].iter().filter(|label| text.contains(*label));
        let is_cell =
            |rest: &&str| rest.split_once(']').is_some_and(|(cell, _)| cell.parse::<i32>().is_ok());
        labels.count() + text.split('[').skip(1).filter(is_cell).count() / 2 > 1
    }

    pub fn as_turn(&self) -> Option<Claim> {
        let text = self.without_escapes();
        let [number, player, before, first, second, after] =
            Vec::from_iter(integers_in(&text).take(7))[..]
        else {
            return None;
        };
        let first_digit = text.iter().position(u8::is_ascii_digit)?;
        if text[..first_digit].iter().any(u8::is_ascii_alphabetic) {
            return None;
        }
        let words = || text.split(|byte| !byte.is_ascii_alphabetic());
        // "TE" is two marks, but "Swap" is one.
        let marked = |mark: u8| {
            words().any(|word| match word {
                [_, _] => word.to_ascii_uppercase().contains(&mark),
                _ => word.first().is_some_and(|first| first.to_ascii_uppercase() == mark),
            })
        };
        let cell = |value: i64| value.clamp(i64::from(OFF_TRACK) - 1, Cell::MAX.into()) as Cell;
        Some(Claim {
            number,
            player,
            before: cell(before),
            dice: (first, second),
            after: cell(after),
            swapped: marked(b'S'),
            teleported: marked(b'T'),
            eliminated: marked(b'E'),
        })
    }
}

fn integers_in(text: &[u8]) -> impl Iterator<Item = i64> {
    let words = text.split(|byte| !matches!(byte, b'0'..=b'9' | b'-'));
    words.filter_map(|word| str::from_utf8(word).ok()?.parse().ok())
}

pub fn mismatch(expected: Option<Line>, actual: Option<Line>) -> Mismatch {
    let number = actual.or(expected).map_or(1, |line| line.number);
    Mismatch::new(number, expected.map(|line| line.text), actual.map(|line| line.text))
}
