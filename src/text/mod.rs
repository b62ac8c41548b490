//! Text as people save it, on the way in, and text that stays text, on the way out.

mod chars;
mod compare;
mod decode;
mod escape;
mod forgive;
mod letters;
mod nearest;
mod width;

pub use chars::{Chars, file_text};
pub use compare::{Mismatch, shared_start, visible};
pub use decode::{Encoding, Spelled, characters, readable};
pub use escape::{harmless, is_control, markup, path, quoted, shell_word, without_markup};
pub use forgive::{CleanLines, Forgiven, Strictness, cleaned};
pub use letters::{composed, plain_letters};
pub use nearest::{did_you_mean, nearest};
pub use width::{cut, first_few, padded, width};
