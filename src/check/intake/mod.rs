mod tree;
pub use tree::{Tree, is_litter};
