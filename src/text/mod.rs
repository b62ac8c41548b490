//! Text as people save it, on the way in, and text that stays text, on the way out.

mod chars;
mod compare;
mod decode;
mod escape;
mod forgive;
mod width;

pub use chars::{Chars, file_text};
pub use compare::{Mismatch, shared_start, visible};
pub use decode::{Encoding, Spelled, characters, readable};
pub use escape::{harmless, is_control, markup, path, quoted, shell_word};
pub use forgive::{CleanLines, Forgiven, Strictness, cleaned};
pub use width::{padded, width};
