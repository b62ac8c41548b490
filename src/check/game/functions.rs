//! The checks of one module's three functions, each in a process of its own.

use std::time::Duration;

use super::build::Build;
use super::driver::{Batch, Call, OUTPUT_LIMIT, to_reproduce};
use super::memory;
use super::verdict::{Problem, Verdict};
use crate::check::runner::{End, Limits, MIB};
use crate::failure::Failure;

pub const MEMORY_MIB: u64 = 256;
/// Bytes after the caller's data, in which an overrun does no harm.
const SPARE_ROOM: &str = "4096";

pub struct Tested {
    pub functions: [Verdict; 3],
    pub memory: Verdict,
}

impl Tested {
    pub fn all(verdict: Verdict) -> Self {
        Self { functions: [(); 3].map(|()| verdict.clone()), memory: verdict }
    }
}

/// `calls` has those of each function, the simplest first.
pub fn test<C: Call>(
    build: &Build,
    calls: &[Vec<C>; 3],
    timeout: Duration,
) -> Result<Tested, Failure> {
    let drivers = match build.drivers(C::MODULE, C::DRIVER)? {
        Ok(drivers) => drivers,
        Err(verdict) => {
            let memory =
                Verdict::skipped(format!("the functions of {}.c could not be run", C::MODULE));
            return Ok(Tested { memory, ..Tested::all(verdict) });
        }
    };
    let words = [drivers.plain.clone().into(), SPARE_ROOM.into()];
    let limits = Limits { time: timeout, memory: Some(MEMORY_MIB * MIB), output: OUTPUT_LIMIT };
    let run = |calls: &[C]| Batch::run(build.runner, &words, &[], limits, calls);

    let mut tested = Tested::all(Verdict::default());
    let (mut returned, mut crashed) = (Vec::new(), Vec::new());
    for (verdict, calls) in tested.functions.iter_mut().zip(calls) {
        let batch = run(calls)?;
        if batch.lacks_function() {
            *verdict =
                Verdict::of([Problem::new(format!("not defined in {}.c", C::MODULE), Vec::new())]);
            continue;
        }
        for (call, problem) in first_of_each_kind(calls, &batch) {
            verdict.problems.push(shrink(call, problem, run)?);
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

const HANGS: &str = "does not return";

/// For each rule that the batch breaks, the first call that does.
fn first_of_each_kind<C: Call>(calls: &[C], batch: &Batch) -> Vec<(C, Problem)> {
    let mut found: Vec<(C, Problem)> = Vec::new();
    for (index, call) in calls.iter().enumerate() {
        let answer = batch.answers.get(index).map(|answer| answer.split(' ').collect::<Vec<_>>());
        let Some(problems) = answer.and_then(|answer| call.judge(&answer, &batch.folder_of(index)))
        else {
            let title = match batch.end {
                End::TimedOut(_) | End::Flooded => HANGS,
                End::Exited(_) => "ends the program",
                End::Signalled(_) | End::NotStarted(_) => "crashes",
            };
            found.push((
                call.clone(),
                Problem::new(title, vec![format!("The test {}.", batch.end)]),
            ));
            break;
        };
        for problem in problems {
            if found.iter().all(|(_, earlier)| earlier.title != problem.title) {
                found.push((call.clone(), problem));
            }
        }
    }
    found
}

/// Simplifies the call for as long as the problem stays, and adds the C that reproduces it.
fn shrink<C: Call>(
    mut call: C,
    mut problem: Problem,
    run: impl Fn(&[C]) -> Result<Batch, Failure>,
) -> Result<Problem, Failure> {
    // A hang is not worth waiting for again.
    while problem.title != HANGS {
        let simpler = call.simpler();
        let found = first_of_each_kind(&simpler, &run(&simpler)?);
        let Some(same) = found.into_iter().find(|(_, other)| other.title == problem.title) else {
            break;
        };
        (call, problem) = same;
    }
    problem.lines.extend(to_reproduce(&call));
    Ok(problem)
}
