//! Which of the graded scenarios a symptom costs, and how many cases of each passed.

use std::collections::BTreeSet;

use super::case::Case;
use super::rubric::Scenario;
use super::symptom::Symptom;
use super::trial::Trial;
use crate::check::graded::Tally;

pub struct Scoring {
    graded: BTreeSet<Scenario>,
    /// The scenarios with a case that the program did not refuse.
    attempted: BTreeSet<Scenario>,
}

impl Scoring {
    pub fn new(graded: BTreeSet<Scenario>, trials: &[Trial]) -> Self {
        let accepted = trials.iter().filter(|trial| !is_refused(trial));
        Self {
            graded,
            attempted: accepted.flat_map(|trial| &trial.case.belongs).copied().collect(),
        }
    }

    /// A scenario whose every case was refused is lost too. And a symptom is never free: where none
    /// of its own scenarios is graded, those that its case is meant for pay.
    pub fn costs(&self, case: &Case, symptom: &Symptom) -> Vec<Scenario> {
        let unattempted = case.belongs.iter().filter(|scenario| !self.attempted.contains(scenario));
        let mut costs = symptom.costs(case);
        costs.extend(unattempted);
        costs.retain(|scenario| self.graded.contains(scenario));
        if costs.is_empty() && !symptom.is_consequence { case.listed.clone() } else { costs }
    }

    /// The `trials` lack those of the `cases` that were left out, and have the grader's own besides.
    pub fn tally(&self, scenario: Scenario, cases: &[Case], trials: &[Trial]) -> Tally {
        let belongs = |case: &Case| case.belongs.contains(&scenario);
        let mut tally =
            Tally { passed: 0, cases: cases.iter().filter(|case| belongs(case)).count() };
        for trial @ Trial { case, symptoms, .. } in trials {
            let fails = symptoms.iter().any(|one| self.costs(case, one).contains(&scenario));
            if case.name.is_empty() || !belongs(case) {
                tally.cases += usize::from(fails);
            } else if !fails && is_refused(trial) {
                tally.cases -= 1;
            } else {
                tally.passed += usize::from(!fails);
            }
        }
        tally
    }
}

fn is_refused(trial: &Trial) -> bool {
    trial.symptoms.iter().any(|symptom| symptom.clause.is_refusal())
}
