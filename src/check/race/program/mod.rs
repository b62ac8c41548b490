//! From a student's files to something that runs: choosing the source, compiling it or an edited
//! copy of it, and running it on the cases.

pub mod attempts;
pub mod choose;
pub mod executable;
pub mod recipe;
pub mod tokens;
