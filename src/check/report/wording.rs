//! The phrases that several reports share.

use crate::check::evidence::{Boards, List, Row};
use crate::check::graded::{Check, CheckId, Fault, FaultId, Graded, Outcome, Points};
use crate::game::hof::CAPACITY;

pub fn headline(graded: &Graded) -> String {
    if let Some(error) = &graded.host_error {
        return format!("not graded, through a fault of this machine: {}", error.0);
    }
    if let Some(Points { earned, possible }) = graded.points() {
        return format!("{earned} of {possible} points");
    }
    let [passed, failed, skipped] =
        [Outcome::Pass, Outcome::Fail, Outcome::Skipped].map(|outcome| graded.count(outcome));
    format!("{passed} passed, {failed} failed, {skipped} skipped")
}

/// Why a check failed or was skipped, in a few words.
pub fn remark(graded: &Graded, check: &Check) -> String {
    let faults: Vec<&Fault> = graded.faults_of(check.id).collect();
    let cause = match (check.id, &faults[..]) {
        (_, []) => None,
        (CheckId::Race(_), _) => {
            let mut rules: Vec<_> = faults.iter().map(|fault| fault.id.rule()).collect();
            rules.dedup();
            Some(rules.join(", "))
        }
        (_, [only]) => Some(only.id.sentence()),
        (_, [first, rest @ ..]) => {
            Some(format!("{}, and {} more", first.id.sentence(), rest.len()))
        }
    };
    Vec::from_iter(cause.into_iter().chain(check.skip.clone())).join("; ")
}

pub fn title(id: &FaultId) -> String {
    match id {
        FaultId::Race(_) => id.rule().into(),
        FaultId::Game(..) => format!("{}: {}", id.rule(), id.sentence()),
    }
}

pub fn returned(Boards { call, returned, should_return, .. }: &Boards) -> String {
    let comment = if returned == should_return { "as it should" } else { "which is wrong" };
    format!("{call} returned {returned}, {comment}.")
}

/// The result, then as much of the rows as fits a column.
pub fn list(list: &List) -> Vec<String> {
    let row = |row: &Row| match row {
        Row::Player { name, score } => format!("{} {score}", name.escape_ascii()),
        Row::Other(line) => line.escape_ascii().to_string(),
    };
    let rows = list.rows.iter().take(CAPACITY + 2).map(|one| row(one).chars().take(48).collect());
    [format!("returns {}, size {}", list.result, list.size)].into_iter().chain(rows).collect()
}
