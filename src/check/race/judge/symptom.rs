//! One thing that is wrong in one run of a race.

use crate::check::race::cases::case::Case;
use crate::check::results::evidence::Evidence;
use crate::check::results::race_rubric::{Clause, Rule, Scenario};
use crate::race::turn::Turn;
use crate::text::Mismatch;

/// Where a symptom shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// The exit status, a crash or a broken limit.
    Run,
    Tunnels,
    Turns,
    Winner,
    Visits,
}

#[derive(Clone)]
pub struct Symptom {
    pub clause: Clause,
    pub part: Part,
    /// The turn that went wrong, which may have looked right itself.
    pub turn: Option<Turn>,
    /// Rules whose breaking could have led to the same line.
    pub other_rules: Vec<Rule>,
    /// Whether an earlier symptom of the same run may be all that is behind it.
    pub is_consequence: bool,
    pub evidence: Vec<Evidence>,
}

impl Symptom {
    pub fn new(clause: Clause, part: Part, evidence: Vec<Evidence>) -> Self {
        Self { clause, part, turn: None, other_rules: Vec::new(), is_consequence: false, evidence }
    }

    pub fn in_turn(clause: Clause, turn: &Turn) -> Self {
        Self { turn: Some(*turn), ..Self::new(clause, Part::Turns, Vec::new()) }
    }

    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.evidence.iter().find_map(|evidence| match evidence {
            Evidence::Stdout(mismatch) => Some(mismatch),
            _ => None,
        })
    }

    /// For a cause that is no rule of the race. The story of the turn would explain a rule that the
    /// program has right.
    pub fn evidence_without_story(&self) -> Vec<Evidence> {
        self.evidence.iter().filter(|one| !matches!(one, Evidence::Turn(_))).cloned().collect()
    }

    /// The scenarios that it fails, by the rubric.
    pub fn costs(&self, case: &Case) -> Vec<Scenario> {
        let mut costs = case.belongs.clone();
        if case.race().is_none() {
            return costs;
        }
        if self.clause.is_refusal() {
            // Input on a limit is what scenarios 1 and 2 are about, so only they pay for it.
            costs.retain(|scenario| scenario.judges_refusal() || !case.is_on_a_limit());
            let is_about_tunnels = self.clause == Clause::ValidTunnels;
            costs.push(if is_about_tunnels {
                Scenario::TunnelValidation
            } else {
                Scenario::Parameters
            });
            return costs;
        }
        costs.retain(|&scenario| match self.part {
            Part::Run => !scenario.judges_refusal(),
            Part::Tunnels => scenario == Scenario::TunnelList,
            Part::Turns => scenario.judges_turns(),
            Part::Winner => scenario == Scenario::Winner,
            Part::Visits => scenario == Scenario::Statistics,
        });
        costs
    }
}
