//! Decodes UTF-8, UTF-16 and Windows-1250 with any line ends.

use std::io::{self, BufRead};

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    /// UTF-8, with Windows-1250 for the bytes that are not.
    Bytes,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub fn of(start: &[u8]) -> Self {
        match start {
            [0xff, 0xfe, ..] => Self::Utf16Le,
            [0xfe, 0xff, ..] => Self::Utf16Be,
            _ => Self::Bytes,
        }
    }

    /// Whether the file starts with a byte order mark, of UTF-16 or of UTF-8.
    pub fn is_marked(start: &[u8]) -> bool {
        Self::of(start) != Self::Bytes || start.starts_with("\u{feff}".as_bytes())
    }

    /// The bytes that continue a file of this encoding with `text`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Bytes => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The character that a byte stands for on a Slovak Windows.
pub fn windows_1250(byte: u8) -> char {
    const UPPER_HALF: &str = "\
        €\u{fffd}‚\u{fffd}„…†‡\u{fffd}‰Š‹ŚŤŽŹ\u{fffd}‘’“”•–—\u{fffd}™š›śťžź\
        \u{a0}ˇ˘Ł¤Ą¦§¨©Ş«¬\u{ad}®Ż°±˛ł´µ¶·¸ąş»Ľ˝ľż\
        ŔÁÂĂÄĹĆÇČÉĘËĚÍÎĎĐŃŇÓÔŐÖ×ŘŮÚŰÜÝŢß\
        ŕáâăäĺćçčéęëěíîďđńňóôőö÷řůúűüýţ˙";
    match byte.checked_sub(0x80) {
        None => char::from(byte),
        Some(index) => UPPER_HALF.chars().nth(index.into()).expect("128 characters"),
    }
}

/// The bytes as UTF-8 if all of them are, and otherwise as Windows-1250.
pub fn readable(bytes: &[u8]) -> String {
    let as_windows = |_| bytes.iter().copied().map(windows_1250).collect();
    str::from_utf8(bytes).map_or_else(as_windows, String::from)
}

/// The characters of a stream, with every line end as `\n` and no byte order marks.
///
/// It never waits for a byte beyond the character asked for, so it can read a keyboard.
pub struct Chars<R> {
    source: R,
    encoding: Encoding,
    peeked: Option<char>,
    /// A terminal reports the end of input only once.
    ended: bool,
    after_cr: bool,
    line: usize,
    bytes_read: u64,
    offset: u64,
}

impl<R: BufRead> Chars<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            encoding: Encoding::Bytes,
            peeked: None,
            ended: false,
            after_cr: false,
            line: 1,
            bytes_read: 0,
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
            self.peeked = None;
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
        while self.peeked.is_none() {
            self.offset = self.bytes_read;
            let Some(c) = self.decode()? else { break };
            self.peeked = match c {
                BYTE_ORDER_MARK => None,
                '\n' if self.after_cr => None,
                '\r' => Some('\n'),
                c => Some(c),
            };
            self.after_cr = c == '\r';
        }
        Ok(self.peeked)
    }

    fn decode(&mut self) -> io::Result<Option<char>> {
        let Some(first) = self.byte_if(|_| true)? else { return Ok(None) };
        if self.bytes_read == 1
            && first >= 0xfe
            && let Some(second) = self.byte_if(|b| Encoding::of(&[first, b]) != Encoding::Bytes)?
        {
            self.encoding = Encoding::of(&[first, second]);
            return Ok(Some(BYTE_ORDER_MARK));
        }
        let c = match self.encoding {
            Encoding::Bytes => self.utf8(first)?,
            Encoding::Utf16Le => self.utf16(first, u16::from_le_bytes)?,
            Encoding::Utf16Be => self.utf16(first, u16::from_be_bytes)?,
        };
        Ok(Some(c.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }

    fn utf8(&mut self, first: u8) -> io::Result<Option<char>> {
        let full_length = first.leading_ones() as usize;
        let mut bytes = [first; 4];
        let mut length = 1;
        while length < full_length
            && full_length <= bytes.len()
            && let Some(byte) = self.byte_if(|b| b.leading_ones() == 1)?
        {
            bytes[length] = byte;
            length += 1;
        }
        Ok(match length {
            1 => Some(windows_1250(first)),
            _ => str::from_utf8(&bytes[..length]).ok().and_then(|text| text.chars().next()),
        })
    }

    fn utf16(&mut self, first: u8, unit: fn([u8; 2]) -> u16) -> io::Result<Option<char>> {
        let Some(second) = self.byte_if(|_| true)? else { return Ok(None) };
        let mut units = [unit([first, second]), 0];
        if (0xd800..0xdc00).contains(&units[0])
            && let (Some(third), Some(fourth)) = (self.byte_if(|_| true)?, self.byte_if(|_| true)?)
        {
            units[1] = unit([third, fourth]);
        }
        Ok(char::decode_utf16(units).next().and_then(Result::ok))
    }

    fn byte_if(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        while !self.ended {
            match self.source.fill_buf() {
                Ok([]) => self.ended = true,
                Ok(&[byte, ..]) if wanted(byte) => {
                    self.source.consume(1);
                    self.bytes_read += 1;
                    return Ok(Some(byte));
                }
                Ok(_) => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }
}

impl Chars<&[u8]> {
    /// Decodes text that is already in memory.
    pub fn decode_all(bytes: &[u8]) -> String {
        let mut chars = Chars::new(bytes);
        std::iter::from_fn(|| chars.next_if(|_| true).expect("a slice cannot fail")).collect()
    }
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
    fn stray_bytes_are_windows_1250() {
        assert_eq!(Chars::decode_all(b"\xbcubo\x9a\xa0Nov\xe1k\xff"), "Ľuboš\u{a0}Novák˙");
    }
}
