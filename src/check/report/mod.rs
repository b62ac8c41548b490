//! The formats of a report. Each renders the same results, and decides nothing.

pub mod csv;
pub mod junit;
mod sheet;
pub mod terminal;
mod wording;
