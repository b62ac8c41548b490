//! How many columns of a terminal text takes.

use crate::sys::locale;

pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { locale::columns(text) }
}

/// `text` with blanks after it, up to `columns`.
pub fn padded(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}
