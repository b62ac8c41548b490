//! Compilers and analysers. They read students' files, so they too run within limits.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::host::HostError;
use super::runner::{End, Job, Limits, MIB, Runner};

const LIMITS: Limits =
    Limits { time: Duration::from_secs(60), memory: Some(2048 * MIB), output: 16 * MIB };

/// A command line under construction.
#[derive(Clone)]
pub struct Tool(pub Vec<OsString>);

/// What a tool printed, on both streams.
pub struct Output {
    pub succeeded: bool,
    pub lines: Vec<String>,
}

impl Tool {
    /// Looks the program up as a shell would.
    pub fn find(name: &str) -> Option<Self> {
        let is_program = |path: &PathBuf| {
            fs::metadata(path)
                .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
        };
        let folders = if name.contains('/') { ".".into() } else { std::env::var_os("PATH")? };
        let path =
            std::env::split_paths(&folders).map(|folder| folder.join(name)).find(is_program)?;
        Some(Self(vec![std::path::absolute(path).ok()?.into()]))
    }

    pub fn with(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        let arguments = arguments.into_iter().map(|argument| argument.as_ref().into());
        Self(self.0.iter().cloned().chain(arguments).collect())
    }

    pub fn run(&self, runner: &Runner, folder: &Path) -> Result<Output, HostError> {
        let temporary = runner.scratch.inner()?;
        let setting = [OsStr::new("TMPDIR"), temporary.path().as_os_str()].join("=".as_ref());
        let environment = &[setting, "LC_ALL=C".into()];
        let run =
            runner.run(&Job { words: &self.0, environment, folder, input: "", limits: LIMITS })?;

        let printed = [run.stdout, run.stderr].concat();
        let printed = String::from_utf8_lossy(&printed);
        let root = runner.scratch.path().to_string_lossy();
        let mut lines: Vec<String> =
            printed.lines().map(|line| without_scratch(line, &root)).collect();
        if !matches!(run.end, End::Exited(_)) {
            lines.insert(0, format!("{} {}", self.0[0].display(), run.end));
        }
        Ok(Output { succeeded: run.end == End::Exited(0), lines })
    }
}

impl Output {
    /// The first lines, for a report.
    pub fn excerpt(&self) -> Vec<String> {
        const LINES: usize = 12;
        const COLUMNS: usize = 240;
        let shorten = |line: &String| line.replace('\t', " ").chars().take(COLUMNS).collect();
        let more = (self.lines.len() > LINES).then(|| "...".into());
        self.lines.iter().take(LINES).map(shorten).chain(more).collect()
    }
}

/// Takes out of `line` the temporary paths, which would make each report differ from the last.
fn without_scratch(line: &str, root: &str) -> String {
    let mut parts = line.split(root);
    let mut clean = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (path, rest) = part.split_at(part.find([':', ' ', '\'']).unwrap_or(part.len()));
        let name = path.rsplit('/').next().unwrap_or_default();
        clean.extend([if name.starts_with("cc") { "(object)" } else { name }, rest]);
    }
    clean
}
