//! What is wrong in one run, and which scenarios that costs. Nothing here asks why.

pub mod attempt;
pub mod blame;
pub mod compare;
pub mod output;
pub mod scoring;
pub mod symptom;
