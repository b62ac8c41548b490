//! What can be told without running the student's code.

use super::build::Build;
use super::find::Project;
use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::exec::tool::{Tool, excerpt, install};
use crate::check::game::findings::Findings;
use crate::check::results::game_rubric::{Check, Clause};

pub fn cppcheck(
    runner: &Runner,
    cppcheck: Option<&Tool>,
    project: &Project,
) -> Result<Findings, HostError> {
    let mut findings = Findings::default();
    let Some(cppcheck) = cppcheck else {
        findings.skip(Check::Cppcheck, install("cppcheck"));
        return Ok(findings);
    };
    let sandbox = project.sources.sandbox(runner, &[])?;
    let template = "--template={severity}: {file}:{line}: {message} [{id}]";
    let command = cppcheck.with(["--quiet", "--enable=performance", "--std=c11", template]);
    let mut output = command.with(project.sources.arguments()).run(runner, &sandbox)?;
    if output.succeeded() {
        output
            .lines
            .retain(|line| line.starts_with("error: ") || line.starts_with("performance: "));
        findings.list(Check::Cppcheck, Clause::Cppcheck, output.excerpt());
    } else {
        let cause = output.excerpt().into_iter().next().unwrap_or_default();
        findings.skip(Check::Cppcheck, format!("cppcheck failed: {cause}"));
    }
    Ok(findings)
}

/// Asks the objects and not the text, so no macro, comment or header can mislead it.
pub fn globals(build: &Build, findings: &mut Findings) {
    if build.machine.nm.is_none() {
        return findings.skip(Check::Globals, install("binutils"));
    }
    let mut variables = Vec::new();
    for unit in &build.units {
        if unit.object.is_none() {
            findings.skip(Check::Globals, format!("{} could not be compiled", unit.name));
        }
        // The name of a static inside a function has a dot.
        let writable = unit
            .symbols()
            .filter(|(name, kind)| "bBCdDgGsS".contains(*kind) && !name.contains('.'));
        let names = Vec::from_iter(writable.map(|(name, _)| name));
        variables
            .extend((!names.is_empty()).then(|| format!("{}, in {}", names.join(", "), unit.name)));
    }
    findings.list(Check::Globals, Clause::Globals, excerpt(&variables));
}

/// Notes a `main` that never makes a move.
pub fn playable(build: &Build, findings: &mut Findings) {
    let Some(k) = build.unit("k.c").filter(|k| k.has("update", 'T')) else { return };
    // Any function of k.c beyond the course's may be a game loop.
    let may_move =
        |name: &str| name == "update" || Check::ALL.iter().all(|check| check.name() != name);
    let others = || build.units.iter().filter(|unit| unit.name != k.name);
    let moves =
        others().any(|unit| unit.symbols().any(|(name, _)| k.has(name, 'T') && may_move(name)));
    if !moves && others().all(|unit| unit.object.is_some()) && !k.has("main", 'T') {
        findings
            .notes
            .push("nothing outside k.c calls update, so the game cannot be played".into());
    }
}
