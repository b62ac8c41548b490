//! The symptoms that have no cause yet, and the faults that have been found for the others.

use std::collections::BTreeSet;

use super::shrink;
use crate::check::memory::RuntimeError;
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::judge::scoring::Scoring;
use crate::check::race::judge::symptom::{Part, Symptom};
use crate::check::results::evidence::Evidence;
use crate::check::results::graded::{CheckId, Fault, FaultId};
use crate::check::results::race_rubric::{Clause, Rule, Scenario};

pub struct Causes<'a> {
    /// As they were judged.
    pub attempts: &'a [Attempt],
    /// For each attempt, the symptoms that are still unexplained.
    pub open: Vec<Vec<Symptom>>,
    pub faults: Vec<Fault>,
    scoring: &'a Scoring,
    /// What has been taken since the last fault was concluded.
    costs: BTreeSet<Scenario>,
    failing: BTreeSet<usize>,
    spoiled: BTreeSet<usize>,
    /// Whether the cases' names mean something to the reader.
    names_cases: bool,
}

impl<'a> Causes<'a> {
    pub fn new(attempts: &'a [Attempt], scoring: &'a Scoring, names_cases: bool) -> Self {
        let open = attempts.iter().map(|attempt| attempt.symptoms.clone()).collect();
        let (costs, failing, spoiled) = Default::default();
        Self { attempts, open, faults: Vec::new(), scoring, costs, failing, spoiled, names_cases }
    }

    /// Takes for the next fault the symptoms of one attempt that it `explains`, and returns the first.
    /// A wrong list of tunnels takes along a turn that follows it, and a wrong turn its consequences.
    pub fn take(&mut self, index: usize, explains: impl Fn(&Symptom) -> bool) -> Option<Symptom> {
        let has_list =
            self.open[index].iter().any(|one| one.clause == Clause::TunnelLine && explains(one));
        let explains = |one: &Symptom| {
            explains(one) || (has_list && one.other_rules.contains(&Rule::TunnelLine))
        };
        let has_turn = self.open[index].iter().any(|one| one.part == Part::Turns && explains(one));
        let is_taken = |one: &mut Symptom| explains(one) || (has_turn && one.is_consequence);
        let taken = Vec::from_iter(self.open[index].extract_if(.., is_taken));
        taken.iter().for_each(|symptom| self.charge(index, symptom));
        taken.into_iter().next()
    }

    pub fn take_all(&mut self, explains: impl Fn(&Symptom) -> bool) {
        (0..self.attempts.len()).for_each(|index| _ = self.take(index, &explains));
    }

    pub fn charge(&mut self, index: usize, symptom: &Symptom) {
        self.costs.extend(self.scoring.costs(&self.attempts[index].case, symptom));
        self.failing.insert(index);
    }

    /// Says that whatever else happens in a attempt follows from the next fault.
    pub fn spoil(&mut self, index: usize) {
        self.take(index, |symptom| symptom.part != Part::Tunnels);
        self.spoiled.insert(index);
    }

    pub fn is_spoiled(&self, index: usize) -> bool {
        self.spoiled.contains(&index)
    }

    /// Makes a fault of all that has been taken. With nothing taken, it is a warning.
    pub fn conclude(
        &mut self,
        clause: Clause,
        example: Option<&Case>,
        mut evidence: Vec<Evidence>,
    ) {
        let failing = std::mem::take(&mut self.failing);
        let names =
            Vec::from_iter(failing.iter().map(|&index| self.attempts[index].case.name.clone()));
        evidence.splice(..0, example.map(|case| Evidence::Input(case.input.clone())));
        evidence.extend((self.names_cases && !names.is_empty()).then_some(Evidence::Cases(names)));
        let costs = std::mem::take(&mut self.costs).into_iter().map(CheckId::Race).collect();
        self.faults.push(Fault { id: FaultId::Race(clause), costs, evidence });
    }

    pub fn has_told(&self, error: &RuntimeError) -> bool {
        let mut evidence = self.faults.iter().flat_map(|fault| &fault.evidence);
        evidence.any(|one| matches!(one, Evidence::Error(told) if told == error))
    }

    /// The smallest case with an open symptom that is `wanted`, and what shows it.
    pub fn example(
        &self,
        wanted: impl Fn(usize, &Symptom) -> bool,
    ) -> Option<(Case, Vec<Evidence>)> {
        let all = self.sightings().filter(|&(index, _, symptom)| wanted(index, symptom));
        let (_, case, symptom) = all.min_by_key(|(_, case, _)| shrink::size(case))?;
        Some((case.clone(), symptom.evidence_without_story()))
    }

    /// The open symptoms with their attempts' indices.
    pub fn sightings(&self) -> impl Iterator<Item = (usize, &Case, &Symptom)> {
        let attempts = self.attempts.iter().zip(&self.open).enumerate();
        attempts.flat_map(|(index, (attempt, open))| {
            open.iter().map(move |one| (index, &attempt.case, one))
        })
    }
}
