//! From checks to points: the teacher's weights, and what a failed check may earn.

use std::collections::BTreeMap;

use super::graded::{Assignment, CheckId, Fault, Graded, Mark, Outcome};
use super::share::LARGEST_SHARE;
use crate::text::quoted;

const LARGEST_WEIGHT: f64 = 1000.0;

#[derive(Clone)]
pub struct Marking {
    pub assignment: Assignment,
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
        Ok(Self { assignment, weights, list: list.map(String::from), is_partial })
    }

    pub fn weight(&self, check: CheckId) -> f64 {
        self.weights[&check]
    }

    pub fn apply(&self, graded: &mut Graded) {
        for mark in &mut graded.marks {
            mark.weight = self.weight(mark.id);
            let is_in_doubt =
                mark.weight > 0.0 && (mark.outcome != Outcome::Pass || mark.is_sampled);
            for flag in &mark.flags {
                if is_in_doubt && !graded.flags.contains(flag) {
                    graded.flags.push(flag.clone());
                }
            }
            if !self.is_partial || mark.outcome != Outcome::Fail {
                mark.shares.clear();
            } else if !mark.shares.is_empty() {
                mark.fraction = mark.sum_of_shares().min(LARGEST_SHARE);
            }
        }
        // The race's faults stay in the order of its rules, since an early one may hide the others.
        if self.assignment == Assignment::Game {
            let lost = |fault: &Fault| -> f64 {
                let checks = Vec::from_iter(fault.parts().flat_map(Fault::lost_checks));
                let marks = graded.marks.iter().filter(|mark| checks.contains(&mark.id));
                marks
                    .filter_map(Mark::points)
                    .fold(0.0, |sum, points| sum + points.possible - points.earned)
            };
            graded.faults.sort_by(|one, other| lost(other).total_cmp(&lost(one)));
        }
    }
}
