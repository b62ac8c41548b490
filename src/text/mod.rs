//! Text as people save it, on the way in, and text that stays text, on the way out.

mod compare;
mod decode;
mod escape;
mod width;

pub use compare::{Forgiven, Mismatch, Strictness, shared_start, visible};
pub use decode::{Chars, Encoding, readable, windows_1250};
pub use escape::{harmless, is_control, markup, path, quoted, shell_word};
pub use width::{padded, width};
