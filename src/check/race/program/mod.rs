//! From a student's files to something that runs: choosing the source, compiling it, and the shell
//! command with which the student can do the same.

pub mod choose;
pub mod executable;
pub mod recipe;
pub mod reproduce;
pub mod sanitized;
