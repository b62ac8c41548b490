//! Folders that are removed when they have served.

use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::host::HostError;

const PRIVATE: u32 = 0o700;

pub struct Scratch {
    path: PathBuf,
    next_name: AtomicU64,
    /// Inner folders that came back from [`Self::lend`] as they were.
    unused: Mutex<Vec<Scratch>>,
}

impl Scratch {
    /// A new folder among the system's temporary ones.
    pub fn new() -> Result<Self, HostError> {
        let parent = std::path::absolute(std::env::temp_dir()).unwrap_or_else(|_| "/tmp".into());
        Self::first_free(|attempt| parent.join(format!("check-{}-{attempt}", std::process::id())))
    }

    /// A new folder inside this one.
    pub fn inner(&self) -> Result<Self, HostError> {
        Self::first_free(|_| self.join(&self.next_name.fetch_add(1, Ordering::Relaxed).to_string()))
    }

    /// Lends `work` an empty folder. One that it leaves untouched is lent again, because making
    /// and removing a folder takes a tenth as long as a whole race.
    pub fn lend<T>(
        &self,
        work: impl FnOnce(&Path) -> Result<T, HostError>,
    ) -> Result<T, HostError> {
        let unused = || self.unused.lock().expect("nothing panics while holding it");
        let spare = unused().pop();
        let folder = spare.map_or_else(|| self.inner(), Ok)?;
        let result = work(&folder.path);
        if folder.is_as_new() {
            unused().push(folder);
        }
        result
    }

    fn is_as_new(&self) -> bool {
        fs::symlink_metadata(&self.path)
            .is_ok_and(|folder| folder.is_dir() && folder.permissions().mode() & 0o777 == PRIVATE)
            && fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none())
    }

    fn first_free(name: impl Fn(u32) -> PathBuf) -> Result<Self, HostError> {
        let mut attempt = 0;
        loop {
            let path = name(attempt);
            match DirBuilder::new().mode(PRIVATE).create(&path) {
                Ok(()) => return Ok(Self { path, next_name: 0.into(), unused: Mutex::default() }),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                Err(cause) => return Err(HostError::file("create", &path, cause)),
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn write(&self, name: &str, contents: &str) -> Result<(), HostError> {
        let path = self.join(name);
        fs::write(&path, contents).map_err(|cause| HostError::file("write", &path, cause))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if fs::remove_dir_all(&self.path).is_err() {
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
