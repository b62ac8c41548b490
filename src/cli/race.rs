//! `race`: opens the streams for the assignment's `main`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Write};
use std::path::PathBuf;

use super::args::{Args, Command};
use super::options::Opt;
use super::streams;
use crate::failure::{self, Failure};
use crate::files::names::is_c;
use crate::race::ending::DEFAULT_MAX_TURNS;
use crate::race::{self, explain};
use crate::text::shell_word;

pub const MAIN: Command = Command {
    name: "",
    help: include_str!("help/race.txt"),
    options: &[&[Opt::Explain, Opt::MaxTurns]],
    run,
};

pub struct Options {
    explains: bool,
    max_turns: u64,
}

impl Options {
    pub fn parse(args: &Args) -> Result<Self, Failure> {
        let max_turns = args.number(Opt::MaxTurns, 1..=u64::MAX)?.unwrap_or(DEFAULT_MAX_TURNS);
        Ok(Self { explains: args.has(Opt::Explain), max_turns })
    }
}

fn run(args: &Args) -> Result<(), Failure> {
    let options = Options::parse(args)?;
    let path = args.at_most(1)?.first().map(PathBuf::as_path);
    let source = streams::input(path)?;
    let mut out = streams::stdout()?;
    let source = Advising { may_advise: source.is_terminal(), source };
    play(&options, BufReader::new(source), &mut out).map_err(|failure| match path {
        Some(path) if is_c(path) && failure.status != 0 => {
            let name = shell_word(path.as_os_str());
            Failure::new(
                failure.status,
                format!("{name} is a source, and no input. To grade it, run: race check {name}"),
            )
        }
        _ => failure,
    })?;
    // The log has no final newline, which would leave the shell's prompt on its last line.
    if !options.explains && out.is_terminal() {
        writeln!(out).map_err(Failure::stdout)?;
    }
    Ok(())
}

pub fn play(options: &Options, source: impl BufRead, out: impl Write) -> Result<(), Failure> {
    let mut out = BufWriter::new(out);
    let main = if options.explains { explain::main } else { race::main };
    main(source, options.max_turns, &mut out)?;
    out.flush().map_err(Failure::stdout)
}

/// Tells a person what to type, if their first line has no digit. A terminal gives a line a read.
struct Advising {
    source: File,
    may_advise: bool,
}

impl Read for Advising {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let is_first_line = std::mem::take(&mut self.may_advise) && count > 0;
        if is_first_line && !buffer[..count].iter().any(u8::is_ascii_digit) {
            let advice = "type the seed, the number of tunnels and the track length, such as \
                          \"7 0 20\", then each tunnel's entrance and exit (Ctrl-C quits)";
            failure::warn("race", advice);
        }
        Ok(count)
    }
}
