//! What has been found about one project so far.

use crate::check::intake::submission::Submission;
use crate::check::results::evidence::Evidence;
use crate::check::results::game_rubric::{Check, Clause};
use crate::check::results::graded::{Assignment, CheckId, Fault, FaultId, Graded};

#[derive(Default)]
pub struct Findings {
    faults: Vec<Fault>,
    skips: Vec<(Check, String)>,
    pub source: Option<String>,
    /// From the README.
    pub group: Option<String>,
    pub notes: Vec<String>,
    /// Reasons for the teacher to look at it.
    pub flags: Vec<String>,
}

impl Findings {
    pub fn fail(&mut self, check: Check, clause: Clause, evidence: Vec<Evidence>) {
        let costs = [CheckId::Game(check)].into();
        self.faults.push(Fault { id: FaultId::Game(check, clause), costs, evidence });
    }

    /// One fault that says why there is nothing to grade.
    pub fn fail_all(&mut self, reasons: Vec<String>) {
        let id = FaultId::Game(Check::Structure, Clause::NoSources);
        let costs = Check::ALL.map(CheckId::Game).into();
        self.faults.push(Fault { id, costs, evidence: vec![Evidence::Message(reasons)] });
    }

    /// One fault that lists the `lines`, if there are any.
    pub fn list(&mut self, check: Check, clause: Clause, lines: Vec<String>) {
        if !lines.is_empty() {
            self.fail(check, clause, vec![Evidence::Message(lines)]);
        }
    }

    /// Says why all or a part of a check could not be done.
    pub fn skip(&mut self, check: Check, reason: impl Into<String>) {
        self.skips.push((check, reason.into()));
    }

    pub fn merge(&mut self, other: Self) {
        self.faults.extend(other.faults);
        self.skips.extend(other.skips);
        self.notes.extend(other.notes);
        self.flags.extend(other.flags);
    }

    pub fn graded(mut self, submission: &Submission) -> Graded {
        self.faults.sort_by(|one, other| one.id.cmp(&other.id));
        let skip =
            |id| Some(self.skips.iter().find(|(check, _)| CheckId::Game(*check) == id)?.1.clone());
        let graded = Graded::new(submission, Assignment::Game, self.faults, skip);
        Graded { source: self.source, notes: self.notes, flags: self.flags, ..graded }
    }
}
