//! Finds the project among a student's files.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};

use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::game::findings::Findings;
use crate::check::intake::handed_in::HandedIn;
use crate::check::intake::source::{SourceFile, Sources};
use crate::check::intake::submission::Submission;
use crate::check::results::game_rubric::{Check, Clause, Module};
use crate::files::names::{is_c, is_k_module, is_zip};
use crate::text;

pub const SOURCES: [&str; 4] = ["k.c", "hof.c", "ui.c", "main.c"];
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
    /// None if there are no sources.
    pub fn find(
        handed_in: &'a HandedIn,
        is_operand: bool,
        findings: &mut Findings,
    ) -> Result<Option<Self>, HostError> {
        let Some(folder) = choose_folder(handed_in, findings) else { return Ok(None) };
        let name = text::path(&folder.join(""));
        let goes_without_saying =
            is_operand && (name.is_empty() || folder == Path::new(COURSE_FOLDER));
        if !goes_without_saying {
            findings.source =
                Some(if name.is_empty() { "the sources at the top".into() } else { name });
        }

        let is_named = |path: &Path| SOURCES.iter().any(|name| path.ends_with(name));
        let is_unit = |path: &&PathBuf| {
            // In a subfolder, a file with one of the course's names belongs to another project.
            let is_own =
                path.parent() == Some(&folder) || (path.starts_with(&folder) && !is_named(path));
            is_own && path.extension().is_some_and(|end| end == "c")
        };
        let mut units = Vec::from_iter(handed_in.visible().filter(is_unit));
        units.sort_by_key(|path| (!is_named(path), path.components().count()));
        if units.len() > MOST_UNITS {
            let left_out = Vec::from_iter(units.drain(MOST_UNITS..).map(|path| text::path(path)));
            findings.notes.push(format!(
                "the grader builds at most {MOST_UNITS} sources, so it left out {}",
                text::first_few(&left_out)
            ));
        }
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

    /// The zips that the sources came out of, the innermost first.
    pub fn zips(&self) -> impl Iterator<Item = &Path> {
        self.sources.home.ancestors().filter(|folder| is_zip(folder))
    }

    /// Where a README counts, the best place first. Moodle takes no folders, so a student may zip
    /// `ps2` and upload the README beside it.
    pub fn readme_folders(&self) -> Vec<&Path> {
        let folder = self.sources.home.as_path();
        let root = if is_root(folder) { folder } else { folder.parent().unwrap_or(folder) };
        [root].into_iter().chain(self.zips().filter_map(Path::parent)).collect()
    }

    pub fn readme_path(&self) -> Option<PathBuf> {
        let mut paths = self.readme_folders().into_iter().map(|folder| folder.join("README"));
        paths.find(|path| self.handed_in.files.contains_key(path))
    }

    pub fn file(&self, name: &str) -> Option<&SourceFile> {
        self.sources.files.iter().chain(&self.strays).find(|file| file.path == Path::new(name))
    }
}

/// The files to grade. An operand named `ps2` that holds the sources stands for the folder above it,
/// so that a student's own check gives the mark of the class.
pub fn files_of(runner: &Runner, submission: &Submission) -> Result<HandedIn, HostError> {
    let path = &submission.paths[0];
    let has_sources = Module::ALL.iter().any(|module| path.join(module.file("c")).is_file());
    // `.` and `..` do not say what the folder is called.
    let full_path =
        if path.file_name().is_some() { path::absolute(path) } else { path.canonicalize() };
    if submission.student.is_none()
        && has_sources
        && let Ok(full_path) = full_path
        && let Some((root, name)) = full_path.parent().zip(full_path.file_name())
        && name.eq_ignore_ascii_case(COURSE_FOLDER)
    {
        return HandedIn::around(runner, root, name.as_ref());
    }
    HandedIn::by(runner, submission)
}

/// The folder with the sources. Other problem sets have a `main.c` too.
fn choose_folder(handed_in: &HandedIn, findings: &mut Findings) -> Option<PathBuf> {
    let modules = handed_in.visible().filter(|path| is_k_module(path));
    let folders = BTreeSet::from_iter(modules.filter_map(|path| path.parent()));
    let is_in_place = |folder: &Path| {
        is_root(folder) || (folder.ends_with(COURSE_FOLDER) && folder.parent().is_some_and(is_root))
    };
    let lacking = |folder: &Path| {
        SOURCES.iter().filter(|name| !handed_in.files.contains_key(&folder.join(name))).count()
    };
    // A backup that lies deeper may have no README above it.
    let best = folders.iter().copied().min_by_key(|&folder| {
        let depth = folder.components().count();
        (!is_in_place(folder), !folder.ends_with(COURSE_FOLDER), lacking(folder), depth)
    })?;

    let name = |folder: &Path| match folder.as_os_str().is_empty() {
        true => "the top folder".into(),
        false => text::path(&folder.join("")),
    };
    for &other in folders.iter().filter(|&&folder| folder != best) {
        findings.pass_over(&name(other), &name(best));
    }
    if !is_in_place(best) && !best.ends_with(COURSE_FOLDER) {
        findings.fail(Check::Structure, Clause::WrongFolder(name(best)), Vec::new());
    }
    Some(best.into())
}

/// The top of what was handed in, or of an archive in it.
pub fn is_root(folder: &Path) -> bool {
    folder.as_os_str().is_empty() || is_zip(folder)
}
