//! From the symptoms of a program to its faults, each with its cause and a small example.

pub mod explain;
pub mod group;
pub mod memory_faults;
pub mod memory_pass;
pub mod open;
pub mod returns;
pub mod shrink;
pub mod slips;
