//! Which of the graded scenarios a symptom costs, and how many cases of each passed.

use std::collections::BTreeSet;

use super::attempt::Attempt;
use super::symptom::Symptom;
use crate::check::race::cases::case::Case;
use crate::check::results::graded::Tally;
use crate::check::results::race_rubric::Scenario;

pub struct Scoring {
    graded: BTreeSet<Scenario>,
    /// The scenarios with a case that the program did not refuse.
    attempted: BTreeSet<Scenario>,
}

impl Scoring {
    pub fn new(graded: BTreeSet<Scenario>, attempts: &[Attempt]) -> Self {
        let accepted = attempts.iter().filter(|attempt| !is_refused(attempt));
        Self {
            graded,
            attempted: accepted.flat_map(|attempt| &attempt.case.belongs).copied().collect(),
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

    /// The `attempts` lack those of the `cases` that were left out, and have the grader's own besides.
    pub fn tally(&self, scenario: Scenario, cases: &[Case], attempts: &[Attempt]) -> Tally {
        let belongs = |case: &Case| case.belongs.contains(&scenario);
        let mut tally =
            Tally { passed: 0, cases: cases.iter().filter(|case| belongs(case)).count() };
        for attempt @ Attempt { case, symptoms, .. } in attempts {
            let fails = symptoms.iter().any(|one| self.costs(case, one).contains(&scenario));
            if case.name.is_empty() || !belongs(case) {
                tally.cases += usize::from(fails);
            } else if !fails && is_refused(attempt) {
                tally.cases -= 1;
            } else {
                tally.passed += usize::from(!fails);
            }
        }
        tally
    }
}

fn is_refused(attempt: &Attempt) -> bool {
    attempt.symptoms.iter().any(|symptom| symptom.clause.is_refusal())
}
