//! A submission made ready to run.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;
use std::{env, fs, io};

use super::case::Case;
use super::judge::judge;
use super::output;
use super::symptom::Symptom;
use crate::check::host::HostError;
use crate::check::parallel::Jobs;
use crate::check::runner::{End, Job, Limits, MIB, Runner};
use crate::check::scratch::Scratch;
use crate::check::tool::Tool;
use crate::files;
use crate::text::{Forgiven, Strictness};
use std::collections::BTreeSet;

pub const MEMORY_MIB: u64 = 256;
/// On top of a mebibyte. A turn takes about 25 bytes, and the rest is room for notes on stderr.
const OUTPUT_PER_TURN: u64 = 100;

/// What `CC` and `CFLAGS` ask for.
pub struct Compiler {
    tool: Tool,
    pub command_line: String,
}

impl Compiler {
    pub fn from_environment() -> Result<Self, HostError> {
        let setting = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
        let command =
            [setting("CC").unwrap_or_else(|| "cc".into()), setting("CFLAGS").unwrap_or_default()];
        let words: Vec<&str> = command.iter().flat_map(|part| part.split_whitespace()).collect();
        let missing = || {
            HostError::cannot(
                format_args!("run the compiler {}", words[0]),
                io::ErrorKind::NotFound,
            )
        };
        let tool = Tool::find(words[0]).ok_or_else(missing)?.with(&words[1..]);
        Ok(Self { tool, command_line: words.join(" ") + " FILE.c -lm" })
    }
}

pub fn is_source(submission: &Path) -> bool {
    submission.extension().is_some_and(|extension| extension == "c")
}

/// What is the same for every submission.
pub struct Grader<'a> {
    pub runner: &'a Runner,
    pub jobs: Jobs,
    pub compiler: Option<Compiler>,
    pub timeout: Duration,
    pub strictness: Strictness,
}

pub struct Program<'a> {
    grader: &'a Grader<'a>,
    path: [OsString; 1],
    /// Sanitizers reserve terabytes of address space, so they are asked to keep the limit instead.
    is_sanitized: bool,
    _build_folder: Scratch,
}

/// How a program did in one case.
pub struct Judged {
    pub symptoms: Vec<Symptom>,
    pub forgiven: BTreeSet<Forgiven>,
    pub timed_out: bool,
}

impl<'a> Program<'a> {
    /// The inner error says why the submission cannot run.
    pub fn prepare(
        grader: &'a Grader,
        submission: &Path,
    ) -> Result<Result<Self, Vec<String>>, HostError> {
        let mut path =
            match files::ensure_regular(submission).and_then(|()| fs::metadata(submission)) {
                Ok(_) => std::path::absolute(submission).unwrap_or_else(|_| submission.into()),
                Err(cause) => {
                    return Ok(Err(vec![format!("Cannot open {}: {cause}", submission.display())]));
                }
            };
        let folder = grader.runner.scratch.inner()?;
        if let Some(compiler) = grader.compiler.as_ref().filter(|_| is_source(submission)) {
            path = folder.join("race");
            // With "./", no file name can pass for an option.
            let source = Path::new(".").join(submission);
            let command = compiler.tool.with([&source]).with(["-lm", "-o"]).with([&path]);
            let output = command.run(grader.runner, Path::new("."))?;
            if !output.succeeded {
                return Ok(Err(output.excerpt()));
            }
        }
        let is_sanitized = files::read(&path, 16)
            .is_ok_and(|bytes| bytes.split(|&byte| byte == 0).any(|name| name == b"__asan_init"));
        Ok(Ok(Self { grader, path: [path.into()], is_sanitized, _build_folder: folder }))
    }

    pub fn try_on(&self, case: &Case) -> Result<Judged, HostError> {
        let Grader { runner, timeout, strictness, .. } = *self.grader;
        // By default a sanitizer exits with 1, which here means bad parameters.
        let sanitizer = self.is_sanitized.then(|| {
            format!("ASAN_OPTIONS=abort_on_error=1:detect_leaks=0:hard_rss_limit_mb={MEMORY_MIB}")
                .into()
        });
        let limits = Limits {
            time: timeout,
            memory: (!self.is_sanitized).then_some(MEMORY_MIB * MIB),
            output: MIB + OUTPUT_PER_TURN * case.turns(),
        };
        let (words, environment, input) =
            (&self.path, sanitizer.as_slice(), &case.input.to_string());
        let run = runner
            .scratch
            .lend(|folder| runner.run(&Job { words, environment, folder, input, limits }))?;
        let symptoms = judge(case, &run, strictness);
        let forgiven =
            if symptoms.is_empty() { output::forgiven(&run.stdout) } else { BTreeSet::new() };
        Ok(Judged { symptoms, forgiven, timed_out: matches!(run.end, End::TimedOut(_)) })
    }
}
