//! Compares an output with a reference file while it is written, a line at a time.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read, Write};

use crate::text::{Chars, Encoding, Forgiven, Mismatch, Strictness};

/// Takes the actual output through [`Write`]. The file holds the expected one.
pub struct Reference<'a> {
    file: Box<dyn BufRead + 'a>,
    is_forgiving: bool,
    has_ended: bool,
    lines_compared: usize,
    expected: Vec<u8>,
    actual: Vec<u8>,
    forgiven: BTreeSet<Forgiven>,
    mismatch: Option<Mismatch>,
}

impl<'a> Reference<'a> {
    pub fn new(mut file: impl BufRead + 'a, strictness: Strictness) -> io::Result<Self> {
        let is_forgiving = strictness == Strictness::Forgiving;
        let start = file.fill_buf()?;
        let recoding = if Encoding::is_marked(start) {
            Some(Forgiven::Encoding)
        } else {
            (start.contains(&b'\r') && !start.contains(&b'\n')).then_some(Forgiven::CarriageReturns)
        };
        let forgiven = BTreeSet::from_iter(recoding.filter(|_| is_forgiving));
        Ok(Self {
            file: match forgiven.is_empty() {
                true => Box::new(file),
                false => Box::new(BufReader::new(Recoded(Chars::new(file)))),
            },
            is_forgiving,
            has_ended: false,
            lines_compared: 0,
            expected: Vec::new(),
            actual: Vec::new(),
            forgiven,
            mismatch: None,
        })
    }

    /// The first difference, or else what had to be overlooked.
    pub fn finish(mut self) -> io::Result<Result<BTreeSet<Forgiven>, Mismatch>> {
        if self.mismatch.is_none() {
            self.compare_line(true)?;
        }
        while self.mismatch.is_none() && !self.has_ended {
            self.compare_line(false)?;
        }
        Ok(self.mismatch.map_or(Ok(self.forgiven), Err))
    }

    /// What follows the last newline is a line too, so a final newline makes an empty one.
    fn compare_line(&mut self, has_actual: bool) -> io::Result<()> {
        let has_expected = !self.has_ended;
        self.read_line()?;
        self.lines_compared += 1;
        let is_newline_apart = has_expected != has_actual;
        if self.expected != self.actual || (is_newline_apart && !self.is_forgiving) {
            let is_past_end = self.has_ended && self.expected.is_empty() && !self.actual.is_empty();
            self.mismatch = Some(Mismatch::new(
                self.lines_compared,
                (has_expected && !is_past_end).then_some(&self.expected),
                has_actual.then_some(&self.actual),
            ));
        } else if is_newline_apart {
            self.forgiven.insert(Forgiven::FinalNewlines);
        }
        self.actual.clear();
        Ok(())
    }

    /// Stops in a line that is too long to be right.
    fn read_line(&mut self) -> io::Result<()> {
        let line = &mut self.expected;
        line.clear();
        let mut spaces = 0;
        while !self.has_ended && line.len() < Mismatch::LONGEST_LINE {
            let start = line.len();
            let mut piece = self.file.by_ref().take(Mismatch::LONGEST_LINE as u64);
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

impl Write for Reference<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.mismatch.is_some() {
                break;
            }
            self.actual.extend(piece);
            if self.actual.pop_if(|last| *last == b'\n').is_some() {
                self.compare_line(true)?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn first_wrong_line(file: &str, output: &str, strictness: Strictness) -> Option<usize> {
        let mut reference = Reference::new(file.as_bytes(), strictness).unwrap();
        output.bytes().for_each(|byte| reference.write_all(&[byte]).unwrap());
        reference.finish().unwrap().err().map(|mismatch| mismatch.line)
    }

    #[test]
    fn only_line_ends_and_the_encoding_are_forgiven() {
        let padded = format!("a b{}\nc", " ".repeat(20_000));
        let stretched = format!("a{}b\nc", " ".repeat(Mismatch::LONGEST_LINE - 1));
        for (file, output, forgiving, exact) in [
            ("a b\nc", "a b\nc", None, None),
            ("", "", None, None),
            ("a b \r\r\nc\r\n\n", "a b\nc", None, Some(1)),
            ("\u{feff}a b\rc", "a b\nc", None, Some(1)),
            (&padded, "a b\nc", None, Some(1)),
            ("a b\nc\n", "a b\nc", None, Some(3)),
            ("a b\nc", "a b\nc\n", None, Some(3)),
            (&stretched, "a b\nc", Some(1), Some(1)),
            ("a b\t\nc", "a b\nc", Some(1), Some(1)),
            ("a b\n\nc", "a b\nc", Some(2), Some(2)),
            ("a b\nc\n\nd", "a b\nc", Some(4), Some(3)),
            ("a b\n", "a b\nc", Some(2), Some(2)),
            ("", "a", Some(1), Some(1)),
        ] {
            let found = [Strictness::Forgiving, Strictness::Exact]
                .map(|strictness| first_wrong_line(file, output, strictness));
            assert_eq!(found, [forgiving, exact], "{file:.20?}");
        }
    }
}
