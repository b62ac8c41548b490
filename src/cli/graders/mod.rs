//! What `race check` and `game check` share: their options, their reports and their status.

mod kept;
mod pages;
mod race;
mod report_files;
mod upload;

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

pub use self::race::{cases, compare, race_check};
use self::report_files::ReportFiles;
use super::args::Args;
use super::options::Opt;
use super::streams;
use crate::check::report::terminal;
use crate::check::{Assignment, Intake, Marking, Report, Settings};
use crate::failure::{Failure, IO_ERROR};
use crate::files::names::is_zip;
use crate::text::shell_word;

const DEFAULT_TIMEOUT_SECONDS: f64 = 2.0;

pub fn game_check(args: &Args) -> Result<(), Failure> {
    run(args, Assignment::Game, crate::check::game::check)
}

fn settings(args: &Args) -> Result<Settings, Failure> {
    let timeout = args.number(Opt::Timeout, 0.001..=86_400.0)?.unwrap_or(DEFAULT_TIMEOUT_SECONDS);
    let all_cores = || std::thread::available_parallelism().map_or(1, usize::from);
    Ok(Settings {
        count: args.number(Opt::Count, 1..=100_000)?,
        seed: args.number(Opt::Seed, 0..=u64::MAX)?.unwrap_or(1),
        timeout: Duration::from_secs_f64(timeout),
        jobs: args.number(Opt::Jobs, 1..=1024)?.unwrap_or_else(|| all_cores().min(1024)),
        is_sandboxed: !args.has(Opt::NoSandbox),
    })
}

/// Grades the class or the operands, and delivers the reports.
fn run(
    args: &Args,
    assignment: Assignment,
    grade: impl FnOnce(&Intake, &Settings, &Marking) -> Result<Report, Failure>,
) -> Result<(), Failure> {
    let settings = settings(args)?;
    let weights = args.value(Opt::Points).map(OsStr::to_string_lossy);
    let marking = Marking::new(assignment, weights.as_deref(), args.has(Opt::Partial))
        .map_err(|reason| Failure::usage(format!("--points: {reason}")))?;
    let operands = match (args.path(Opt::Class), &args.operands[..]) {
        (None, []) => vec![".".into()],
        (None, [only]) if is_zip(only) => {
            let name = shell_word(only.as_os_str());
            return Err(Failure::usage(format!(
                "{name} is a zip. For one student's work, unpack it and name the folder. For a \
                 class, write --class {name}"
            )));
        }
        (None, operands) => operands.into(),
        (Some(path), []) => vec![path],
        (Some(_), _) => {
            return Err(Failure::usage("--class takes the place of all other paths to grade"));
        }
    };
    let files = ReportFiles::parse(args, &operands)?;
    let worksheet = files.upload.worksheet.as_ref();
    let is_report = |path: &Path| files.is_report(path);
    let intake = match args.path(Opt::Class) {
        Some(path) => Intake::Class {
            path,
            is_report: &is_report,
            worksheet,
            may_be_one_project: assignment == Assignment::Game,
        },
        None => Intake::Operands(operands),
    };
    let mut report = grade(&intake, &settings, &marking)?;
    files.upload.prepare(&mut report);
    let printed = streams::print_result(&terminal::render(&report));
    files.write(&report)?;
    printed?;
    for graded in &report.class {
        if let Some(error) = &graded.host_error {
            let name = &graded.submission.name;
            return Err(Failure::new(IO_ERROR, format!("{name} is not graded: {}", error.0)));
        }
    }
    streams::status_of(!report.has_failure())
}
