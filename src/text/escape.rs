//! Keeps foreign text from steering a terminal or hiding from its reader.

use std::ffi::OsStr;
use std::path::Path;

/// Characters that act instead of showing: C0 and C1 controls, and Unicode's invisible ones that
/// reorder, break or pad a line.
pub fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` on one line, with each control character written as an escape.
pub fn harmless(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            c if !is_control(c) => shown.push(c),
            '\t' | '\n' | '\r' => shown.extend(c.escape_default()),
            c if c.is_ascii() => shown += &format!("\\x{:02x}", u32::from(c)),
            c => shown.extend(c.escape_unicode()),
        }
    }
    shown
}

/// `text` for XML or HTML. XML cannot hold most control characters at all, so they are spelled out.
pub fn markup(text: &str) -> String {
    harmless(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// The text that a browser shows for what [`markup`] gave.
pub fn without_markup(html: &str) -> String {
    html.replace("&quot;", "\"").replace("&gt;", ">").replace("&lt;", "<").replace("&amp;", "&")
}

/// A path for people. Bytes that are not UTF-8 are escaped, so that no two paths look alike.
pub fn path(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

/// One word for a shell to paste, whatever it holds.
pub fn shell_word(word: &OsStr) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_./-+=,".contains(c);
    match word.to_str() {
        Some(text) if text.chars().all(is_plain) => text.into(),
        Some(text) if !text.contains(is_control) => format!("'{}'", text.replace('\'', r"'\''")),
        // dash does not know $'...', and would run what follows a quote in it.
        _ => {
            let spelled = |&byte: &u8| match byte.is_ascii() && is_plain(byte.into()) {
                true => char::from(byte).to_string(),
                false => format!("\\0{byte:03o}"),
            };
            let escapes = String::from_iter(word.as_encoded_bytes().iter().map(spelled));
            format!("\"$(printf %b '{escapes}')\"")
        }
    }
}

/// The start of `text` in quotes, for a message.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 32;
    let start: String = text.chars().take(SHOWN).collect();
    let ellipsis = if start.len() < text.len() { "..." } else { "" };
    format!("\"{}{ellipsis}\"", harmless(&start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelled_out_and_letters_stay() {
        assert_eq!(harmless("Ján\x1b[2J\r\n\u{9b}\u{202e}"), r"Ján\x1b[2J\r\n\u{9b}\u{202e}");
    }
}
