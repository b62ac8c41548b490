//! Safe wrappers over `libc`.

pub mod activity;
pub mod janitor;
pub mod limits;
pub mod locale;
pub mod poll;
pub mod process;
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "sandbox/absent.rs"
)]
pub mod sandbox;
pub mod signals;
pub mod terminal;

use std::ffi::{CString, OsStr};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;

/// A standard stream as a file. Those of `std::io` hide a bad descriptor, and keep buffers that
/// valgrind lists at exit.
pub fn unbuffered(stream: RawFd) -> io::Result<File> {
    // SAFETY: the duplicate is a new descriptor, which nothing else owns.
    unsafe { Ok(File::from_raw_fd(checked(libc::fcntl(stream, libc::F_DUPFD_CLOEXEC, 3))?)) }
}

/// Dropping a file would hide the error, and a shared folder may report a failed write only here.
pub fn close(file: File) -> io::Result<()> {
    // SAFETY: the file has given up its descriptor, so nothing else uses or closes it.
    checked(unsafe { libc::close(file.into_raw_fd()) }).map(drop)
}

/// Takes a record lock on all of a file, until that is closed. False if another holds one; a file
/// system without locks refuses nobody.
pub fn try_record_lock(file: &File) -> bool {
    // The older `F_SETLK` would be lost as soon as the process closes any descriptor of the file.
    // SAFETY: zeroes are a valid `flock`, which then covers the whole file, and the call reads one.
    let locked = checked(unsafe {
        let lock = libc::flock { l_type: libc::F_WRLCK as _, ..std::mem::zeroed() };
        libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &lock)
    });
    !locked.is_err_and(|error| matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::EACCES)))
}

/// Strings in the form that `execve` takes.
pub fn c_strings(words: impl IntoIterator<Item: AsRef<OsStr>>) -> io::Result<Vec<CString>> {
    words.into_iter().map(|word| Ok(CString::new(word.as_ref().as_bytes())?)).collect()
}

/// Turns C's -1 into the error that `errno` holds.
fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
