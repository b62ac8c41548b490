//! Finds the line of a memory error, a crash or a hang, for both graders.
//!
//! A sanitized build has the `sanitizers` and `probe.c`. `log` reads what they print, and `locate`
//! turns that into lines of the student's source. `valgrind` and the compiler's `warnings` are two
//! more sources of errors.

pub mod error;
pub mod locate;
pub mod log;
pub mod sanitizers;
pub mod valgrind;
pub mod warnings;
