//! How a difference between two outputs is shown.

use super::decode::{Encoding, characters};

/// A line in which two outputs differ. One of them may lack that line.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// Counted from 1.
    pub line: usize,
    /// False where an earlier line is wrong for another reason.
    pub is_first: bool,
    pub expected: Option<Vec<u8>>,
    pub actual: Option<Vec<u8>>,
}

impl Mismatch {
    /// Several times the longest right line. The rest of a longer one is dropped.
    pub const LONGEST_LINE: usize = 8192;

    pub fn new(line: usize, expected: Option<&[u8]>, actual: Option<&[u8]>) -> Self {
        let keep = |text: &[u8]| text[..text.len().min(Self::LONGEST_LINE)].into();
        Self { line, is_first: true, expected: expected.map(keep), actual: actual.map(keep) }
    }

    /// How many bytes the two lines share before they part.
    pub fn column(&self) -> usize {
        let [expected, actual] = [&self.expected, &self.actual].map(|line| line.iter().flatten());
        expected.zip(actual).take_while(|(a, b)| a == b).count()
    }

    /// Both lines around their first difference, in quotes and with every byte visible.
    pub fn excerpts(&self) -> [String; 2] {
        const BEFORE: usize = 40;
        const SHOWN: usize = 70;
        let start = self.column().saturating_sub(BEFORE);
        let cut = if start > 0 { "..." } else { "" };
        [&self.expected, &self.actual].map(|line| match line.as_ref().map(|line| &line[start..]) {
            None => "(no line)".into(),
            Some([]) if start == 0 => "(an empty line)".into(),
            Some(rest) if rest.len() > SHOWN => format!("{cut}\"{}\"...", visible(&rest[..SHOWN])),
            Some(rest) => format!("{cut}\"{}\"", visible(rest)),
        })
    }

    /// One line above the other, with a mark under the first difference.
    pub fn contrast(&self) -> Vec<String> {
        let [expected, actual] = self.excerpts();
        let same = shared_start(&expected, &actual).chars().count();
        let mut lines = vec![
            format!("{} line: {}", if self.is_first { "First wrong" } else { "Wrong" }, self.line),
            format!("  expected {expected}"),
            format!("  actual   {actual}"),
        ];
        lines.extend((same > 0).then(|| format!("           {:same$}^", "")));
        lines
    }
}

pub fn shared_start<'a>(one: &'a str, other: &str) -> &'a str {
    let same = one.chars().zip(other.chars()).take_while(|(a, b)| a == b);
    &one[..same.map(|(c, _)| c.len_utf8()).sum()]
}

/// Latin letters, in UTF-8 or Windows-1250, stay letters. All else outside ASCII is escaped.
pub fn visible(bytes: &[u8]) -> String {
    let show = |(c, spelling): (char, &[u8])| match c.is_alphabetic() && c < '\u{250}' {
        true => c.to_string(),
        false => spelling.escape_ascii().to_string(),
    };
    characters(bytes, Encoding::Bytes).into_iter().map(show).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_stay_and_what_cannot_be_seen_is_escaped() {
        assert_eq!(visible("dĺžka\u{a0}\t\r".as_bytes()), r"dĺžka\xc2\xa0\t\r");
        assert_eq!(visible(b"d\xe5\x9eka\xa0\0"), r"dĺžka\xa0\x00");
    }
}
