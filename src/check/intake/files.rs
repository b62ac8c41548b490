//! All the files of one student, with their own archives unpacked.

use std::path::{Path, PathBuf};

use super::{Submission, Tree, archive};
use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::text;

const MOST_ARCHIVES: usize = 8;
const OTHER_ARCHIVES: [&str; 6] = ["7z", "gz", "rar", "tar", "tgz", "xz"];

/// A folder, an unpacked archive, or one file of the class's folder.
pub struct Root {
    /// What stands before a file's path, for a person.
    pub label: String,
    pub folder: PathBuf,
    /// Paths from `folder`. Nothing else there is this student's.
    pub files: Vec<PathBuf>,
    pub is_lone_file: bool,
    _unpacked: Option<Sandbox>,
}

impl Root {
    pub fn name_of(&self, file: &Path) -> String {
        self.label.clone() + &text::path(file)
    }
}

#[derive(Default)]
pub struct HandedIn {
    pub roots: Vec<Root>,
    /// What could not be looked into, and why.
    pub refusals: Vec<String>,
}

impl HandedIn {
    pub fn by(runner: &Runner, submission: &Submission) -> Result<Self, HostError> {
        let mut all = Self::default();
        for path in &submission.paths {
            let name = PathBuf::from(path.file_name().unwrap_or_default());
            if path.is_symlink() {
                all.refusals
                    .push(format!("{} is a link, which is not followed", text::path(&name)));
            } else if path.is_dir() {
                all.add_folder(String::new(), path.clone(), None);
            } else {
                let folder = path.with_file_name("");
                all.roots.push(Root {
                    label: String::new(),
                    folder,
                    files: vec![name],
                    is_lone_file: true,
                    _unpacked: None,
                });
            }
        }
        let (mut next, mut archives) = (0, 0);
        while let Some(root) = all.roots.get(next) {
            let files = Vec::from_iter(
                root.files.iter().map(|file| (root.name_of(file), root.folder.join(file))),
            );
            for (name, path) in files {
                let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
                let reason = if OTHER_ARCHIVES.iter().any(|other| extension == *other) {
                    "only zip archives are unpacked".into()
                } else if extension != "zip" {
                    continue;
                } else if archives == MOST_ARCHIVES {
                    format!("only {MOST_ARCHIVES} archives are unpacked for a student")
                } else {
                    archives += 1;
                    match archive::unpack(runner, &path, archive::STUDENT)? {
                        Err(reason) => reason,
                        Ok(unpacked) => {
                            all.add_folder(
                                name + "/",
                                archive::contents(&unpacked),
                                Some(unpacked),
                            );
                            continue;
                        }
                    }
                };
                all.refusals.push(format!("{name} was refused: {reason}"));
            }
            next += 1;
        }
        Ok(all)
    }

    fn add_folder(&mut self, label: String, folder: PathBuf, unpacked: Option<Sandbox>) {
        let Tree { files, is_partial } = Tree::below(&folder);
        if is_partial {
            self.refusals
                .push("links, or files beyond the limits of depth and count, were left out".into());
        }
        self.roots.push(Root { label, folder, files, is_lone_file: false, _unpacked: unpacked });
    }
}
