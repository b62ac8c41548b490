//! The results of grading, as data.

use std::collections::BTreeSet;

use super::evidence::Evidence;
use super::game_rubric;
use super::input::Input;
use super::race_rubric::{self, Scenario};
use crate::check::exec::host::HostError;
use crate::check::intake::submission::Submission;
use crate::check::memory::error::RuntimeError;

#[derive(Clone, Copy, PartialEq)]
pub enum Assignment {
    Race,
    Game,
}

impl Assignment {
    pub fn command(self) -> &'static str {
        match self {
            Self::Race => "race check",
            Self::Game => "game check",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Race => "Quantum Racing",
            Self::Game => "K",
        }
    }

    pub fn checks(self) -> Vec<CheckId> {
        match self {
            Self::Race => Scenario::all().map(CheckId::Race).into(),
            Self::Game => game_rubric::Check::ALL.map(CheckId::Game).into(),
        }
    }
}

pub struct Report {
    pub assignment: Assignment,
    /// How the grading was set up, a sentence to a line.
    pub setup: Vec<String>,
    pub class: Vec<Graded>,
}

impl Report {
    pub fn has_failure(&self) -> bool {
        self.class.iter().any(|graded| graded.count(Outcome::Fail) > 0)
    }
}

pub struct Graded {
    pub submission: Submission,
    /// The file or the folder of a student's that was graded.
    pub source: Option<String>,
    /// One for each of [`Assignment::checks`].
    pub marks: Vec<Mark>,
    /// The most basic first.
    pub faults: Vec<Fault>,
    pub notes: Vec<String>,
    /// Reasons for the teacher to look at it before signing.
    pub flags: Vec<String>,
    /// Why it is not graded.
    pub host_error: Option<HostError>,
}

impl Graded {
    /// A check fails if a fault costs it. `skip` says why a check was not done in full.
    pub fn new(
        submission: &Submission,
        assignment: Assignment,
        faults: Vec<Fault>,
        skip: impl Fn(CheckId) -> Option<String>,
    ) -> Self {
        let check = |id| {
            let skip = skip(id);
            let outcome = match skip {
                _ if faults.iter().any(|fault| fault.costs.contains(&id)) => Outcome::Fail,
                Some(_) => Outcome::Skipped,
                None => Outcome::Pass,
            };
            Mark { id, outcome, skip, tally: None }
        };
        let marks = assignment.checks().into_iter().map(check).collect();
        Self {
            submission: submission.clone(),
            source: None,
            marks,
            faults,
            notes: Vec::new(),
            flags: Vec::new(),
            host_error: None,
        }
    }

    pub fn not_at_all(submission: &Submission, assignment: Assignment, error: HostError) -> Self {
        let mut graded = Self::new(submission, assignment, Vec::new(), |_| None);
        graded.marks.iter_mut().for_each(|check| check.outcome = Outcome::NotGraded);
        Self { host_error: Some(error), ..graded }
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.marks.iter().filter(|check| check.outcome == outcome).count()
    }

    /// None where no check has points.
    pub fn points(&self) -> Option<Points> {
        self.marks.iter().filter_map(Mark::points).reduce(|sum, more| Points {
            earned: sum.earned + more.earned,
            possible: sum.possible + more.possible,
        })
    }

    pub fn faults_of(&self, check: CheckId) -> impl Iterator<Item = &Fault> {
        self.faults.iter().filter(move |fault| fault.costs.contains(&check))
    }
}

#[derive(Clone, Copy)]
pub struct Points {
    pub earned: f64,
    pub possible: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckId {
    Race(Scenario),
    Game(game_rubric::Check),
}

impl CheckId {
    /// Its name in the formats for machines.
    pub fn key(self) -> String {
        match self {
            Self::Race(scenario) => format!("s{}", scenario.number()),
            Self::Game(check) => check.name().into(),
        }
    }

    pub fn title(self) -> String {
        match self {
            Self::Race(scenario) => format!("{} {}", scenario.number(), scenario.title()),
            Self::Game(check) => check.name().into(),
        }
    }
}

/// The result of one check.
pub struct Mark {
    pub id: CheckId,
    pub outcome: Outcome,
    /// Why all or a part of it could not be done.
    pub skip: Option<String>,
    pub tally: Option<Tally>,
}

#[derive(Clone, Copy)]
pub struct Tally {
    pub passed: usize,
    pub cases: usize,
}

impl Mark {
    pub fn points(&self) -> Option<Points> {
        let CheckId::Race(scenario) = self.id else { return None };
        let possible = scenario.points();
        match self.outcome {
            Outcome::Pass => Some(Points { earned: possible, possible }),
            Outcome::Fail => Some(Points { earned: 0.0, possible }),
            Outcome::Skipped | Outcome::NotGraded => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Pass,
    Fail,
    Skipped,
    NotGraded,
}

impl Outcome {
    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Skipped => "skipped",
            Self::NotGraded => "not graded",
        }
    }
}

#[derive(Clone)]
pub struct Fault {
    pub id: FaultId,
    /// The checks that it fails.
    pub costs: BTreeSet<CheckId>,
    pub evidence: Vec<Evidence>,
}

impl Fault {
    pub fn errors(&self) -> impl Iterator<Item = &RuntimeError> {
        self.evidence.iter().filter_map(|evidence| match evidence {
            Evidence::Error(error) => Some(error),
            _ => None,
        })
    }

    /// The race that shows it, if one does.
    pub fn input(&self) -> Option<&Input> {
        self.evidence.iter().find_map(|evidence| match evidence {
            Evidence::Input(input) => Some(input),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaultId {
    Race(race_rubric::Clause),
    Game(game_rubric::Check, game_rubric::Clause),
}

impl FaultId {
    pub fn rule(&self) -> &'static str {
        match self {
            Self::Race(clause) => clause.rule().id(),
            Self::Game(check, _) => check.name(),
        }
    }

    /// For the race, what the rule demands. For K, what is wrong.
    pub fn sentence(&self) -> String {
        match self {
            Self::Race(clause) => clause.sentence().into(),
            Self::Game(_, clause) => clause.to_string(),
        }
    }
}
