//! One case, and how a program did in it.

use std::collections::BTreeSet;

use super::compare::judge;
use super::symptom::{Part, Symptom};
use crate::check::causes::Judged;
use crate::check::exec::run::{End, Run};
use crate::check::race::cases::case::Case;
use crate::text::{Forgiven, Strictness};

/// Of stderr, only a prompt is of interest once a run is judged.
const PROMPT_BYTES: usize = 2048;

#[derive(Clone)]
pub struct Attempt {
    pub case: Case,
    pub symptoms: Vec<Symptom>,
    pub forgiven: BTreeSet<Forgiven>,
    /// With no more of its output than can matter.
    pub run: Run,
}

impl Attempt {
    pub fn of(case: &Case, mut run: Run, strictness: Strictness) -> Self {
        let (symptoms, forgiven) = judge(case, &run, strictness);
        let forgiven = if symptoms.is_empty() { forgiven } else { BTreeSet::new() };
        run.stdout.truncate(if symptoms.is_empty() { 0 } else { case.telling_bytes() });
        run.stderr.truncate(PROMPT_BYTES);
        [&mut run.stdout, &mut run.stderr].into_iter().for_each(Vec::shrink_to_fit);
        Self { case: case.clone(), symptoms, forgiven, run }
    }

    /// Whether two builds did the same.
    pub fn ends_like(&self, other: &Self) -> bool {
        (&self.run.end, &self.run.stdout) == (&other.run.end, &other.run.stdout)
    }

    pub fn was_costly(&self) -> bool {
        self.timed_out() || matches!(self.run.end, End::FilledDisk | End::TooManyProcesses)
    }

    pub fn timed_out(&self) -> bool {
        self.run.timed_out()
    }

    /// The smallest case comes first, and hangs come last.
    pub fn rank_as_example(&self) -> impl Ord + use<> {
        (self.timed_out(), self.case.size())
    }

    pub fn has_like(&self, symptom: &Symptom) -> bool {
        self.symptoms.iter().any(|own| own.is_like(symptom))
    }

    /// Whether a good input was accepted, and then did not end with status 0.
    pub fn is_unfinished_race(&self) -> bool {
        let is_ending =
            |symptom: &Symptom| symptom.part == Part::Run && !symptom.clause.is_refusal();
        self.case.race().is_some() && self.symptoms.iter().any(is_ending)
    }

    pub fn is_refused(&self) -> bool {
        self.symptoms.iter().any(|symptom| symptom.clause.is_refusal())
    }
}

impl Judged for Attempt {
    type Symptom = Symptom;

    fn symptoms(&self) -> &[Symptom] {
        &self.symptoms
    }

    fn is_rid_of(&self, symptom: &Symptom) -> bool {
        !self.symptoms.iter().any(|own| own.covers(symptom))
    }

    fn fails_like(&self, other: &Self) -> bool {
        self.symptoms
            .iter()
            .map(|symptom| symptom.clause)
            .eq(other.symptoms.iter().map(|symptom| symptom.clause))
    }
}
