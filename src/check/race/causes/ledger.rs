//! The faults that have been told so far, and the symptoms that have no cause yet.

use std::collections::BTreeSet;

use super::version::Version;
use crate::check::causes::Search;
use crate::check::memory::error::RuntimeError;
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::judge::scoring::Scoring;
use crate::check::race::judge::symptom::Symptom;
use crate::check::results::evidence::{Evidence, Reproduce};
use crate::check::results::graded::{CheckId, Fault, FaultId};
use crate::check::results::race_rubric::Clause;
use crate::check::results::remark::Remark;

/// A symptom, and the index of its attempt.
#[derive(Clone)]
pub struct Instance {
    pub index: usize,
    pub symptom: Symptom,
}

/// A case that shows a fault.
pub struct Example {
    pub case: Case,
    pub symptom: Symptom,
    /// Whether it shows the fault only after some repair.
    pub is_hidden: bool,
}

pub struct Ledger<'a, 'v> {
    pub original: &'a Version<'v>,
    /// The attempts that decide the marks.
    pub attempts: &'a [Attempt],
    /// The program after all the repairs.
    pub repaired: &'a Version<'v>,
    /// The symptoms that are left after the repairs, and that no fault has taken.
    pub open: Vec<Instance>,
    pub faults: Vec<Fault>,
    /// For each fault, the scenarios that it loses by itself, and not only through what follows it.
    direct_costs: Vec<BTreeSet<CheckId>>,
    scoring: &'a Scoring,
    /// Whether the cases' names mean something to the reader.
    names_cases: bool,
}

impl<'a, 'v> Ledger<'a, 'v> {
    pub fn new(
        original: &'a Version<'v>,
        attempts: &'a [Attempt],
        search: &'a Search<Version<'v>>,
        scoring: &'a Scoring,
        names_cases: bool,
    ) -> Self {
        let open = Instance::all(&search.attempts);
        Self {
            original,
            attempts,
            repaired: &search.program,
            open,
            faults: Vec::new(),
            direct_costs: Vec::new(),
            scoring,
            names_cases,
        }
    }

    pub fn case(&self, index: usize) -> &'a Case {
        &self.attempts[index].case
    }

    pub fn take(&mut self, is_wanted: impl Fn(&Instance) -> bool) -> Vec<Instance> {
        self.open.extract_if(.., |one| is_wanted(one)).collect()
    }

    /// The symptoms on inputs outside a range that the program is known not to check. Whatever it
    /// does with such a number belongs to the fault of that check.
    pub fn take_unchecked(&mut self) -> Vec<Instance> {
        let clauses = self.open.iter().map(|instance| instance.symptom.clause);
        let missing = BTreeSet::from_iter(clauses.filter(|clause| clause.is_missing_range_check()));
        self.take(|instance| {
            instance.symptom.other_clauses.iter().any(|other| missing.contains(other))
        })
    }

    /// The same symptom in the program as it was handed in, if that has it.
    pub fn as_handed_in(&self, instance: &Instance) -> Option<&'a Symptom> {
        self.attempts[instance.index].symptoms.iter().find(|one| one.is_like(&instance.symptom))
    }

    /// The smallest of the `instances`, and if possible one that the student can see unaided.
    pub fn example<'i>(
        &self,
        instances: impl IntoIterator<Item = &'i Instance>,
    ) -> Option<(usize, Example)> {
        let rank = |one: &&Instance| {
            (
                one.symptom.is_consequence,
                self.as_handed_in(one).is_none(),
                self.attempts[one.index].rank_as_example(),
            )
        };
        let best = instances.into_iter().min_by_key(rank)?;
        let own = self.as_handed_in(best);
        let (case, symptom) = (self.case(best.index).clone(), own.unwrap_or(&best.symptom).clone());
        Some((best.index, Example { case, symptom, is_hidden: own.is_none() }))
    }

    /// Adds a fault that costs what its `instances` do. If that is nothing, it is a warning.
    pub fn add(
        &mut self,
        clause: Clause,
        instances: &[Instance],
        mut evidence: Vec<Evidence>,
        command: Option<Reproduce>,
    ) {
        let (mut costs, mut direct_costs) = (BTreeSet::new(), BTreeSet::new());
        for Instance { index, symptom } in instances {
            for scenario in self.scoring.costs(self.case(*index), symptom) {
                let is_side_effect =
                    symptom.is_consequence || (symptom.turn.is_some() && !scenario.judges_turns());
                if self.scoring.is_lost(scenario) {
                    costs.insert(CheckId::Race(scenario));
                }
                // A race that ends at the wrong turn has no right summary.
                if !is_side_effect || clause == Clause::Finish {
                    direct_costs.insert(CheckId::Race(scenario));
                }
            }
        }
        let indices = BTreeSet::from_iter(instances.iter().map(|one| one.index));
        let names =
            Vec::from_iter(indices.into_iter().filter_map(|index| self.case(index).name.clone()));
        if self.names_cases && !names.is_empty() {
            evidence.push(Evidence::Cases(names));
        }
        evidence.extend(command.map(Evidence::Reproduce));
        self.faults.push(Fault::new(FaultId::Race(clause), costs, evidence));
        self.direct_costs.push(direct_costs);
    }

    /// Adds a fault with a cause that is no rule of the race, shown on one `example`.
    pub fn add_with_cause(
        &mut self,
        clause: Clause,
        instances: &[Instance],
        example: &Example,
        cause: Vec<Evidence>,
        command: Option<Reproduce>,
    ) {
        let mut evidence = vec![Evidence::Input(example.case.input.clone())];
        evidence.extend(cause);
        // The story of the turn would explain a rule that the program has right.
        evidence.extend(
            example
                .symptom
                .evidence
                .iter()
                .filter(|one| !matches!(one, Evidence::Turn(_)))
                .cloned(),
        );
        evidence.extend(example.is_hidden.then_some(Evidence::Remark(Remark::Hidden)));
        self.add(clause, instances, evidence, command);
    }

    pub fn has_told(&self, error: &RuntimeError) -> bool {
        self.faults.iter().flat_map(Fault::errors).any(|told| told.is_same(error))
    }

    pub fn has_fault(&self, clause: Clause) -> bool {
        self.faults.iter().any(|fault| fault.id == FaultId::Race(clause))
    }

    pub fn into_faults(mut self) -> Vec<Fault> {
        // A side effect is not charged where another fault is known to lose that scenario.
        let explained = BTreeSet::from_iter(self.direct_costs.iter().flatten());
        for (fault, direct) in self.faults.iter_mut().zip(&self.direct_costs) {
            if !direct.is_empty() {
                fault.costs.retain(|check| direct.contains(check) || !explained.contains(check));
            }
        }
        let is_hidden = |fault: &Fault| {
            fault.evidence.iter().any(|one| matches!(one, Evidence::Remark(Remark::Hidden)))
        };
        self.faults
            .sort_by_key(|fault| (fault.costs.is_empty(), is_hidden(fault), fault.id.clone()));
        self.faults
    }
}

impl Instance {
    pub fn all(attempts: &[Attempt]) -> Vec<Self> {
        let of = |(index, attempt): (usize, &Attempt)| Self::of(index, &attempt.symptoms);
        attempts.iter().enumerate().flat_map(of).collect()
    }

    pub fn of(index: usize, symptoms: &[Symptom]) -> Vec<Self> {
        symptoms.iter().map(|symptom| Self { index, symptom: symptom.clone() }).collect()
    }
}
