//! Calling a project's functions, and telling what is wrong with the answers.
//!
//! The `driver` makes the `*_calls`, and the `*_judge`s turn each answer into a `verdict`. `functions`
//! tests one function and tries the `repairs` on it, and `memory` makes the calls again under the
//! tools. `faults` tells the results, each with a command from `reproduce`.

mod attempt;
pub mod call;
pub mod driver;
pub mod faults;
pub mod functions;
mod hof_calls;
mod hof_judge;
pub mod k_calls;
mod k_judge;
pub mod memory;
pub mod repairs;
mod reproduce;
pub mod share;
mod verdict;
