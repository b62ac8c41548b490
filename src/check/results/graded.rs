//! The results of one submission, as data.

use std::collections::BTreeSet;
use std::fmt;

use super::evidence::Evidence;
use super::game_rubric;
use super::input::Input;
use super::race_rubric::{self, Scenario};
use super::share::{Share, Tally};
use crate::check::exec::host::HostError;
use crate::check::intake::submission::Submission;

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

    /// What the reports call a check.
    pub fn check_noun(self) -> &'static str {
        match self {
            Self::Race => "scenario",
            Self::Game => "check",
        }
    }

    pub fn checks(self) -> Vec<CheckId> {
        match self {
            Self::Race => Scenario::all().map(CheckId::Race).into(),
            Self::Game => game_rubric::Check::ALL.map(CheckId::Game).into(),
        }
    }
}

pub struct Graded {
    pub submission: Submission,
    /// The file or the folder of a student's that was graded.
    pub source: Option<String>,
    /// From the README of a K project.
    pub group: Option<String>,
    /// One for each of [`Assignment::checks`].
    pub marks: Vec<Mark>,
    /// The total on the scale of the worksheet, if there is one.
    pub scaled: Option<Points>,
    /// Where Moodle looks for its page.
    pub feedback_folder: Option<String>,
    /// The one to mend first leads.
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
        skip: impl Fn(CheckId) -> Option<Skip>,
    ) -> Self {
        let check = |id| {
            let skip = skip(id);
            let outcome = match skip {
                _ if faults.iter().any(|fault| fault.all_costs().contains(&id)) => Outcome::Fail,
                Some(_) => Outcome::Skipped,
                None => Outcome::Pass,
            };
            let fraction = if outcome == Outcome::Pass { 1.0 } else { 0.0 };
            Mark {
                id,
                outcome,
                skip,
                tally: None,
                weight: id.usual_weight(),
                fraction,
                shares: Vec::new(),
                flags: Vec::new(),
                is_sampled: false,
                may_vary: false,
                failures: Vec::new(),
            }
        };
        let marks = assignment.checks().into_iter().map(check).collect();
        Self {
            submission: submission.clone(),
            source: None,
            group: None,
            marks,
            scaled: None,
            feedback_folder: None,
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

    /// None where no check counts.
    pub fn points(&self) -> Option<Points> {
        // Weights such as 0.1 and 0.2 would not add up to a short number.
        let sum = |one: f64, other: f64| ((one + other) * 1e6).round() / 1e6;
        self.marks.iter().filter_map(Mark::points).reduce(|total, more| Points {
            earned: sum(total.earned, more.earned),
            possible: sum(total.possible, more.possible),
        })
    }

    /// The checks that do not count, since this machine cannot run them.
    pub fn left_out(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(|mark| {
            mark.outcome == Outcome::Skipped && matches!(mark.skip, Some(Skip::Machine(_)))
        })
    }

    /// Whether there was no program to run, so that one fault says it all.
    pub fn never_ran(&self) -> bool {
        use {game_rubric::Clause::NoSources, race_rubric::Clause::Compile};
        matches!(
            self.faults[..],
            [Fault { id: FaultId::Race(Compile) | FaultId::Game(_, NoSources), .. }]
        )
    }

    pub fn parts(&self) -> impl Iterator<Item = &Fault> {
        self.faults.iter().flat_map(Fault::parts)
    }

    pub fn faults_of(&self, check: CheckId) -> impl Iterator<Item = &Fault> {
        self.parts().filter(move |fault| fault.costs.contains(&check))
    }
}

#[derive(Clone, Copy)]
pub struct Points {
    pub earned: f64,
    pub possible: f64,
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {}", self.earned, self.possible)
    }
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

    pub fn usual_weight(self) -> f64 {
        match self {
            Self::Race(scenario) => scenario.points(),
            Self::Game(check) => check.points(),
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
    pub skip: Option<Skip>,
    pub tally: Option<Tally>,
    /// How many cases of each kind failed, such as 2 of "good input".
    pub failures: Vec<(usize, &'static str)>,
    pub weight: f64,
    /// The part of its weight that it earns, from 0 to 1.
    pub fraction: f64,
    /// What the fraction is made of, for a check that fails under `--partial`.
    pub shares: Vec<Share>,
    /// Reasons to look at the row, which hold only if the check has points and is not sure to pass.
    pub flags: Vec<String>,
    /// Whether it got only some of its cases.
    pub is_sampled: bool,
    /// Whether a function of K has undefined behaviour.
    pub may_vary: bool,
}

/// Why all or a part of a check could not be done.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    /// The check earns nothing.
    Project(String),
    /// The check is left out of the total.
    Machine(String),
    NoCases,
}

impl Skip {
    pub fn reason(&self) -> &str {
        match self {
            Self::Project(reason) | Self::Machine(reason) => reason,
            Self::NoCases => "no cases",
        }
    }
}

impl Mark {
    /// For people. The formats for machines call both kinds of skip "skipped".
    pub fn word(&self) -> &'static str {
        match (self.outcome, &self.skip) {
            (Outcome::Skipped, Some(Skip::Project(_))) => "blocked",
            (Outcome::Skipped, _) => "left out",
            (outcome, _) => outcome.word(),
        }
    }

    pub fn sum_of_shares(&self) -> f64 {
        self.shares.iter().map(Share::value).sum()
    }

    pub fn points(&self) -> Option<Points> {
        let counts = match self.outcome {
            Outcome::Pass | Outcome::Fail => true,
            Outcome::Skipped => matches!(self.skip, Some(Skip::Project(_))),
            Outcome::NotGraded => false,
        };
        // A share goes down to whole hundredths, so that it never becomes all of the points.
        let hundredths = (self.weight * self.fraction * 100.0 + 1e-9).floor();
        let earned = if self.fraction < 1.0 { hundredths / 100.0 } else { self.weight };
        counts.then_some(Points { earned, possible: self.weight })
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
    /// Whether a warning is of an error that a failed case may have too.
    pub may_cost: bool,
    /// The checks that it keeps from running.
    pub blocks: BTreeSet<CheckId>,
    pub evidence: Vec<Evidence>,
    /// What else is wrong in the same place, such as in one function of K.
    pub also: Vec<Fault>,
}

impl Fault {
    pub fn new(id: FaultId, costs: BTreeSet<CheckId>, evidence: Vec<Evidence>) -> Self {
        Self { id, costs, may_cost: false, blocks: BTreeSet::new(), evidence, also: Vec::new() }
    }

    /// Itself, and what is told with it.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.also)
    }

    /// The rules that it breaks. In K, each check is a rule.
    pub fn rules(&self) -> Vec<&'static str> {
        let rule = |check: &CheckId| match check {
            CheckId::Game(check) => Some(check.name()),
            CheckId::Race(_) => None,
        };
        let checks = Vec::from_iter(self.costs.iter().filter_map(rule));
        let has_no_sources = matches!(self.id, FaultId::Game(_, game_rubric::Clause::NoSources));
        if checks.is_empty() || has_no_sources { vec![self.id.rule()] } else { checks }
    }

    /// The checks that it fails or blocks.
    pub fn lost_checks(&self) -> impl Iterator<Item = CheckId> {
        self.costs.union(&self.blocks).copied()
    }

    /// Takes on what the `other` fails and blocks, where the two are told as one.
    pub fn take_charges_of(&mut self, other: &Self) {
        self.costs.extend(&other.costs);
        self.blocks.extend(&other.blocks);
    }

    pub fn all_costs(&self) -> BTreeSet<CheckId> {
        self.parts().flat_map(|part| &part.costs).copied().collect()
    }

    /// The first race that shows it, if one does.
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
    /// A warning about a K project's own dialogue, which no check is about.
    Unplayable(game_rubric::Clause),
}

impl FaultId {
    pub fn rule(&self) -> &'static str {
        match self {
            Self::Race(clause) => clause.rule().id(),
            Self::Game(check, _) => check.name(),
            Self::Unplayable(_) => "playable",
        }
    }

    /// For the race, what the rule demands. For K, what is wrong.
    pub fn sentence(&self) -> String {
        match self {
            Self::Race(clause) => clause.sentence().into(),
            Self::Game(_, clause) | Self::Unplayable(clause) => clause.to_string(),
        }
    }
}
