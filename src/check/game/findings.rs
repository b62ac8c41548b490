//! What has been found about one project so far.

use std::cmp::Reverse;
use std::path::Path;

use crate::check::exec::tool::{excerpt, install};
use crate::check::intake::submission::Submission;
use crate::check::memory::error::RuntimeError;
use crate::check::results::evidence::Evidence;
use crate::check::results::game_rubric::{Check, Clause, Module};
use crate::check::results::graded::{Assignment, CheckId, Fault, FaultId, Graded, Outcome, Skip};
use crate::check::results::share::{Share, Tally};
use crate::text::first_few;

pub struct Finding {
    /// The findings with one topic are told together.
    pub topic: Check,
    pub clause: Clause,
    /// How many calls it fails. One that follows from another has that one's number, to come after it.
    pub calls: usize,
    /// The lines of source that it tells of.
    pub errors: Vec<RuntimeError>,
    /// What a tool said. It becomes evidence once the lines that repeat another finding are gone.
    pub message: Vec<String>,
    pub fault: Fault,
}

impl Finding {
    pub fn new(check: Check, clause: Clause, evidence: Vec<Evidence>, calls: usize) -> Self {
        let id = FaultId::Game(check, clause.clone());
        let fault = Fault::new(id, [CheckId::Game(check)].into(), evidence);
        Self { topic: check, clause, calls, errors: Vec::new(), message: Vec::new(), fault }
    }

    pub fn costs_or_blocks(&self, check: Check) -> bool {
        self.fault.lost_checks().any(|lost| lost == CheckId::Game(check))
    }
}

/// How a function did in its calls.
pub struct Score {
    pub function: Check,
    pub tally: Tally,
    pub shares: Vec<Share>,
    pub is_sampled: bool,
    pub may_vary: bool,
}

#[derive(Default)]
pub struct Findings {
    pub found: Vec<Finding>,
    warnings: Vec<Fault>,
    skips: Vec<(Check, Skip)>,
    pub scores: Vec<Score>,
    /// The functions with a fault that its example, made alone, does not show again.
    pub unrepeatable: Vec<Check>,
    pub source: Option<String>,
    /// From the README.
    pub group: Option<String>,
    pub notes: Vec<String>,
    /// Reasons for the teacher to look at it.
    pub flags: Vec<String>,
    /// Reasons that are about one check.
    check_flags: Vec<(Check, String)>,
    /// Reasons that hold only if their check ends up blocked, and no fault fails it.
    flags_if_blocked: Vec<(Check, String)>,
    /// Reasons that hold if any check loses points.
    pub flags_if_points_lost: Vec<String>,
    /// The folders and sources that could have been meant.
    passed_over: Vec<String>,
    /// The uploads beside the project's zip. They matter only if points are lost.
    unused: Vec<String>,
    /// Those that were graded in their place.
    chosen: Vec<String>,
}

impl Findings {
    pub fn add(&mut self, finding: Finding) {
        let is_same =
            |known: &&mut Finding| known.clause == finding.clause && known.clause.is_shared();
        match self.found.iter_mut().find(is_same) {
            Some(known) => {
                known.fault.take_charges_of(&finding.fault);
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
            self.add(Finding { message: lines, ..Finding::new(check, clause, Vec::new(), 0) });
        }
    }

    /// Asks the teacher for a look, but only if one of the `checks` has points, and does not
    /// pass or got only a sample.
    pub fn flag(&mut self, checks: &[Check], reason: impl ToString) {
        self.check_flags.extend(checks.iter().map(|&check| (check, reason.to_string())));
    }

    /// Records a folder or a source that could have been meant in place of the `chosen` one.
    pub fn pass_over(&mut self, other: &str, chosen: &str) {
        self.passed_over.push(other.into());
        self.choose(chosen);
    }

    /// The same for an upload, unless a folder in it has been passed over.
    pub fn leave_unused(&mut self, upload: &str, chosen: &str) {
        if !self.passed_over.iter().any(|other| Path::new(other).starts_with(upload)) {
            self.unused.push(upload.into());
            self.choose(chosen);
        }
    }

    fn choose(&mut self, chosen: &str) {
        if !self.chosen.iter().any(|known| known == chosen) {
            self.chosen.push(chosen.into());
        }
    }

    pub fn warn(&mut self, clause: Clause) {
        self.warnings.push(Fault::new(FaultId::Unplayable(clause), [].into(), Vec::new()));
    }

    /// If a fault of the `function` tells this `error` already, it fails `memory` too.
    pub fn charge_to_known(&mut self, function: Check, error: &RuntimeError) -> bool {
        let tells_it = |known: &&mut Finding| {
            known.topic == function && known.errors.iter().any(|told| told.is_same(error))
        };
        let Some(known) = self.found.iter_mut().find(tells_it) else { return false };
        known.fault.costs.insert(CheckId::Game(Check::Memory));
        true
    }

    /// Says why this machine could not do all or a part of a check.
    pub fn skip(&mut self, check: Check, reason: impl Into<String>) {
        self.skips.push((check, Skip::Machine(reason.into())));
    }

    /// Only a project that uses curses loses the check from its total, so its row needs a look.
    pub fn skip_without_curses(&mut self, check: Check) {
        self.skip(check, install("libncurses-dev"));
        self.flag(&[check], "it uses curses, which the grading machine does not have");
    }

    /// Says why the project kept all or a part of a check from being done.
    pub fn forfeit(&mut self, check: Check, reason: impl Into<String>) {
        self.skips.push((check, Skip::Project(reason.into())));
    }

    /// The same where our tools or limits may be the cause. The row needs a look, unless a fault costs
    /// the check anyway.
    pub fn forfeit_unproven(&mut self, check: Check, reason: &str) {
        self.forfeit(check, reason);
        self.flags_if_blocked.push((check, format!("{check} earns nothing, since {reason}")));
    }

    /// The same for a function that a changed header keeps from being called.
    pub fn block(&mut self, module: Module, function: Check) {
        self.forfeit(function, "it cannot be called as the course declares it");
        let is_cause = |known: &&mut Finding| {
            let Clause::Changed(own, name) = known.clause else { return false };
            own == module && (name == function.name() || name.starts_with("struct"))
        };
        if let Some(known) = self.found.iter_mut().find(is_cause) {
            known.fault.blocks.insert(CheckId::Game(function));
            // It fails every call, so it leads its topic.
            known.calls = usize::MAX;
        }
    }

    /// Records that the faults which `is_cause` picks have kept a forfeited check from being done.
    pub fn blame(&mut self, check: Check, is_cause: impl Fn(&Finding) -> bool) {
        for finding in self.found.iter_mut().filter(|finding| is_cause(finding)) {
            finding.fault.blocks.insert(CheckId::Game(check));
        }
    }

    pub fn merge(&mut self, other: Self) {
        // By name, so that the compiler notices a new field.
        let Self {
            found,
            warnings,
            skips,
            scores,
            unrepeatable,
            source,
            group,
            notes,
            flags,
            check_flags,
            flags_if_blocked,
            flags_if_points_lost,
            passed_over,
            unused,
            chosen,
        } = other;
        found.into_iter().for_each(|finding| self.add(finding));
        self.warnings.extend(warnings);
        self.skips.extend(skips);
        self.scores.extend(scores);
        self.unrepeatable.extend(unrepeatable);
        self.source = self.source.take().or(source);
        self.group = self.group.take().or(group);
        self.notes.extend(notes);
        self.flags.extend(flags);
        self.check_flags.extend(check_flags);
        self.flags_if_blocked.extend(flags_if_blocked);
        self.flags_if_points_lost.extend(flags_if_points_lost);
        self.passed_over.extend(passed_over);
        self.unused.extend(unused);
        chosen.iter().for_each(|chosen| self.choose(chosen));
    }

    pub fn graded(mut self, submission: &Submission) -> Graded {
        let is_skeleton = self.is_skeleton();
        if self.passed_over.is_empty() {
            self.flags_if_points_lost.extend(self.other_versions());
        } else {
            self.flags.extend(self.other_versions());
        }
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
            let more =
                if mark.outcome == Outcome::Skipped { &self.flags_if_blocked[..] } else { &[] };
            for (check, reason) in self.check_flags.iter().chain(more) {
                if CheckId::Game(*check) == mark.id {
                    mark.flags.push(reason.clone());
                }
            }
            if let Some(score) =
                self.scores.iter().find(|score| CheckId::Game(score.function) == mark.id)
            {
                mark.tally = Some(score.tally);
                mark.is_sampled = score.is_sampled;
                mark.may_vary = score.may_vary;
                // The calls decide, even where their fault could not be told.
                if score.tally.passed < score.tally.cases {
                    (mark.outcome, mark.fraction) = (Outcome::Fail, 0.0);
                    mark.failures.push((score.tally.cases - score.tally.passed, "call"));
                }
                mark.shares = score.shares.clone();
            }
            if mark.outcome != Outcome::Pass && mark.points().is_some() {
                mark.flags.extend_from_slice(&self.flags_if_points_lost);
            }
            if is_skeleton {
                (mark.fraction, mark.shares) = (0.0, Vec::new());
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

    /// One sentence for all of them.
    fn other_versions(&self) -> Option<String> {
        let chosen = first_few(&self.chosen);
        let others = first_few(&[&self.passed_over[..], &self.unused].concat());
        let verb = if self.chosen.len() == 1 { "was" } else { "were" };
        (!others.is_empty()).then(|| {
            format!("several versions could be meant: {chosen} {verb} graded, and not {others}")
        })
    }

    fn is_skeleton(&self) -> bool {
        let is_unwritten = |function| {
            let costs_it =
                |finding: &&Finding| finding.fault.costs.contains(&CheckId::Game(function));
            self.found.iter().filter(costs_it).any(|finding| finding.clause.is_unwritten())
        };
        let functions = Module::ALL.into_iter().flat_map(Module::functions);
        functions.filter(|&function| function != Check::AddRandomTile).all(is_unwritten)
    }
}

/// One fault for each topic. Within it, what fails the most calls leads.
fn together(mut found: Vec<Finding>) -> Vec<Fault> {
    found.sort_by_key(|finding| (Reverse(finding.calls), finding.topic));
    let mut leaders: Vec<Finding> = Vec::new();
    for mut finding in found {
        if !finding.message.is_empty() {
            finding.fault.evidence.insert(0, Evidence::Message(excerpt(&finding.message)));
        }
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
        let scores = vec![Score {
            function: Check::Update,
            tally,
            shares: Vec::new(),
            is_sampled: false,
            may_vary: false,
        }];
        let graded = Findings { scores, ..Findings::default() }.graded(&operand("a".as_ref()));
        assert_eq!(graded.points().unwrap().to_string(), "7 of 10");
    }

    #[test]
    fn a_merge_keeps_each_reason_for_a_look() {
        let mut step =
            Findings { flags_if_points_lost: vec!["a mock".into()], ..Findings::default() };
        step.fail(Check::Update, Clause::WrongBoard, Vec::new());
        step.pass_over("old.c", "k.c");
        step.leave_unused("fix.zip", "k.c");
        let mut all = Findings::default();
        all.merge(step);
        let graded = all.graded(&operand("a".as_ref()));
        let versions = "several versions could be meant: k.c was graded, and not old.c, fix.zip";
        assert_eq!(graded.flags, [versions]);
        assert!(graded.marks.iter().any(|mark| mark.flags == ["a mock"]));
    }
}
