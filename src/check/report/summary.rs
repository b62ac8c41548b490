//! What the class as a whole got wrong.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::wording;
use crate::check::Report;
use crate::check::results::game_rubric::{Clause, Lacks};
use crate::check::results::graded::{Fault, FaultId, Graded};

/// Students, each by their index in the class.
pub type Students = BTreeSet<usize>;

pub struct BrokenRule {
    pub rule: &'static str,
    pub students: Students,
    /// Each way in which it was broken, the commonest first.
    pub wordings: Vec<(String, Students)>,
}

/// The rules that cost someone points, the commonest first.
pub fn faults(report: &Report) -> Vec<BrokenRule> {
    by_rule(report, |fault| !fault.costs.is_empty())
}

pub fn free_warnings(report: &Report) -> Vec<BrokenRule> {
    by_rule(report, |fault| fault.costs.is_empty() && !fault.may_cost)
}

pub fn doubtful_warnings(report: &Report) -> Vec<BrokenRule> {
    by_rule(report, |fault| fault.may_cost)
}

fn by_rule(report: &Report, counts: fn(&Fault) -> bool) -> Vec<BrokenRule> {
    let mut rules: BTreeMap<&str, BTreeMap<String, Students>> = BTreeMap::new();
    for (student, graded) in report.class.iter().enumerate() {
        for fault in graded.parts().filter(|fault| counts(fault)) {
            for rule in fault.rules() {
                for sentence in sentences(rule, &fault.id) {
                    rules.entry(rule).or_default().entry(sentence).or_default().insert(student);
                }
            }
        }
    }
    let broken = |(rule, wordings): (_, BTreeMap<String, Students>)| {
        let students = wordings.values().flatten().copied().collect();
        let mut wordings = Vec::from_iter(wordings);
        wordings.sort_by_key(|(_, students)| Reverse(students.len()));
        BrokenRule { rule, students, wordings }
    };
    let mut all = Vec::from_iter(rules.into_iter().map(broken));
    all.sort_by_key(|rule| Reverse(rule.students.len()));
    all
}

/// Each thing that a project lacks is counted apart.
fn sentences(rule: &str, id: &FaultId) -> Vec<String> {
    match id {
        FaultId::Game(_, Clause::Incomplete(Lacks(parts))) => {
            parts.iter().map(|&part| Clause::Incomplete(Lacks(vec![part])).to_string()).collect()
        }
        _ => vec![wording::cause(rule, id)],
    }
}

/// Why the teacher should look at a submission before signing its mark.
pub fn doubts(graded: &Graded) -> Vec<String> {
    let not_graded = graded.host_error.iter().map(|error| format!("not graded: {}", error.0));
    not_graded.chain(graded.flags.iter().cloned()).collect()
}

/// Says whose marks undefined behaviour may move. `names` has one for each of the class.
pub fn varying(report: &Report, names: &[String]) -> Option<String> {
    let mut students = Vec::new();
    for (graded, name) in report.class.iter().zip(names) {
        if graded.marks.iter().any(|mark| mark.may_vary && mark.weight > 0.0) {
            students.push(name.as_str());
        }
    }
    let names = students.join(", ");
    (!students.is_empty()).then(|| {
        format!("These marks may vary from run to run, because of undefined behaviour: {names}.")
    })
}
