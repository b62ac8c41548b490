//! `race`: the assignment's `main`.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, IsTerminal, Write};

use super::args::{Args, Command};
use super::race_check::{CASES, CHECK, COMPARE};
use crate::failure::Failure;
use crate::race::ending::{self, DEFAULT_MAX_TURNS, NoEnd};
use crate::race::input::{self, InputError};
use crate::race::turn::Race;
use crate::race::{explain, log};

pub const MAIN: Command = Command {
    help: include_str!("help/race.txt"),
    flags: &["--explain"],
    options: &["--max-turns"],
    run,
};

pub const SUBCOMMANDS: &[(&str, Command)] =
    &[("check", CHECK), ("cases", CASES), ("compare", COMPARE)];

fn run(args: &Args) -> Result<(), Failure> {
    args.exactly([])?;
    let explaining = args.flag("--explain");
    let max_turns = args.number("--max-turns", 1..=u64::MAX)?.unwrap_or(DEFAULT_MAX_TURNS);

    let race = input::read(BufReader::new(super::stdin()?)).map_err(|error| match error {
        InputError::Rejected(rejection) if explaining => {
            Failure::new(rejection.status(), explain::rejection(&rejection))
        }
        // The assignment demands silence.
        InputError::Rejected(rejection) => Failure::silent(rejection.status()),
        InputError::Unreadable { status, message } => Failure::new(status, message),
        InputError::Io(cause) => Failure::stdin(cause),
    })?;
    ending::count_turns(&race, max_turns).map_err(|cause| Failure::new(NoEnd::STATUS, cause))?;

    let write = if explaining { write_explanation } else { write_log };
    write(&race, super::stdout()?).map_err(Failure::stdout)
}

fn write_log(race: &Race, mut out: File) -> io::Result<()> {
    log::write(race, &mut out)?;
    // The log has no final newline, which would leave the shell's prompt on its last line.
    if out.is_terminal() { writeln!(out) } else { Ok(()) }
}

fn write_explanation(race: &Race, out: File) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    explain::write(race, &mut out)?;
    out.flush()
}
