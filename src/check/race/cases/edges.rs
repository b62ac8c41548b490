//! The fixed part of the suite: inputs that reach every edge, whatever the seed.
//!
//! Some edges come once in a hundred thousand races, so `edges.txt` keeps inputs that were picked
//! from many random ones, one to a line. Users keep the files made from them: add lines only at the
//! end. `coverage.rs` defines the edges, and proves that they are reached.

use super::case::Case;

#[cfg(test)]
#[path = "coverage.rs"]
mod coverage;

pub fn cases() -> Vec<Case> {
    let case = |(number, line): (usize, &str)| {
        let case = Case::read(line.as_bytes()).expect("each line is an input");
        let name = format!("{}edge-{number}", case.kind.prefix());
        case.named(&name)
    };
    (1..).zip(include_str!("edges.txt").lines()).map(case).collect()
}
