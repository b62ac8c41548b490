//! The `memory` check: the calls once more, under the sanitizers and under valgrind.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::attempt::Attempt;
use super::call::Call;
use super::driver::{Batch, Driver, Mode};
use super::functions::Tested;
use super::repairs::Version;
use super::reproduce::{self, Watcher};
use crate::check::causes::spread;
use crate::check::exec::host::HostError;
use crate::check::exec::run::End;
use crate::check::exec::tool::install;
use crate::check::game::findings::{Finding, Findings};
use crate::check::memory::error::{Class, ErrorKind, RuntimeError};
use crate::check::memory::locate::Locator;
use crate::check::memory::valgrind;
use crate::check::results::evidence::Evidence;
use crate::check::results::game_rubric::{Check, Clause};
use crate::check::results::remark::Remark;

/// Valgrind gets an even sample of each function's calls.
const VALGRIND_CALLS: usize = 1000;
const MOST_CRASHES: usize = 8;

/// An attempt, and the errors that a tool saw in it.
pub type Seen = (Attempt, Vec<RuntimeError>);

/// What the tools saw in one function.
#[derive(Default)]
pub struct Errors {
    /// Each error, with an attempt that has it.
    sightings: Vec<Sighting>,
    /// Some calls that did not come back, each with the errors that may be why.
    endings: Vec<Seen>,
    /// The attempt that left the most memory in use, where one left any.
    wasteful: Option<Attempt>,
    has_broken_off: bool,
}

#[derive(Clone)]
struct Sighting {
    function: Check,
    error: RuntimeError,
    attempt: Attempt,
    is_from_valgrind: bool,
}

impl Errors {
    pub fn find(sanitized: &Driver, locator: &Locator, tested: &Tested) -> Result<Self, HostError> {
        let observe = |driver: &Driver, attempts: &[&Attempt]| {
            let batch =
                driver.run(&Vec::from_iter(attempts.iter().map(|attempt| attempt.call.clone())))?;
            let errors = locator
                .errors(&Vec::from_iter(batch.replies.iter().map(|reply| reply.log.as_str())))?;
            Ok::<_, HostError>((errors, batch))
        };
        let mut found = Self::default();
        let returned = returned(tested);
        let (errors, batch) = observe(sanitized, &returned)?;
        found.has_broken_off = !is_complete(&batch, returned.len());
        let wasteful =
            returned.iter().zip(&batch.replies).filter(|(_, reply)| reply.kept_bytes > 0);
        found.wasteful = wasteful
            .min_by_key(|(_, reply)| Reverse(reply.kept_bytes))
            .map(|(&attempt, _)| attempt.clone());
        returned
            .iter()
            .zip(&errors)
            .for_each(|(attempt, errors)| found.add_accesses(attempt, errors));

        let repaired = &tested.search.attempts;
        let crashes = repaired.iter().filter(|attempt| attempt.has(&Clause::Crashes));
        let mut dead = spread(&Vec::from_iter(crashes), MOST_CRASHES);
        dead.extend(
            tested.attempts.iter().chain(repaired).find(|attempt| attempt.has(&Clause::Hangs)),
        );
        let survived = found.sightings.clone();
        if !dead.is_empty() {
            for (&attempt, errors) in dead.iter().zip(observe(&sanitized.impatient(), &dead)?.0) {
                found.add_accesses(attempt, &errors);
                found.endings.push((attempt.clone(), causes_of_ending(attempt, errors, &survived)));
            }
        }
        Ok(found)
    }

    fn add_accesses(&mut self, attempt: &Attempt, errors: &[RuntimeError]) {
        for error in errors.iter().filter(|error| error.kind.class() == Class::BadAccess) {
            let sighting = || Sighting {
                function: attempt.call.function(),
                error: error.clone(),
                attempt: attempt.clone(),
                is_from_valgrind: false,
            };
            match self.sightings.iter_mut().find(|known| known.error.is_same(error)) {
                None => self.sightings.push(sighting()),
                Some(known) if known.attempt.call.has_empty_board() => *known = sighting(),
                Some(_) => {}
            }
        }
    }

    /// Whether the function has a bad access or an unset value, so that luck may decide its results.
    pub fn has_undefined_behaviour(&self) -> bool {
        let mut endings = self.endings.iter().flat_map(|(_, errors)| errors);
        self.sightings.iter().any(|sighting| !is_leak(sighting.error.kind.class()))
            || endings.any(|error| error.kind == ErrorKind::BadAddress)
    }

    /// Of the calls that crash, or that hang.
    pub fn endings(&self, symptom: &Clause) -> Vec<Seen> {
        self.endings.iter().filter(|(attempt, _)| attempt.has(symptom)).cloned().collect()
    }
}

/// If the sanitized build dies too, only the error that ended it counts. If it goes on past its bad
/// accesses and comes back, they are why the plain build does not, apart from any that the plain
/// build has `survived` in other calls.
fn causes_of_ending(
    attempt: &Attempt,
    mut errors: Vec<RuntimeError>,
    survived: &[Sighting],
) -> Vec<RuntimeError> {
    if let Some(fatal) = errors.iter().rposition(|error| error.kind.is_fatal()) {
        errors = vec![errors.remove(fatal)];
        errors.retain(|error| (error.kind.class() == Class::Hang) == attempt.has(&Clause::Hangs));
    }
    errors.retain(|error| error.place.is_some());
    let is_new = |error: &RuntimeError| survived.iter().all(|known| !known.error.is_same(error));
    if errors.iter().any(is_new) {
        errors.retain(is_new);
    }
    errors
}

fn returned<'t>(tested: &'t Tested) -> Vec<&'t Attempt> {
    tested.own_attempts().iter().filter(|attempt| attempt.outcome.is_ok()).collect()
}

fn is_leak(class: Class) -> bool {
    matches!(class, Class::Leak | Class::UnclosedFile)
}

fn is_complete(batch: &Batch, calls: usize) -> bool {
    batch.replies.iter().filter(|reply| reply.answer.is_ok()).count() == calls
}

/// `errors` has an item for each of the `tested` functions.
pub fn add_from_valgrind(
    original: &Version,
    tested: &[Tested],
    errors: &mut [Errors],
    findings: &mut Findings,
) -> Result<(), HostError> {
    let found = under_valgrind(original, tested, findings)?;
    for (tested, own) in tested.iter().zip(errors) {
        // To valgrind, what lies outside a local array is uninitialised.
        let has_bad_access = !own.sightings.is_empty();
        let is_news = |sighting: &&Sighting| {
            sighting.function == tested.function
                && (is_leak(sighting.error.kind.class()) || !has_bad_access)
        };
        own.sightings.extend(found.iter().filter(is_news).cloned());
    }
    Ok(())
}

pub fn tell(original: &Version, tested: &[Tested], errors: &[Errors], findings: &mut Findings) {
    if errors.iter().any(|own| own.has_broken_off) {
        findings.forfeit_unproven(Check::Memory, "the tests broke off under the sanitizers");
    }
    let mut found = Vec::from_iter(errors.iter().flat_map(|own| &own.sightings));
    // An error with a line comes first, so that one without a line counts as its repeat.
    found.sort_by_key(|sighting| sighting.error.place.is_none());
    let mut groups: BTreeMap<(Check, Class), Vec<&Sighting>> = BTreeMap::new();
    for (index, sighting) in found.iter().enumerate() {
        // Once a result is known to be uninitialised, the driver's own use of it is no news.
        let repeats = |earlier: &&Sighting| match sighting.error.place {
            Some(_) => earlier.error.is_same(&sighting.error),
            None => {
                earlier.function == sighting.function
                    && earlier.error.kind.class() == sighting.error.kind.class()
            }
        };
        if !found[..index].iter().any(repeats) {
            groups
                .entry((sighting.function, sighting.error.kind.class()))
                .or_default()
                .push(sighting);
        }
    }
    for ((function, class), group) in groups {
        let mut untold = Vec::new();
        for found in group {
            if !findings.charge_to_known(function, &found.error) {
                untold.push(found);
            }
        }
        untold.sort_by_key(|found| found.error.place.as_ref().map(|line| line.number));
        let Some(first) = untold.first() else { continue };
        // Valgrind tells of a leak only after the last call, so of several, no call is known to be one's.
        let own = tested.iter().zip(errors).find(|(tested, _)| tested.function == function);
        let example = match is_leak(class) {
            _ if findings.unrepeatable.contains(&function) => None,
            true if untold.len() > 1 => None,
            true => own.and_then(|(_, errors)| errors.wasteful.as_ref()),
            false => Some(&first.attempt),
        };
        let errors = Vec::from_iter(untold.iter().map(|found| found.error.clone()));
        let mut evidence = Vec::from_iter(errors.iter().cloned().map(Evidence::Error));
        if let Some(attempt) = example {
            let situation = Evidence::Remark(Remark::Example(attempt.call.situation()));
            if untold
                .iter()
                .any(|found| found.attempt.call.request() != first.attempt.call.request())
            {
                evidence.insert(0, Evidence::Remark(Remark::OtherCalls));
            }
            evidence.splice(..0, [situation].into_iter().chain(attempt.call.given()));
            let watcher =
                if first.is_from_valgrind { Watcher::Valgrind } else { Watcher::Sanitizers };
            evidence.extend(reproduce::evidence(original.linked, attempt, watcher));
        }
        let finding = Finding::new(Check::Memory, Clause::Memory(class, function), evidence, 0);
        findings.add(Finding { topic: function, errors, ..finding });
    }
}

fn under_valgrind(
    original: &Version,
    tested: &[Tested],
    findings: &mut Findings,
) -> Result<Vec<Sighting>, HostError> {
    let build = original.linked.build;
    let attempts =
        Vec::from_iter(tested.iter().flat_map(|tested| spread(&returned(tested), VALGRIND_CALLS)));
    let Some(tool) = &build.machine.valgrind else {
        findings.skip(Check::Memory, install("valgrind"));
        return Ok(Vec::new());
    };
    if attempts.is_empty() {
        findings.forfeit(Check::Memory, "no call could be run under valgrind");
        return Ok(Vec::new());
    }
    let run = |attempts: &[&Attempt], tracks_origins| {
        let calls: Vec<Call> = attempts.iter().map(|attempt| attempt.call.clone()).collect();
        let batch =
            Driver { mode: Mode::Valgrind { tool, tracks_origins }, ..original.driver.clone() }
                .run(&calls)?;
        let during =
            batch.replies.iter().map(|reply| (&reply.log, reply.answer.is_ok())).zip(attempts);
        let after =
            attempts.last().map(|last| ((&batch.last_log, batch.end == End::Exited(0)), last));
        let mut found = Vec::new();
        for ((log, has_returned), &attempt) in during.chain(after) {
            for (error, outermost) in valgrind::parse(log, &build.project.sources) {
                // A run that breaks off had no chance to close or free anything.
                if !has_returned && is_leak(error.kind.class()) {
                    continue;
                }
                // Only its stack says whose a leak is.
                let named = tested
                    .iter()
                    .find(|tested| Some(tested.function.name()) == outermost.as_deref());
                let function = named.map_or(attempt.call.function(), |tested| tested.function);
                found.push(Sighting {
                    function,
                    error,
                    attempt: attempt.clone(),
                    is_from_valgrind: true,
                });
            }
        }
        Ok::<_, HostError>((found, is_complete(&batch, calls.len())))
    };
    let (mut found, is_complete) = run(&attempts, false)?;
    if !is_complete {
        findings.forfeit_unproven(Check::Memory, "the tests broke off under valgrind");
    }
    // Tracking where a value comes from is slow, so only the calls that need it get it.
    let is_unset = |sighting: &Sighting| sighting.error.kind.class() == Class::Uninitialised;
    let unset = Vec::from_iter(found.extract_if(.., |sighting| is_unset(sighting)));
    if !unset.is_empty() {
        let (mut tracked, _) =
            run(&Vec::from_iter(unset.iter().map(|sighting| &sighting.attempt)), true)?;
        tracked.retain(is_unset);
        found.extend(if tracked.is_empty() { unset } else { tracked });
    }
    // With no line of the student's, it was our driver that read what the function did not fill in.
    // Such a call fails for its answer already.
    found.retain(|Sighting { error, .. }| error.place.is_some() || error.origin.is_some());
    Ok(found)
}
