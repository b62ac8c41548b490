//! The result of one check.

use crate::check::report::Outcome;

#[derive(Clone)]
pub struct Problem {
    pub title: String,
    pub lines: Vec<String>,
}

impl Problem {
    pub fn new(title: impl Into<String>, lines: Vec<String>) -> Self {
        Self { title: title.into(), lines }
    }
}

/// A check passes when it found no problem and nothing was left unchecked.
#[derive(Clone, Default)]
pub struct Verdict {
    pub problems: Vec<Problem>,
    /// Why a part of the check could not be done.
    pub gap: Option<String>,
}

impl Verdict {
    pub fn of(problems: impl IntoIterator<Item = Problem>) -> Self {
        Self { problems: problems.into_iter().collect(), gap: None }
    }

    /// One problem that lists the `lines`, if there are any.
    pub fn listing(title: &str, lines: Vec<String>) -> Self {
        Self::of((!lines.is_empty()).then(|| Problem::new(title, lines)))
    }

    pub fn skipped(reason: impl Into<String>) -> Self {
        Self { problems: Vec::new(), gap: Some(reason.into()) }
    }

    pub fn needs(package: &str) -> Self {
        Self::skipped(format!("install {package} (on Debian: apt install {package})"))
    }

    pub fn and(mut self, other: Self) -> Self {
        self.problems.extend(other.problems);
        Self { problems: self.problems, gap: self.gap.or(other.gap) }
    }

    pub fn outcome(&self) -> Outcome {
        match (&self.problems[..], &self.gap) {
            ([], None) => Outcome::Pass,
            ([], Some(_)) => Outcome::Skipped,
            _ => Outcome::Fail,
        }
    }
}

/// The rules whose condition holds.
pub fn broken<const N: usize>(rules: [(bool, &'static str); N]) -> Vec<&'static str> {
    rules.into_iter().filter_map(|(is_broken, rule)| is_broken.then_some(rule)).collect()
}
