//! The sources beyond the course's four. A helper joins the game, and another version of a source
//! flags the row.

use super::build::{Build, Unit};
use super::messages::undefined_name;
use super::required::SOURCES;
use crate::check::exec::host::HostError;
use crate::check::exec::tool::Output;
use crate::check::game::findings::Findings;
use crate::check::intake::source::SourceFile;
use crate::check::results::game_rubric::{Check, Module};

/// Moves the `spare` sources that the game needs into the `build`, and links the game.
pub fn add_helpers(build: &mut Build, spare: &mut Vec<Unit>) -> Result<Output, HostError> {
    // A helper supplies a name before any library does. An old copy of a source is no helper.
    add_all(&mut build.units, spare, |built, unit| {
        supplies(unit, built) && built.iter().all(|other| shared_function(unit, other).is_none())
    });
    let linked = build.link_game()?;
    if linked.succeeded() || spare.is_empty() {
        return Ok(linked);
    }
    add_all(&mut build.units, spare, |built, unit| {
        let is_unknown = unit.object.as_ref().is_some_and(|object| object.symbols.is_none());
        supplies(unit, built) || is_unknown
    });
    let linked = build.link_game()?;
    // What is still lacking may be in a file that does not compile.
    let names = Vec::from_iter(linked.lines.iter().filter_map(|line| undefined_name(line)));
    let project = build.project;
    add_all(&mut build.units, spare, |_, unit| {
        let mentions = |file: &SourceFile| names.iter().any(|name| file.text.contains(name));
        unit.object.is_none() && project.file(&unit.name).is_some_and(mentions)
    });
    Ok(linked)
}

/// One at a time, since a helper may need another.
fn add_all(
    built: &mut Vec<Unit>,
    spare: &mut Vec<Unit>,
    is_needed: impl Fn(&[Unit], &Unit) -> bool,
) {
    while let Some(index) = spare.iter().position(|unit| is_needed(built, unit)) {
        built.push(spare.remove(index));
    }
}

/// Whether it is no program of its own, and has a name that the `built` sources use and lack.
fn supplies(unit: &Unit, built: &[Unit]) -> bool {
    !unit.has("main", 'T') && supplied_name(unit, &Vec::from_iter(built)).is_some()
}

fn supplied_name<'a>(unit: &'a Unit, others: &[&Unit]) -> Option<&'a str> {
    let is_lacking = |name| {
        others.iter().any(|other| other.has(name, 'U'))
            && !others.iter().any(|other| other.defines(name))
    };
    unit.symbols().map(|(name, _)| name).find(|name| is_lacking(name) && unit.defines(name))
}

/// Names each helper without which the game would link too, since a library has the same names. It may
/// be a mock for the student's own tests.
pub fn note_possible_mocks(build: &Build, findings: &mut Findings) -> Result<(), HostError> {
    for helper in build.units.iter().filter(|unit| !SOURCES.contains(&unit.name.as_str())) {
        let others = Vec::from_iter(build.units.iter().filter(|unit| unit.name != helper.name));
        let Some(used) = supplied_name(helper, &others) else { continue };
        let without = build.link(&others)?;
        let mut lacking = without.lines.iter().filter_map(|line| undefined_name(line));
        if lacking.any(|name| helper.defines(name)) {
            continue;
        }
        let source = &helper.name;
        findings.notes.push(format!("{source} was built in, so its {used} replaces the library's"));
        let functions = Vec::from_iter(Module::ALL.into_iter().flat_map(Module::functions));
        findings.flag(&functions, format!("{source} may not be meant as a part of the game"));
    }
    Ok(())
}

/// A function other than `main` that both define.
fn shared_function<'a>(unit: &'a Unit, built: &Unit) -> Option<&'a str> {
    // A module that does not compile is meant to define the course's functions.
    let module = Module::ALL
        .into_iter()
        .find(|module| built.object.is_none() && module.file("c") == built.name);
    let meant = module.map_or(Vec::new(), Module::functions);
    let is_shared =
        |name: &&str| built.has(name, 'T') || meant.iter().any(|function| function.name() == *name);
    let functions = unit.symbols().filter(|&(name, kind)| kind == 'T' && name != "main");
    functions.map(|(name, _)| name).filter(is_shared).min_by_key(|name| !is_graded(name))
}

fn is_graded(function: &str) -> bool {
    Check::ALL
        .iter()
        .any(|check| check.points() > 0.0 && check.is_function() && check.name() == function)
}

/// Names each source that could have been meant in place of one that was graded.
pub fn flag_other_versions(
    build: &Build,
    mut unused: Vec<Unit>,
    findings: &mut Findings,
) -> Result<(), HostError> {
    for stray in &build.project.strays {
        stray.copy_to(build.sandbox.folder.path())?;
        unused.push(build.compile(stray)?);
    }
    for (index, unit) in build.units.iter().chain(&unused).enumerate() {
        let is_built = index < build.units.len();
        for graded in build.units.iter().take(index) {
            let Some(function) = shared_function(unit, graded) else { continue };
            // Between two sources of the game, any other shared name is only a fault of the link.
            if (!is_built || is_graded(function)) && !is_same_code(build, unit, graded) {
                findings.flags.push(format!(
                    "several files could be meant: {} was graded, and not {}, which defines {function} too",
                    graded.name, unit.name
                ));
                break;
            }
        }
    }
    Ok(())
}

/// Whether it is a copy of the `graded` source, includes that one, or is included by some source.
fn is_same_code(build: &Build, unit: &Unit, graded: &Unit) -> bool {
    let project = build.project;
    let (Some(own), Some(graded)) = (project.file(&unit.name), project.file(&graded.name)) else {
        return false;
    };
    let includes = |file: &SourceFile, other: &SourceFile| {
        file.includes().iter().any(|name| name.file_name() == other.path.file_name())
    };
    own.text == graded.text
        || includes(own, graded)
        || project.sources.files.iter().any(|file| includes(file, own))
}
