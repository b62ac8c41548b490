//! How much room text takes, and how to fit it into less.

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
    // Some characters take no room, so the width alone sets no limit.
    const MOST_BYTES_A_COLUMN: usize = 8;
    let fits =
        |part: &str, room: usize| part.len() / MOST_BYTES_A_COLUMN <= room && width(part) <= room;
    if fits(text, columns) {
        return text.into();
    }
    let starts = text.char_indices().map(|(end, _)| &text[..end]);
    format!(
        "{}...",
        starts
            .take_while(|start| fits(start, columns.saturating_sub(3)))
            .last()
            .unwrap_or_default()
    )
}

/// The start of a list, and how many more `names` there are.
pub fn first_few(names: &[String]) -> String {
    const NAMED: usize = 8;
    match names.split_at_checked(NAMED) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{}, and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}
