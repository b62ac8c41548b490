//! The `memory` check: the function tests once more, under valgrind and under the sanitizers.

use std::time::Duration;

use super::build::{Build, Drivers};
use super::driver::{Batch, Call, OUTPUT_LIMIT};
use super::results::Results;
use super::rubric::Clause;
use crate::check::evidence::Evidence;
use crate::check::host::HostError;
use crate::check::run::{Limits, MEMORY_MIB};
use crate::check::tool::Tool;
use crate::files;

/// How much longer than a plain run each tool may take.
const SANITIZER_TIMEOUT_FACTOR: u32 = 10;
const VALGRIND_TIMEOUT_FACTOR: u32 = 30;
/// Valgrind gets an even sample of each function's calls.
const VALGRIND_CALLS: usize = 1000;
const MOST_VALGRIND_FINDINGS: usize = 5;
/// A mere crash has failed its function already, and fails nothing else.
const CRASHES: [&str; 3] = ["SEGV", "stack-overflow", "FPE"];

/// Takes the calls of the functions that `returned`, and of those that `crashed`.
pub fn check<C: Call>(
    build: &Build,
    drivers: &Drivers,
    returned: &[&[C]],
    crashed: &[&[C]],
    timeout: Duration,
) -> Result<Results, HostError> {
    let mut results = valgrind(build, drivers, returned, timeout)?;
    for calls in returned {
        results = results.merged(sanitizers(build, drivers, calls, timeout)?);
    }
    for calls in crashed {
        results.symptoms.extend(sanitizers(build, drivers, calls, timeout)?.symptoms);
    }
    Ok(results)
}

fn valgrind<C: Call>(
    build: &Build,
    drivers: &Drivers,
    functions: &[&[C]],
    timeout: Duration,
) -> Result<Results, HostError> {
    let Some(valgrind) = Tool::find("valgrind") else { return Ok(Results::needs("valgrind")) };
    let sample = |calls: &&[C]| {
        calls.iter().step_by(calls.len().div_ceil(VALGRIND_CALLS)).cloned().collect::<Vec<_>>()
    };
    let calls: Vec<C> = functions.iter().flat_map(sample).collect();
    // A file that was never closed is "still reachable". Inline frames would double the start-up.
    let options = [
        "-q",
        "--leak-check=full",
        "--show-leak-kinds=all",
        "--read-inline-info=no",
        "--vgdb=no",
        "--log-file=log",
    ];
    let command = valgrind.with(options).with([&drivers.plain]);
    let limits = Limits::new(timeout * VALGRIND_TIMEOUT_FACTOR, Some(4096), OUTPUT_LIMIT);
    let batch = Batch::run(build.runner, &command.words, &[], limits, &calls)?;

    let log = files::read(&batch.folder.join("log"), 64).unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    // Each line starts with "==PID==", and an otherwise empty one ends a record.
    let lines: Vec<&str> =
        log.lines().map(|line| line.splitn(3, "==").last().unwrap_or(line).trim()).collect();
    let code = build.project.code();
    let (mut symptoms, mut seen) = (Vec::new(), Vec::new());
    for record in lines.split(|line| line.is_empty()) {
        let frames = own_frames(record.iter().copied(), &code);
        if !frames.is_empty() && !seen.contains(&frames) {
            let headline = record[0].split(" in loss record").next().unwrap_or_default();
            seen.push(frames.clone());
            symptoms.push((Clause::Valgrind(headline.into()), vec![Evidence::Message(frames)]));
        }
    }
    symptoms.truncate(MOST_VALGRIND_FINDINGS);
    Ok(Results::of(symptoms).merged(unless_complete("valgrind", &batch, calls.len())))
}

fn sanitizers<C: Call>(
    build: &Build,
    drivers: &Drivers,
    calls: &[C],
    timeout: Duration,
) -> Result<Results, HostError> {
    let Some(driver) = &drivers.sanitized else {
        return Ok(Results::skipped("install gcc's sanitizer libraries, libasan and libubsan"));
    };
    // Leaks are valgrind's part.
    let environment = [
        format!("ASAN_OPTIONS=detect_leaks=0:hard_rss_limit_mb={}", 4 * MEMORY_MIB).into(),
        "UBSAN_OPTIONS=print_stacktrace=1".into(),
    ];
    let limits = Limits::new(timeout * SANITIZER_TIMEOUT_FACTOR, None, OUTPUT_LIMIT);
    let batch = Batch::run(build.runner, &[driver.into()], &environment, limits, calls)?;

    let stderr = String::from_utf8_lossy(&batch.stderr);
    let mut report = stderr.lines().skip_while(|line| sanitizer_finding(line).is_none());
    match report.next().and_then(sanitizer_finding) {
        Some(finding) if !CRASHES.contains(&finding) => {
            let frames =
                own_frames(report.take_while(|line| !line.is_empty()), &build.project.code());
            let mut evidence = vec![Evidence::Message(frames)];
            evidence.extend(
                calls.get(batch.answers.len()).map(|call| Evidence::Reproduce(call.in_c())),
            );
            Ok(Results::of([(Clause::Sanitizer(finding.into()), evidence)]))
        }
        _ => Ok(unless_complete("the sanitizers", &batch, calls.len())),
    }
}

/// What a report's first line says, without the addresses that differ from run to run.
fn sanitizer_finding(line: &str) -> Option<&str> {
    let (_, finding) =
        line.split_once("ERROR: AddressSanitizer: ").or(line.split_once("runtime error: "))?;
    finding.split(" on ").next()?.split(':').next()
}

/// The frames of a stack trace that lie in the student's `code`, as "in FUNCTION, FILE:LINE".
fn own_frames<'a>(trace: impl Iterator<Item = &'a str>, code: &[String]) -> Vec<String> {
    let frame = |line: &str| {
        // Valgrind: "by 0x4011: load (hof.c:7)". A sanitizer: "#1 0x4011 in load /path/hof.c:7".
        let words: Vec<&str> = line.split_whitespace().collect();
        let function =
            if words.first()?.starts_with('#') { words.get(3)? } else { words.get(2)? };
        let place = words.last()?.trim_matches(['(', ')']).rsplit('/').next()?;
        let (file, _) = place.split_once(':')?;
        code.iter().any(|name| name == file).then(|| format!("in {function}, {place}"))
    };
    trace.filter_map(frame).take(6).collect()
}

/// A run that broke off has not shown that the rest is clean.
fn unless_complete(tool: &str, batch: &Batch, calls: usize) -> Results {
    match batch.answers.len() == calls {
        true => Results::default(),
        false => Results::skipped(format!("under {tool}, the test {}", batch.end)),
    }
}
