//! Folders that are removed when they have served.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use super::host::HostError;
use crate::sys::sandbox::set_mode;

const PRIVATE: u32 = 0o700;

pub struct Scratch {
    root: PathBuf,
    /// Where programs start: the root, or a folder in it.
    path: PathBuf,
    next_name: AtomicU64,
}

impl Scratch {
    /// A new folder among the system's temporary ones.
    pub fn new() -> Result<Self, HostError> {
        let parent = std::path::absolute(std::env::temp_dir()).unwrap_or_else(|_| "/tmp".into());
        Self::first_free(|attempt| {
            parent.join(format!("check-{:07}-{attempt}", std::process::id()))
        })
    }

    /// A new folder inside this one. Names are equally long, as a program's path lies on its stack.
    pub fn inner(&self) -> Result<Self, HostError> {
        Self::first_free(|_| {
            self.join(&format!("{:07}", self.next_name.fetch_add(1, Ordering::Relaxed)))
        })
    }

    /// The bytes that it takes. An entry counts as at least 4 KiB, so that their number is bounded too.
    pub fn size(&self) -> u64 {
        let (mut size, mut pending) = (0, vec![self.root.clone()]);
        while let Some(folder) = pending.pop() {
            let entries = fs::read_dir(&folder)
                .or_else(|_| set_mode(&folder, PRIVATE).and_then(|()| fs::read_dir(&folder)));
            for entry in entries.into_iter().flatten().flatten() {
                let Ok(metadata) = entry.metadata() else { continue };
                size += (512 * metadata.blocks()).max(4096);
                pending.extend(metadata.is_dir().then(|| entry.path()));
            }
        }
        size
    }

    /// Dates it back, so that any later change shows in its time, however coarse the clock is.
    pub fn mark_as_new(&self) -> io::Result<()> {
        File::open(&self.path)?.set_modified(SystemTime::UNIX_EPOCH)
    }

    pub fn is_as_new(&self) -> bool {
        let is_untouched = |folder: fs::Metadata| {
            folder.is_dir() && folder.mode() & 0o777 == PRIVATE && folder.mtime() == 0
        };
        fs::symlink_metadata(&self.path).is_ok_and(is_untouched)
    }

    fn first_free(name: impl Fn(u32) -> PathBuf) -> Result<Self, HostError> {
        let mut attempt = 0;
        loop {
            let path = name(attempt);
            match DirBuilder::new().mode(PRIVATE).create(&path) {
                Ok(()) => return Ok(Self { root: path.clone(), path, next_name: 0.into() }),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                Err(cause) => return Err(HostError::file("create", &path, cause)),
            }
        }
    }

    /// Makes the folder `inner`, and starts programs there from now on.
    pub fn enter(&mut self, inner: &Path) -> Result<(), HostError> {
        self.path = self.root.join(inner).components().collect();
        fs::create_dir_all(&self.path).map_err(|cause| HostError::file("create", &self.path, cause))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<(), HostError> {
        let path = self.join(name);
        fs::write(&path, contents).map_err(|cause| HostError::file("write", &path, cause))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if fs::remove_dir_all(&self.root).is_err() {
            unlock(&self.root);
            let _ = fs::remove_dir_all(&self.root);
        }
    }
}

/// Takes back the permissions that a graded program took from its folders.
fn unlock(path: &Path) {
    if fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir()) {
        let _ = set_mode(path, PRIVATE);
        fs::read_dir(path).into_iter().flatten().flatten().for_each(|entry| unlock(&entry.path()));
    }
}
