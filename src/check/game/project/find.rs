//! Finds a student's project on disk, and checks its files and its README.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::check::game::findings::Findings;
use crate::check::intake::source::{SourceFile, Sources, is_within};
use crate::check::intake::{HandedIn, Tree, is_litter};
use crate::check::results::game_rubric::{Check, Clause};
use crate::text;

pub const SOURCES: [&str; 4] = ["k.c", "hof.c", "ui.c", "main.c"];
pub const OTHER_FILES: [&str; 4] = ["k.h", "hof.h", "ui.h", "Makefile"];
const COURSE_FOLDER: &str = "ps2";
const MOST_UNITS: usize = 40;

pub struct Project {
    /// The folder with the sources.
    pub folder: PathBuf,
    /// Its `.c` files, and what they include.
    pub sources: Sources,
}

impl Project {
    /// `given` is the project's root, the folder with its sources, or one above them. Only an
    /// operand `may_look_above` itself for the README. None if there are no sources.
    pub fn find(given: &Path, may_look_above: bool, findings: &mut Findings) -> Option<Self> {
        if let Err(cause) = given.read_dir() {
            findings.fail(Check::Structure, Clause::NoFolder(cause.to_string()), Vec::new());
            return None;
        }
        let inner = choose_folder(given, findings);
        let folder = given.join(&inner);
        let has = |name: &str| is_within(&folder, name.as_ref()) && folder.join(name).is_file();
        let missing = SOURCES.into_iter().chain(OTHER_FILES).filter(|name| !has(name));
        let mut lines = Vec::from_iter(missing.map(|name| format!("{name} is missing")));

        let is_ps2 = folder.canonicalize().is_ok_and(|real| real.ends_with(COURSE_FOLDER));
        let has_readme = |root: &str| folder.join(root).join("README").is_file();
        let is_nested = match inner.as_os_str().is_empty() {
            false => true,
            true if is_ps2 => may_look_above && (has_readme("..") || !has_readme(".")),
            true => may_look_above && !has_readme(".") && has_readme(".."),
        };
        lines.extend(readme_fault(&if is_nested { folder.join("..") } else { folder.clone() }));
        findings.list(Check::Structure, Clause::Incomplete, lines);

        let entries = folder.read_dir().into_iter().flatten().flatten();
        let names = entries
            .filter(|entry| !is_litter(&entry.file_name()))
            .filter_map(|e| e.file_name().into_string().ok());
        let mut units = Vec::from_iter(names.filter(|name| name.ends_with(".c") && has(name)));
        units.sort_by_key(|name| (!SOURCES.contains(&name.as_str()), name.clone()));
        units.truncate(MOST_UNITS);
        units.first().filter(|name| SOURCES.contains(&name.as_str()))?;
        match Sources::read(&folder, &Vec::from_iter(units.iter().map(OsStr::new)), |_| true) {
            Ok(sources) => Some(Self { folder, sources }),
            Err(cause) => {
                findings.fail(Check::Structure, Clause::NoFolder(cause.to_string()), Vec::new());
                None
            }
        }
    }

    /// The project of a student of a class, in their folder or in one of their archives.
    pub fn among(handed_in: &HandedIn, findings: &mut Findings) -> Option<Self> {
        findings.flags.extend(handed_in.refusals.iter().cloned());
        let folders = || handed_in.roots.iter().filter(|root| !root.is_lone_file);
        let holders =
            Vec::from_iter(folders().filter(|root| root.files.iter().any(|file| is_module(file))));
        let Some(root) = holders.first().copied().or(folders().next_back()) else {
            let reasons =
                [&handed_in.refusals[..], &["There is no folder and no zip archive.".into()]]
                    .concat();
            findings.list(Check::Structure, Clause::NoSources, reasons);
            return None;
        };
        let project = Self::find(&root.folder, false, findings)?;
        let inner = project.folder.strip_prefix(&root.folder).unwrap_or("".as_ref());
        let name = Path::new(&root.name_of(inner)).join("").to_string_lossy().into_owned();
        let name = if name.is_empty() { "the sources at the top".into() } else { name };
        if let Some(other) = holders.get(1) {
            findings.flags.push(format!(
                "several projects could be meant: {name} was graded, and not {}",
                other.label
            ));
        }
        findings.source = Some(name);
        Some(project)
    }

    pub fn file(&self, name: &str) -> Option<&SourceFile> {
        self.sources.files.iter().find(|file| file.path == Path::new(name))
    }
}

/// The folder with the sources, from `given`. Other problem sets have a `main.c` too.
fn choose_folder(given: &Path, findings: &mut Findings) -> PathBuf {
    let has_modules =
        |folder: &Path| ["k.c", "hof.c"].iter().any(|name| given.join(folder).join(name).is_file());
    let course = PathBuf::from(COURSE_FOLDER);
    let has_course = is_within(given, &course) && given.join(&course).is_dir();
    if has_course && has_modules(&course) {
        return course;
    } else if has_modules("".as_ref()) {
        return PathBuf::new();
    }
    let files = Tree::below(given).files;
    let modules = files.iter().filter(|path| is_module(path));
    let mut candidates = Vec::from_iter(modules.filter_map(|path| path.parent()));
    let lacking =
        |folder: &Path| SOURCES.iter().filter(|name| !files.contains(&folder.join(name))).count();
    candidates.sort_by_key(|folder| (!folder.ends_with(COURSE_FOLDER), lacking(folder), *folder));
    candidates.dedup();

    let names = Vec::from_iter(candidates.iter().map(|folder| text::path(folder) + "/"));
    match candidates[..] {
        [] => return if has_course { course } else { PathBuf::new() },
        [only] if only.ends_with(COURSE_FOLDER) => findings.source = Some(names[0].clone()),
        [_] => findings.fail(Check::Structure, Clause::WrongFolder(names[0].clone()), Vec::new()),
        _ => {
            let clause = Clause::SeveralFolders(names.join(" and "), names[0].clone());
            findings.flags.push(clause.to_string());
            findings.fail(Check::Structure, clause, Vec::new());
        }
    }
    candidates[0].into()
}

fn is_module(path: &Path) -> bool {
    path.ends_with("k.c") || path.ends_with("hof.c")
}

fn readme_fault(root: &Path) -> Option<String> {
    let name = Path::new("README");
    if !is_within(root, name) {
        return Some("README, by exactly that name, is missing from the project's root".into());
    }
    match SourceFile::read(root, name) {
        Ok(file) if file.text.lines().any(is_group_line) => None,
        Ok(_) => Some("README has no line such as \"GROUP : A1\"".into()),
        Err(cause) => Some(format!("cannot read README: {cause}")),
    }
}

/// A letter and a number, or for a repeating student an O and a letter.
fn is_group_line(line: &str) -> bool {
    let Some((label, group)) = line.split_once(':') else { return false };
    label.trim() == "GROUP"
        && match group.trim().as_bytes() {
            [b'O', b'A'..=b'Z'] => true,
            [b'A'..=b'Z', number @ ..] => {
                !number.is_empty() && number.iter().all(u8::is_ascii_digit)
            }
            _ => false,
        }
}
