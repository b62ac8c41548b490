//! Quantum Racing, the first assignment: two cars, two dice and a track with tunnels.

pub mod ending;
pub mod explain;
pub mod fast_log;
pub mod input;
pub mod log;
mod numbers;
pub mod rng;
mod scout;
mod table;
pub mod track;
pub mod turn;

#[cfg(test)]
mod properties;
