//! Running things: a program within limits and in its sandbox, the tools, and the failures of the
//! machine. Nothing here knows either assignment.

pub mod compiler;
pub mod host;
pub mod parallel;
pub mod run;
pub mod runner;
pub mod sandbox;
pub mod scratch;
pub mod stopwatch;
pub mod tool;
