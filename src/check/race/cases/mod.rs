//! Where inputs come from: the built-in suite, a teacher's folder, and the hunt for a known fault.
//! Nothing here runs a program.

pub mod case;
pub mod edges;
pub mod events;
pub mod folder;
pub mod goals;
pub mod hunt;
pub mod suite;
