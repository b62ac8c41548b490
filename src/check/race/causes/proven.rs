//! Tells the causes that a repair has proved.

use super::changes::InputOrder;
use super::ledger::{Instance, Ledger};
use super::reproduce;
use super::version::{Repair, Version};
use crate::check::causes::Cause;
use crate::check::results::evidence::Evidence;
use crate::check::results::race_rubric::Clause;
use crate::check::results::remark::Remark;

pub fn tell(cause: &Cause<Version>, ledger: &mut Ledger) {
    let (clause, evidence) = match &cause.repair {
        Repair::InputOrder(InputOrder(order)) => {
            (Clause::InputOrder, vec![Evidence::Remark(Remark::ReadsInOrder(order))])
        }
        Repair::Prompt(_) => (Clause::Prompt, Vec::new()),
        Repair::Edits { clause, errors, .. } => (*clause, ledger.tell_errors(errors)),
        Repair::MoreMemory => {
            (Clause::MemoryLimit, ledger.tell_errors(&cause.program.warnings.too_large))
        }
    };
    let instances = Vec::from_iter(
        cause.cures.iter().flat_map(|cure| Instance::of(cure.index, &cure.symptoms)),
    );
    let (_, example) = ledger.example(&instances).expect("a cause has cured something");
    let command = reproduce::symptoms(&cause.program, clause, &[&example]);
    ledger.add_with_cause(clause, &instances, &example, evidence, command);
}
