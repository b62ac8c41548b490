//! How to build and run a program so that it goes on past an error, and says where that was.

use std::ffi::OsString;

use crate::check::exec::compiler::{self, Compiler};
use crate::check::exec::host::HostError;
use crate::check::exec::run::MEMORY_MIB;
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::tool::{PROC, Tool};
use crate::sys::limits::Resource;

/// How much longer than a plain run a sanitized one may take.
pub const TIMEOUT_FACTOR: u32 = 5;
/// Without PIE, an address in a trace is the one in the file. Valgrind 3.19 cannot read clang's DWARF 5.
pub const DEBUG_FLAGS: [&str; 4] = ["-gdwarf-4", "-O0", "-fno-pie", "-no-pie"];

/// In a log, if the last system call that failed was one that the sandbox denies.
pub const DENIED: &str = "@@ denied";

/// For a command that a student will paste. Their compiler may be gcc or clang, whichever ours is.
pub const FLAGS_FOR_STUDENT: [&str; 3] =
    ["-g", "-fsanitize=address,undefined", "-fsanitize-recover=address"];
/// What a student puts before `./a.out` to see every error, and not only the first.
pub const GO_ON: &str = "ASAN_OPTIONS=halt_on_error=0";

/// The checks of memory accesses. `bounds-strict` also sees an overrun of a struct's last member.
fn checks(compiler: &Compiler) -> &'static str {
    if compiler.is_clang {
        "-fsanitize=address,array-bounds"
    } else {
        "-fsanitize=address,bounds-strict"
    }
}

/// With `more`, UBSan checks those things too.
pub fn flags(compiler: &Compiler, more: &str) -> Vec<String> {
    let coverage = if compiler.is_clang { "bb,no-prune,trace-pc" } else { "trace-pc" };
    // A full report takes longer than a race, so `probe.c` tells the commonest errors itself.
    let mut wraps = String::from("-Wl,--wrap=__ubsan_handle_out_of_bounds");
    for access in ["load", "store"] {
        for size in ["1", "2", "4", "8", "16", "_n"] {
            wraps += &format!(",--wrap=__asan_report_{access}{size}_noabort");
        }
    }
    vec![
        format!("{}{more}", checks(compiler)),
        "-fsanitize-recover=all".into(),
        format!("-fsanitize-coverage={coverage}"),
        "-fstack-clash-protection".into(),
        wraps,
    ]
}

/// Signals are left to the probe. Looking a trace up takes the sanitizers a tenth of a second each
/// time, so [`super::locate`] does it once for all. Fresh heap memory is filled with zeroes.
pub fn environment() -> Vec<OsString> {
    let address = format!(
        "ASAN_OPTIONS=halt_on_error=0:detect_leaks=0:symbolize=0:print_legend=0:handle_segv=0:\
         handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:detect_stack_use_after_return=0:\
         allocator_may_return_null=0:abort_on_error=1:quarantine_size_mb=16:\
         max_malloc_fill_size=65536:malloc_fill_byte=0:max_allocation_size_mb={MEMORY_MIB}"
    );
    vec![address.into(), "UBSAN_OPTIONS=symbolize=0".into()]
}

/// What to do about it, if a known good program does not build and run with the sanitizers. `own`
/// is from [`compile_own`].
pub fn obstacle(
    runner: &Runner,
    compiler: &Compiler,
    command: &Tool,
    own: &Sandbox,
) -> Option<String> {
    let probe = own.folder.join("probe.o");
    let command = command.with(DEBUG_FLAGS).with(flags(compiler, "")).with([probe]);
    compiler::prove(runner, &command, &environment(), &[own.folder.path()]).err()?;
    let limits = [Resource::AddressSpace, Resource::DataSize];
    Some(match limits.into_iter().find(|limit| limit.hard_limit().is_some()) {
        Some(limit) => format!(
            "the sanitizers reserve terabytes of addresses, so grade without \"ulimit -{}\"",
            limit.option()
        ),
        None if compiler.is_clang => {
            "install clang's sanitizer libraries (on Debian: apt install libclang-rt-dev)".into()
        }
        None => {
            "install gcc's sanitizer libraries, libasan and libubsan (on Debian they come with gcc)"
                .into()
        }
    })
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
