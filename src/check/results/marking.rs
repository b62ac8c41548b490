//! From checks to points: the teacher's weights, and the share that a failed check may earn.

use std::collections::BTreeMap;

use super::graded::{Assignment, CheckId, Graded, Outcome};
use crate::text::quoted;

/// A failed check never earns all of its points.
const LARGEST_SHARE: f64 = 0.95;
const LARGEST_WEIGHT: f64 = 1000.0;

#[derive(Clone)]
pub struct Marking {
    weights: BTreeMap<CheckId, f64>,
    /// The value of `--points`.
    pub list: Option<String>,
    pub is_partial: bool,
}

impl Marking {
    /// `list` is like `s4=3,s10=0`. The checks that it does not name keep their weights.
    pub fn new(
        assignment: Assignment,
        list: Option<&str>,
        is_partial: bool,
    ) -> Result<Self, String> {
        let checks = assignment.checks();
        let mut weights = BTreeMap::new();
        for item in list.into_iter().flat_map(|list| list.split(',')) {
            let Some((name, number)) = item.split_once('=') else {
                return Err(format!(
                    "{} is no NAME=NUMBER. A decimal number has a dot",
                    quoted(item)
                ));
            };
            let Some(&check) = checks.iter().find(|check| check.key() == name.trim()) else {
                let names = Vec::from_iter(checks.iter().map(|check| check.key())).join(", ");
                return Err(format!("no check is named {}. The names are {names}", quoted(name)));
            };
            let weight =
                number.trim().parse().ok().filter(|weight| (0.0..=LARGEST_WEIGHT).contains(weight));
            let weight = weight.ok_or_else(|| {
                format!("{name} takes a number from 0 to {LARGEST_WEIGHT}, not {}", quoted(number))
            })?;
            if weights.insert(check, f64::abs(weight)).is_some() {
                return Err(format!("{name} is named twice"));
            }
        }
        for check in checks {
            weights.entry(check).or_insert(check.usual_weight());
        }
        if weights.values().all(|&weight| weight == 0.0) {
            return Err("at least one check must have points".into());
        }
        Ok(Self { weights, list: list.map(String::from), is_partial })
    }

    pub fn weight(&self, check: CheckId) -> f64 {
        self.weights[&check]
    }

    pub fn apply(&self, graded: &mut Graded) {
        for mark in &mut graded.marks {
            mark.weight = self.weight(mark.id);
            if mark.outcome == Outcome::Fail {
                mark.share = if self.is_partial { mark.share.min(LARGEST_SHARE) } else { 0.0 };
            }
        }
    }
}

/// The share of its cases that a check passes, where no constant answer earns anything. Each case
/// comes with its right answer, and with whether it passed.
///
/// For each answer, it counts only the cases whose right answer is another. The worst count decides.
pub fn share<A: Ord>(cases: impl IntoIterator<Item = (A, bool)>) -> f64 {
    let mut by_answer: BTreeMap<A, Vec<bool>> = BTreeMap::new();
    for (answer, has_passed) in cases {
        by_answer.entry(answer).or_default().push(has_passed);
    }
    let passed = |cases: &Vec<bool>| cases.iter().filter(|&&has_passed| has_passed).count();
    let all: usize = by_answer.values().map(Vec::len).sum();
    let all_passed: usize = by_answer.values().map(passed).sum();
    let among_others = |own| (all_passed - passed(own)) as f64 / (all - own.len()).max(1) as f64;
    by_answer.values().map(among_others).reduce(f64::min).unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_answer_earns_nothing_however_often_it_is_right() {
        let right_answers = [true, true, true, true, false, false];
        let share_of = |given: [bool; 6]| {
            share(
                right_answers.into_iter().zip(given).map(|(right, given)| (right, right == given)),
            )
        };
        assert_eq!(share_of([true; 6]), 0.0);
        assert_eq!(share_of([false; 6]), 0.0);
        assert_eq!(share_of([false, true, true, true, false, false]), 0.75);
        assert_eq!(share_of([true, true, true, true, true, false]), 0.5);
    }
}
