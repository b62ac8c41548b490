//! The comments at the end of a saved game, which see to it that a score is recorded exactly once.
//!
//! `# not ranked yet` is written when the game ends, `# ranking, with N rows of NAME in PATH` just
//! before the score file, and `# ranked` just after it. NAME and PATH are escaped as in a URL. After
//! a kill, the count misleads only if another game adds or pushes off a row of that name and score.

use std::ffi::OsString;
use std::fmt;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

const DUE: &str = "# not ranked yet";
const BEGUN: &str = "# ranking, with";
const DONE: &str = "# ranked";

/// Only a game whose last note is `Due` is ranked, so deleting comments cannot rank one twice.
#[derive(Clone, Debug, PartialEq)]
pub enum Ranking {
    Due,
    /// Noted just before the score file is written. If that file now has more rows with this name
    /// and this game's score than `rows_before`, the write took place.
    Begun {
        rows_before: usize,
        name: Vec<u8>,
        scores: PathBuf,
    },
    Done,
}

impl Ranking {
    pub fn last_in(text: &str) -> Option<Self> {
        text.lines().rev().map(str::trim_end).find_map(|line| match line {
            _ if line.ends_with(DUE) => Some(Self::Due),
            DONE => Some(Self::Done),
            _ => {
                let [rows, "rows", "of", name, "in", scores] =
                    Vec::from_iter(line.strip_prefix(BEGUN)?.split_whitespace())[..]
                else {
                    return None;
                };
                let scores = OsString::from_vec(decoded(scores)?).into();
                Some(Self::Begun { rows_before: rows.parse().ok()?, name: decoded(name)?, scores })
            }
        })
    }
}

impl fmt::Display for Ranking {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Due => f.write_str(DUE),
            Self::Begun { rows_before, name, scores } => {
                let scores = encoded(scores.as_os_str().as_encoded_bytes());
                write!(f, "{BEGUN} {rows_before} rows of {} in {scores}", encoded(name))
            }
            Self::Done => f.write_str(DONE),
        }
    }
}

/// As in a URL, so that any bytes make one word.
fn encoded(bytes: &[u8]) -> String {
    let spell = |&byte: &u8| match byte.is_ascii_graphic() && byte != b'%' {
        true => char::from(byte).into(),
        false => format!("%{byte:02X}"),
    };
    bytes.iter().map(spell).collect()
}

fn decoded(word: &str) -> Option<Vec<u8>> {
    let mut parts = word.split('%');
    let mut bytes = Vec::from(parts.next()?);
    for part in parts {
        let (hex, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(hex, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    Some(bytes)
}
