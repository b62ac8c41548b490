//! Why a command ends early, and with which exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use crate::text;

/// `EX_USAGE` of `sysexits.h`, well clear of the assignment's own 1 and 2.
pub const USAGE: u8 = 64;
/// `EX_IOERR` of `sysexits.h`.
pub const IO_ERROR: u8 = 74;

#[derive(Debug)]
pub struct Failure {
    pub status: u8,
    pub message: Option<String>,
}

impl Failure {
    pub fn new(status: u8, message: impl Display) -> Self {
        Self { status, message: Some(message.to_string()) }
    }

    pub fn silent(status: u8) -> Self {
        Self { status, message: None }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(USAGE, message)
    }

    /// For a file or a folder that the command line names, and that is not what it should be.
    pub fn unusable(path: &Path, reason: impl Display) -> Self {
        Self::usage(format_args!("cannot use {}: {reason}", text::path(path)))
    }

    /// `action` completes "cannot ...".
    pub fn io(action: impl Display, cause: io::Error) -> Self {
        Self::new(IO_ERROR, format_args!("cannot {action}: {cause}"))
    }

    /// `verb` completes "cannot ... PATH".
    pub fn file(verb: &str, path: &Path, cause: io::Error) -> Self {
        Self::io(format_args!("{verb} {}", text::path(path)), cause)
    }

    /// Both causes, under the status of the first.
    pub fn and(self, other: Self) -> Self {
        let causes = Vec::from_iter([self.message, other.message].into_iter().flatten());
        Self::new(self.status, causes.join("; "))
    }

    pub fn stdin(cause: io::Error) -> Self {
        Self::io("read the input", cause)
    }

    /// A closed pipe is no error: the reader has seen all it wanted.
    pub fn stdout(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::silent(0),
            _ => Self::io("write the output", cause),
        }
    }
}

/// Writes one line to stderr. Messages quote user input, so this is where it is made harmless.
pub fn warn(program: &str, message: impl Display) {
    let line = format!("{program}: {}\n", text::harmless(&message.to_string()));
    // With stderr gone there is nobody left to tell.
    let _ = io::stderr().write_all(line.as_bytes());
}
