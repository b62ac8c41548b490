//! From bytes to text. Every encoding that the manual promises is in [`characters`].

pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// What the bytes from 0x80 on stand for on a Slovak Windows.
const WINDOWS_1250: &str = "\
    €\u{fffd}‚\u{fffd}„…†‡\u{fffd}‰Š‹ŚŤŽŹ\u{fffd}‘’“”•–—\u{fffd}™š›śťžź\
    \u{a0}ˇ˘Ł¤Ą¦§¨©Ş«¬\u{ad}®Ż°±˛ł´µ¶·¸ąş»Ľ˝ľż\
    ŔÁÂĂÄĹĆÇČÉĘËĚÍÎĎĐŃŇÓÔŐÖ×ŘŮÚŰÜÝŢß\
    ŕáâăäĺćçčéęëěíîďđńňóôőö÷řůúűüýţ˙";

/// The same for the names in a zip that Windows Explorer has made there.
const CODE_PAGE_852: &str = "\
    ÇüéâäůćçłëŐőîŹÄĆÉĹĺôöĽľŚśÖÜŤťŁ×č\
    áíóúĄąŽžĘę¬źČş«»░▒▓│┤ÁÂĚŞ╣║╗╝Żż┐\
    └┴┬├─┼Ăă╚╔╩╦╠═╬¤đĐĎËďŇÍÎě┘┌█▄ŢŮ▀\
    ÓßÔŃńňŠšŔÚŕŰýÝţ´\u{ad}˝˛ˇ˘§÷¸°¨˙űŘř■\u{a0}";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    /// UTF-8, with Windows-1250 for each word that is not.
    Bytes,
    /// UTF-8, with code page 852 for each word that is not.
    Dos,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// The encoding of a file with this `start`.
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
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        }
    }
}

/// A character, with the bytes that spell it.
pub type Spelled<'a> = (char, &'a [u8]);

pub fn characters(bytes: &[u8], encoding: Encoding) -> Vec<Spelled<'_>> {
    match encoding {
        Encoding::Bytes => words(bytes, WINDOWS_1250),
        Encoding::Dos => words(bytes, CODE_PAGE_852),
        Encoding::Utf16Le => units(bytes, u16::from_le_bytes),
        Encoding::Utf16Be => units(bytes, u16::from_be_bytes),
    }
}

fn words<'a>(bytes: &'a [u8], code_page: &str) -> Vec<Spelled<'a>> {
    let in_code_page = |byte: u8| match byte.checked_sub(0x80) {
        None => char::from(byte),
        Some(index) => code_page.chars().nth(index.into()).expect("128 characters"),
    };
    let mut all = Vec::with_capacity(bytes.len());
    for word in bytes.split_inclusive(u8::is_ascii_whitespace) {
        match str::from_utf8(word) {
            Ok(text) => {
                all.extend(text.char_indices().map(|(at, c)| (c, &word[at..][..c.len_utf8()])))
            }
            Err(_) => all.extend(word.chunks(1).map(|byte| (in_code_page(byte[0]), byte))),
        }
    }
    all
}

fn units(mut bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<Spelled<'_>> {
    let mut all = Vec::new();
    for c in char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)) {
        let c = c.unwrap_or(char::REPLACEMENT_CHARACTER);
        all.extend(bytes.split_off(..2 * c.len_utf16()).map(|spelling| (c, spelling)));
    }
    all.extend((!bytes.is_empty()).then_some((char::REPLACEMENT_CHARACTER, bytes)));
    all
}

/// The text of a name, a line or a message.
pub fn readable(bytes: &[u8]) -> String {
    characters(bytes, Encoding::Bytes).into_iter().map(|(c, _)| c).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_that_is_not_utf8_is_windows_1250() {
        assert_eq!(
            readable(b"\xbcubo\x9a\xa0Nov\xe1k \xc4\xbdubo\xc5\xa1"),
            "Ľuboš\u{a0}Novák Ľuboš"
        );
    }
}
