//! What a judge makes of one answer.

use crate::check::results::evidence::Evidence;
use crate::check::results::game_rubric::Clause;
use crate::game::k::Game;

#[derive(Clone)]
pub struct Verdict {
    pub symptoms: Vec<Clause>,
    /// The more exact names that this answer fits. One is told only if it fits every such answer.
    pub kinds: Vec<Clause>,
    pub evidence: Evidence,
    pub returned: i32,
    /// After a call of `k.c`.
    pub game: Option<Game>,
    /// Whether the call changed the game, the list or the file.
    pub has_effect: bool,
}

/// The clauses whose condition holds.
pub fn holding<const N: usize>(clauses: [(bool, Clause); N]) -> Vec<Clause> {
    clauses.into_iter().filter_map(|(holds, clause)| holds.then_some(clause)).collect()
}
