//! The two programs: arguments, dispatch and exit status.

mod args;
mod game;
mod grading;
mod race;
mod race_check;

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::process::ExitCode;

use self::args::{Args, Command};
use crate::failure::{self, Failure};
use crate::sys;

/// Runs `race` on the arguments and streams of this process.
pub fn race() -> ExitCode {
    main("race", &race::MAIN, race::SUBCOMMANDS)
}

/// Runs `game` on the arguments and streams of this process.
pub fn game() -> ExitCode {
    main("game", &game::MAIN, game::SUBCOMMANDS)
}

fn main(program: &str, default: &Command, subcommands: &[(&str, Command)]) -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    let chosen =
        subcommands.iter().find(|(name, _)| words.first().is_some_and(|word| word == name));
    let (invocation, result) = match chosen {
        Some((name, command)) => (format!("{program} {name}"), run(program, command, &words[1..])),
        None => (program.into(), run(program, default, &words)),
    };
    let Err(Failure { status, message }) = result else { return ExitCode::SUCCESS };
    match message {
        Some(message) if status == failure::USAGE => {
            failure::warn(program, format_args!("{message} (see \"{invocation} --help\")"));
        }
        Some(message) => failure::warn(program, message),
        None => {}
    }
    ExitCode::from(status)
}

fn run(program: &str, command: &Command, words: &[OsString]) -> Result<(), Failure> {
    let args = Args::parse(command, words)?;
    if args.flag("--help") {
        print(command.help)
    } else if args.flag("--version") {
        print(&format!("{program} {}\n", env!("CARGO_PKG_VERSION")))
    } else {
        (command.run)(&args)
    }
}

fn print(text: &str) -> Result<(), Failure> {
    stdout()?.write_all(text.as_bytes()).map_err(Failure::stdout)
}

fn stdin() -> Result<File, Failure> {
    sys::unbuffered(libc::STDIN_FILENO).map_err(Failure::stdin)
}

fn stdout() -> Result<File, Failure> {
    sys::unbuffered(libc::STDOUT_FILENO).map_err(Failure::stdout)
}
