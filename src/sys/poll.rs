//! Waits for several descriptors at once.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::time::Duration;

pub struct Watch<'a>(Option<BorrowedFd<'a>>);

impl<'a> Watch<'a> {
    pub fn readable(source: Option<&'a impl AsFd>) -> Self {
        Self(source.map(AsFd::as_fd))
    }
}

/// Returns which descriptors are ready or closed: none after the timeout, or after a signal.
pub fn poll<const N: usize>(
    watches: [Watch; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let mut entries = watches.map(|Watch(fd)| libc::pollfd {
        fd: fd.map_or(-1, |fd| fd.as_raw_fd()),
        events: libc::POLLIN,
        revents: 0,
    });
    let milliseconds =
        timeout.map_or(-1, |time| time.as_micros().div_ceil(1000).try_into().unwrap_or(i32::MAX));
    // SAFETY: the pointer and the length describe `entries`.
    match super::checked(unsafe { libc::poll(entries.as_mut_ptr(), N as _, milliseconds) }) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(entries.map(|entry| entry.revents != 0)),
    }
}
