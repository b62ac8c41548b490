//! All the files of one student as one tree, with their own archives unpacked in place.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::archive::{self, Unpacked};
use super::moodle::MoodleEntry;
use super::submission::Submission;
use super::tree::{Tree, is_within};
use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::files::names::{is_hidden, is_zip};
use crate::text;

const MOST_ARCHIVES: usize = 8;
const OTHER_ARCHIVES: [&str; 6] = ["7z", "gz", "rar", "tar", "tgz", "xz"];

#[derive(Default)]
pub struct HandedIn {
    /// From each file's path as the student would name it, to where it is on this machine.
    pub files: BTreeMap<PathBuf, PathBuf>,
    pub folders: Vec<PathBuf>,
    /// What could not be looked into, and why.
    pub refusals: Vec<String>,
    /// Of a folder that could not be listed. It matters if no source is found.
    pub error: Option<HostError>,
    /// Where a lone source may find its headers.
    beside: Option<PathBuf>,
    _unpacked: Vec<Unpacked>,
}

impl HandedIn {
    /// A source that was named on the command line. Any other C file beside it is a classmate's.
    pub fn lone_source(path: &Path) -> Self {
        let files = [(path.file_name().unwrap_or_default().into(), path.into())].into();
        Self { files, beside: Some(path.with_file_name("")), ..Self::default() }
    }

    pub fn by(runner: &Runner, submission: &Submission) -> Result<Self, HostError> {
        let mut all = Self::default();
        for path in &submission.paths {
            let entry = path.file_name().unwrap_or_default();
            // Without folders, Moodle puts the student's name before that of each file.
            let own_name =
                MoodleEntry::parse(entry).map(|entry| entry.rest).filter(|rest| !rest.is_empty());
            if path.is_symlink() && submission.student.is_some() {
                all.refusals.push(format!(
                    "{} is a link, which is not followed",
                    text::path(entry.as_ref())
                ));
            } else if path.is_dir() {
                all.add_folder(own_name.unwrap_or_default().as_ref(), path);
            } else {
                all.files.insert(own_name.map_or(entry.into(), PathBuf::from), path.clone());
            }
        }
        all.unpack_all(runner)?;
        Ok(all)
    }

    /// The folder `name` and what lies beside it in `root`. That may be someone's home, so no archive
    /// is unpacked there, and whatever is hidden or cannot be read is left out without a word.
    pub fn around(runner: &Runner, root: &Path, name: &Path) -> Result<Self, HostError> {
        let mut all = Self::default();
        all.add_folder(name, &root.join(name));
        all.unpack_all(runner)?;
        let Tree { files, folders, .. } = Tree::below(root);
        let is_beside = |path: &PathBuf| !path.starts_with(name) && !is_hidden(path);
        all.folders.extend(folders.into_iter().filter(is_beside));
        for file in files.into_iter().filter(is_beside) {
            let real = root.join(&file);
            if File::open(&real).is_ok() {
                all.files.insert(file, real);
            }
        }
        Ok(all)
    }

    fn unpack_all(&mut self, runner: &Runner) -> Result<(), HostError> {
        let mut seen = BTreeSet::new();
        loop {
            let next = self.visible().find(|name| is_archive(name) && !seen.contains(*name));
            let Some(name) = next.cloned() else { return Ok(()) };
            if let Err(reason) = self.unpack(runner, &name, seen.len())? {
                self.refusals.push(format!("{} was refused: {reason}", text::path(&name)));
            }
            seen.insert(name);
        }
    }

    fn unpack(
        &mut self,
        runner: &Runner,
        name: &Path,
        earlier: usize,
    ) -> Result<Result<(), String>, HostError> {
        if !is_zip(name) {
            return Ok(Err("only zip archives are unpacked".into()));
        } else if earlier >= MOST_ARCHIVES {
            return Ok(Err(format!("only {MOST_ARCHIVES} archives are unpacked for a student")));
        }
        Ok(archive::unpack(runner, &self.files[name], archive::STUDENT)?.map(|unpacked| {
            self.files.remove(name);
            self.add_folder(name, &unpacked.folder);
            self._unpacked.push(unpacked);
        }))
    }

    fn add_folder(&mut self, name: &Path, folder: &Path) {
        let Tree { files, folders, is_partial, error } = Tree::below(folder);
        self.files.extend(files.iter().map(|file| (name.join(file), folder.join(file))));
        self.folders.extend(folders.iter().map(|inner| name.join(inner)));
        self.error = self.error.take().or(error);
        if is_partial {
            self.refusals
                .push("links, or files beyond the limits of depth and count, were left out".into());
        }
    }

    /// The files that are not hidden.
    pub fn visible(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys().filter(|name| self.beside.is_some() || !is_hidden(name))
    }

    /// The visible files, apart from Moodle's online text and its pictures.
    pub fn uploads(&self) -> impl Iterator<Item = &PathBuf> {
        self.visible().filter(|&name| {
            !self.files[name]
                .iter()
                .filter_map(MoodleEntry::parse)
                .any(|entry| entry.is_online_text)
        })
    }

    /// Where a file is on this machine.
    pub fn find(&self, name: &Path) -> Option<PathBuf> {
        let is_header = name.extension().is_some_and(|extension| extension == "h");
        let beside = self.beside.as_ref().filter(|folder| is_header && is_within(folder, name));
        self.files.get(name).cloned().or(beside.map(|folder| folder.join(name)))
    }

    pub fn has_in_other_case(&self, name: &Path) -> bool {
        let folder = self.beside.as_ref().map(|folder| Path::new(".").join(folder));
        let beside = folder.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let mut paths = self.files.keys().cloned().chain(beside.map(|entry| entry.path()));
        let lowercase = |path: &Path| path.file_name().map(OsStr::to_ascii_lowercase);
        paths
            .any(|path| path.file_name() != name.file_name() && lowercase(&path) == lowercase(name))
    }

    /// Says that the `wanted` sources were not found, and what there is instead.
    pub fn without_source(&self, wanted: &str) -> Result<Vec<String>, HostError> {
        const NAMED: usize = 5;
        self.error.clone().map_or(Ok(()), Err)?;
        let found = Vec::from_iter(self.visible().take(NAMED).map(|name| text::path(name)));
        let instead = if self.visible().any(|name| name.ends_with("onlinetext.html")) {
            ": the student typed online text into Moodle, and handed in no C file".into()
        } else if found.is_empty() {
            ", and no other file".into()
        } else {
            format!("; there is only: {}", found.join(", "))
        };
        Ok([&self.refusals[..], &[format!("No {wanted} was found{instead}")]].concat())
    }
}

fn is_archive(name: &Path) -> bool {
    let extension = name.extension().unwrap_or_default();
    is_zip(name) || OTHER_ARCHIVES.iter().any(|other| extension.eq_ignore_ascii_case(other))
}
