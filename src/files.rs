//! Careful reading and writing of files that belong to the user.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const MOST_LINKS: usize = 40;
const LOCK_TIMEOUT: Duration = Duration::from_secs(20);

/// Refuses a pipe, which would block, and a device, which must never be replaced.
pub fn ensure_regular(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => Ok(()),
    }
}

/// Reads a regular file of at most `limit_mib` MiB.
pub fn read(path: &Path, limit_mib: u64) -> io::Result<Vec<u8>> {
    ensure_regular(path)?;
    read_all(File::open(path)?, limit_mib)
}

pub fn read_all(source: impl Read, limit_mib: u64) -> io::Result<Vec<u8>> {
    let limit = limit_mib << 20;
    let mut bytes = Vec::with_capacity(4096);
    if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        let message = format!("it is larger than the limit of {limit_mib} MiB");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

pub fn is_same(one: &Metadata, other: &Metadata) -> bool {
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

/// Where the symbolic links lead, whether or not something is there.
pub fn followed(path: &Path) -> PathBuf {
    let targets = |path: &PathBuf| Some(path.with_file_name(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.into()), targets).take(MOST_LINKS).last().unwrap_or_default()
}

/// Something like `/dev/stdout`, which is written to and never replaced.
fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|s| path.starts_with(s));
    is_descriptor || fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Finds out, without changing anything, whether [`write_whole`] can work.
pub fn ensure_writable(path: &Path) -> io::Result<()> {
    match File::options().append(true).custom_flags(libc::O_NONBLOCK).open(path) {
        _ if is_stream(path) => Ok(()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            File::create_new(followed(path)).map(|_| discard(&followed(path)))
        }
        opened => opened.map(drop),
    }
}

/// Writes all of `contents`, or leaves the old file as it was.
pub fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    match is_stream(path) {
        true => File::options().append(true).open(path)?.write_all(contents),
        false => Locked::new(path)?.replace(contents),
    }
}

/// The exclusive right to rewrite a file, which need not exist yet.
pub struct Locked {
    /// With symbolic links followed, so that they stay links.
    path: PathBuf,
    /// The lock is on the folder: the file itself is about to be replaced, and a lock file would
    /// be left lying about.
    folder: File,
}

impl Locked {
    pub fn new(path: &Path) -> io::Result<Self> {
        let path = followed(path);
        ensure_regular(&path)?;
        let folder = File::open(path.with_file_name("."))?;
        let start = Instant::now();
        // Any other error means a file system without locks, where writing is still worth trying.
        while let Err(TryLockError::WouldBlock) = folder.try_lock() {
            if start.elapsed() > LOCK_TIMEOUT {
                return Err(io::Error::other("another program keeps its folder locked"));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(Self { path, folder })
    }

    /// Gives the file new contents, all at once or not at all.
    pub fn replace(&self, contents: &[u8]) -> io::Result<()> {
        // A rename would not notice that the file is read-only.
        if let Err(error) = File::options().append(true).open(&self.path)
            && error.kind() != io::ErrorKind::NotFound
        {
            return Err(error);
        }
        let temporary = self.write_beside("tmp", contents)?;
        fs::rename(&temporary, &self.path).inspect_err(|_| discard(&temporary))?;
        // The file is in place whether or not its folder can be synced.
        let _ = self.folder.sync_all();
        Ok(())
    }

    /// Writes `FILE.SUFFIX`, or the first free one of `FILE.SUFFIX2`, `FILE.SUFFIX3` and so on,
    /// with the file's own permissions.
    pub fn write_beside(&self, suffix: &str, contents: &[u8]) -> io::Result<PathBuf> {
        let original = fs::metadata(&self.path).ok();
        let mode = original.as_ref().map_or(0o666, Metadata::mode);
        let mut attempt = 1;
        loop {
            let mut name = self.path.clone().into_os_string();
            name.push(if attempt == 1 {
                format!(".{suffix}")
            } else {
                format!(".{suffix}{attempt}")
            });
            let path = PathBuf::from(name);
            match File::options().write(true).create_new(true).mode(mode).open(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                created => {
                    fill(created?, original.as_ref(), contents).inspect_err(|_| discard(&path))?;
                    return Ok(path);
                }
            }
        }
    }
}

fn fill(mut file: File, original: Option<&Metadata>, contents: &[u8]) -> io::Result<()> {
    if let Some(original) = original {
        // Only root may give a file away, but a member of its group may keep the group.
        let _ = fchown(&file, Some(original.uid()), Some(original.gid()))
            .or_else(|_| fchown(&file, None, Some(original.gid())));
        file.set_permissions(original.permissions())?;
    }
    file.write_all(contents)?;
    file.sync_all()
}

/// Removes a file of our own after an error, which is the one worth reporting.
pub fn discard(path: &Path) {
    let _ = fs::remove_file(path);
}
