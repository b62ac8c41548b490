//! Finds the project among a student's files, and checks that it is complete.

use std::path::{Path, PathBuf};

use crate::check::exec::host::HostError;
use crate::check::game::findings::Findings;
use crate::check::intake::handed_in::HandedIn;
use crate::check::intake::source::{SourceFile, Sources};
use crate::check::results::game_rubric::{Check, Clause, Module};
use crate::files::names::is_zip;
use crate::text;

pub const SOURCES: [&str; 4] = ["k.c", "hof.c", "ui.c", "main.c"];
pub const OTHER_FILES: [&str; 4] = ["k.h", "hof.h", "ui.h", "Makefile"];
const COURSE_FOLDER: &str = "ps2";
const MOST_UNITS: usize = 40;

pub struct Project<'a> {
    pub handed_in: &'a HandedIn,
    /// Its `.c` files, and what they include.
    pub sources: Sources,
}

impl<'a> Project<'a> {
    /// None if there are no sources. An `operand` may be the folder with the sources itself, and
    /// then its README may lie above it.
    pub fn find(
        handed_in: &'a HandedIn,
        operand: Option<&Path>,
        findings: &mut Findings,
    ) -> Result<Option<Self>, HostError> {
        let Some(folder) = choose_folder(handed_in, findings) else { return Ok(None) };
        let name = text::path(&folder.join(""));
        findings.source = match operand {
            None if name.is_empty() => Some("the sources at the top".into()),
            Some(_) if name.is_empty() || folder == Path::new(COURSE_FOLDER) => None,
            _ => Some(name),
        };

        let has = |name: &&str| handed_in.files.contains_key(&folder.join(name));
        for module in Module::ALL.into_iter().filter(|module| !has(&module.file("c").as_str())) {
            findings.fail(Check::Structure, Clause::MissingFile(module), Vec::new());
        }
        let missing = ["ui.c", "main.c"].into_iter().chain(OTHER_FILES).filter(|name| !has(name));
        let mut lines = Vec::from_iter(missing.map(|name| format!("{name} is missing")));
        let readme = readme(handed_in, &folder, operand)?.map(|file| file.text);
        findings.group = readme.iter().flat_map(|text| text.lines()).find_map(group);
        if findings.group.is_none() {
            let attempt = readme
                .iter()
                .flat_map(|text| text.lines())
                .find(|line| line.to_uppercase().contains("GROUP"));
            let fault = match attempt {
                Some(line) => format!("README has {}", text::quoted(line.trim())),
                None if readme.is_some() => "README names no group".into(),
                None => "README, by exactly that name, is missing from the project's root".into(),
            };
            lines.push(format!(
                "{fault}. It needs a line such as \"GROUP : A1\", with a letter and a number"
            ));
        }
        findings.list(Check::Structure, Clause::Incomplete, lines);

        let is_named = |path: &Path| SOURCES.iter().any(|name| path.ends_with(name));
        let is_unit = |path: &&PathBuf| {
            // In a subfolder, a file with one of the course's names belongs to another project.
            let is_own =
                path.parent() == Some(&folder) || (path.starts_with(&folder) && !is_named(path));
            is_own && path.extension().is_some_and(|end| end == "c")
        };
        let mut units = Vec::from_iter(handed_in.visible().filter(is_unit));
        units.sort_by_key(|path| (!is_named(path), path.components().count()));
        units.truncate(MOST_UNITS);
        Ok(Some(Self { handed_in, sources: Sources::read(handed_in, &units)? }))
    }

    /// A shell command that enters the folder with the sources, unless this `source` is here already.
    pub fn cd_to(&self, source: &str) -> String {
        let folder = self.sources.home.file_name().unwrap_or(COURSE_FOLDER.as_ref());
        format!("test -f {source} || cd {}", text::shell_word(folder))
    }

    pub fn file(&self, name: &str) -> Option<&SourceFile> {
        self.sources.files.iter().find(|file| file.path == Path::new(name))
    }
}

/// The folder with the sources. Other problem sets have a `main.c` too.
fn choose_folder(handed_in: &HandedIn, findings: &mut Findings) -> Option<PathBuf> {
    let modules =
        handed_in.visible().filter(|path| path.ends_with("k.c") || path.ends_with("hof.c"));
    let mut candidates = Vec::from_iter(modules.filter_map(|path| path.parent()));
    let is_in_place = |folder: &Path| {
        is_root(folder) || (folder.ends_with(COURSE_FOLDER) && folder.parent().is_some_and(is_root))
    };
    let lacking = |folder: &Path| {
        SOURCES.iter().filter(|name| !handed_in.files.contains_key(&folder.join(name))).count()
    };
    candidates.sort_by_key(|&folder| {
        (!is_in_place(folder), !folder.ends_with(COURSE_FOLDER), lacking(folder), folder)
    });
    candidates.dedup();

    let (&best, names) = (
        candidates.first()?,
        Vec::from_iter(candidates.iter().map(|folder| text::path(&folder.join("")))),
    );
    let others = Vec::from_iter(
        candidates
            .iter()
            .zip(&names)
            .skip(1)
            .filter(|(other, _)| !is_in_place(best) || is_in_place(other))
            .map(|(_, name)| name.as_str()),
    );
    if !others.is_empty() {
        findings.flags.push(format!(
            "several projects could be meant: {} was graded, and not {}",
            names[0],
            others.join(", ")
        ));
    }
    if !is_in_place(best) && !others.is_empty() {
        findings.fail(
            Check::Structure,
            Clause::SeveralFolders(names.join(" and "), names[0].clone()),
            Vec::new(),
        );
    } else if !is_in_place(best) && !best.ends_with(COURSE_FOLDER) {
        findings.fail(Check::Structure, Clause::WrongFolder(names[0].clone()), Vec::new());
    }
    Some(best.into())
}

/// The top of what was handed in, or of an archive in it.
fn is_root(folder: &Path) -> bool {
    folder.as_os_str().is_empty() || is_zip(folder)
}

fn readme(
    handed_in: &HandedIn,
    folder: &Path,
    operand: Option<&Path>,
) -> Result<Option<SourceFile>, HostError> {
    let name = Path::new("README");
    let root = if is_root(folder) { folder } else { folder.parent().unwrap_or(folder) };
    let mut path = handed_in.find(&root.join(name));
    if path.is_none() && folder.as_os_str().is_empty() {
        path = operand.map(|operand| operand.join("../README")).filter(|above| above.is_file());
    }
    Ok(path.map(|path| SourceFile::read(&path, name)).transpose()?.flatten())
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
