//! Finds the project among a student's files.

use std::path::{Path, PathBuf};

use super::required::{self, SOURCES};
use crate::check::exec::host::HostError;
use crate::check::game::findings::Findings;
use crate::check::intake::handed_in::HandedIn;
use crate::check::intake::source::{SourceFile, Sources};
use crate::check::results::game_rubric::{Check, Clause};
use crate::files::names::{is_c, is_k_module, is_zip};
use crate::text;

const COURSE_FOLDER: &str = "ps2";
const MOST_UNITS: usize = 40;

pub struct Project<'a> {
    pub handed_in: &'a HandedIn,
    /// Its `.c` files, and what they include.
    pub sources: Sources,
    /// Its other files of C, such as `k.c.txt` or `old/ui.c`, which are never built.
    pub strays: Vec<SourceFile>,
}

impl<'a> Project<'a> {
    /// None if there are no sources. An `operand` may be the folder with the sources itself, and
    /// then its README may lie above it.
    pub fn find(
        handed_in: &'a HandedIn,
        operand: Option<&Path>,
        findings: &mut Findings,
    ) -> Result<Option<Self>, HostError> {
        let Some(folder) = choose_folder(handed_in, findings)? else { return Ok(None) };
        let name = text::path(&folder.join(""));
        findings.source = match operand {
            None if name.is_empty() => Some("the sources at the top".into()),
            Some(_) if name.is_empty() || folder == Path::new(COURSE_FOLDER) => None,
            _ => Some(name),
        };

        required::check(handed_in, &folder, operand, findings)?;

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
        let sources = Sources::read(handed_in, &units)?;

        let is_stray = |path: &&PathBuf| {
            path.starts_with(&folder) && is_c(path) && !is_k_module(path) && !units.contains(path)
        };
        let mut strays = Vec::new();
        for path in handed_in.visible().filter(is_stray).take(MOST_UNITS) {
            strays.extend(SourceFile::read(&handed_in.files[path], &sources.relative(path))?);
        }
        Ok(Some(Self { handed_in, sources, strays }))
    }

    /// A shell command that enters the folder with the sources, unless this `source` is here already.
    pub fn cd_to(&self, source: &str) -> String {
        let folder = self.sources.home.file_name().unwrap_or(COURSE_FOLDER.as_ref());
        format!("test -f {source} || cd {}", text::shell_word(folder))
    }

    pub fn file(&self, name: &str) -> Option<&SourceFile> {
        self.sources.files.iter().chain(&self.strays).find(|file| file.path == Path::new(name))
    }
}

/// The folder with the sources. Other problem sets have a `main.c` too.
fn choose_folder(
    handed_in: &HandedIn,
    findings: &mut Findings,
) -> Result<Option<PathBuf>, HostError> {
    let modules = Vec::from_iter(handed_in.visible().filter(|path| is_k_module(path)));
    let is_in_place = |folder: &Path| {
        is_root(folder) || (folder.ends_with(COURSE_FOLDER) && folder.parent().is_some_and(is_root))
    };
    let lacking = |folder: &Path| {
        SOURCES.iter().filter(|name| !handed_in.files.contains_key(&folder.join(name))).count()
    };
    let best = modules.iter().filter_map(|path| path.parent()).min_by_key(|&folder| {
        (!is_in_place(folder), !folder.ends_with(COURSE_FOLDER), lacking(folder), folder)
    });
    let Some(best) = best else { return Ok(None) };

    let mut others = Vec::new();
    for path in modules {
        let graded = best.join(path.file_name().unwrap_or_default());
        if text_of(handed_in, path)? != text_of(handed_in, &graded)? {
            others.push(path);
        }
    }
    let name = text::path(&best.join(""));
    if !others.is_empty() {
        let graded = if name.is_empty() { "the top folder" } else { &name };
        let placed = |path: &&PathBuf| match path.components().count() {
            1 => format!("{} in the top folder", text::path(path)),
            _ => text::path(path),
        };
        let others = text::first_few(&Vec::from_iter(others.iter().map(placed)));
        findings.flags.push(format!(
            "several projects could be meant: {graded} was graded, and not {others}"
        ));
    }
    if !is_in_place(best) && !others.is_empty() {
        let mut all = vec![name.clone()];
        all.extend(others.iter().map(|path| text::path(&path.with_file_name(""))));
        all.dedup();
        findings.fail(
            Check::Structure,
            Clause::SeveralFolders(all.join(" and "), name),
            Vec::new(),
        );
    } else if !is_in_place(best) && !best.ends_with(COURSE_FOLDER) {
        findings.fail(Check::Structure, Clause::WrongFolder(name), Vec::new());
    }
    Ok(Some(best.into()))
}

/// None if there is no such source.
fn text_of(handed_in: &HandedIn, name: &Path) -> Result<Option<String>, HostError> {
    let Some(real) = handed_in.find(name) else { return Ok(None) };
    Ok(SourceFile::read(&real, name)?.map(|file| file.text))
}

/// The top of what was handed in, or of an archive in it.
pub fn is_root(folder: &Path) -> bool {
    folder.as_os_str().is_empty() || is_zip(folder)
}
