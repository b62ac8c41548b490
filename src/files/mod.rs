//! Careful reading and writing of files that belong to the user.

mod locked;
pub mod names;
pub mod numbered;

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

pub use self::locked::Locked;

const MOST_LINKS: usize = 40;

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

/// The first bytes of a regular file, or none if it cannot be read.
pub fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::with_capacity(64);
    let file = ensure_regular(path).and_then(|()| File::open(path));
    let _ = file.and_then(|file| file.take(64).read_to_end(&mut start));
    start
}

/// Whether a compiler for Linux, macOS or Windows made it.
pub fn is_compiled(path: &Path) -> bool {
    let start = start_of(path);
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90\0"].iter().any(|magic| start.starts_with(*magic))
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
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|s| path.starts_with(s));
    is_descriptor || fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Finds out, without changing anything, whether a file can be written at `path`.
pub fn ensure_writable(path: &Path) -> io::Result<()> {
    match File::options().append(true).custom_flags(libc::O_NONBLOCK).open(path) {
        _ if is_stream(path) => Ok(()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            File::create_new(followed(path)).map(|_| discard(&followed(path)))
        }
        opened => opened.map(drop),
    }
}

/// The same for the files in a folder, which need not exist yet.
pub fn ensure_writable_folder(folder: &Path) -> io::Result<()> {
    let existing = folder.ancestors().find(|folder| folder.exists()).unwrap_or(".".as_ref());
    ensure_writable(&existing.join(format!(".probe-{}", std::process::id())))
}

/// Makes the folders that lead to `path`. Then writes all of `contents`, or leaves the old file as it was.
pub fn write_with_folders(path: &Path, contents: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    match is_stream(path) {
        true => File::options().append(true).open(path)?.write_all(contents),
        false => match locked::replace(&followed(path), contents) {
            Err(error) if locked::is_unreplaceable(&error) => Locked::new(path)?.replace(contents),
            result => result,
        },
    }
}

/// Removes a file of our own after an error, which is the one worth reporting.
pub fn discard(path: &Path) {
    let _ = fs::remove_file(path);
}
