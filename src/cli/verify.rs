//! `race verify` and `game verify`.

use std::fs;
use std::path::Path;

use super::args::{Args, Command};
use super::options::Opt;
use super::{race, streams};
use crate::failure::Failure;
use crate::files;
use crate::game::play::dialogue;
use crate::text::{self, Strictness};
use crate::verify::cases::Found;
use crate::verify::layout::{self, LAYOUTS, Unreadable};
use crate::verify::{Port, Verifier};

const OPTIONS: &[Opt] = &[Opt::Strict, Opt::WriteMissing];

pub const RACE: Command = Command {
    name: "verify",
    help: include_str!("help/race-verify.txt"),
    options: &[OPTIONS, &[Opt::MaxTurns]],
    run: |args| {
        let options = race::Options::parse(args)?;
        verify(args, &|input, out| race::play(&options, input, out))
    },
};

pub const GAME: Command = Command {
    name: "verify",
    help: include_str!("help/game-verify.txt"),
    options: &[OPTIONS, &[Opt::Seed]],
    run: |args| {
        let seed = args.number(Opt::Seed, 0..=u32::MAX)?;
        verify(args, &|input, out| dialogue::replay(seed, input, out))
    },
};

fn verify(args: &Args, port: Port) -> Result<(), Failure> {
    let strictness = args.strictness();
    let found = match args.at_most(2)? {
        [] => return Err(Failure::usage("DIR is missing")),
        [input, output @ ..] => {
            find_cases(input, output.first().map(|path| path.as_path()), strictness)?
        }
    };
    let writes_missing = args.has(Opt::WriteMissing);
    let verifier = Verifier { port, strictness, writes_missing };
    streams::status_of(verifier.run(&found, streams::print_result)?)
}

fn find_cases(
    input: &Path,
    output: Option<&Path>,
    strictness: Strictness,
) -> Result<Found, Failure> {
    let first = fs::metadata(input).map_err(|cause| Failure::file("read", input, cause))?;
    let second = output.and_then(|path| fs::metadata(path).ok());
    let found = match (output, second) {
        (_, Some(second)) if first.is_dir() != second.is_dir() => {
            return Err(Failure::usage("INPUT and OUTPUT must be two files or two folders"));
        }
        (None, _) if !first.is_dir() => return Err(Failure::usage("OUTPUT is missing")),
        (Some(output), _) if files::is_compiled(output) => {
            let cause = format!("{} is a compiled program, and no reference", text::path(output));
            return Err(Failure::new(1, cause));
        }
        (Some(output), _) if !first.is_dir() => Ok(layout::pair_files(input, output)),
        (_, Some(second)) if files::is_same(&first, &second) => layout::search(input),
        (Some(output), _) => layout::pair_folders(input, output),
        (None, _) => layout::search(input),
    };
    let found =
        found.map_err(|Unreadable { folder, cause }| Failure::file("read", &folder, cause))?;
    if found.cases.is_empty() {
        let notes =
            String::from_iter(found.notes(strictness).iter().map(|note| format!("; {note}")));
        let folder = text::path(input);
        return Err(Failure::usage(format!("no cases in {folder}: looked for {LAYOUTS}{notes}")));
    }
    Ok(found)
}
