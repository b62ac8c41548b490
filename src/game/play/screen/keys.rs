//! Turns the bytes that a terminal sends into keys.

use std::time::Duration;

use crate::game::k::Direction;

const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
const CTRL_D: u8 = 0x04;

/// How long the rest of an escape sequence may take. After that, Esc was a key of its own.
const SEQUENCE_TIMEOUT: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Arrow(Direction),
    Char(char),
    Enter,
    Backspace,
    Escape,
    EndOfInput,
}

/// Holds the start of a key whose other bytes are still on their way.
#[derive(Default)]
pub struct Keys(Vec<u8>);

impl Keys {
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Key> {
        self.0.extend(bytes);
        let mut keys = Vec::new();
        while let Some((key, length)) = first_key(&self.0) {
            keys.extend(key);
            self.0.drain(..length);
        }
        keys
    }

    /// How long to wait for more bytes before [`Self::give_up`].
    pub fn timeout(&self) -> Option<Duration> {
        (!self.0.is_empty()).then_some(SEQUENCE_TIMEOUT)
    }

    pub fn give_up(&mut self) -> Option<Key> {
        (std::mem::take(&mut self.0) == [ESC]).then_some(Key::Escape)
    }
}

/// The key that `bytes` start with, if it is a known one, and its length; none if incomplete.
fn first_key(bytes: &[u8]) -> Option<(Option<Key>, usize)> {
    Some(match *bytes {
        [] | [ESC] | [ESC, b'[', b'['] => return None,
        [ESC, ESC, ..] => (Some(Key::Escape), 1),
        // F1 to F5 of the Linux console end in the letters of the arrows.
        [ESC, b'[', b'[', ..] => (None, 4),
        [ESC, b'[' | b'O', ref rest @ ..] => {
            let end = rest.iter().position(|byte| !(b' '..b'@').contains(byte))?;
            let direction = match rest[..=end] {
                [b'A'] => Direction::Up,
                [b'B'] => Direction::Down,
                [b'C'] => Direction::Right,
                [b'D'] => Direction::Left,
                [.., ESC] => return Some((None, 2 + end)),
                _ => return Some((None, 3 + end)),
            };
            (Some(Key::Arrow(direction)), 3)
        }
        // A reply of the terminal, with free text up to BEL or ESC \.
        [ESC, b']' | b'P' | b'_' | b'^', ref rest @ ..] => {
            (None, 2 + rest.iter().position(|&byte| byte == BEL || byte == ESC)?)
        }
        // Alt with a key.
        [ESC, ..] => (None, 2),
        [b'\r' | b'\n', ..] => (Some(Key::Enter), 1),
        [0x08 | 0x7f, ..] => (Some(Key::Backspace), 1),
        [CTRL_D, ..] => (Some(Key::EndOfInput), 1),
        _ => match bytes.utf8_chunks().next()?.valid().chars().next() {
            Some(c) => ((!c.is_control()).then_some(Key::Char(c)), c.len_utf8()),
            None => (None, str::from_utf8(bytes).err()?.error_len()?),
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_gives_the_same_keys_wherever_it_is_cut() {
        let burst = b"a\x1b[A\x1bOD\x1b[1;5C\x1b[15~\x1b[[A\x1bOP\x1bd\x1b]11;rgb:aa\x07\
                      \x1bPwasd\x1b\\\x1b[\x1b[B\xff\xc5\xbe\r\x7f";
        let arrows = [Direction::Up, Direction::Left, Direction::Down].map(Key::Arrow);
        let expected =
            [&[Key::Char('a')], &arrows[..], &[Key::Char('ž'), Key::Enter, Key::Backspace]];
        for length in 1..=burst.len() {
            let mut keys = Keys::default();
            let pressed: Vec<Key> = burst.chunks(length).flat_map(|part| keys.feed(part)).collect();
            assert_eq!(pressed, expected.concat(), "in pieces of {length}");
        }
    }

    #[test]
    fn a_lone_escape_does_not_swallow_a_later_key() {
        let mut keys = Keys::default();
        assert_eq!(keys.feed(b"\x1b"), []);
        assert_eq!(keys.give_up(), Some(Key::Escape));
        assert_eq!((keys.feed(b"a"), keys.timeout()), (vec![Key::Char('a')], None));
    }
}
