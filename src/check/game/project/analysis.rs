//! What can be told without running the student's code.

use std::ffi::OsString;
use std::path::Path;

use super::build::Build;
use super::find::Project;
use super::unit::{Kind, Unit};
use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::exec::tool::{Tool, install};
use crate::check::game::findings::Findings;
use crate::check::results::game_rubric::{Check, Clause};
use crate::text;

/// How cppcheck says that it could not read a file. That is no finding if the compiler can.
const UNREAD: [&str; 7] = [
    "[syntaxError]",
    "[unhandledChar]",
    "[unknownMacro]",
    "[preprocessorErrorDirective]",
    "[internalAstError]",
    "[internalError]",
    "[cppcheckError]",
];

pub fn cppcheck(
    runner: &Runner,
    cppcheck: Option<&Tool>,
    project: &Project,
    units: &[Unit],
) -> Result<Findings, HostError> {
    let mut findings = Findings::default();
    let Some(cppcheck) = cppcheck else {
        findings.skip(Check::Cppcheck, install("cppcheck"));
        return Ok(findings);
    };
    let sandbox = project.sources.sandbox(runner, &[])?;
    let template = "--template={severity}: {file}:{line}: {message} [{id}]";
    let command = cppcheck.with(["--quiet", "--enable=performance", "--std=c11", template]);
    // A source in a subfolder counts only if the game needs it.
    let counts = |source: &OsString| {
        Path::new(source).parent().is_some_and(|folder| ["", "."].map(Path::new).contains(&folder))
            || units.iter().any(|unit| unit.source == *source)
    };
    let sources = project.sources.arguments().into_iter().filter(counts);
    let mut output = command.with(sources).run(runner, &sandbox)?;
    if output.succeeded() {
        output
            .lines
            .retain(|line| line.starts_with("error: ") || line.starts_with("performance: "));
        let is_unread = |line: &mut String| UNREAD.iter().any(|id| line.ends_with(id));
        for line in Vec::from_iter(output.lines.extract_if(.., is_unread)) {
            let is_about = |unit: &&Unit| line.starts_with(&format!("error: {}:", unit.name));
            match units.iter().find(is_about).filter(|unit| unit.object.is_none()) {
                Some(unit) => findings.fail(
                    Check::Cppcheck,
                    Clause::DoesNotCompile(unit.name.clone()),
                    Vec::new(),
                ),
                None => findings
                    .notes
                    .push(format!("cppcheck could not read a file: {}", text::cut(&line, 160))),
            }
        }
        findings.list(Check::Cppcheck, Clause::Cppcheck, output.lines);
    } else {
        let cause = output.excerpt().into_iter().next().unwrap_or_default();
        findings.forfeit(Check::Cppcheck, format!("cppcheck failed: {cause}"));
        findings.flag(&[Check::Cppcheck], "cppcheck failed on these sources, so try it by hand");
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
        if unit.lacks_curses {
            findings.skip_without_curses(Check::Globals);
        } else if unit.object.is_none() {
            findings.forfeit(Check::Globals, format!("{} could not be compiled", unit.name));
            let cause = Clause::DoesNotCompile(unit.name.clone());
            findings.blame(Check::Globals, |finding| finding.clause == cause);
        }
        // The name of a static inside a function has a dot.
        let writable =
            unit.symbols().filter(|(name, kind)| kind.is_writable() && !name.contains('.'));
        let names = Vec::from_iter(writable.map(|(name, _)| name));
        variables
            .extend((!names.is_empty()).then(|| format!("{}, in {}", names.join(", "), unit.name)));
    }
    findings.list(Check::Globals, Clause::Globals, variables);
}

/// Warns of a game that its symbols prove to be unplayable.
pub fn playable(build: &Build, findings: &mut Findings) {
    let Some(k) = build.unit("k.c").filter(|k| k.has("update", Kind::Function)) else { return };
    let has_main = build.units.iter().any(|unit| unit.has("main", Kind::Function));
    if !has_main || build.units.iter().any(|unit| unit.object.is_none()) {
        return;
    }
    // Any function of k.c beyond the course's may be a game loop.
    let may_move =
        |name: &str| name == "update" || Check::ALL.iter().all(|check| check.name() != name);
    let moves = |unit: &Unit| {
        unit.symbols().any(|(name, kind)| {
            kind == Kind::Undefined && k.has(name, Kind::Function) && may_move(name)
        })
    };
    let is_own = |name: &str| build.units.iter().any(|unit| unit.has(name, Kind::Function));
    let reads = |unit: &Unit| {
        unit.symbols()
            .any(|(name, kind)| kind == Kind::Undefined && !is_own(name) && may_read_keys(name))
    };
    let opens_device = build.project.sources.files.iter().any(|file| file.text.contains("\"/dev/"));
    // A call within one object leaves no symbol, as when main.c includes k.c.
    let has_both =
        |unit: &Unit| unit.has("main", Kind::Function) && unit.has("update", Kind::Function);
    if !build.units.iter().any(|unit| moves(unit) || has_both(unit)) {
        findings.warn(Clause::NeverUpdates);
    } else if build.failed_link.is_none() && !opens_device && !build.units.iter().any(reads) {
        findings.warn(Clause::ReadsNoInput);
    }
}

/// Whether a program that uses this name from a library may get the player's keys through it.
fn may_read_keys(name: &str) -> bool {
    // These read the player's keys only if they are given `stdin`.
    const NEED_STREAM: [&str; 7] =
        ["fgetc", "fgets", "fread", "fscanf", "getc", "getline", "sscanf"];
    const READERS: [&str; 7] = ["fdopen", "get", "popen", "read", "scan", "stdin", "system"];
    let name = name.trim_start_matches("__isoc99_").trim_start_matches("__isoc23_");
    !NEED_STREAM.contains(&name) && READERS.iter().any(|reader| name.contains(reader))
}
