//! The sources beyond the course's four that the game needs.

use super::build::Build;
use super::find::SOURCES;
use super::messages::undefined_names;
use super::unit::{Kind, Unit};
use crate::check::exec::host::HostError;
use crate::check::game::findings::Findings;
use crate::check::intake::source::SourceFile;

/// Moves the spare sources that the game needs into it, and links it.
pub fn add_and_link(build: &mut Build) -> Result<(), HostError> {
    // A helper supplies a name before any library does. An old copy of a source is no helper.
    add_all(build, |built, unit| {
        supplies(unit, built) && built.iter().all(|other| unit.shared_functions(other).is_empty())
    });
    build.link_game()?;
    if build.failed_link.is_none() || build.spare.is_empty() {
        return Ok(());
    }
    add_all(build, |built, unit| {
        let is_unknown = unit.object.as_ref().is_some_and(|object| object.symbols.is_none());
        supplies(unit, built) || is_unknown
    });
    build.link_game()?;
    // What is still lacking may be in a file that does not compile.
    let (names, project) = (build.lacking_names(), build.project);
    add_all(build, |_, unit| {
        let mentions = |file: &SourceFile| names.iter().any(|name| file.text.contains(name));
        unit.object.is_none() && project.file(&unit.name).is_some_and(mentions)
    });
    Ok(())
}

/// One at a time, since a helper may need another.
fn add_all(build: &mut Build, is_needed: impl Fn(&[Unit], &Unit) -> bool) {
    while let Some(index) = build.spare.iter().position(|unit| is_needed(&build.units, unit)) {
        build.units.push(build.spare.remove(index));
    }
}

/// Whether it is no program of its own, and has a name that the `built` sources use and lack.
fn supplies(unit: &Unit, built: &[Unit]) -> bool {
    !unit.has("main", Kind::Function) && supplied_name(unit, &Vec::from_iter(built)).is_some()
}

fn supplied_name<'a>(unit: &'a Unit, others: &[&Unit]) -> Option<&'a str> {
    let is_lacking = |name| {
        others.iter().any(|other| other.has(name, Kind::Undefined))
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
        if undefined_names(&without).any(|name| helper.defines(name)) {
            continue;
        }
        let source = &helper.name;
        findings.notes.push(format!("{source} was built in, so its {used} replaces the library's"));
        findings
            .flags_if_points_lost
            .push(format!("{source} may not be meant as a part of the game"));
    }
    Ok(())
}
