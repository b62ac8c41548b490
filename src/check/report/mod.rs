//! One set of results, and the three ways to print it. They agree because they share it.

pub mod csv;
pub mod junit;
pub mod readable;

pub struct Report {
    pub command: &'static str,
    /// How the run was set up.
    pub preamble: Vec<String>,
    /// The headings after `submission`.
    pub columns: Vec<String>,
    pub class: Vec<Graded>,
}

impl Report {
    pub fn has_failure(&self) -> bool {
        self.class.iter().any(|graded| graded.count(Outcome::Fail) > 0)
    }
}

pub struct Graded {
    pub name: String,
    pub headline: String,
    /// One for each of [`Report::columns`].
    pub cells: Vec<String>,
    pub checks: Vec<Check>,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

impl Graded {
    pub fn count(&self, outcome: Outcome) -> usize {
        self.checks.iter().filter(|check| check.outcome == outcome).count()
    }
}

pub struct Check {
    pub name: String,
    pub outcome: Outcome,
    pub remark: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Pass,
    Fail,
    Skipped,
}

impl Outcome {
    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Skipped => "skipped",
        }
    }
}

/// One distinct fault.
pub struct Finding {
    pub title: String,
    /// Which of [`Graded::checks`] it fails.
    pub checks: Vec<usize>,
    pub lines: Vec<String>,
}
