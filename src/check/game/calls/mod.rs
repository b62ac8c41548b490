//! Calling a project's functions: the calls, the driver that makes them, and what is wrong with
//! the answers.

pub mod call;
pub mod driver;
pub mod functions;
pub mod hof_calls;
pub mod hof_judge;
pub mod k_calls;
pub mod k_judge;
pub mod memory;
