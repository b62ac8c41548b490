//! Safe wrappers over `libc`.

pub mod activity;
pub mod janitor;
pub mod limits;
pub mod poll;
pub mod process;
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "sandbox/absent.rs"
)]
pub mod sandbox;
pub mod signals;
pub mod terminal;

use std::fs::File;
use std::io;
use std::os::fd::{FromRawFd, RawFd};

/// A standard stream as a file. Those of `std::io` hide a bad descriptor, and keep buffers that
/// valgrind lists at exit.
pub fn unbuffered(stream: RawFd) -> io::Result<File> {
    // SAFETY: the duplicate is a new descriptor, which nothing else owns.
    unsafe { Ok(File::from_raw_fd(checked(libc::fcntl(stream, libc::F_DUPFD_CLOEXEC, 3))?)) }
}

/// Turns C's -1 into the error that `errno` holds.
fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
