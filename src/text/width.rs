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
    if width(text) <= columns {
        return text.into();
    }
    let starts = text.char_indices().map(|(end, _)| &text[..end]);
    format!(
        "{}...",
        starts.take_while(|start| width(start) + 3 <= columns).last().unwrap_or_default()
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
