//! Finds the line of a memory error, a crash or a hang, for both graders.
//!
//! A diagnostic build has the sanitizers and `probe.c`. What they print is read by `log`, and turned
//! into lines of the student's own source here. `valgrind` and `warnings` are two more sources.

mod error;
mod log;
pub mod valgrind;
pub mod warnings;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;

use self::error::{Access, Bounds};
use self::log::Entry;
use super::exec::compiler::{self, Compiler};
use super::exec::host::HostError;
use super::exec::run::MEMORY_MIB;
use super::exec::runner::Runner;
use super::exec::sandbox::Sandbox;
use super::exec::tool::{PROC, Tool};
use super::intake::source::{SourceLine, Sources};

pub use self::error::{Class, ErrorKind, RuntimeError};

/// How much longer than a plain run a sanitized one may take.
pub const TIMEOUT_FACTOR: u32 = 5;
/// Without PIE, an address in a trace is the one in the file. Valgrind 3.19 cannot read clang's DWARF 5.
pub const DEBUG_FLAGS: [&str; 4] = ["-gdwarf-4", "-O0", "-fno-pie", "-no-pie"];

/// Flags for a build that goes on after an error. With `more`, UBSan checks those things too.
pub fn sanitizer_flags(compiler: &Compiler, more: &str) -> Vec<String> {
    // `bounds-strict` also sees `board[y][4]`, which stays inside its struct.
    let (bounds, coverage) = match compiler.is_clang {
        true => ("array-bounds", "bb,no-prune,trace-pc"),
        false => ("bounds-strict", "trace-pc"),
    };
    vec![
        format!("-fsanitize=address,{bounds}{more}"),
        "-fsanitize-recover=all".into(),
        format!("-fsanitize-coverage={coverage}"),
        "-fstack-clash-protection".into(),
    ]
}

/// Whether a known good program builds and runs with them. `own` is from [`compile_own`].
pub fn has_sanitizers(runner: &Runner, compiler: &Compiler, command: &Tool, own: &Sandbox) -> bool {
    let command = command
        .with(DEBUG_FLAGS)
        .with(sanitizer_flags(compiler, ""))
        .with([own.folder.join("probe.o")]);
    compiler::prove(runner, &command, &sanitizer_options(0), &[own.folder.path()]).is_ok()
}

pub fn sanitizer_advice(compiler: &Compiler) -> &'static str {
    match compiler.is_clang {
        true => "install clang's sanitizer libraries (on Debian: apt install libclang-rt-dev)",
        false => {
            "install gcc's sanitizer libraries, libasan and libubsan (on Debian they come with gcc)"
        }
    }
}

/// Signals are left to the probe. Looking a trace up takes the sanitizers a tenth of a second each
/// time, so [`locate`] does it once for all. Fresh heap memory is filled with `fill`.
pub fn sanitizer_options(fill: u8) -> Vec<OsString> {
    let address = "halt_on_error=0:detect_leaks=0:symbolize=0:print_legend=0:handle_segv=0:\
                   handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:detect_stack_use_after_return=0:\
                   allocator_may_return_null=0:abort_on_error=1:quarantine_size_mb=16";
    let heap = format!(
        "max_malloc_fill_size=65536:malloc_fill_byte={fill}:max_allocation_size_mb={MEMORY_MIB}"
    );
    vec![format!("ASAN_OPTIONS={address}:{heap}").into(), "UBSAN_OPTIONS=symbolize=0".into()]
}

/// Compiles `probe.c` and our other `files` of C to objects, in a sandbox that then holds them.
pub fn compile_own(
    runner: &Runner,
    compiler: &Compiler,
    files: &[(&str, &str)],
) -> Result<Sandbox, HostError> {
    let sandbox = runner.sandbox(&[PROC.as_ref()])?;
    let probe = [("probe.h", include_str!("probe.h")), ("probe.c", include_str!("probe.c"))];
    let files = [&probe, files].concat();
    files.iter().try_for_each(|(name, text)| sandbox.folder.write(name, text))?;
    let command =
        compiler.tool.with(["-std=gnu11", "-w", "-fno-pie", "-fno-stack-protector", "-c"]);
    let units = Vec::from_iter(files.iter().filter(|(name, _)| name.ends_with(".c")));
    runner.jobs.map(&units, |(name, _)| {
        command.with([name]).prove(runner, &sandbox, "build the test code")
    })?;
    Ok(sandbox)
}

/// The distinct errors in each of the `logs` of one `program`, in the order in which they happened.
pub fn locate(
    runner: &Runner,
    program: &Path,
    sources: &Sources,
    logs: &[&str],
) -> Result<Vec<Vec<RuntimeError>>, HostError> {
    let logs = Vec::from_iter(logs.iter().map(|log| log::parse(log)));
    let frames = logs.iter().flatten().flat_map(|entry| &entry.frames);
    // Libraries are mapped far above the program.
    let addresses = BTreeSet::from_iter(frames.copied().filter(|&address| address < 1 << 32));
    let mut lines = BTreeMap::new();
    if let Some(addr2line) = Tool::find("addr2line").filter(|_| !addresses.is_empty()) {
        let command = addr2line.with(["-s".as_ref(), "-e".as_ref(), program]);
        let command =
            command.with(addresses.iter().take(10_000).map(|address| format!("{address:x}")));
        let output = command.run(runner, &runner.sandbox(&[program])?)?;
        let own = |answer: &String| {
            let (file, number) = answer.split(" (discriminator").next()?.rsplit_once(':')?;
            sources.line(file, number.parse().ok()?)
        };
        let answers = addresses.iter().zip(&output.lines);
        lines.extend(answers.filter_map(|(&address, answer)| Some((address, own(answer)?))));
    }
    let distinct = |entries: Vec<Entry>| {
        let mut errors = Vec::new();
        entries.into_iter().for_each(|entry| located(entry, &lines, sources).add_to(&mut errors));
        errors
    };
    Ok(logs.into_iter().map(distinct).collect())
}

fn located(entry: Entry, lines: &BTreeMap<u64, SourceLine>, sources: &Sources) -> RuntimeError {
    let own = Vec::from_iter(entry.frames.iter().filter_map(|address| lines.get(address)));
    let repeated = own.iter().filter(|&line| own.iter().filter(|&other| other == line).count() > 8);
    let (kind, place) = match (entry.kind, repeated.min_by_key(|line| line.number)) {
        (ErrorKind::StackOverflow(_), Some(call)) => (ErrorKind::EndlessRecursion, Some(call)),
        // A block with no statement of its own is put down to some brace.
        (kind, _) if entry.is_loop => {
            (kind, own.iter().min_by_key(|line| (line.text().len() <= 1, line.number)))
        }
        (kind, _) => (kind, own.first()),
    };
    let stated = entry.place.and_then(|(file, number)| sources.line(&file, number));
    let mut error = RuntimeError::at(kind, stated.or(place.map(|&line| line.clone())));
    let updates = |line: &SourceLine| {
        ["]++", "]--", "]+=", "]-="].iter().any(|sign| line.text().replace(' ', "").contains(sign))
    };
    if let ErrorKind::OutOfBounds(Bounds { access: access @ Some(Access::Read), .. }) =
        &mut error.kind
        && error.place.as_ref().is_some_and(updates)
    {
        *access = Some(Access::Either);
    }
    error
}
