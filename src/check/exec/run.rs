//! What to run, within which limits, and what came of it.

use std::ffi::OsString;
use std::fmt;
use std::time::Duration;

pub const MIB: u64 = 1 << 20;
/// For a student's program, of address space.
pub const MEMORY_MIB: u64 = 256;
pub const STACK_MIB: u64 = 8;
pub const DISK_MIB: u64 = 128;
pub const MOST_THREADS: usize = 64;

#[derive(Clone, Copy)]
pub struct Limits {
    /// Of the program's own time: see [`super::stopwatch`].
    pub time: Duration,
    /// Of address space; none for a program that reserves far more than it uses.
    pub memory: Option<u64>,
    /// Of stdout and stderr together.
    pub output: u64,
    /// Of all that is in its folder. One file may have half as much.
    pub disk: u64,
}

impl Limits {
    pub fn new(time: Duration, memory_mib: Option<u64>, output: u64) -> Self {
        Self { time, memory: memory_mib.map(|mib| mib * MIB), output, disk: DISK_MIB * MIB }
    }
}

pub struct Job<'a> {
    /// The program's absolute path, then its arguments.
    pub words: &'a [OsString],
    /// `NAME=VALUE` settings, on top of the few that every program gets.
    pub environment: &'a [OsString],
    /// At most the 4096 bytes that any pipe holds, so it can be written before the start.
    pub input: &'a str,
    pub limits: Limits,
}

#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    TimedOut(Duration),
    Flooded,
    FilledDisk,
    TooManyProcesses,
    NotStarted(String),
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exited(status) => write!(f, "exited with status {status}"),
            Self::Signalled(libc::SIGSEGV) => write!(f, "crashed on a bad memory access (SIGSEGV)"),
            Self::Signalled(libc::SIGABRT) => write!(f, "aborted (SIGABRT)"),
            Self::Signalled(libc::SIGFPE) => write!(f, "crashed on an arithmetic error (SIGFPE)"),
            Self::Signalled(signal) => write!(f, "was killed by signal {signal}"),
            Self::TimedOut(limit) => write!(f, "was still running after {} s", limit.as_secs_f64()),
            Self::Flooded => write!(f, "wrote more than the output limit"),
            Self::FilledDisk => write!(f, "filled its folder beyond the disk limit"),
            Self::TooManyProcesses => write!(f, "started over {MOST_THREADS} processes or threads"),
            Self::NotStarted(cause) => write!(f, "could not be started: {cause}"),
        }
    }
}

#[derive(Clone)]
pub struct Run {
    pub end: End,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The program's own time.
    pub time: Duration,
}

impl Run {
    pub fn without_output(end: End) -> Self {
        Self { end, stdout: Vec::new(), stderr: Vec::new(), time: Duration::ZERO }
    }

    pub fn timed_out(&self) -> bool {
        matches!(self.end, End::TimedOut(_))
    }
}
