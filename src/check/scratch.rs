//! Folders that are removed when they have served.

use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::failure::Failure;

const PRIVATE: u32 = 0o700;

pub struct Scratch {
    path: PathBuf,
    next_name: AtomicU64,
}

impl Scratch {
    /// A new folder among the system's temporary ones.
    pub fn new() -> Result<Self, Failure> {
        let parent = std::path::absolute(std::env::temp_dir()).unwrap_or_else(|_| "/tmp".into());
        Self::first_free(|attempt| parent.join(format!("check-{}-{attempt}", std::process::id())))
    }

    /// A new folder inside this one.
    pub fn inner(&self) -> Result<Self, Failure> {
        Self::first_free(|_| self.join(&self.next_name.fetch_add(1, Ordering::Relaxed).to_string()))
    }

    fn first_free(name: impl Fn(u32) -> PathBuf) -> Result<Self, Failure> {
        let mut attempt = 0;
        loop {
            let path = name(attempt);
            match DirBuilder::new().mode(PRIVATE).create(&path) {
                Ok(()) => return Ok(Self { path, next_name: 0.into() }),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                Err(cause) => {
                    return Err(Failure::io(format_args!("create {}", path.display()), cause));
                }
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn write(&self, name: &str, contents: &str) -> Result<(), Failure> {
        let path = self.join(name);
        fs::write(&path, contents)
            .map_err(|cause| Failure::io(format_args!("write {}", path.display()), cause))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Most runs leave nothing behind, and then one call does it.
        if fs::remove_dir(&self.path).or_else(|_| fs::remove_dir_all(&self.path)).is_err() {
            unlock(&self.path);
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}

/// Takes back the permissions that a graded program took from its folders.
fn unlock(path: &Path) {
    if fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir()) {
        let _ = fs::set_permissions(path, Permissions::from_mode(PRIVATE));
        fs::read_dir(path).into_iter().flatten().flatten().for_each(|entry| unlock(&entry.path()));
    }
}
