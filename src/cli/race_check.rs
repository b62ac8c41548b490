//! The commands of `race` that grade.

use std::fs::File;
use std::path::Path;

use super::args::{Args, Command};
use super::grading;
use crate::check::race::{self, Strictness, folder, suite};
use crate::failure::Failure;
use crate::files;

pub const CHECK: Command = Command {
    help: include_str!("help/race-check.txt"),
    flags: &["--strict"],
    options: &["--cases", "--count", "--seed", "--timeout", "--jobs", "--csv", "--junit"],
    run: check,
};

pub const CASES: Command = Command {
    help: include_str!("help/race-cases.txt"),
    flags: &[],
    options: &["--count", "--seed"],
    run: cases,
};

pub const COMPARE: Command = Command {
    help: include_str!("help/race-compare.txt"),
    flags: &["--strict"],
    options: &[],
    run: compare,
};

fn check(args: &Args) -> Result<(), Failure> {
    let folder = args.path("--cases");
    if folder.is_some() && (args.flag("--count") || args.flag("--seed")) {
        return Err(Failure::usage(
            "--count and --seed shape the built-in suite, which --cases replaces",
        ));
    }
    grading::run(args, "SUBMISSION", |submissions, settings| {
        race::check(submissions, settings, folder.as_deref(), strictness(args))
    })
}

fn cases(args: &Args) -> Result<(), Failure> {
    let [target] = args.exactly(["DIR"])?;
    let settings = grading::settings(args)?;
    folder::write(target, &suite::generate(settings.count, settings.seed))
}

fn compare(args: &Args) -> Result<(), Failure> {
    let [input, output] = args.exactly(["INPUT", "OUTPUT"])?;
    if is_stdin(input) && is_stdin(output) {
        return Err(Failure::usage("only one of INPUT and OUTPUT can be stdin"));
    }
    let (diagnosis, passed) = race::compare(&read(input)?, read(output)?, strictness(args))
        .map_err(|reason| Failure::usage(format!("cannot use {}: {reason}", input.display())))?;
    grading::conclude(&diagnosis, passed)
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let cannot = |cause| Failure::file("read", path, cause);
    let file = if is_stdin(path) { super::stdin()? } else { File::open(path).map_err(cannot)? };
    files::read_all(file, folder::SIZE_LIMIT_MIB).map_err(cannot)
}

fn strictness(args: &Args) -> Strictness {
    if args.flag("--strict") { Strictness::Exact } else { Strictness::Forgiving }
}
