//! Runs one program at a time per thread, within limits, and leaves nothing of it behind.

use std::ffi::{CString, OsString};
use std::fmt;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::time::{Duration, Instant};

use super::host::HostError;
use super::scratch::Scratch;
use crate::sys::poll::{Watch, poll};
use crate::sys::process::{self, Group, Launch, c_strings};
use crate::sys::signals::{Signal, Signals};

pub const MIB: u64 = 1 << 20;
const FILE_SIZE_LIMIT: u64 = 64 * MIB;
/// How often to look whether a program has ended, where the system will not tell.
const TICK: Duration = Duration::from_millis(1);

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    /// Of address space; none for a program that reserves far more than it uses.
    pub memory: Option<u64>,
    /// Of stdout and stderr together.
    pub output: u64,
}

pub struct Job<'a> {
    /// The program's absolute path, then its arguments.
    pub words: &'a [OsString],
    /// `NAME=VALUE` settings on top of our own environment.
    pub environment: &'a [OsString],
    pub folder: &'a Path,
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
            Self::NotStarted(cause) => write!(f, "could not be started: {cause}"),
        }
    }
}

pub struct Run {
    pub end: End,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub struct Runner {
    pub(super) scratch: Scratch,
    signals: Signals,
    environment: Vec<CString>,
}

impl Runner {
    /// Lends a runner to `work`. A signal stops every run, and takes effect once all is tidied.
    pub fn with<T>(work: impl FnOnce(&Self) -> Result<T, HostError>) -> Result<T, HostError> {
        process::adopt_orphans();
        let settings = std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref()));
        // Under `nohup`, a class goes on being graded after the teacher logs out.
        let is_heeded = |&signal: &Signal| signal != Signal::HANG_UP || !signal.is_ignored();
        let runner = Self {
            signals: Signals::catch(Signal::ENDING.into_iter().filter(is_heeded))
                .map_err(cannot_run)?,
            scratch: Scratch::new()?,
            environment: c_strings(settings).map_err(cannot_run)?,
        };
        let result = work(&runner);
        drop(runner.scratch);
        if let Some(signal) = runner.signals.take() {
            signal.act_by_default();
        }
        result
    }

    /// An error is our own; whatever the program does is in the [`Run`].
    pub fn run(&self, job: &Job) -> Result<Run, HostError> {
        self.try_run(job).map_err(cannot_run)
    }

    fn try_run(&self, job: &Job) -> io::Result<Run> {
        let (stdin, mut feed) = io::pipe()?;
        feed.write_all(job.input.as_bytes())?;
        drop(feed);
        let ((out_pipe, stdout), (err_pipe, stderr)) = (io::pipe()?, io::pipe()?);

        let settings = c_strings(job.environment)?;
        let started = Group::start(&Launch {
            words: &c_strings(job.words)?,
            environment: [&settings, &self.environment],
            folder: &c_strings([job.folder])?[0],
            streams: [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()],
            address_space: job.limits.memory,
            file_size: FILE_SIZE_LIMIT,
        });
        drop((stdin, stdout, stderr));

        let mut streams =
            [out_pipe, err_pipe].map(|pipe| Stream { pipe: Some(pipe), bytes: Vec::new() });
        let end = match started {
            Ok(group) => self.supervise(group, &mut streams, job.limits)?,
            // Being out of processes is no fault of the program.
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Err(error),
            Err(error) => End::NotStarted(error.to_string()),
        };
        let [stdout, stderr] = streams.map(|stream| stream.bytes);
        Ok(Run { end, stdout, stderr })
    }

    fn supervise(
        &self,
        mut group: Group,
        streams: &mut [Stream; 2],
        limits: Limits,
    ) -> io::Result<End> {
        let deadline = Instant::now() + limits.time;
        let notice = group.exit_notice();
        let mut exited = false;
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            let timeout = match (exited, &notice) {
                // Only what is in the pipes already counts: a stray descendant may hold them open.
                (true, _) => Duration::ZERO,
                (false, Some(_)) => left,
                (false, None) => left.min(TICK),
            };
            let watches = [
                Watch::readable(streams[0].pipe.as_ref()),
                Watch::readable(streams[1].pipe.as_ref()),
                Watch::readable(notice.as_ref()),
                Watch::readable(Some(&self.signals)),
            ];
            let [out, err, noticed, interrupted] = poll(watches, Some(timeout))?;
            if interrupted {
                return Err(io::ErrorKind::Interrupted.into());
            }
            for (stream, _) in streams.iter_mut().zip([out, err]).filter(|&(_, ready)| ready) {
                stream.read_some()?;
            }
            if streams.iter().map(|stream| stream.bytes.len() as u64).sum::<u64>() > limits.output {
                return Ok(End::Flooded);
            }
            if exited && !out && !err {
                let status = group.end();
                return Ok(status
                    .signal()
                    .map_or(End::Exited(status.code().unwrap_or(0)), End::Signalled));
            }
            exited = exited || noticed || (notice.is_none() && group.has_exited());
            if exited {
                group.end();
            } else if left.is_zero() {
                return Ok(End::TimedOut(limits.time));
            }
        }
    }
}

struct Stream {
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
}

impl Stream {
    fn read_some(&mut self) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else { return Ok(()) };
        let mut buffer = [0; 16 << 10];
        match pipe.read(&mut buffer)? {
            0 => self.pipe = None,
            count => self.bytes.extend(&buffer[..count]),
        }
        Ok(())
    }
}

fn cannot_run(cause: io::Error) -> HostError {
    HostError::cannot("run a program", cause)
}
