//! How many columns of a terminal text takes.

use crate::sys::locale;

pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { locale::columns(text) }
}

/// `text` with blanks after it, up to `columns`.
pub fn padded(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

/// `text`, or its start and three dots, in at most so many `columns`.
pub fn cut(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.into();
    }
    let starts = text.char_indices().map(|(end, _)| &text[..end]);
    format!(
        "{}...",
        starts.take_while(|start| width(start) + 3 <= columns).last().unwrap_or_default()
    )
}
