//! From the command line's operands, or from a class's download, to who is graded on which files.

mod archive;
mod class;
pub mod columns;
mod directory;
pub mod handed_in;
pub mod moodle;
pub mod source;
pub mod submission;
mod table;
pub mod tree;
pub mod worksheet;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use self::archive::Unpacked;
use self::submission::Submission;
use self::worksheet::Worksheet;
use super::exec::runner::Runner;
use super::exec::tool::excerpt;
use crate::failure::Failure;
use crate::files::names::is_c;
use crate::text;

pub enum Intake<'a> {
    Operands(Vec<PathBuf>),
    /// A folder or a zip. Reports may lie in the folder, and are no students.
    Class {
        path: PathBuf,
        is_report: &'a (dyn Fn(&Path) -> bool + Sync),
        worksheet: Option<&'a Worksheet>,
        /// Whether a folder that is itself a K project is one student.
        may_be_one_project: bool,
    },
}

pub struct Gathered {
    pub submissions: Vec<Submission>,
    /// On what was left out.
    pub notes: Vec<String>,
    _unpacked: Option<Unpacked>,
}

impl Intake<'_> {
    pub fn gather(&self, runner: &Runner) -> Result<Gathered, Failure> {
        let (path, is_report, worksheet, may_be_one_project) = match self {
            Self::Operands(paths) => {
                let submissions = paths.iter().map(|path| operand(path)).collect();
                return Ok(Gathered { submissions, notes: Vec::new(), _unpacked: None });
            }
            Self::Class { path, is_report, worksheet, may_be_one_project } => {
                (path, is_report, worksheet, *may_be_one_project)
            }
        };
        let unusable = |reason| Failure::unusable(path, reason);
        let cannot_read = |cause| Failure::file("read", path, cause);
        let unpacked = match path.metadata().map_err(cannot_read)?.is_dir() {
            true => None,
            false => Some(archive::unpack(runner, path, archive::CLASS)?.map_err(unusable)?),
        };
        let folder = unpacked.as_ref().map_or(path, |unpacked| &unpacked.folder);
        let mut class = class::read(folder, is_report).map_err(cannot_read)?;
        let mut notes = Vec::new();
        if may_be_one_project && class.students.len() > 1 && class::is_one_project(folder) {
            let name = text::path(path);
            notes.push(format!(
                "{name} is one project, so it was taken for one student, and not for a class"
            ));
            let own = operand(path);
            let student = Some(text::path(own.page_folder.as_ref()));
            class.students = vec![Submission { student, paths: vec![folder.join("")], ..own }];
        }
        let skipped = unpacked.as_ref().map_or(&[][..], |unpacked| &unpacked.skipped);
        if class.students.is_empty() {
            let why = skipped.first().map_or(String::new(), |first| format!(", and {first}"));
            return Err(unusable(format!("it holds no submissions{why}")));
        }
        if worksheet.is_some_and(|sheet| {
            !class.students.iter().any(|student| sheet.rows.iter().any(|row| row.is_for(student)))
        }) {
            return Err(unusable(
                "none of its students has a row in the worksheet, with the same number and name. Both must come from one assignment in Moodle. For teams, leave --worksheet out, and enter the grades by hand".into(),
            ));
        }
        notes.extend(
            excerpt(skipped).iter().map(|why| format!("a part of the download was skipped: {why}")),
        );
        if !class.reports.is_empty() {
            notes.push(format!("these are reports, and no students: {}", class.reports.join(", ")));
        }
        Ok(Gathered { submissions: class.students, notes, _unpacked: unpacked })
    }
}

pub fn operand(path: &Path) -> Submission {
    let real = if path.file_name().is_none() { path.canonicalize().ok() } else { None };
    let name = text::path(path);
    let is_absent = path.metadata().is_err_and(|error| {
        matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
    });
    Submission {
        title: name.clone(),
        name,
        student: None,
        owner: None,
        page_folder: class::stem(real.as_deref().unwrap_or(path)),
        paths: vec![path.into()],
        flags: Vec::new(),
        absence: is_absent.then(|| {
            format!("there is no such file or folder{}", nearest_path(path).unwrap_or_default())
        }),
    }
}

/// Advice on a path that is not there.
fn nearest_path(path: &Path) -> Option<String> {
    let entries = Path::new(".").join(path.parent()?).read_dir().ok()?.flatten();
    let names =
        BTreeSet::from_iter(entries.filter_map(|entry| entry.file_name().into_string().ok()));
    let (typed, stem) = (path.file_name()?.to_str()?, class::stem(path));
    let same_stem =
        names.iter().filter(|name| class::stem(name.as_ref()).eq_ignore_ascii_case(&stem));
    let same_stem = same_stem.min_by_key(|name| !is_c(name.as_ref())).map(String::as_str);
    let name = same_stem.or_else(|| text::nearest(typed, names.iter().map(String::as_str)))?;
    Some(text::did_you_mean(&text::path(&path.with_file_name(name))))
}
