//! Puts a batch of calls to a student's modules through `driver.c`.

use std::ffi::OsString;
use std::mem::take;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use super::call::Call;
use crate::check::exec::host::HostError;
use crate::check::exec::run::{End, Job, Limits, MEMORY_MIB, MIB};
use crate::check::exec::runner::Runner;
use crate::check::exec::tool::{PROC, Tool};
use crate::check::game::project::missing::Missing;
use crate::check::memory::log::between;
use crate::check::memory::{sanitizers, valgrind};
use crate::text;

pub const FILES: [(&str, &str); 6] = [
    ("driver.h", include_str!("driver.h")),
    ("driver.c", include_str!("driver.c")),
    ("k_driver.c", include_str!("k_driver.c")),
    ("hof_driver.c", include_str!("hof_driver.c")),
    ("k.h", include_str!("../../../capi/k.h")),
    ("hof.h", include_str!("../../../capi/hof.h")),
];
/// All the calls of one function may take this many times the limit of one call.
pub const BATCH_FACTOR: u32 = 10;
/// The status with which `probe.c` stops a call whose time is up.
const STOPPED: i32 = 125;

#[derive(Clone, Copy)]
pub enum Mode<'a> {
    Plain,
    Sanitized,
    Valgrind { tool: &'a Tool, tracks_origins: bool },
}

#[derive(Clone)]
pub struct Driver<'a> {
    pub runner: &'a Runner<'a>,
    pub path: PathBuf,
    pub mode: Mode<'a>,
    /// For one call.
    pub timeout: Duration,
    pub missing: &'a Missing,
}

/// What came of one call.
pub struct Reply {
    /// The words of the answer, or how the call ended the program.
    pub answer: Result<Vec<String>, End>,
    /// What the tools said during the call.
    pub log: String,
    /// The first few files that it gave to `fopen`.
    pub opened: Vec<Opened>,
    /// How much more memory is in use than before. Only a sanitized build counts it exactly.
    pub kept_bytes: usize,
    /// The missing name whose use ended the call.
    pub missing: Option<String>,
}

#[derive(Clone)]
pub struct Opened {
    pub name: String,
    pub is_score_file: bool,
    pub has_failed: bool,
}

pub struct Batch {
    /// One for each call, up to a hang or a limit.
    pub replies: Vec<Reply>,
    /// What the tools said after the last call.
    pub last_log: String,
    pub end: End,
}

impl Driver<'_> {
    /// For calls of which one is known to hang.
    pub fn impatient(&self) -> Self {
        Self { timeout: (self.timeout / 10).max(Duration::from_millis(50)), ..self.clone() }
    }

    pub fn run(&self, calls: &[Call]) -> Result<Batch, HostError> {
        self.run_within(calls, self.timeout * BATCH_FACTOR)
    }

    /// `time` is for all the calls together.
    pub fn run_within(&self, calls: &[Call], time: Duration) -> Result<Batch, HostError> {
        let (prefix, environment, factor, memory) = match self.mode {
            Mode::Plain => (Vec::new(), Vec::new(), 1, Some(MEMORY_MIB)),
            Mode::Sanitized => {
                (Vec::new(), sanitizers::environment(), sanitizers::TIMEOUT_FACTOR, None)
            }
            Mode::Valgrind { tool, tracks_origins } => {
                let Tool { words, environment, .. } = valgrind::command(tool, tracks_origins);
                (words, environment, valgrind::TIMEOUT_FACTOR, Some(valgrind::MEMORY_MIB))
            }
        };
        // Under the tools, a new worker is slow and tells the same errors again.
        let (spare, deaths) =
            if matches!(self.mode, Mode::Plain) { (4096, calls.len()) } else { (0, 10) };
        // Valgrind's calls are known to return.
        let call_time =
            if matches!(self.mode, Mode::Valgrind { .. }) { time * factor } else { self.timeout };
        let numbers =
            [spare, call_time.as_millis() as usize, deaths].map(|number| number.to_string().into());
        let words: Vec<OsString> = [&prefix[..], &[(&self.path).into()], &numbers].concat();

        let sandbox = self.runner.sandbox(&[&self.path, PROC.as_ref()])?;
        let requests = calls.iter().map(|call| call.request() + "\n");
        sandbox.folder.write("requests", String::from_iter(requests) + "\0")?;
        let limits = Limits::new(Duration::from_secs(1) + time * factor, memory, 256 * MIB);
        let run = self
            .runner
            .run(&sandbox, &Job { words: &words, environment: &environment, input: "", limits })?;
        self.runner.ensure_free_space(&sandbox)?;
        if run.end == End::Exited(74) {
            return Err(HostError::cannot(
                "run the tests",
                "the system refused a process or a file",
            ));
        }

        let mut batch = self.read(&run.stderr, run.end);
        batch.replies.truncate(calls.len());
        Ok(batch)
    }

    fn read(&self, said: &[u8], end: End) -> Batch {
        let mut replies = Vec::new();
        let mut log = String::new();
        let mut opened = Vec::new();
        for line in
            said.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()).map(text::readable)
        {
            let words = Vec::from_iter(line.split(' '));
            let (answer, kept_bytes) = match words[..] {
                ["==", "answer", kept, ref answer @ ..] => (
                    Ok(answer.iter().map(|&word| word.into()).collect()),
                    kept.parse().unwrap_or(0),
                ),
                ["==", "died", status] => (Err(self.ending(status, &log)), 0),
                ["==", "opened", whose, result, ref name @ ..] => {
                    opened.push(Opened {
                        name: name.join(" "),
                        is_score_file: whose == "score",
                        has_failed: result == "failed",
                    });
                    continue;
                }
                ["==", "again"] => {
                    log.clear();
                    opened.clear();
                    continue;
                }
                _ => {
                    log.extend([&line, "\n"]);
                    continue;
                }
            };
            let crash_address = between(&log, "@@ at ", "\n").and_then(|at| at.parse().ok());
            replies.push(Reply {
                answer,
                missing: crash_address.and_then(|at| self.missing.at(at)).cloned(),
                log: take(&mut log),
                opened: take(&mut opened),
                kept_bytes,
            });
        }
        Batch { replies, last_log: log, end }
    }

    fn ending(&self, status: &str, log: &str) -> End {
        let status = ExitStatus::from_raw(status.parse().unwrap_or(0));
        match (status.signal(), status.code().unwrap_or(0)) {
            (Some(signal), _) => End::Signalled(signal),
            (None, STOPPED) if log.contains("@@ ") => End::TimedOut(self.timeout),
            (None, code) => End::Exited(code),
        }
    }
}

/// Bytes as `driver_answer_bytes` writes them.
pub fn from_hex(hex: &str) -> Option<Vec<u8>> {
    let pairs = hex.strip_prefix('x')?.as_bytes().chunks(2);
    pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok()).collect()
}
