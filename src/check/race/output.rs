//! Takes a program's output apart, however far from a log it is.

use crate::race::track::{Cell, OFF_TRACK};
pub use crate::text::Strictness;

pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub text: Vec<u8>,
}

/// Splits `bytes` into the lines that are to be compared.
pub fn lines(bytes: &[u8], strictness: Strictness) -> Vec<Line> {
    let line = |(number, text): (usize, &[u8])| Line { number, text: text.into() };
    let mut lines: Vec<Line> = (1..).zip(bytes.split(|&byte| byte == b'\n')).map(line).collect();
    if strictness == Strictness::Forgiving {
        for Line { text, .. } in &mut lines {
            text.retain(|&byte| byte != b'\r');
            while text.pop_if(|last| *last == b' ').is_some() {}
        }
    }
    if strictness == Strictness::Forgiving || bytes.is_empty() {
        while lines.pop_if(|last| last.text.is_empty()).is_some() {}
    }
    lines
}

/// What a forgiving comparison overlooks in `bytes`.
pub fn forgiven(bytes: &[u8]) -> impl Iterator<Item = &'static str> + use<> {
    let ends_in_space = |line: &[u8]| line.iter().rfind(|&&byte| byte != b'\r') == Some(&b' ');
    let found = [
        ("CRs", bytes.contains(&b'\r')),
        ("trailing spaces", bytes.split(|&byte| byte == b'\n').any(ends_in_space)),
        ("newlines at the end", bytes.iter().rfind(|byte| !b"\r ".contains(byte)) == Some(&b'\n')),
    ];
    found.into_iter().filter_map(|(what, is_there)| is_there.then_some(what))
}

/// The lines that stand where each part of a log should. Stray ones join their neighbours.
pub struct Parts<'a> {
    pub tunnels: &'a [Line],
    pub turns: &'a [Line],
    pub winner: &'a [Line],
    pub visits: &'a [Line],
}

impl<'a> Parts<'a> {
    pub fn of(lines: &'a [Line]) -> Self {
        let is_turn = |line: &Line| line.as_turn().is_some();
        let (start, end) = match (lines.iter().position(is_turn), lines.iter().rposition(is_turn)) {
            (Some(first), Some(last)) => (first, last + 1),
            _ => {
                let end =
                    lines.iter().position(|line| line.starts_with("winner")).unwrap_or(lines.len());
                (end.min(1), end)
            }
        };
        let tail = &lines[end..];
        let labelled = tail.iter().position(|line| line.starts_with("visit"));
        let (winner, visits) = tail.split_at(labelled.unwrap_or(tail.len().min(1)));
        Self { tunnels: &lines[..start], turns: &lines[start..end], winner, visits }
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

impl Line {
    fn starts_with(&self, label: &str) -> bool {
        let start = self.text.trim_ascii_start().get(..label.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(label.as_bytes()))
    }

    pub fn integers(&self) -> Vec<i64> {
        let words = self.text.split(|byte| !matches!(byte, b'0'..=b'9' | b'-'));
        words.filter_map(|word| str::from_utf8(word).ok()?.parse().ok()).collect()
    }

    pub fn as_turn(&self) -> Option<Claim> {
        let [number, player, before, first, second, after] = self.integers()[..] else {
            return None;
        };
        let first_digit = self.text.iter().position(u8::is_ascii_digit)?;
        if self.text[..first_digit].iter().any(u8::is_ascii_alphabetic) {
            return None;
        }
        let words = || self.text.split(|byte| !byte.is_ascii_alphabetic());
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

/// Two lines one above the other, with a mark under the first difference.
pub fn contrast(expected: Option<&Line>, actual: Option<&Line>) -> Vec<String> {
    let [wanted, got] = excerpts(expected, actual);
    let same = wanted.bytes().zip(got.bytes()).take_while(|(a, b)| a == b).count();
    let mut lines = vec![
        format!("First wrong line: {}", actual.or(expected).map_or(1, |line| line.number)),
        format!("  expected {wanted}"),
        format!("  actual   {got}"),
    ];
    lines.extend((same > 0).then(|| format!("           {:same$}^", "")));
    lines
}

/// Both lines around their first difference, in quotes and with every byte visible.
pub fn excerpts(one: Option<&Line>, other: Option<&Line>) -> [String; 2] {
    const BEFORE: usize = 40;
    const SHOWN: usize = 70;
    let [a, b] = [one, other].map(|line| line.map_or(&[][..], |line| &line.text));
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count().saturating_sub(BEFORE);
    let cut = if start > 0 { "..." } else { "" };
    [one, other].map(|line| match line.map(|line| &line.text[start..]) {
        None => "(no line)".into(),
        Some([]) if start == 0 => "(an empty line)".into(),
        Some(rest) if rest.len() > SHOWN => format!("{cut}\"{}\"...", rest[..SHOWN].escape_ascii()),
        Some(rest) => format!("{cut}\"{}\"", rest.escape_ascii()),
    })
}
