//! K, the second assignment: 2048 with letters. `k`, `hof` and `ui` are the C modules of those
//! names, and `play` is `main.c`.

pub mod hof;
pub mod k;
pub mod ui;

pub(crate) mod play;
pub(crate) mod rng;

#[cfg(test)]
mod properties;
