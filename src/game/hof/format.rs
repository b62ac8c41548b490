//! The score file's `NAME SCORE` lines.

use super::{CAPACITY, Player, name};
use crate::text::{self, Encoding, Spelled};

const UTF8_BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What a score file holds.
#[derive(Default)]
pub struct Table {
    pub players: Vec<Player>,
    /// The line number of each thing that `players` lacks.
    lost: Vec<(usize, Loss)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Loss {
    Header,
    Unreadable,
    BeyondTenth,
    PartOfName,
}

impl Table {
    pub fn parse(file: &[u8]) -> Self {
        let decoded = (Encoding::of(file) != Encoding::Bytes).then(|| text::file_text(file));
        let bytes = decoded.as_ref().map_or(file, String::as_bytes);
        let mut table = Self::default();
        for (number, line) in (1..).zip(split_lines(bytes)) {
            let line = line.strip_prefix(UTF8_BYTE_ORDER_MARK).unwrap_or(line);
            let line = text::characters(line, Encoding::Bytes);
            let fields: Vec<_> =
                line.split(|(c, _)| c.is_whitespace()).filter(|field| !field.is_empty()).collect();
            if !fields.is_empty() {
                let loss = table.add_line(&fields);
                table.lost.extend(loss.map(|loss| (number, loss)));
            }
        }
        super::sort(&mut table.players);
        table
    }

    fn add_line(&mut self, fields: &[&[Spelled]]) -> Option<Loss> {
        let (last, name) = fields.split_last()?;
        let score = last.iter().map(|&(c, _)| c).collect::<String>();
        let ([_, ..], Ok(score)) = (name, score.parse()) else {
            let is_first = self.players.is_empty() && self.lost.is_empty();
            let is_header = is_first && !score.contains(|c: char| c.is_ascii_digit());
            return Some(if is_header { Loss::Header } else { Loss::Unreadable });
        };
        if self.players.len() == CAPACITY {
            return Some(Loss::BeyondTenth);
        }
        let (name, whole) = name::fit(&name.join(&(' ', &b" "[..])));
        self.players.push(Player { name, score });
        (!whole).then_some(Loss::PartOfName)
    }

    /// What a rewrite of the file would drop, in words.
    pub fn losses(&self) -> Option<String> {
        describe(self.lost.iter())
    }

    /// What a reader of the table should know is missing from it. A header is not missed.
    pub fn omissions(&self) -> Option<String> {
        describe(self.lost.iter().filter(|(_, loss)| *loss != Loss::Header))
    }
}

fn describe<'a>(mut lost: impl Iterator<Item = &'a (usize, Loss)>) -> Option<String> {
    const NAMED: usize = 3;
    let named = lost.by_ref().take(NAMED).map(|(number, loss)| {
        let what = match loss {
            Loss::Header => "is a header and no record",
            Loss::Unreadable => "is unreadable as NAME SCORE",
            Loss::BeyondTenth => "is a record after the tenth",
            Loss::PartOfName => "has a name that is too long or has control characters",
        };
        format!("line {number} {what}")
    });
    let text = named.reduce(|text, next| text + "; " + &next)?;
    Some(match lost.count() {
        0 => text,
        more => format!("{text}; and {more} more"),
    })
}

/// Splits at LF, CRLF and CR.
fn split_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = bytes.split(|&byte| byte == b'\n');
    lines.flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'))
}

pub fn lines(list: &[Player]) -> Vec<u8> {
    let line =
        |player: &Player| [name::stored(&player.name), format!(" {}\n", player.score).into()];
    list.iter().flat_map(line).flatten().collect()
}
