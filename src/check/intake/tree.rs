//! Lists a folder, without the litter.

use std::collections::VecDeque;
use std::path::{Component, Path, PathBuf};

use crate::check::exec::host::HostError;
use crate::files::names::{is_hidden, is_litter};

pub const LARGEST_SOURCE_MIB: u64 = 16;
pub const MOST_DEPTH: usize = 16;
const MOST_ENTRIES: usize = 20_000;

/// Whether `path` leads to something below `folder`, and not to a classmate by `..` or a link.
pub fn is_within(folder: &Path, path: &Path) -> bool {
    let descends = path.components().all(|part| matches!(part, Component::Normal(_)));
    match [folder.join("."), folder.join(path)].map(|path| path.canonicalize()) {
        [Ok(folder), Ok(real)] => descends && real.starts_with(folder),
        _ => false,
    }
}

/// All paths are from the root.
#[derive(Default)]
pub struct Tree {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    /// Whether a link that leads outside, or more than the limits allow, was left out.
    pub is_partial: bool,
    /// Of a folder that could not be listed.
    pub error: Option<HostError>,
}

impl Tree {
    pub fn below(root: &Path) -> Self {
        let (mut tree, mut pending) = (Self::default(), VecDeque::from([PathBuf::new()]));
        while let Some(folder) = pending.pop_front() {
            let entries = match root.join(&folder).read_dir() {
                Ok(entries) => entries,
                Err(cause) => {
                    tree.error = Some(HostError::file("read", &root.join(&folder), cause));
                    continue;
                }
            };
            for entry in entries.flatten().filter(|entry| !is_litter(entry.file_name())) {
                let path = folder.join(entry.file_name());
                let Ok(kind) = entry.file_type() else { continue };
                let has_room = tree.files.len() + tree.folders.len() < MOST_ENTRIES;
                let is_file = kind.is_file()
                    || (kind.is_symlink() && is_within(root, &path) && root.join(&path).is_file());
                if has_room && kind.is_dir() && path.components().count() < MOST_DEPTH {
                    // Hidden folders get the room that the others leave.
                    pending.insert(if is_hidden(&path) { pending.len() } else { 0 }, path.clone());
                    tree.folders.push(path);
                } else if has_room && is_file {
                    tree.files.push(path);
                } else {
                    tree.is_partial |= !is_hidden(&path);
                }
            }
        }
        tree.files.sort();
        tree
    }
}
