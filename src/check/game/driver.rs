//! Puts a batch of calls to a student's module through its C driver.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::rubric::Symptom;
use crate::check::host::HostError;
use crate::check::run::{End, Job, Limits, MIB};
use crate::check::runner::Runner;
use crate::check::scratch::Scratch;
use crate::files;

/// Only stderr counts, since the drivers discard stdout.
pub const OUTPUT_LIMIT: u64 = 32 * MIB;

/// One call of one of a module's functions.
pub trait Call: Clone + Sync {
    const MODULE: &str;
    const DRIVER: &str;

    /// The line that asks the driver for it.
    fn request(&self) -> String;

    /// Sets up the `folder` that it runs in, which does not exist yet.
    fn prepare(&self, _folder: &Path) -> io::Result<()> {
        Ok(())
    }

    /// C statements that make the call.
    fn in_c(&self) -> Vec<String>;

    /// Calls that are a step simpler.
    fn simpler(&self) -> Vec<Self> {
        Vec::new()
    }
}

pub trait Judge: Call {
    /// A symptom for each clause that the answer breaks; none if the answer is garbled.
    fn judge(&self, answer: &[&str], folder: &Path) -> Option<Vec<Symptom>>;
}

pub struct Batch {
    /// One for each call up to the one that never returned.
    pub answers: Vec<String>,
    pub end: End,
    pub stderr: Vec<u8>,
    pub folder: Scratch,
}

impl Batch {
    pub fn run(
        runner: &Runner,
        words: &[OsString],
        environment: &[OsString],
        limits: Limits,
        calls: &[impl Call],
    ) -> Result<Self, HostError> {
        let readable = words.iter().map(Path::new).filter(|path| path.is_absolute());
        let sandbox = runner
            .sandbox(&Vec::from_iter(readable.chain([Path::new(crate::check::tool::PROC)])))?;
        let folder = &sandbox.folder;
        folder.write(
            "requests",
            calls.iter().map(|call| call.request() + "\n").collect::<String>(),
        )?;
        for (index, call) in calls.iter().enumerate() {
            call.prepare(&folder.join(&index.to_string()))
                .map_err(|cause| HostError::cannot("set up a test", cause))?;
        }
        let run = runner.run(&sandbox, &Job { words, environment, input: "", limits })?;
        let answers = files::read(&folder.join("answers"), 64).unwrap_or_default();
        let answers = String::from_utf8_lossy(&answers).lines().map(String::from).collect();
        Ok(Self { answers, end: run.end, stderr: run.stderr, folder: sandbox.folder })
    }

    pub fn folder_of(&self, index: usize) -> PathBuf {
        self.folder.join(&index.to_string())
    }

    pub fn lacks_function(&self) -> bool {
        self.answers.first().is_some_and(|answer| answer == "missing")
    }
}

pub fn from_hex(hex: &str) -> Option<Vec<u8>> {
    let pairs = hex.trim_start_matches("0x").as_bytes().chunks(2);
    pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok()).collect()
}
