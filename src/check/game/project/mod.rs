//! What a project is as files: finding it, compiling and linking it, and the checks that call none
//! of its functions.

pub mod analysis;
pub mod build;
pub mod find;
pub mod helpers;
pub mod interface;
pub mod link;
pub mod make;
pub mod messages;
pub mod missing;
pub mod other_versions;
pub mod required;
mod unit;
