//! One thing that is wrong in one run of a race.

use super::case::Case;
use super::rubric::{Clause, Rule, Scenario};
use crate::check::evidence::Evidence;
use crate::race::turn::Turn;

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
    pub rivals: Vec<Rule>,
    pub evidence: Vec<Evidence>,
}

impl Symptom {
    pub fn new(clause: Clause, part: Part, evidence: Vec<Evidence>) -> Self {
        Self { clause, part, turn: None, rivals: Vec::new(), evidence }
    }

    pub fn in_turn(clause: Clause, turn: &Turn) -> Self {
        Self { turn: Some(*turn), ..Self::new(clause, Part::Turns, Vec::new()) }
    }

    /// The scenarios that it fails. A wrong turn in a case that is not about turns costs the
    /// scenario of its rule.
    pub fn costs(&self, case: &Case) -> Vec<Scenario> {
        let mut costs = case.scenarios.clone();
        costs.retain(|scenario| self.part == Part::Run || scenario.judges_turns());
        match (self.part, self.clause.rule()) {
            (Part::Tunnels, _) => return vec![Scenario::TunnelList],
            (Part::Winner, _) => return vec![Scenario::Winner],
            (Part::Visits, _) => return vec![Scenario::Statistics],
            (Part::Run, Rule::Parameters) => costs.push(Scenario::Parameters),
            (Part::Run, Rule::TunnelCheck) => costs.push(Scenario::TunnelValidation),
            (Part::Turns, Rule::Winner) if self.rivals.is_empty() => costs.push(Scenario::Winner),
            _ if !costs.is_empty() => {}
            (_, Rule::Swap) => costs.push(Scenario::Swaps),
            (_, Rule::Teleport) => costs.push(Scenario::Teleports),
            (_, Rule::Elimination) => costs.push(Scenario::Eliminations),
            _ => costs.push(Scenario::PlainRaces),
        }
        costs
    }
}
