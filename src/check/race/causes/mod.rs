//! From the symptoms of a program to its faults, each with its cause and a small example.
//!
//! The search of [`crate::check::causes`] runs the table in `repairs` on a `version` of the program.
//! Then `proven` tells what the repairs showed, `undefined` and `observed` what the `memory_pass` saw,
//! and `rules` what is left. Each adds its faults to a `ledger`.

mod changes;
mod group;
pub mod hunt;
mod ledger;
mod memory_pass;
mod observed;
mod proven;
mod repairs;
mod reproduce;
mod rules;
pub mod sanitized;
mod shrink;
mod undefined;
mod variables;
pub mod version;

use self::ledger::Ledger;
use self::version::Version;
use super::judge::attempt::Attempt;
use super::judge::scoring::Scoring;
use crate::check::causes::Search;
use crate::check::exec::host::HostError;
use crate::check::results::graded::Fault;

/// The faults, from the most basic to the warnings, and notes on what could not be looked into.
pub fn explain(
    original: &Version,
    attempts: &[Attempt],
    scoring: &Scoring,
    names_cases: bool,
) -> Result<(Vec<Fault>, Vec<String>), HostError> {
    let search = Search::run(original.clone(), attempts.into(), &Version::repairs())?;
    let pass = search.program.memory_pass(&search.attempts)?;
    let mut ledger = Ledger::new(original, attempts, &search, scoring, names_cases);
    for cause in &search.causes {
        proven::tell(cause, &mut ledger);
    }
    if let Some(pass) = pass {
        // These are held back for `rules`, which charges them to the missing check.
        let unchecked = ledger.take_unchecked();
        undefined::tell(pass, &mut ledger)?;
        observed::tell_endings(pass, &mut ledger);
        ledger.open.extend(unchecked);
    }
    rules::tell(&mut ledger)?;
    observed::warn(pass, &mut ledger);

    let note = match pass {
        Some(pass) => {
            pass.has_broken_off.then_some("the search for memory errors left out some cases")
        }
        None => original
            .wants_memory_pass()
            .then_some("the search for memory errors was skipped, since its build does not link"),
    };
    Ok((ledger.into_faults(), Vec::from_iter(note.map(String::from))))
}
