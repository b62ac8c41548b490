//! The commands of `race` that grade.

use std::path::Path;

use crate::check::race::cases::{folder, suite};
use crate::check::report::terminal;
use crate::check::{Assignment, race};
use crate::cli::args::Args;
use crate::cli::options::Opt;
use crate::cli::streams::{self, is_stdin};
use crate::failure::Failure;
use crate::files;

pub fn race_check(args: &Args) -> Result<(), Failure> {
    let folder = args.path(Opt::Cases);
    if folder.is_some() && (args.has(Opt::Count) || args.has(Opt::Seed)) {
        return Err(Failure::usage(
            "--count and --seed shape the built-in suite, which --cases replaces",
        ));
    }
    super::run(args, Assignment::Race, |intake, settings, marking| {
        race::check(
            intake,
            settings,
            marking,
            &race::Options {
                folder: folder.as_deref(),
                strictness: args.strictness(),
                has_memory_pass: !args.has(Opt::NoMemory),
            },
        )
    })
}

pub fn cases(args: &Args) -> Result<(), Failure> {
    let [target] = args.exactly(["DIR"])?;
    let settings = super::settings(args)?;
    folder::write(target, &suite::generate(settings.count, settings.seed))
}

pub fn compare(args: &Args) -> Result<(), Failure> {
    let [input, output] = args.exactly(["INPUT", "OUTPUT"])?;
    if is_stdin(input) && is_stdin(output) {
        return Err(Failure::usage("only one of INPUT and OUTPUT can be stdin"));
    }
    let (faults, notes) = race::compare(&read(input)?, read(output)?, args.strictness())
        .map_err(|reason| Failure::unusable(input, reason))?;
    streams::print_result(&terminal::comparison(&faults, &notes))?;
    streams::status_of(faults.is_empty())
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    files::read_all(streams::input(Some(path))?, folder::SIZE_LIMIT_MIB)
        .map_err(|cause| Failure::file("read", path, cause))
}
