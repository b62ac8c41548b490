//! One thing that is wrong in one run of a race.

use super::output::Line;
use crate::check::exec::run::End;
use crate::check::race::cases::case::Case;
use crate::check::results::evidence::Evidence;
use crate::check::results::race_rubric::{Clause, Scenario};
use crate::check::results::remark::Remark;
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

/// A place in an output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 0.
    column: usize,
}

impl Spot {
    pub const END: Self = Self { line: usize::MAX, column: 0 };

    pub fn after(printed: &[u8]) -> Self {
        let lines = || printed.rsplit(|&byte| byte == b'\n');
        Self { line: lines().count(), column: lines().next().map_or(0, <[u8]>::len) }
    }

    pub fn end_of_line(self) -> Self {
        Self { column: usize::MAX, ..self }
    }
}

#[derive(Clone)]
pub struct Symptom {
    pub clause: Clause,
    pub part: Part,
    /// The turn that went wrong, which may have looked right itself.
    pub turn: Option<Turn>,
    /// Clauses whose breaking could have led to the same line.
    pub other_clauses: Vec<Clause>,
    /// Whether an earlier symptom of the same run may be all that is behind it.
    pub is_consequence: bool,
    /// The expected exit status, and the actual one if that is wrong.
    pub status: Option<(u8, i32)>,
    pub stdout: Option<Mismatch>,
    pub stderr: Option<Mismatch>,
    /// The turns that a report tells in words.
    pub story: Vec<Turn>,
    /// How the run ended, if it crashed or broke a limit.
    pub end: Option<End>,
    pub remark: Option<Remark>,
}

impl Symptom {
    pub fn new(clause: Clause, part: Part) -> Self {
        Self {
            clause,
            part,
            turn: None,
            other_clauses: Vec::new(),
            is_consequence: false,
            status: None,
            stdout: None,
            stderr: None,
            story: Vec::new(),
            end: None,
            remark: None,
        }
    }

    pub fn in_turn(clause: Clause, turn: &Turn) -> Self {
        Self { turn: Some(*turn), ..Self::new(clause, Part::Turns) }
    }

    pub fn into_evidence(self) -> Vec<Evidence> {
        let status = self.status.map(|(expected, actual)| Evidence::Status { expected, actual });
        let mut evidence = Vec::from_iter(status);
        evidence.extend(self.stdout.map(Evidence::Stdout));
        evidence.extend(self.stderr.map(Evidence::Stderr));
        evidence.extend(self.story.into_iter().map(Evidence::Turn));
        evidence
            .extend(self.end.map(Remark::End).into_iter().chain(self.remark).map(Evidence::Remark));
        evidence
    }

    /// Where in the output it first shows. A crash or a status may follow from anything.
    pub fn spot(&self) -> Spot {
        match &self.stdout {
            Some(mismatch) => Spot { line: mismatch.line, column: mismatch.column() },
            None if self.clause.is_refusal() => Spot::after(b""),
            None => Spot::END,
        }
    }

    /// Whether the wrong line has a number that no race comes near. Two builds may well find the same
    /// one beyond an array, such as the upper half of an address.
    pub fn has_wild_number(&self) -> bool {
        let is_wild = |text: &Option<Vec<u8>>| {
            let line = Line { number: 0, text: text.as_deref().unwrap_or_default() };
            line.integers().iter().any(|number| number.unsigned_abs() > 9999)
        };
        self.stdout.as_ref().is_some_and(|own| is_wild(&own.actual) && !is_wild(&own.expected))
    }

    /// Whether two runs of one case show the same thing, though perhaps after a prompt.
    pub fn is_like(&self, other: &Self) -> bool {
        let [own_line, other_line] =
            [self, other].map(|symptom| symptom.stdout.as_ref().map(|mismatch| &mismatch.actual));
        self.clause == other.clause && own_line == other_line
    }

    /// Whether a run with this symptom is no better, where it matters, than one with the `other`.
    pub fn covers(&self, other: &Self) -> bool {
        let (own, theirs) = (self.spot(), other.spot());
        if other.clause.is_refusal() || self.clause.is_refusal() {
            return self.clause.is_refusal();
        }
        if other.end.is_some() || self.end.is_some() {
            // A wrong turn may have led to either, and the one run may have got past it.
            return self.end.is_some() && (self.stdout.is_none() || own.line <= theirs.line);
        }
        if other.is_consequence && self.part == Part::Turns {
            return true;
        }
        // A misprint stops nothing, so it hides no wrong turn.
        let is_misprint = |symptom: &Self| symptom.clause == Clause::TurnFormat;
        let is_no_later = own <= theirs || (own.line == theirs.line && self.clause == other.clause);
        self.part == other.part && (!is_misprint(self) || is_misprint(other)) && is_no_later
    }

    /// The scenarios that it fails, by the rubric.
    pub fn costs(&self, case: &Case) -> Vec<Scenario> {
        let mut costs = case.judged_by.clone();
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
