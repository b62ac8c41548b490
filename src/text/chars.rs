//! Reads a file or a keyboard one character at a time, whatever its line ends.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use super::decode::{BYTE_ORDER_MARK, Encoding, characters};

/// A longer word is decoded in pieces, which keeps memory flat.
const LONGEST_PIECE: usize = 1024;

/// The characters of a stream, with every line end as `\n` and no byte order marks.
///
/// It never waits for a byte beyond the word asked for, so it can read a keyboard.
pub struct Chars<R> {
    source: R,
    /// None before the first word.
    encoding: Option<Encoding>,
    /// Characters that are decoded and not yet taken, each with its offset.
    ahead: VecDeque<(char, u64)>,
    /// A terminal reports the end of input only once.
    ended: bool,
    after_cr: bool,
    line: usize,
    bytes_decoded: u64,
    offset: u64,
}

impl<R: BufRead> Chars<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            encoding: None,
            ahead: VecDeque::new(),
            ended: false,
            after_cr: false,
            line: 1,
            bytes_decoded: 0,
            offset: 0,
        }
    }

    /// The line of the next character, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// How many bytes precede the character that was last looked at.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Takes the next character if it is a `wanted` one.
    pub fn next_if(&mut self, wanted: impl Fn(char) -> bool) -> io::Result<Option<char>> {
        let taken = self.peek()?.filter(|&c| wanted(c));
        if taken.is_some() {
            self.ahead.pop_front();
            self.line += usize::from(taken == Some('\n'));
        }
        Ok(taken)
    }

    pub fn skip_while(&mut self, wanted: impl Fn(char) -> bool) -> io::Result<()> {
        while self.next_if(&wanted)?.is_some() {}
        Ok(())
    }

    /// Skips separators and `#` comments.
    pub fn skip_to_word(&mut self, is_separator: fn(char) -> bool) -> io::Result<()> {
        self.skip_while(is_separator)?;
        while self.peek()? == Some('#') {
            self.skip_while(|c| c != '\n')?;
            self.skip_while(is_separator)?;
        }
        Ok(())
    }

    /// Takes characters up to a separator or a comment, and at most `limit` of them.
    pub fn word(&mut self, is_separator: fn(char) -> bool, limit: usize) -> io::Result<String> {
        std::iter::from_fn(|| self.next_if(|c| c != '#' && !is_separator(c)).transpose())
            .take(limit)
            .collect()
    }

    pub fn peek(&mut self) -> io::Result<Option<char>> {
        while self.ahead.is_empty() && !self.ended {
            self.decode_piece()?;
        }
        let next = self.ahead.front();
        self.offset = next.map_or(self.bytes_decoded, |&(_, offset)| offset);
        Ok(next.map(|&(c, _)| c))
    }

    fn decode_piece(&mut self) -> io::Result<()> {
        let mut piece = Vec::new();
        while !self.is_whole(&piece)
            && let Some(byte) = self.next_byte()?
        {
            piece.push(byte);
        }
        let encoding = *self.encoding.get_or_insert(Encoding::of(&piece));
        for (c, spelling) in characters(&piece, encoding) {
            let is_dropped = c == BYTE_ORDER_MARK || (c == '\n' && self.after_cr);
            self.after_cr = c == '\r';
            if !is_dropped {
                self.ahead.push_back((if self.after_cr { '\n' } else { c }, self.bytes_decoded));
            }
            self.bytes_decoded += spelling.len() as u64;
        }
        Ok(())
    }

    /// Whether `piece` can be decoded without the bytes that follow it.
    fn is_whole(&self, piece: &[u8]) -> bool {
        let opens_a_pair = |high: &u8| (0xd8..0xdc).contains(high) && piece.len() == 2;
        match (self.encoding.unwrap_or(Encoding::of(piece)), piece) {
            (Encoding::Utf16Le, [_, high] | [_, _, _, high]) => !opens_a_pair(high),
            (Encoding::Utf16Be, [high, _] | [_, _, high, _]) => !opens_a_pair(high),
            (Encoding::Utf16Le | Encoding::Utf16Be, _) | (_, []) => false,
            (_, [only]) => only.is_ascii(),
            (_, [.., last]) => last.is_ascii_whitespace() || piece.len() == LONGEST_PIECE,
        }
    }

    fn next_byte(&mut self) -> io::Result<Option<u8>> {
        let byte = io::Read::bytes(&mut self.source).next().transpose()?;
        self.ended = byte.is_none();
        Ok(byte)
    }
}

/// The text of a whole file.
pub fn file_text(bytes: &[u8]) -> String {
    let mut chars = Chars::new(bytes);
    std::iter::from_fn(|| chars.next_if(|_| true).expect("a slice cannot fail")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text_even_a_byte_at_a_time() {
        let saved = "\u{feff}Ľuboš\r\n🏁\r\r\nend\r";
        for encoding in [Encoding::Bytes, Encoding::Utf16Le, Encoding::Utf16Be] {
            let bytes = encoding.encode(saved);
            let mut chars = Chars::new(io::BufReader::with_capacity(1, &bytes[..]));
            assert_eq!(chars.word(|_| false, 99).unwrap(), "Ľuboš\n🏁\n\nend\n");
            assert_eq!(chars.line(), 5);
        }
    }

    #[test]
    fn a_file_and_a_message_read_the_same_bytes_alike() {
        let bytes = b"d\xe5\x9eka";
        let texts = [file_text(bytes), crate::text::readable(bytes), crate::text::visible(bytes)];
        assert_eq!(texts, ["dĺžka"; 3]);
    }
}
