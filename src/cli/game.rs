//! `game`: chooses the mode of play, or prints the hall of fame.

use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::{Args, Command};
use super::options::Opt;
use super::streams;
use crate::failure::{self, Failure};
use crate::files;
use crate::game::hof;
use crate::game::play::Options;
use crate::game::play::dialogue::{self, Writer};
use crate::game::play::screen::{self, Abilities};
use crate::sys::poll::{Watch, poll};
use crate::sys::signals;

pub const MAIN: Command = Command {
    name: "",
    help: include_str!("help/game.txt"),
    options: &[&[Opt::Seed, Opt::Name, Opt::Scores, Opt::Save, Opt::Plain]],
    run: play,
};

pub const SCORES: Command = Command {
    name: "scores",
    help: include_str!("help/game-scores.txt"),
    options: &[&[Opt::Scores]],
    run: scores,
};

/// Long enough for the other end of a pipeline to start.
const WRITER_TIMEOUT: Duration = Duration::from_millis(100);

fn play(args: &Args) -> Result<(), Failure> {
    let options = Options {
        seed: args.number(Opt::Seed, 0..=u32::MAX)?,
        name: args.value(Opt::Name).map(|name| name.as_bytes().into()),
        scores: score_file(args),
        save: args.path(Opt::Save),
    };
    let input = streams::input(args.at_most(1)?.first().map(PathBuf::as_path))?;
    let output = streams::stdout()?;
    if let Some(save) = &options.save {
        ensure_own_file(save, &options.scores, &input)?;
    }
    signals::survive_file_size_limit();

    if input.is_terminal() && output.is_terminal() && !args.has(Opt::Plain) {
        return screen::run(&options, abilities(), input, output);
    }
    let has_spoken = || poll([Watch::readable(Some(&input))], Some(WRITER_TIMEOUT));
    let writer = if input.is_terminal() {
        Writer::Person
    } else if has_spoken().map_err(Failure::stdin)? == [true] {
        Writer::Ahead
    } else {
        Writer::Silent
    };
    dialogue::run(&options, writer, io::BufReader::new(input), output)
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
        rows if rows.is_empty() => streams::print("The hall of fame is empty.\n"),
        rows => streams::print(&(rows.join("\n") + "\n")),
    }
}

fn score_file(args: &Args) -> PathBuf {
    args.path(Opt::Scores).unwrap_or_else(|| hof::HOF_FILE.into())
}
