//! The checks of one module's three functions, each in a process of its own.

use std::time::Duration;

use super::build::Build;
use super::driver::{Batch, Judge, OUTPUT_LIMIT};
use super::memory;
use super::results::Results;
use super::rubric::{Clause, Symptom};
use crate::check::evidence::Evidence;
use crate::check::host::HostError;
use crate::check::run::{End, Limits, MEMORY_MIB};

/// Bytes after the caller's data, in which an overrun does no harm.
const SPARE_ROOM: &str = "4096";

pub struct Tested {
    pub functions: [Results; 3],
    pub memory: Results,
}

impl Tested {
    pub fn all(results: Results) -> Self {
        Self { functions: [(); 3].map(|()| results.clone()), memory: results }
    }
}

/// `calls` has those of each function, the simplest first.
pub fn test<C: Judge>(
    build: &Build,
    calls: &[Vec<C>; 3],
    timeout: Duration,
) -> Result<Tested, HostError> {
    let drivers = match build.drivers(C::MODULE, C::DRIVER)? {
        Ok(drivers) => drivers,
        Err(results) => {
            let memory =
                Results::skipped(format!("the functions of {}.c could not be run", C::MODULE));
            return Ok(Tested { memory, ..Tested::all(results) });
        }
    };
    let words = [drivers.plain.clone().into(), SPARE_ROOM.into()];
    let limits = Limits::new(timeout, Some(MEMORY_MIB), OUTPUT_LIMIT);
    let run = |calls: &[C]| Batch::run(build.runner, &words, &[], limits, calls);

    let mut tested = Tested::all(Results::default());
    let (mut returned, mut crashed) = (Vec::new(), Vec::new());
    for (results, calls) in tested.functions.iter_mut().zip(calls) {
        let batch = run(calls)?;
        if batch.lacks_function() {
            *results = Results::failed(Clause::Undefined(C::MODULE));
            continue;
        }
        for (call, symptom) in first_of_each_kind(calls, &batch) {
            results.symptoms.push(shrink(call, symptom, run)?);
        }
        match batch.end {
            _ if batch.answers.len() == calls.len() => returned.push(&calls[..]),
            End::Signalled(_) => crashed.push(&calls[..]),
            _ => {}
        }
    }
    tested.memory = memory::check(build, &drivers, &returned, &crashed, timeout)?;
    Ok(tested)
}

/// For each rule that the batch breaks, the first call that does.
fn first_of_each_kind<C: Judge>(calls: &[C], batch: &Batch) -> Vec<(C, Symptom)> {
    let mut found: Vec<(C, Symptom)> = Vec::new();
    for (index, call) in calls.iter().enumerate() {
        let answer = batch.answers.get(index).map(|answer| answer.split(' ').collect::<Vec<_>>());
        let Some(symptoms) = answer.and_then(|answer| call.judge(&answer, &batch.folder_of(index)))
        else {
            let clause = match batch.end {
                End::TimedOut(_) | End::Flooded => Clause::Hangs,
                End::Exited(_) => Clause::Exits,
                _ => Clause::Crashes,
            };
            found.push((call.clone(), (clause, vec![Evidence::End(batch.end.clone())])));
            break;
        };
        for symptom in symptoms {
            if found.iter().all(|(_, earlier)| earlier.0 != symptom.0) {
                found.push((call.clone(), symptom));
            }
        }
    }
    found
}

/// Simplifies the call for as long as the symptom stays, and adds the C that reproduces it.
fn shrink<C: Judge>(
    mut call: C,
    mut symptom: Symptom,
    run: impl Fn(&[C]) -> Result<Batch, HostError>,
) -> Result<Symptom, HostError> {
    // A hang is not worth waiting for again.
    while symptom.0 != Clause::Hangs {
        let simpler = call.simpler();
        let found = first_of_each_kind(&simpler, &run(&simpler)?);
        let Some(same) = found.into_iter().find(|(_, other)| other.0 == symptom.0) else {
            break;
        };
        (call, symptom) = same;
    }
    symptom.1.push(Evidence::Reproduce(call.in_c()));
    Ok(symptom)
}
