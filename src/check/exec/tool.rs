//! Compilers and analysers. They read students' files, so they too run in a sandbox.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use super::host::HostError;
use super::run::{End, Job, Limits, MIB};
use super::runner::Runner;
use super::sandbox::Sandbox;
use crate::text;

/// Tools and sanitizers read their own process there.
pub const PROC: &str = "/proc";
/// What a tool says when the machine is short of something.
const SHORTAGES: [&str; 5] = [
    "Cannot allocate memory",
    "Killed signal terminated program",
    "No space left on device",
    "Resource temporarily unavailable",
    "Too many open files",
];

/// A command line under construction.
#[derive(Clone)]
pub struct Tool {
    pub words: Vec<OsString>,
    pub environment: Vec<OsString>,
    pub limits: Limits,
}

/// What a tool printed, on stdout and then on stderr.
pub struct Output {
    pub end: End,
    pub lines: Vec<String>,
}

impl Tool {
    /// Looks the program up as a shell would.
    pub fn find(name: &str) -> Option<Self> {
        let is_program = |path: &PathBuf| {
            fs::metadata(path)
                .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
        };
        let folders = if name.contains('/') { ".".into() } else { env::var_os("PATH")? };
        let path = env::split_paths(&folders).map(|folder| folder.join(name)).find(is_program)?;
        Some(Self {
            words: vec![std::path::absolute(path).ok()?.into()],
            environment: Vec::from_iter(search_path(&[])),
            limits: Limits::new(Duration::from_secs(60), Some(2048), 16 * MIB),
        })
    }

    pub fn path(&self) -> PathBuf {
        self.words[0].clone().into()
    }

    pub fn with(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        let mut tool = self.clone();
        tool.words.extend(arguments.into_iter().map(|argument| argument.as_ref().into()));
        tool
    }

    pub fn run(&self, runner: &Runner, sandbox: &Sandbox) -> Result<Output, HostError> {
        // ccache refuses a relative HOME, and its cache would be thrown away with the folder.
        let own = ["TMPDIR", "HOME"]
            .map(|name| [name.as_ref(), sandbox.folder.path().as_os_str()].join(OsStr::new("=")));
        let environment = &[&self.environment[..], &own, &["CCACHE_DISABLE=1".into()]].concat();
        let job = Job { words: &self.words, environment, input: "", limits: self.limits };
        let run = runner.run(sandbox, &job)?;

        let printed = [run.stdout, run.stderr].concat();
        let root = runner.scratch.path().to_string_lossy();
        let lines = printed.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        let mut lines =
            Vec::from_iter(lines.map(|line| without_scratch(&text::readable(line), &root)));
        let name = text::path(Path::new(self.path().file_name().unwrap_or_default()));
        match &run.end {
            End::Exited(0) => return Ok(Output { end: run.end, lines }),
            End::Exited(_) => {}
            End::NotStarted(cause) => {
                return Err(HostError::cannot(format_args!("run {name}"), cause));
            }
            end => lines.insert(0, format!("{name} {end}")),
        }
        runner.ensure_free_space(sandbox)?;
        if let Some(line) = lines.iter().find(|line| SHORTAGES.iter().any(|s| line.contains(s))) {
            runner.confirm_alone(line)?;
        }
        Ok(Output { end: run.end, lines })
    }

    /// Runs it on something that is known to be good, so that a failure is the machine's.
    pub fn prove(
        &self,
        runner: &Runner,
        sandbox: &Sandbox,
        task: &str,
    ) -> Result<Output, HostError> {
        let output = self.run(runner, sandbox)?;
        if output.succeeded() {
            return Ok(output);
        }
        let cause = match &output.lines[..] {
            [] => format!("it {}", output.end),
            lines => lines[..lines.len().min(3)].join(" | "),
        };
        Err(HostError::cannot(task, cause))
    }

    /// "NAME 1.2.3".
    pub fn version(&self, runner: &Runner, name: &str) -> Result<String, HostError> {
        let sandbox = runner.sandbox(&[PROC.as_ref()])?;
        let output = self.with(["--version"]).prove(runner, &sandbox, &format!("run {name}"))?;
        let words = output.lines.iter().flat_map(|line| line.rsplit([' ', '-']));
        let mut numbers = words.filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        Ok(format!("{name} {}", numbers.next().unwrap_or("(no version)")))
    }
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }

    /// The first lines, for a report.
    pub fn excerpt(&self) -> Vec<String> {
        excerpt(&self.lines)
    }
}

pub fn excerpt(lines: &[String]) -> Vec<String> {
    const LINES: usize = 12;
    const COLUMNS: usize = 240;
    let shorten = |line: &String| text::cut(&line.replace('\t', " "), COLUMNS);
    let more = (lines.len() > LINES).then(|| "...".into());
    lines.iter().take(LINES).map(shorten).chain(more).collect()
}

/// The teacher's `PATH` as a setting, by which a tool finds its helpers and a script its interpreter.
/// The `first` folders are put before it.
pub fn search_path(first: &[PathBuf]) -> Option<OsString> {
    let folders = env::var_os("PATH")?;
    let absolute = env::split_paths(&folders).filter_map(|folder| std::path::absolute(folder).ok());
    let all = env::join_paths(first.iter().cloned().chain(absolute)).ok()?;
    Some([OsStr::new("PATH"), &all].join("=".as_ref()))
}

/// The advice for a missing tool, by the name of its Debian package.
pub fn install(package: &str) -> String {
    format!("install {package} (on Debian: apt install {package})")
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
