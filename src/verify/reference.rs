//! Compares an output with a reference file while it is written, a line at a time.

use std::collections::BTreeSet;
use std::io::{self, BufRead, Write};

use crate::text::{CleanLines, Forgiven, Mismatch, Strictness};

/// Takes the actual output through [`Write`]. The file holds the expected one.
pub struct Reference<'a> {
    file: CleanLines<'a>,
    lines_compared: usize,
    expected: Vec<u8>,
    actual: Vec<u8>,
    mismatch: Option<Mismatch>,
}

impl<'a> Reference<'a> {
    pub fn new(file: impl BufRead + 'a, strictness: Strictness) -> io::Result<Self> {
        Ok(Self {
            file: CleanLines::new(file, strictness)?,
            lines_compared: 0,
            expected: Vec::new(),
            actual: Vec::new(),
            mismatch: None,
        })
    }

    /// The first difference, or else what had to be overlooked.
    pub fn finish(mut self) -> io::Result<Result<BTreeSet<Forgiven>, Mismatch>> {
        if self.mismatch.is_none() {
            self.compare_line(true)?;
        }
        while self.mismatch.is_none() && !self.file.has_ended {
            self.compare_line(false)?;
        }
        Ok(self.mismatch.map_or(Ok(self.file.forgiven), Err))
    }

    /// What follows the last newline is a line too, so a final newline makes an empty one.
    fn compare_line(&mut self, has_actual: bool) -> io::Result<()> {
        let has_expected = !self.file.has_ended;
        self.file.read(&mut self.expected)?;
        self.lines_compared += 1;
        let is_newline_apart = has_expected != has_actual;
        if self.expected != self.actual || (is_newline_apart && !self.file.is_forgiving) {
            let is_past_end =
                self.file.has_ended && self.expected.is_empty() && !self.actual.is_empty();
            self.mismatch = Some(Mismatch::new(
                self.lines_compared,
                (has_expected && !is_past_end).then_some(&self.expected),
                has_actual.then_some(&self.actual),
            ));
        } else if is_newline_apart {
            self.file.forgiven.insert(Forgiven::FinalNewlines);
        }
        self.actual.clear();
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
