//! The sources and the uploads that could have been meant in place of one that was graded.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::build::Build;
use super::find::Project;
use super::unit::Unit;
use crate::check::exec::host::HostError;
use crate::check::game::findings::Findings;
use crate::check::intake::source::SourceFile;
use crate::check::results::game_rubric::Check;
use crate::text;

/// All that was sent beside the project's zip and was not used, whatever it holds.
pub fn find_uploads(project: &Project, findings: &mut Findings) {
    let Some(zip) = project.zips().next() else { return };
    let readme = project.readme_path();
    let is_unused = |file: &&PathBuf| !file.starts_with(zip) && Some(*file) != readme.as_ref();
    // Another zip or a folder is named once, and not by its files.
    let uploads =
        project.handed_in.uploads().filter(is_unused).filter_map(|file| {
            file.ancestors().take_while(|folder| !zip.starts_with(folder)).last()
        });
    for upload in BTreeSet::from_iter(uploads) {
        findings.leave_unused(&text::path(upload), &text::path(&project.sources.home.join("")));
    }
}

pub fn find_sources(build: &Build, findings: &mut Findings) -> Result<(), HostError> {
    let mut strays = Vec::new();
    for stray in &build.project.strays {
        stray.copy_to(build.sandbox.folder.path())?;
        strays.push(build.compile(stray)?);
    }
    // Only the first few are named, and those beside the graded sources are the likeliest.
    let mut unused = Vec::from_iter(build.spare.iter().chain(&strays));
    unused.sort_by_key(|unit| Path::new(&unit.name).components().count());

    for (index, unit) in build.units.iter().chain(unused).enumerate() {
        let is_built = index < build.units.len();
        let could_replace = |graded: &&Unit| {
            let mut shared = unit.shared_functions(graded).into_iter();
            // Between two sources of the game, any other shared name is only a fault of the link.
            shared.any(|function| !is_built || is_graded(function))
                && !is_same_code(build, unit, graded)
        };
        if let Some(graded) = build.units.iter().take(index).find(could_replace) {
            findings.pass_over(&unit.name, &graded.name);
        }
    }
    Ok(())
}

fn is_graded(function: &str) -> bool {
    Check::ALL
        .iter()
        .any(|check| check.points() > 0.0 && check.is_function() && check.name() == function)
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
