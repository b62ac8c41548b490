//! The `memory` check: the calls once more, under the sanitizers and under valgrind.

use super::call::{self, Call};
use super::driver::{Batch, Driver, Mode};
use crate::check::exec::host::HostError;
use crate::check::exec::tool::install;
use crate::check::game::findings::Findings;
use crate::check::game::project::build::Build;
use crate::check::memory::error::{Class, RuntimeError};
use crate::check::memory::locate::Locator;
use crate::check::memory::valgrind;
use crate::check::results::evidence::{Evidence, Reproduce};
use crate::check::results::game_rubric::{Check, Clause};

/// Valgrind gets an even sample of each function's calls.
const VALGRIND_CALLS: usize = 1000;

/// An error, the function in whose test it came, and the call if that is known.
type Found = (Check, RuntimeError, Option<Call>);

/// The calls of one function that returned, and some that crashed.
pub type Calls<'a> = (&'a [Call], &'a [Call]);

pub fn check(
    build: &Build,
    plain: &Driver,
    sanitized: Option<&Driver>,
    functions: &[Calls],
) -> Result<Findings, HostError> {
    let (mut findings, mut found, mut for_valgrind) = (Findings::default(), Vec::new(), Vec::new());
    let sanitize = |&(returned, crashed): &Calls| {
        let calls = [returned, crashed].concat();
        sanitized.map(|driver| under_sanitizers(build, driver, &calls, returned.len())).transpose()
    };
    for (outcome, (returned, _)) in
        build.runner.jobs.map(functions, sanitize)?.into_iter().zip(functions)
    {
        let (errors, is_complete) = outcome.unwrap_or((Vec::new(), true));
        if !is_complete {
            findings.skip(Check::Memory, "the tests broke off under the sanitizers");
        }
        // A write outside the heap's blocks would take valgrind down, with the other functions' calls.
        if !errors.iter().any(|(_, error, _)| error.kind.writes()) {
            for_valgrind.extend(call::sample(returned, VALGRIND_CALLS));
        }
        found.extend(errors);
    }
    if sanitized.is_none() {
        findings.skip(
            Check::Memory,
            build.machine.obstacle.as_deref().unwrap_or("the sanitized build does not link"),
        );
    }
    match &build.machine.valgrind {
        None => findings.skip(Check::Memory, install("valgrind")),
        Some(_) if for_valgrind.is_empty() => {
            findings.skip(Check::Memory, "no call could be run under valgrind")
        }
        Some(tool) => {
            let run = |tracks_origins| {
                Driver { mode: Mode::Valgrind { tool, tracks_origins }, ..*plain }
                    .run(&for_valgrind)
            };
            let batch = run(false)?;
            if !is_complete(&batch, for_valgrind.len()) {
                findings.skip(Check::Memory, "the tests broke off under valgrind");
            }
            let mut more = under_valgrind(build, &batch, &for_valgrind);
            if more.iter().any(|(_, error, _)| error.kind.class() == Class::Uninitialised) {
                more = under_valgrind(build, &run(true)?, &for_valgrind);
            }
            // To valgrind, what lies outside a local array is uninitialised.
            let has_bad_access = |function| found.iter().any(|one: &Found| one.0 == function);
            let is_news = |one: &Found| {
                matches!(one.1.kind.class(), Class::Leak | Class::UnclosedFile)
                    || !has_bad_access(one.0)
            };
            found.extend(Vec::from_iter(more.into_iter().filter(is_news)));
        }
    }

    for (index, (function, error, call)) in found.iter().enumerate() {
        // Once a result is known to be uninitialised, the driver's own use of it is no news.
        let repeats = |(earlier, other, _): &Found| match error.place {
            Some(_) => other.is_same(error),
            None => earlier == function && other.kind.class() == error.kind.class(),
        };
        if !found[..index].iter().any(repeats) {
            let reproduce = call.as_ref().map(|call| {
                Evidence::Reproduce(Reproduce {
                    command: call.in_c().join(" "),
                    statements: call.in_c(),
                })
            });
            let evidence = [Evidence::Error(error.clone())].into_iter().chain(reproduce).collect();
            findings.fail(Check::Memory, Clause::Memory(error.kind.class(), *function), evidence);
        }
    }
    Ok(findings)
}

fn is_complete(batch: &Batch, calls: usize) -> bool {
    batch.replies.iter().take(calls).filter(|reply| reply.answer.is_ok()).count() == calls
}

/// A mere crash has failed its function already, and fails nothing else.
fn under_sanitizers(
    build: &Build,
    driver: &Driver,
    calls: &[Call],
    returned: usize,
) -> Result<(Vec<Found>, bool), HostError> {
    let batch = driver.run(calls)?;
    let noisy =
        Vec::from_iter(calls.iter().zip(&batch.replies).filter(|(_, reply)| !reply.log.is_empty()));
    let logs = Vec::from_iter(noisy.iter().map(|(_, reply)| reply.log.as_str()));
    let mut found = Vec::new();
    for ((call, _), errors) in noisy.iter().zip(
        Locator::new(build.runner, driver.path.clone(), &build.project.sources).errors(&logs)?,
    ) {
        let accesses = errors.into_iter().filter(|error| error.kind.class() == Class::BadAccess);
        found.extend(accesses.map(|error| (call.function(), error, Some((*call).clone()))));
    }
    Ok((found, is_complete(&batch, returned)))
}

fn under_valgrind(build: &Build, batch: &Batch, calls: &[Call]) -> Vec<Found> {
    let during = batch.replies.iter().map(|reply| &reply.log).zip(calls);
    let mut found = Vec::new();
    for (log, call) in during.chain(calls.last().map(|last| (&batch.last_log, last))) {
        for (error, outermost) in valgrind::parse(log, &build.project.sources) {
            // A leak is told when the program ends, and only its stack says whose it is.
            let named =
                Check::ALL.into_iter().find(|check| Some(check.name()) == outermost.as_deref());
            let is_leak = matches!(error.kind.class(), Class::Leak | Class::UnclosedFile);
            found.push((named.unwrap_or(call.function()), error, (!is_leak).then(|| call.clone())));
        }
    }
    found
}
