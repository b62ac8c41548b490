//! Which of the graded scenarios a symptom costs, and how many cases of each passed.

use std::collections::{BTreeMap, BTreeSet};

use super::attempt::Attempt;
use super::symptom::Symptom;
use crate::check::race::cases::case::{Case, Expected};
use crate::check::results::race_rubric::Scenario;
use crate::check::results::share::{Answer, Share, Tally};
use crate::race::turn::player_of;

pub struct Scoring {
    graded: BTreeSet<Scenario>,
    /// The scenarios with a case that the program did not refuse.
    attempted: BTreeSet<Scenario>,
    lost: BTreeSet<Scenario>,
}

impl Scoring {
    pub fn new(graded: BTreeSet<Scenario>, attempts: &[Attempt]) -> Self {
        let accepted = attempts.iter().filter(|attempt| !attempt.is_refused());
        let attempted = accepted.flat_map(|attempt| &attempt.case.judged_by).copied().collect();
        let mut scoring = Self { graded, attempted, lost: BTreeSet::new() };
        for Attempt { case, symptoms, .. } in attempts {
            for symptom in symptoms {
                scoring.lost.extend(scoring.costs(case, symptom));
            }
        }
        scoring
    }

    pub fn is_lost(&self, scenario: Scenario) -> bool {
        self.lost.contains(&scenario)
    }

    /// A scenario whose every case was refused is lost too. And a symptom is never free: where none
    /// of its own scenarios is graded, those that its case is meant for pay.
    pub fn costs(&self, case: &Case, symptom: &Symptom) -> Vec<Scenario> {
        let unattempted =
            case.judged_by.iter().filter(|scenario| !self.attempted.contains(scenario));
        let mut costs = symptom.costs(case);
        if symptom.clause.is_refusal() {
            costs.extend(unattempted);
        }
        costs.retain(|scenario| self.graded.contains(scenario));
        if costs.is_empty() && !symptom.is_consequence { case.meant_for.clone() } else { costs }
    }

    fn fails(&self, scenario: Scenario, Attempt { case, symptoms, .. }: &Attempt) -> bool {
        symptoms.iter().any(|symptom| self.costs(case, symptom).contains(&scenario))
    }

    /// The `attempts` lack those of the `cases` that were left out, and have the grader's own besides.
    pub fn tally(&self, scenario: Scenario, cases: &[Case], attempts: &[Attempt]) -> Tally {
        let is_judged = |case: &Case| case.judged_by.contains(&scenario);
        let mut tally =
            Tally { passed: 0, cases: cases.iter().filter(|case| is_judged(case)).count() };
        for attempt @ Attempt { case, .. } in attempts {
            let fails = self.fails(scenario, attempt);
            if case.name.is_none() || !is_judged(case) {
                tally.cases += usize::from(fails);
            } else if !fails && attempt.is_refused() {
                tally.cases -= 1;
            } else {
                tally.passed += usize::from(!fails);
            }
        }
        tally
    }

    /// How many cases of each kind fail the `scenario`.
    pub fn failures(&self, scenario: Scenario, attempts: &[Attempt]) -> Vec<(usize, &'static str)> {
        let mut counts = BTreeMap::new();
        for attempt in attempts.iter().filter(|attempt| self.fails(scenario, attempt)) {
            let kind = match attempt.case.race() {
                None => "bad input",
                Some(_) if scenario.judges_refusal() => "good input",
                Some(_) => "race",
            };
            *counts.entry(kind).or_insert(0) += 1;
        }
        counts.into_iter().map(|(kind, count)| (count, kind)).collect()
    }

    /// What a lost scenario earns with `--partial`. Only the cases that no seed changes count, if
    /// there are any.
    pub fn share(&self, scenario: Scenario, cases: &[Case], attempts: &[Attempt]) -> Option<Share> {
        let is_all_seeded = cases.iter().all(|case| case.is_seeded);
        // The edges of scenarios 1 and 2 are all bad inputs, and any race is a good one.
        let takes_any_race =
            scenario.judges_refusal() && !is_all_seeded && cases.iter().any(|case| case.is_seeded);
        let counts = |case: &&Case| {
            (case.judged_by.contains(&scenario) || (takes_any_race && case.race().is_some()))
                && (is_all_seeded || !case.is_seeded)
        };
        // The seed decides which cases of such a kind were still run, so none of them passes.
        let hanging = BTreeSet::from_iter(
            attempts.iter().filter(|attempt| attempt.was_costly()).map(|attempt| attempt.case.kind),
        );
        let by_name =
            BTreeMap::from_iter(attempts.iter().map(|attempt| (&attempt.case.name, attempt)));
        let (mut results, mut is_cut_short) = (Vec::new(), false);
        for case in cases.iter().filter(counts) {
            let is_left_out = hanging.contains(&case.kind)
                && !(scenario.judges_refusal() && case.race().is_some());
            let attempt = by_name.get(&case.name);
            let fails = attempt.is_some_and(|attempt| self.fails(scenario, attempt));
            // Another scenario pays for such a refusal.
            if !is_left_out && !fails && attempt.is_some_and(|attempt| attempt.is_refused()) {
                continue;
            }
            is_cut_short |= is_left_out;
            results.push((right_answer(scenario, case), !is_left_out && !fails));
        }
        Some(Share { is_cut_short, ..Share::of("races", results)? })
    }
}

/// A common answer carries the name of the other cases, since those are what its share counts.
fn right_answer(scenario: Scenario, case: &Case) -> Answer {
    match (scenario, &case.expected) {
        (_, Expected::Rejection(_)) => Answer::Common("good inputs, which must not be refused"),
        _ if scenario.judges_refusal() => Answer::Common("bad inputs, which must be refused"),
        (Scenario::TunnelList, _) if case.input.tunnels.is_empty() => {
            Answer::Common("races with tunnels")
        }
        (Scenario::TunnelList, _) => Answer::Rare(format!("{:?}", case.input.tunnels)),
        (Scenario::Winner, Expected::Log { turns, .. }) => match player_of(*turns) {
            1 => Answer::Common("races that player 2 wins"),
            _ => Answer::Common("races that player 1 wins"),
        },
        _ => Answer::Rare(case.input.on_one_line()),
    }
}
