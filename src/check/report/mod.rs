//! The formats of a report. Each renders the same results, and decides nothing.

pub mod csv;
pub mod html;
pub mod json;
pub mod junit;
mod sheet;
mod summary;
pub mod terminal;
pub mod upload;
mod wording;
pub mod xlsx;
