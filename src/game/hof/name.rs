//! Names: bytes in UTF-8 or Windows-1250 that must fit one field and a C `char[30]`.

use crate::text::{self, Encoding, Spelled};

pub const MOST_BYTES: usize = 29;

/// The name as the score file holds it.
pub fn stored(name: &[u8]) -> Vec<u8> {
    fit(&text::characters(name, Encoding::Bytes)).0
}

/// Makes a field of the characters, and returns it with whether all of them are in it.
pub fn fit(name: &[Spelled]) -> (Vec<u8>, bool) {
    let (mut field, mut whole) = (Vec::new(), true);
    for &(c, bytes) in name {
        let bytes = if c.is_whitespace() { b"_" } else { bytes };
        if text::is_control(c) && !c.is_whitespace() {
            whole = false;
        } else if field.len() + bytes.len() > MOST_BYTES {
            return (field, false);
        } else {
            field.extend(bytes);
        }
    }
    // A line with no name would not read back.
    (if field.is_empty() { b"_".into() } else { field }, whole)
}

/// The name for a terminal that expects UTF-8.
pub fn shown(name: &[u8]) -> String {
    text::harmless(&text::readable(name))
}
