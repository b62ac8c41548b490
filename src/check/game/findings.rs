//! What has been found about one project so far.

use std::cmp::Reverse;

use crate::check::intake::submission::Submission;
use crate::check::memory::error::RuntimeError;
use crate::check::results::evidence::Evidence;
use crate::check::results::game_rubric::{Check, Clause, Module};
use crate::check::results::graded::{
    Assignment, CheckId, Fault, FaultId, Graded, Outcome, Skip, Tally,
};

pub struct Finding {
    /// The findings with one topic are told together.
    pub topic: Check,
    /// How many calls it fails.
    pub calls: usize,
    pub fault: Fault,
}

impl Finding {
    pub fn new(check: Check, clause: Clause, evidence: Vec<Evidence>, calls: usize) -> Self {
        let fault =
            Fault::new(FaultId::Game(check, clause), [CheckId::Game(check)].into(), evidence);
        Self { topic: check, calls, fault }
    }

    fn clause(&self) -> Option<&Clause> {
        match &self.fault.id {
            FaultId::Game(_, clause) => Some(clause),
            _ => None,
        }
    }
}

/// How a function did in its calls.
pub struct Score {
    pub function: Check,
    pub tally: Tally,
    pub share: f64,
}

#[derive(Default)]
pub struct Findings {
    found: Vec<Finding>,
    warnings: Vec<Fault>,
    skips: Vec<(Check, Skip)>,
    pub scores: Vec<Score>,
    pub source: Option<String>,
    /// From the README.
    pub group: Option<String>,
    pub notes: Vec<String>,
    /// Reasons for the teacher to look at it.
    pub flags: Vec<String>,
}

impl Findings {
    pub fn add(&mut self, finding: Finding) {
        let is_same = |known: &&mut Finding| {
            known.clause() == finding.clause() && known.clause().is_some_and(Clause::is_shared)
        };
        match self.found.iter_mut().find(is_same) {
            Some(known) => {
                known.fault.costs.extend(finding.fault.costs);
                // It keeps every call of some functions from being made.
                known.calls = usize::MAX;
            }
            None => self.found.push(finding),
        }
    }

    pub fn fail(&mut self, check: Check, clause: Clause, evidence: Vec<Evidence>) {
        self.add(Finding::new(check, clause, evidence, 0));
    }

    /// One fault that says why there is nothing to grade.
    pub fn fail_all(&mut self, reasons: Vec<String>) {
        let mut finding =
            Finding::new(Check::Structure, Clause::NoSources, vec![Evidence::Message(reasons)], 0);
        finding.fault.costs = Check::ALL.map(CheckId::Game).into();
        self.add(finding);
    }

    /// One fault that lists the `lines`, if there are any.
    pub fn list(&mut self, check: Check, clause: Clause, lines: Vec<String>) {
        if !lines.is_empty() {
            self.fail(check, clause, vec![Evidence::Message(lines)]);
        }
    }

    pub fn warn(&mut self, clause: Clause) {
        self.warnings.push(Fault::new(FaultId::Unplayable(clause), [].into(), Vec::new()));
    }

    /// If a fault of the `function` tells this `error` already, it fails `memory` too.
    pub fn charge_to_known(&mut self, function: Check, error: &RuntimeError) -> bool {
        let tells_it = |known: &&mut Finding| {
            let is_unset_name =
                known.clause() == Some(&Clause::NoTerminator) && error.place.is_none();
            known.topic == function
                && (is_unset_name || known.fault.errors().any(|one| one.is_same(error)))
        };
        let known = self.found.iter_mut().find(tells_it);
        known.map(|known| known.fault.costs.insert(CheckId::Game(Check::Memory))).is_some()
    }

    /// Says why this machine could not do all or a part of a check.
    pub fn skip(&mut self, check: Check, reason: impl Into<String>) {
        self.skips.push((check, Skip::Machine(reason.into())));
    }

    /// The same where the project is to blame.
    pub fn forfeit(&mut self, check: Check, reason: impl Into<String>) {
        self.skips.push((check, Skip::Project(reason.into())));
    }

    pub fn merge(&mut self, other: Self) {
        other.found.into_iter().for_each(|finding| self.add(finding));
        self.skips.extend(other.skips);
        self.scores.extend(other.scores);
        self.notes.extend(other.notes);
        self.flags.extend(other.flags);
    }

    pub fn graded(mut self, submission: &Submission) -> Graded {
        let is_skeleton = self.is_skeleton();
        let faults = [together(self.found), self.warnings].concat();
        // A reason that the project is to blame for comes first.
        let skip = |id| {
            self.skips
                .iter()
                .filter(|(check, _)| CheckId::Game(*check) == id)
                .map(|(_, skip)| skip.clone())
                .min()
        };
        let mut graded = Graded::new(submission, Assignment::Game, faults, skip);
        for mark in &mut graded.marks {
            if let Some(score) =
                self.scores.iter().find(|score| CheckId::Game(score.function) == mark.id)
            {
                mark.tally = Some(score.tally);
                // The calls decide, even where their fault could not be told.
                if score.tally.passed < score.tally.cases {
                    mark.outcome = Outcome::Fail;
                }
                if mark.outcome == Outcome::Fail {
                    mark.share = score.share;
                }
            }
            if is_skeleton {
                mark.share = 0.0;
            }
        }
        self.notes.extend(
            is_skeleton
                .then(|| "none of the six functions is written, so no check earns points".into()),
        );
        Graded {
            source: self.source,
            group: self.group,
            notes: self.notes,
            flags: self.flags,
            ..graded
        }
    }

    fn is_skeleton(&self) -> bool {
        let is_unwritten = |function| {
            let costs_it = |one: &&Finding| one.fault.costs.contains(&CheckId::Game(function));
            self.found.iter().filter(costs_it).filter_map(Finding::clause).any(Clause::is_unwritten)
        };
        let functions = Module::ALL.into_iter().flat_map(Module::functions);
        functions.filter(|&function| function != Check::AddRandomTile).all(is_unwritten)
    }
}

/// One fault for each topic. What fails the most calls leads, both within a fault and among them.
fn together(mut found: Vec<Finding>) -> Vec<Fault> {
    found.sort_by_key(|finding| (Reverse(finding.calls), finding.topic));
    let mut leaders: Vec<Finding> = Vec::new();
    for finding in found {
        match leaders.iter_mut().find(|leader| leader.topic == finding.topic) {
            Some(leader) => leader.fault.also.push(finding.fault),
            None => leaders.push(finding),
        }
    }
    leaders.into_iter().map(|leader| leader.fault).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::intake::operand;

    #[test]
    fn a_function_that_fails_a_call_loses_its_points_with_no_fault_told() {
        let tally = Tally { passed: 1, cases: 2 };
        let scores = vec![Score { function: Check::Update, tally, share: 0.0 }];
        let graded = Findings { scores, ..Findings::default() }.graded(&operand("a".as_ref()));
        assert_eq!(graded.points().unwrap().to_string(), "7 of 10");
    }
}
