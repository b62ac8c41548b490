//! What `race check` and `game check` share: their options, their reports and their status.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::{Args, Command};
use super::options::Opt;
use super::streams;
use crate::check::report::{csv, junit, terminal};
use crate::check::{Report, Settings, Submission};
use crate::failure::Failure;
use crate::files;

pub const OPTIONS: &[Opt] = &[Opt::Count, Opt::Seed, Opt::Timeout, Opt::Jobs, Opt::Csv, Opt::Junit];

pub const GAME_CHECK: Command = Command {
    name: "check",
    help: include_str!("help/game-check.txt"),
    options: &[OPTIONS],
    run: |args| run(args, "FOLDER", crate::check::game::check),
};

const DEFAULT_TIMEOUT_SECONDS: f64 = 2.0;

type Format = fn(&Report) -> String;
const REPORT_FILES: [(Opt, Format); 2] = [(Opt::Csv, csv::render), (Opt::Junit, junit::render)];

pub fn settings(args: &Args) -> Result<Settings, Failure> {
    let timeout = args.number(Opt::Timeout, 0.001..=86_400.0)?.unwrap_or(DEFAULT_TIMEOUT_SECONDS);
    let all_cores = || std::thread::available_parallelism().map_or(1, usize::from);
    Ok(Settings {
        count: args.number(Opt::Count, 1..=100_000)?,
        seed: args.number(Opt::Seed, 0..=u64::MAX)?.unwrap_or(1),
        timeout: Duration::from_secs_f64(timeout),
        jobs: args.number(Opt::Jobs, 1..=1024)?.unwrap_or_else(all_cores),
    })
}

/// Grades the operands, each of which is a `what`, and delivers the reports.
pub fn run(
    args: &Args,
    what: &str,
    grade: impl FnOnce(&[Submission], &Settings) -> Result<Report, Failure>,
) -> Result<(), Failure> {
    let settings = settings(args)?;
    if args.operands.is_empty() {
        return Err(Failure::usage(format!("{what} is missing")));
    }
    if args.has(Opt::Csv) && args.path(Opt::Csv) == args.path(Opt::Junit) {
        return Err(Failure::usage("--csv and --junit name the same file"));
    }
    for (option, _) in REPORT_FILES {
        args.path(option)
            .map_or(Ok(()), |path| ensure_report_file(option, &path, &args.operands))?;
    }

    let report =
        grade(&Vec::from_iter(args.operands.iter().map(|path| Submission::at(path))), &settings)?;
    let status = streams::print_result(&terminal::render(&report));
    for (option, render) in REPORT_FILES {
        if let Some(path) = args.path(option) {
            fs::write(&path, render(&report))
                .map_err(|cause| Failure::file("write", &path, cause))?;
        }
    }
    status.and(streams::status_of(!report.has_failure()))
}

/// Finds out before the grading, and without changing anything, that a report can go to `path`.
fn ensure_report_file(option: Opt, path: &Path, submissions: &[PathBuf]) -> Result<(), Failure> {
    let Ok(existing) = fs::metadata(path) else {
        // Whatever is in the way of a dangling link will show when the report is written.
        if !path.is_symlink() {
            File::create_new(path).map_err(|cause| Failure::file("write", path, cause))?;
            files::discard(path);
        }
        return Ok(());
    };
    // In `--csv *.c`, the report's name was forgotten.
    let is_same =
        |other: &PathBuf| fs::metadata(other).is_ok_and(|other| files::is_same(&existing, &other));
    if path.extension().is_some_and(|extension| extension == "c") || submissions.iter().any(is_same)
    {
        return Err(Failure::usage(format!(
            "{option} would overwrite the submission {}",
            path.display()
        )));
    }
    if existing.is_file() || existing.is_dir() {
        File::options()
            .append(true)
            .open(path)
            .map_err(|cause| Failure::file("write", path, cause))?;
    }
    Ok(())
}
