//! Where inputs come from: the built-in suite, and a teacher's folder.
//! Nothing here runs a program.

pub mod case;
pub mod edges;
pub mod events;
pub mod folder;
pub mod goals;
pub mod suite;
