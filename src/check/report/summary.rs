//! What the class as a whole got wrong.

use std::collections::{BTreeMap, BTreeSet};

use crate::check::Report;
use crate::check::results::graded::{Fault, Graded};

/// For each `key`, how many submissions have a fault with it that cost something. The most first.
pub fn tally<K: Ord>(report: &Report, key: impl Fn(&Fault) -> K) -> Vec<(K, usize)> {
    let mut counts = BTreeMap::new();
    for graded in &report.class {
        let costly = graded.faults.iter().filter(|fault| !fault.costs.is_empty());
        BTreeSet::from_iter(costly.map(&key))
            .into_iter()
            .for_each(|key| *counts.entry(key).or_insert(0) += 1);
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}

/// Why the teacher should look at a submission before signing its mark.
pub fn doubts(graded: &Graded) -> Vec<String> {
    let not_graded = graded.host_error.iter().map(|error| format!("not graded: {}", error.0));
    not_graded.chain(graded.flags.iter().cloned()).collect()
}
