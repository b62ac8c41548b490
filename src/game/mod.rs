//! K, the second assignment: 2048 with letters.

pub mod hof;
pub mod k;
pub mod ui;

pub(crate) mod plain;
pub(crate) mod play;
mod ranking;
pub(crate) mod rng;
mod saved;
pub(crate) mod screen;
mod script;
mod session;

#[cfg(test)]
mod properties;
