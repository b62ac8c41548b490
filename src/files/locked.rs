//! Rewrites a file that several users may share, without ever losing its old contents.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{discard, ensure_regular, followed, is_same, numbered};
use crate::sys;
use crate::text::Encoding;

const LOCK_TIMEOUT: Duration = Duration::from_secs(20);

/// The exclusive right to rewrite a file, which need not exist yet.
pub struct Locked {
    /// With symbolic links followed, so that they stay links.
    path: PathBuf,
    /// Holds a record lock, which reaches other NFS clients and other mounts of the file.
    file: Option<File>,
    /// Whether `file` was made, empty, only to be locked.
    is_placeholder: bool,
    /// Holds the lock that earlier releases take, and know alone.
    _folder: Option<File>,
}

impl Locked {
    pub fn new(path: &Path) -> io::Result<Self> {
        let path = followed(path);
        ensure_regular(&path)?;
        let deadline = Instant::now() + LOCK_TIMEOUT;
        let wait = || {
            std::thread::sleep(Duration::from_millis(2));
            let is_late = Instant::now() > deadline;
            if is_late { Err(io::Error::other("another program keeps it locked")) } else { Ok(()) }
        };
        // Any other error means a file system without locks, where writing is still worth trying.
        let folder = File::open(path.with_file_name(".")).ok();
        while let Some(Err(TryLockError::WouldBlock)) = folder.as_ref().map(File::try_lock) {
            wait()?;
        }
        loop {
            let (file, is_placeholder) = match File::options().write(true).open(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    match File::create_new(&path) {
                        Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
                        created => (created.ok(), true),
                    }
                }
                opened => (opened.ok(), false),
            };
            // Whoever held the lock may have put another file in this one's place.
            let is_ours = |file: &File| sys::try_record_lock(file) && is_at(file, &path);
            if file.as_ref().is_none_or(is_ours) {
                return Ok(Self { path, file, is_placeholder, _folder: folder });
            }
            wait()?;
        }
    }

    /// Gives the file new contents, all at once or not at all.
    pub fn replace(&self, contents: &[u8]) -> io::Result<()> {
        match (replace(&self.path, contents), &self.file) {
            (Err(error), Some(file)) if is_unreplaceable(&error) => self.overwrite(file, contents),
            (result, _) => result,
        }
    }

    /// The file first grows by blank lines, so that a full disk shows before anything is lost. Then
    /// one write, which a kill does not split, covers all of it.
    fn overwrite(&self, file: &File, contents: &[u8]) -> io::Result<()> {
        let mut old = Vec::new();
        File::open(&self.path)?.read_to_end(&mut old)?;
        let padded = |text: &[u8]| {
            let blank = Encoding::of(text).encode("\n").into_iter().cycle();
            Vec::from_iter(text.iter().copied().chain(blank).take(old.len().max(contents.len())))
        };
        let write = |bytes: &[u8]| file.write_all_at(bytes, 0).and_then(|()| file.sync_all());
        if let Err(error) = write(&padded(&old)).and_then(|()| write(&padded(contents))) {
            // What could be written just now can be written again.
            let _ = file.write_all_at(&old, 0);
            let _ = file.set_len(old.len() as u64);
            return Err(error);
        }
        // The new list is in place, with or without the blank lines after it.
        let _ = file.set_len(contents.len() as u64);
        Ok(())
    }

    /// Keeps `contents` beside the file, or else in the user's home.
    pub fn keep_copy(&self, contents: &[u8]) -> io::Result<PathBuf> {
        let original = fs::metadata(&self.path).ok();
        match (write_new(&self.path, "bak", original.as_ref(), contents), std::env::home_dir()) {
            (Err(error), Some(home)) if is_unreplaceable(&error) => write_new(
                &home.join(self.path.file_name().unwrap_or_default()),
                "bak",
                None,
                contents,
            ),
            (result, _) => result,
        }
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        let is_unused = |file: &File| {
            is_at(file, &self.path) && file.metadata().is_ok_and(|file| file.len() == 0)
        };
        if self.is_placeholder && self.file.as_ref().is_some_and(is_unused) {
            discard(&self.path);
        }
    }
}

fn is_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), fs::metadata(path)), (Ok(open), Ok(named)) if is_same(&open, &named))
}

/// A folder that is read-only, someone else's file in a sticky one, or a bind mount.
pub fn is_unreplaceable(error: &io::Error) -> bool {
    use ErrorKind::*;
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy | CrossesDevices)
}

/// Writes a new file beside `path`, and renames it over that.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // A rename would not notice that the file is read-only.
    if let Err(error) = File::options().append(true).open(path)
        && error.kind() != ErrorKind::NotFound
    {
        return Err(error);
    }
    let temporary = write_new(path, "tmp", fs::metadata(path).ok().as_ref(), contents)?;
    fs::rename(&temporary, path).inspect_err(|_| discard(&temporary))?;
    // The file is in place whether or not its folder can be synced.
    let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Writes `PATH.SUFFIX`, or the first free one of `PATH.SUFFIX2`, `PATH.SUFFIX3` and so on.
fn write_new(
    path: &Path,
    suffix: &str,
    original: Option<&Metadata>,
    contents: &[u8],
) -> io::Result<PathBuf> {
    numbered::write(numbered::with_suffix(path, suffix), original, contents)
}
