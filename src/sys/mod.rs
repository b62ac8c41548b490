//! Safe wrappers over `libc`.

pub mod poll;
pub mod signals;
pub mod terminal;

use std::io;

/// Turns C's -1 into the error that `errno` holds.
fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
