//! The files that the course asks for.

use std::path::Path;

use super::find::{Project, is_root};
use crate::check::exec::host::HostError;
use crate::check::game::findings::Findings;
use crate::check::intake::handed_in::HandedIn;
use crate::check::intake::source::SourceFile;
use crate::check::results::evidence::Evidence;
use crate::check::results::game_rubric::{Check, Clause, Lacks, Module};
use crate::files::names::is_c;
use crate::text;

pub const OTHER_FILES: [&str; 4] = ["k.h", "hof.h", "ui.h", "Makefile"];

/// Says what the project lacks, and reads its group.
pub fn check(
    project: &Project,
    operand: Option<&Path>,
    findings: &mut Findings,
) -> Result<(), HostError> {
    let (handed_in, folder) = (project.handed_in, project.sources.home.as_path());
    let is_missing = |name: &str| !handed_in.files.contains_key(&folder.join(name));
    for module in Module::ALL {
        let name = module.file("c");
        if is_missing(&name) {
            let instead = instead_of(&name, handed_in, |home| home == folder);
            let line = format!("{name} is missing{instead}");
            findings.flag(&module.functions(), &line);
            let evidence = (!instead.is_empty()).then(|| Evidence::Message(vec![line]));
            findings.fail(Check::Structure, Clause::MissingFile(module), Vec::from_iter(evidence));
        }
    }
    let others = ["ui.c", "main.c"].into_iter().chain(OTHER_FILES);
    let mut lacks = Vec::from_iter(others.filter(|name| is_missing(name)));
    let mut lines = Vec::new();
    for name in &lacks {
        lines.push(format!(
            "{name} is missing{}",
            instead_of(name, handed_in, |home| home == folder)
        ));
    }

    let readme =
        readme(project, operand.filter(|_| folder.as_os_str().is_empty()))?.map(|file| file.text);
    findings.group = readme.iter().flat_map(|text| text.lines()).find_map(group);
    if findings.group.is_none() {
        let attempt = readme
            .iter()
            .flat_map(|text| text.lines())
            .find(|line| line.to_uppercase().contains("GROUP"));
        let fault = match attempt {
            Some(line) => format!("README has {}", text::quoted(line.trim())),
            None if readme.is_some() => "README names no group".into(),
            None => {
                let places = project.readme_folders();
                let instead = instead_of("README", handed_in, |home| {
                    places.contains(&home) || home == folder
                });
                let place = if is_root(folder) {
                    "beside the sources"
                } else {
                    "beside ps2/, and not inside it"
                };
                format!("README is missing{instead}. A file named exactly README belongs {place}")
            }
        };
        lacks.push(if readme.is_some() { "a group in its README" } else { "a file named README" });
        lines.push(format!(
            "{fault}. It needs a line such as \"GROUP : A1\", with a letter and a number"
        ));
    }
    findings.list(Check::Structure, Clause::Incomplete(Lacks(lacks)), lines);
    Ok(())
}

/// For a student who has neither `k.c` nor `hof.c`, the files that have nearly those names.
pub fn misnamed_modules(handed_in: &HandedIn) -> Vec<String> {
    let line = |module: Module| {
        let instead = instead_of(&module.file("c"), handed_in, |_| true);
        (!instead.is_empty()).then(|| format!("{module}.c is missing{instead}"))
    };
    Module::ALL.into_iter().filter_map(line).collect()
}

/// The end of a sentence on a missing file. It names those with nearly that name, in the likely folders.
fn instead_of(required: &str, handed_in: &HandedIn, is_likely: impl Fn(&Path) -> bool) -> String {
    let near = handed_in
        .visible()
        .filter(|path| path.parent().is_some_and(&is_likely) && is_nearly(required, path));
    let names = Vec::from_iter(near.map(|path| text::path(path)));
    if names.is_empty() {
        String::new()
    } else {
        format!(", but there is {}", text::first_few(&names))
    }
}

/// Whether it is the same kind of file, and its name starts with nearly the same word.
fn is_nearly(required: &str, path: &Path) -> bool {
    let required = required.to_lowercase();
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let (stem, is_same_kind) = match required.split_once('.') {
        Some((stem, "c")) if is_c(path) => (stem, true),
        Some((stem, extension)) => (stem, name.split('.').skip(1).any(|own| own == extension)),
        None => (&required[..], true),
    };
    let word = name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    is_same_kind && text::nearest(word, [stem].into_iter()).is_some()
}

/// If the `operand` is the folder with the sources, the README may lie above it.
fn readme(project: &Project, operand: Option<&Path>) -> Result<Option<SourceFile>, HostError> {
    let above = || operand.map(|operand| operand.join("../README")).filter(|above| above.is_file());
    let path = project.readme_path().and_then(|name| project.handed_in.find(&name)).or_else(above);
    Ok(path.map(|path| SourceFile::read(&path, "README".as_ref())).transpose()?.flatten())
}

/// Of `GROUP : A1`: a letter and a number, or for a repeating student an O and a letter.
fn group(line: &str) -> Option<String> {
    let (label, group) = line.split_once(':')?;
    let is_group = match group.trim().as_bytes() {
        [b'O', b'A'..=b'Z'] => true,
        [b'A'..=b'Z', number @ ..] => !number.is_empty() && number.iter().all(u8::is_ascii_digit),
        _ => false,
    };
    (label.trim() == "GROUP" && is_group).then(|| group.trim().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_name_is_of_the_same_kind_and_starts_with_nearly_the_same_word() {
        for (required, near, others) in [
            (
                "k.c",
                &["K.c", "K.C", "k (1).c", "k.c.txt", "k.cpp", "k2.c", "k.c.bak"][..],
                &["k.h", "k.o", "k", "k.csv", "keys.c", "a.c"][..],
            ),
            ("ui.h", &["UI.h", "gui.h", "ui (2).h"], &["ui.c", "k.h", "util.h"]),
            (
                "Makefile",
                &["makefile", "Makefile (1)", "Makefile.txt", "Makfile"],
                &["main.c", "score"],
            ),
            ("README", &["README.md", "readme", "Readme.txt"], &["report.pdf"]),
        ] {
            for name in near.iter().chain(others) {
                assert_eq!(is_nearly(required, name.as_ref()), near.contains(name), "{name}");
            }
        }
    }
}
