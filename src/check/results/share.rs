//! What a failed check earns with `--partial`, with the count behind it.

use std::collections::BTreeMap;

/// A failed check never earns all of its points.
pub const LARGEST_SHARE: f64 = 0.95;

#[derive(Clone, Copy)]
pub struct Tally {
    pub passed: usize,
    pub cases: usize,
}

impl Tally {
    pub fn of(passes: impl IntoIterator<Item = bool>) -> Self {
        let count = |tally: Self, has_passed| Self {
            passed: tally.passed + usize::from(has_passed),
            cases: tally.cases + 1,
        };
        passes.into_iter().fold(Self { passed: 0, cases: 0 }, count)
    }
}

#[derive(Clone)]
pub struct Share {
    /// What is judged, and its part of the points, in a check that has several shares.
    pub aspect: Option<(&'static str, u8)>,
    pub tally: Tally,
    /// Which cases the tally counts.
    pub group: String,
    /// Whether cases were not tried after a hang. They count as wrong.
    pub is_cut_short: bool,
}

/// The right answer to a case. A program that always gives one answer passes the cases that have it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    /// With a name for the cases that have another answer.
    Common(&'static str),
    Rare(String),
}

impl Share {
    /// The group in which the fewest pass.
    pub fn worst(groups: impl IntoIterator<Item = (String, Tally)>) -> Option<Self> {
        let shares = groups.into_iter().map(|(group, tally)| Self {
            aspect: None,
            tally,
            group,
            is_cut_short: false,
        });
        shares.min_by(|one, other| one.value().total_cmp(&other.value()))
    }

    /// No constant answer earns anything: for each answer, the cases that have another are a group.
    pub fn of(noun: &str, cases: impl IntoIterator<Item = (Answer, bool)>) -> Option<Self> {
        let mut by_answer: BTreeMap<Answer, Vec<bool>> = BTreeMap::new();
        for (answer, has_passed) in cases {
            by_answer.entry(answer).or_default().push(has_passed);
        }
        let all = Tally::of(by_answer.values().flatten().copied());
        Self::worst(by_answer.into_iter().map(|(answer, own)| {
            let Tally { passed, cases } = Tally::of(own);
            let name = match answer {
                Answer::Common(others) => others,
                Answer::Rare(_) => noun,
            };
            (name.into(), Tally { passed: all.passed - passed, cases: all.cases - cases })
        }))
    }

    /// Its part of the check's points, from 0 to 1.
    pub fn value(&self) -> f64 {
        let part = self.aspect.map_or(1.0, |(_, percent)| f64::from(percent) / 100.0);
        part * self.tally.passed as f64 / self.tally.cases.max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_answer_earns_nothing_however_often_it_is_right() {
        let right_answers = [true, true, true, true, false, false];
        let share_of = |given: [bool; 6]| {
            let case =
                |(right, given)| (Answer::Common(if right { "no" } else { "yes" }), right == given);
            Share::of("", right_answers.into_iter().zip(given).map(case)).unwrap().value()
        };
        assert_eq!(share_of([true; 6]), 0.0);
        assert_eq!(share_of([false; 6]), 0.0);
        assert_eq!(share_of([false, true, true, true, false, false]), 0.75);
        assert_eq!(share_of([true, true, true, true, true, false]), 0.5);
    }
}
