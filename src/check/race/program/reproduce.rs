//! The shell command that shows a fault again.

use std::path::Path;

use crate::check::exec::run::{MEMORY_MIB, STACK_MIB};
use crate::check::memory::ErrorKind;
use crate::check::results::evidence::Evidence;
use crate::check::results::graded::{Fault, FaultId};
use crate::check::results::race_rubric::Clause;
use crate::text::shell_word;

/// `build` is the compiler with its flags; none for a ready-made executable at `path`.
pub fn command(
    fault: &Fault,
    build: Option<&str>,
    path: &Path,
    others: &[std::ffi::OsString],
) -> Option<String> {
    let is_odd = !path.to_string_lossy().contains('/')
        && (build.is_none() || path.to_string_lossy().starts_with(['-', '@']));
    let path = if is_odd { Path::new(".").join(path) } else { path.into() };
    let kind = fault.evidence.iter().find_map(|evidence| match evidence {
        Evidence::Error(error) => Some(&error.kind),
        _ => None,
    });
    let (flags, runner) = match (&fault.id, kind) {
        (FaultId::Race(Clause::Memory), Some(ErrorKind::Uninitialised(_))) => (" -g", "valgrind "),
        (FaultId::Race(Clause::Undefined), _) => (" -Wall", ""),
        (FaultId::Race(Clause::Memory), _) => (" -g -fsanitize=address,undefined", ""),
        _ => ("", ""),
    };
    let language = if path.extension().is_some_and(|end| end == "c") { "" } else { " -x c" };
    let files = [path.as_os_str()].into_iter().chain(others.iter().map(|other| other.as_os_str()));
    let files = Vec::from_iter(files.map(shell_word)).join(" ");
    let compile = build.map(|build| format!("{build}{flags}{language} {files} -lm"));
    let Some(input) = fault.input() else { return compile };

    let program = if build.is_some() { "./a.out" } else { &files };
    let mut run = format!("echo {} | {runner}{program}", input.on_one_line());
    if fault.id == FaultId::Race(Clause::MemoryLimit) {
        run = format!("(ulimit -s {}; ulimit -v {}; {run})", STACK_MIB << 10, MEMORY_MIB << 10);
    }
    if fault.evidence.iter().any(|evidence| matches!(evidence, Evidence::Status { .. })) {
        run += "; echo \" status $?\"";
    }
    Some(Vec::from_iter(compile.into_iter().chain([run])).join(" && "))
}
