//! Lists what a student handed in, without the litter.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::source::is_within;

const MOST_DEPTH: usize = 16;
const MOST_FILES: usize = 20_000;

/// What systems, editors and build tools leave behind. CMake's folders hold test programs of its own.
pub fn is_litter(name: &OsStr) -> bool {
    const NAMES: [&str; 4] = ["__MACOSX", "CMakeFiles", "Thumbs.db", "desktop.ini"];
    let name = name.to_string_lossy();
    name.starts_with(['.', '~'])
        || NAMES.contains(&&*name)
        || name.ends_with(":Zone.Identifier")
        || name.starts_with("CMakeC")
}

#[derive(Default)]
pub struct Tree {
    /// Regular files, as sorted paths from the root.
    pub files: Vec<PathBuf>,
    /// Whether a link that leads outside, or more than the limits allow, was left out.
    pub is_partial: bool,
}

impl Tree {
    pub fn below(root: &Path) -> Self {
        let (mut tree, mut pending) = (Self::default(), vec![PathBuf::new()]);
        while let Some(folder) = pending.pop() {
            let entries = root.join(&folder).read_dir().into_iter().flatten().flatten();
            for entry in entries.filter(|entry| !is_litter(&entry.file_name())) {
                let (path, Ok(kind)) = (folder.join(entry.file_name()), entry.file_type()) else {
                    continue;
                };
                let is_file =
                    kind.is_file() || (is_within(root, &path) && root.join(&path).is_file());
                if kind.is_dir() && path.components().count() < MOST_DEPTH {
                    pending.push(path);
                } else if is_file && tree.files.len() < MOST_FILES {
                    tree.files.push(path);
                } else {
                    tree.is_partial = true;
                }
            }
        }
        tree.files.sort();
        tree
    }
}
