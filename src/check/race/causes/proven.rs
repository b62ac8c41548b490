//! Tells the causes that a repair has proved.

use super::ledger::{Instance, Ledger};
use super::reproduce;
use super::setting::InputOrder;
use super::version::{Repair, Version};
use crate::check::causes::Cause;
use crate::check::exec::run::{MEMORY_MIB, MIB};
use crate::check::memory::error::{ErrorKind, RuntimeError};
use crate::check::memory::warnings::Warnings;
use crate::check::results::evidence::Evidence;
use crate::check::results::race_rubric::Clause;
use crate::check::results::remark::Remark;

pub fn tell(cause: &Cause<Version>, ledger: &mut Ledger) {
    let errors = |all: &[RuntimeError]| Vec::from_iter(all.iter().cloned().map(Evidence::Error));
    let (clause, evidence) = match &cause.repair {
        Repair::InputOrder(InputOrder(order)) => {
            (Clause::InputOrder, vec![Evidence::Remark(Remark::ReadsInOrder(order))])
        }
        Repair::Prompt(_) => (Clause::Prompt, Vec::new()),
        Repair::Source { clause, errors: all, .. } => (*clause, errors(all)),
        Repair::MoreMemory => {
            (Clause::MemoryLimit, errors(largest_array(cause.program.warnings).as_slice()))
        }
    };
    let instances = Vec::from_iter(
        cause.cures.iter().flat_map(|cure| Instance::of(cure.index, &cure.symptoms)),
    );
    let (_, example) = ledger.example(&instances).expect("a cause has cured something");
    let command = reproduce::symptoms(&cause.program, clause, &[&example]);
    ledger.add_with_cause(clause, &instances, &example, evidence, command);
}

fn largest_array(warnings: &Warnings) -> Option<RuntimeError> {
    let array = warnings.large.first().filter(|array| array.bytes > MEMORY_MIB * MIB / 2)?;
    Some(RuntimeError::at(ErrorKind::MemoryLimit, Some(array.line.clone())))
}
