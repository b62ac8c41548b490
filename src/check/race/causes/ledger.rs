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
    pub needs_repair: bool,
}

struct Told {
    fault: Fault,
    /// The scenarios that it loses by itself, and not only through what follows it.
    direct_costs: BTreeSet<CheckId>,
    needs_repair: bool,
}

pub struct Ledger<'a, 'v> {
    pub original: &'a Version<'v>,
    /// The attempts that decide the marks.
    pub attempts: &'a [Attempt],
    /// The program after all the repairs.
    pub repaired: &'a Version<'v>,
    /// The symptoms that are left after the repairs, and that no fault has taken.
    pub open: Vec<Instance>,
    told: Vec<Told>,
    told_errors: Vec<RuntimeError>,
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
            told: Vec::new(),
            told_errors: Vec::new(),
            scoring,
            names_cases,
        }
    }

    pub fn case(&self, index: usize) -> &'a Case {
        &self.attempts[index].case
    }

    pub fn take(&mut self, is_wanted: impl Fn(&Instance) -> bool) -> Vec<Instance> {
        self.open.extract_if(.., |instance| is_wanted(instance)).collect()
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
        self.attempts[instance.index].symptoms.iter().find(|own| own.is_like(&instance.symptom))
    }

    /// The smallest of the `instances`, and if possible one that the student can see unaided.
    pub fn example<'i>(
        &self,
        instances: impl IntoIterator<Item = &'i Instance>,
    ) -> Option<(usize, Example)> {
        let rank = |instance: &&Instance| {
            (
                instance.symptom.is_consequence,
                self.as_handed_in(instance).is_none(),
                self.attempts[instance.index].rank_as_example(),
            )
        };
        let best = instances.into_iter().min_by_key(rank)?;
        let own = self.as_handed_in(best);
        let (case, symptom) = (self.case(best.index).clone(), own.unwrap_or(&best.symptom).clone());
        Some((best.index, Example { case, symptom, needs_repair: own.is_none() }))
    }

    /// Adds a fault that costs what its `instances` do.
    pub fn add(
        &mut self,
        clause: Clause,
        instances: &[Instance],
        mut evidence: Vec<Evidence>,
        needs_repair: bool,
        command: Option<Reproduce>,
    ) {
        if needs_repair {
            evidence.push(Evidence::Remark(Remark::Hidden));
        }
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
        let indices = BTreeSet::from_iter(instances.iter().map(|instance| instance.index));
        let names =
            Vec::from_iter(indices.into_iter().filter_map(|index| self.case(index).name.clone()));
        if self.names_cases && !names.is_empty() {
            evidence.push(Evidence::Cases(names));
        }
        evidence.extend(command.map(Evidence::Reproduce));
        let fault = Fault::new(FaultId::Race(clause), costs, evidence);
        self.told.push(Told { fault, direct_costs, needs_repair });
    }

    /// Adds an error that no lost point was traced to. `may_show_it` says whether the attempt with
    /// this index may have that error.
    pub fn warn(
        &mut self,
        clause: Clause,
        mut evidence: Vec<Evidence>,
        command: Option<Reproduce>,
        may_show_it: impl Fn(usize) -> bool,
    ) {
        evidence.extend(command.map(Evidence::Reproduce));
        let mut fault = Fault::new(FaultId::Race(clause), BTreeSet::new(), evidence);
        let has_failed = |index: usize| !self.attempts[index].symptoms.is_empty();
        fault.may_cost =
            (0..self.attempts.len()).any(|index| has_failed(index) && may_show_it(index));
        self.told.push(Told { fault, direct_costs: BTreeSet::new(), needs_repair: false });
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
        evidence.extend(Symptom { story: Vec::new(), ..example.symptom.clone() }.into_evidence());
        self.add(clause, instances, evidence, example.needs_repair, command);
    }

    /// The `errors` as evidence. No warning will repeat them.
    pub fn tell_errors<'e>(
        &mut self,
        errors: impl IntoIterator<Item = &'e RuntimeError>,
    ) -> Vec<Evidence> {
        let errors = Vec::from_iter(errors.into_iter().cloned());
        self.told_errors.extend_from_slice(&errors);
        errors.into_iter().map(Evidence::Error).collect()
    }

    pub fn has_told(&self, error: &RuntimeError) -> bool {
        self.told_errors.iter().any(|told| told.is_same(error))
    }

    pub fn has_fault(&self, clause: Clause) -> bool {
        self.told.iter().any(|told| told.fault.id == FaultId::Race(clause))
    }

    pub fn into_faults(mut self) -> Vec<Fault> {
        // A side effect is not charged where another fault is known to lose that scenario.
        let explained =
            BTreeSet::from_iter(self.told.iter().flat_map(|told| told.direct_costs.clone()));
        for Told { fault, direct_costs, .. } in &mut self.told {
            if !direct_costs.is_empty() {
                fault
                    .costs
                    .retain(|check| direct_costs.contains(check) || !explained.contains(check));
            }
        }
        self.told.sort_by_key(|told| {
            (told.fault.costs.is_empty(), told.needs_repair, told.fault.id.clone())
        });
        self.told.into_iter().map(|told| told.fault).collect()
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
