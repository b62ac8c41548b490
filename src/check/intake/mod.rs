//! From the command line's operands, or from a class's download, to who is graded on which files.

mod archive;
mod class;
mod files;
pub mod source;
mod tree;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::exec::runner::Runner;
use super::exec::sandbox::Sandbox;
use crate::failure::Failure;
use crate::text;

pub use self::files::HandedIn;
pub use self::tree::{Tree, is_litter};

pub enum Intake {
    Operands(Vec<PathBuf>),
    /// A folder or a zip. The reports may lie in the folder, and are no students.
    Class {
        path: PathBuf,
        reports: Vec<PathBuf>,
    },
}

#[derive(Clone)]
pub struct Submission {
    /// The operand, or the entry in the download.
    pub name: String,
    /// None for an operand.
    pub student: Option<String>,
    /// The name of the entry or the operand, less a file's extension.
    pub stem: OsString,
    /// An older Moodle gives a student an entry for each file.
    pub paths: Vec<PathBuf>,
}

impl Submission {
    fn operand(path: &Path) -> Self {
        let real = path.canonicalize().ok().filter(|_| path.file_name().is_none());
        let stem = class::stem(real.as_deref().unwrap_or(path));
        Self { name: text::path(path), student: None, stem, paths: vec![path.into()] }
    }

    /// What a person calls it.
    pub fn title(&self) -> &str {
        self.student.as_ref().unwrap_or(&self.name)
    }
}

impl Intake {
    /// The submissions, and the sandbox that holds them if they were unpacked.
    pub fn gather(&self, runner: &Runner) -> Result<(Vec<Submission>, Option<Sandbox>), Failure> {
        let (path, reports) = match self {
            Self::Operands(paths) => {
                return Ok((paths.iter().map(|path| Submission::operand(path)).collect(), None));
            }
            Self::Class { path, reports } => (path, reports),
        };
        let unusable =
            |reason| Failure::usage(format!("cannot use {}: {reason}", text::path(path)));
        let is_folder =
            path.metadata().map_err(|cause| Failure::file("read", path, cause))?.is_dir();
        let unpacked = match is_folder {
            true => None,
            false => Some(archive::unpack(runner, path, archive::CLASS)?.map_err(unusable)?),
        };
        let folder = unpacked.as_ref().map_or(path.clone(), archive::contents);
        let students = class::students(&folder, reports)
            .map_err(|cause| Failure::file("read", path, cause))?;
        if students.is_empty() {
            return Err(unusable("it holds no submissions".into()));
        }
        Ok((students, unpacked))
    }

    /// The tools that it may run.
    pub fn tools(&self) -> Option<PathBuf> {
        archive::unzip().filter(|_| matches!(self, Self::Class { .. })).map(|tool| tool.path())
    }
}
