//! The one place that says what a comparison of two outputs overlooks.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read};

use super::chars::Chars;
use super::compare::Mismatch;
use super::decode::Encoding;

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// Overlooks all that is [`Forgiven`].
    Forgiving,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Forgiven {
    /// A byte order mark, or UTF-16.
    Encoding,
    CarriageReturns,
    FinalNewlines,
    TrailingSpaces,
}

impl Forgiven {
    pub fn note(all: &BTreeSet<Self>) -> Option<String> {
        let words = all.iter().map(|forgiven| match forgiven {
            Self::Encoding => "the file's encoding",
            Self::CarriageReturns => "CRs",
            Self::FinalNewlines => "newlines at the end",
            Self::TrailingSpaces => "trailing spaces",
        });
        let list = Vec::from_iter(words).join(", ");
        (!list.is_empty()).then(|| format!("forgave {list} (--strict forgives nothing)"))
    }
}

/// The lines of an output, without what is forgiven within a line.
pub struct CleanLines<'a> {
    source: Box<dyn BufRead + 'a>,
    pub is_forgiving: bool,
    pub has_ended: bool,
    pub forgiven: BTreeSet<Forgiven>,
}

impl<'a> CleanLines<'a> {
    pub fn new(mut source: impl BufRead + 'a, strictness: Strictness) -> io::Result<Self> {
        let is_forgiving = strictness == Strictness::Forgiving;
        let start = source.fill_buf()?;
        let recoding = if !is_forgiving {
            None
        } else if Encoding::is_marked(start) {
            Some(Forgiven::Encoding)
        } else {
            (!start.contains(&b'\n') && start.contains(&b'\r')).then_some(Forgiven::CarriageReturns)
        };
        let forgiven = BTreeSet::from_iter(recoding);
        let source: Box<dyn BufRead> = match forgiven.is_empty() {
            true => Box::new(source),
            false => Box::new(BufReader::new(Recoded(Chars::new(source)))),
        };
        Ok(Self { source, is_forgiving, has_ended: false, forgiven })
    }

    /// Replaces `line` with the next one. A line that is too long to be right comes in pieces.
    pub fn read(&mut self, line: &mut Vec<u8>) -> io::Result<()> {
        line.clear();
        let mut spaces = 0;
        while !self.has_ended && line.len() < Mismatch::LONGEST_LINE {
            let start = line.len();
            let mut piece = self.source.by_ref().take(Mismatch::LONGEST_LINE as u64);
            self.has_ended = piece.read_until(b'\n', line)? == 0;
            let is_whole = line.pop_if(|last| *last == b'\n').is_some();
            if self.is_forgiving {
                if line.contains(&b'\r') {
                    line.retain(|&byte| byte != b'\r');
                    self.forgiven.insert(Forgiven::CarriageReturns);
                }
                // Spaces are only counted until text follows them, so any number of them fits.
                let end = line.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
                let trailing = line.drain(end..).count();
                if end > start {
                    let inner = std::mem::take(&mut spaces).min(Mismatch::LONGEST_LINE);
                    line.splice(start..start, std::iter::repeat_n(b' ', inner));
                }
                spaces += trailing;
            }
            if is_whole {
                break;
            }
        }
        self.forgiven.extend((spaces > 0).then_some(Forgiven::TrailingSpaces));
        Ok(())
    }
}

/// A whole output that should not end in a newline, without what is forgiven, and what that was.
pub fn cleaned(output: &[u8], strictness: Strictness) -> (Vec<u8>, BTreeSet<Forgiven>) {
    if strictness == Strictness::Exact {
        return (output.into(), BTreeSet::new());
    }
    let mut lines = CleanLines::new(output, strictness).expect("a slice cannot fail");
    let mut clean = Vec::with_capacity(output.len() + output.len() / Mismatch::LONGEST_LINE + 1);
    let mut line = Vec::new();
    while !lines.has_ended {
        lines.read(&mut line).expect("a slice cannot fail");
        clean.extend(&line);
        clean.extend((!lines.has_ended).then_some(b'\n'));
    }
    while clean.pop_if(|last| *last == b'\n').is_some() {
        lines.forgiven.insert(Forgiven::FinalNewlines);
    }
    (clean, lines.forgiven)
}

/// Decoded text as UTF-8.
struct Recoded<R>(Chars<R>);

impl<R: BufRead> Read for Recoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while let Some(c) = self.0.next_if(|c| filled + c.len_utf8() <= buffer.len())? {
            filled += c.encode_utf8(&mut buffer[filled..]).len();
        }
        Ok(filled)
    }
}
