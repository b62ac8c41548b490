//! `game`: chooses the mode of play, prints the hall of fame, or starts the grader.

use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::{Args, Command};
use crate::failure::{self, Failure};
use crate::files;
use crate::game::hof;
use crate::game::plain::{self, Writer};
use crate::game::play::Options;
use crate::game::screen::{self, Abilities};
use crate::sys::poll::{Watch, poll};
use crate::sys::signals;

pub const MAIN: Command = Command {
    help: include_str!("help/game.txt"),
    flags: &["--plain"],
    options: &["--seed", "--name", "--scores", "--save"],
    run: play,
};

pub const SUBCOMMANDS: &[(&str, Command)] = &[("scores", SCORES), ("check", CHECK)];

const SCORES: Command = Command {
    help: include_str!("help/game-scores.txt"),
    flags: &[],
    options: &["--scores"],
    run: scores,
};

const CHECK: Command = Command {
    help: include_str!("help/game-check.txt"),
    flags: &[],
    options: &["--count", "--seed", "--timeout", "--jobs", "--csv", "--junit"],
    run: |args| super::grading::run(args, "FOLDER", crate::check::game::check),
};

/// Long enough for the other end of a pipeline to start.
const WRITER_PATIENCE: Duration = Duration::from_millis(100);

fn play(args: &Args) -> Result<(), Failure> {
    args.exactly([])?;
    let options = Options {
        seed: args.number("--seed", 0..=u32::MAX)?,
        name: args.value("--name").map(|name| name.as_bytes().into()),
        scores: score_file(args),
        save: args.path("--save"),
    };
    let input = super::stdin()?;
    let output = super::stdout()?;
    if let Some(save) = &options.save {
        ensure_own_file(save, &options.scores, &input)?;
    }
    signals::survive_file_size_limit();

    if input.is_terminal() && output.is_terminal() && !args.flag("--plain") {
        return screen::run(&options, abilities(), input, output);
    }
    let has_spoken = || poll([Watch::readable(Some(&input))], Some(WRITER_PATIENCE));
    let writer = if input.is_terminal() {
        Writer::Person
    } else if has_spoken().map_err(Failure::stdin)? == [true] {
        Writer::Ahead
    } else {
        Writer::Silent
    };
    plain::run(&options, writer, io::BufReader::new(input), output)
}

fn ensure_own_file(save: &Path, scores: &Path, input: &File) -> Result<(), Failure> {
    if std::path::absolute(save).ok() == std::path::absolute(scores).ok() {
        return Err(Failure::usage("--save names the score file"));
    }
    match (fs::metadata(save), input.metadata()) {
        (Ok(save), Ok(input)) if save.is_file() && files::is_same(&save, &input) => {
            Err(Failure::usage("--save names the input file, whose moves would be played twice"))
        }
        _ => Ok(()),
    }
}

fn abilities() -> Abilities {
    if std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        Abilities::Dumb
    } else if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        Abilities::Monochrome
    } else {
        Abilities::Colour
    }
}

fn scores(args: &Args) -> Result<(), Failure> {
    args.exactly([])?;
    let path = score_file(args);
    let table = hof::table(&path).map_err(|cause| Failure::file("read", &path, cause))?;
    if let Some(omissions) = table.omissions() {
        failure::warn("game", format_args!("{}: {omissions}", path.display()));
    }
    match hof::rows(&table.players, None) {
        rows if rows.is_empty() => super::print("The hall of fame is empty.\n"),
        rows => super::print(&(rows.join("\n") + "\n")),
    }
}

fn score_file(args: &Args) -> PathBuf {
    args.path("--scores").unwrap_or_else(|| hof::HOF_FILE.into())
}
