//! The two programs: dispatch and exit status.

mod args;
mod game;
#[cfg_attr(not(feature = "graders"), path = "graders/absent.rs")]
mod graders;
mod grading;
mod options;
mod race;
mod streams;
mod verify;

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::ExitCode;

use self::args::{Args, Command};
use self::options::Opt;
use self::streams::print;
use crate::failure::{self, Failure};
use crate::text::{did_you_mean, nearest, quoted};

const HELP: &str = "help";

/// Runs `race` on the arguments and streams of this process.
pub fn race() -> ExitCode {
    let commands = [verify::RACE, grading::RACE_CHECK, grading::CASES, grading::COMPARE];
    Program { name: "race", main: race::MAIN, commands: &commands }.run()
}

/// Runs `game` on the arguments and streams of this process.
pub fn game() -> ExitCode {
    let commands = [verify::GAME, game::SCORES, grading::GAME_CHECK];
    Program { name: "game", main: game::MAIN, commands: &commands }.run()
}

struct Program<'a> {
    name: &'a str,
    main: Command,
    commands: &'a [Command],
}

impl Program<'_> {
    fn run(&self) -> ExitCode {
        let words: Vec<OsString> = std::env::args_os().skip(1).collect();
        let chosen = words.first().and_then(|word| self.command(word));
        let result = match (chosen, words.first()) {
            (Some(command), _) => self.execute(command, &words[1..]),
            (None, Some(word)) if word == HELP => self.help(words.get(1)),
            (None, first) => match first.and_then(|word| self.meant_by(word)) {
                Some(advice) => Err(unknown_command(&words[0], &advice)),
                None => self.execute(&self.main, &words),
            },
        };
        let Err(Failure { status, message }) = result else { return ExitCode::SUCCESS };
        match message {
            Some(message) if status == failure::USAGE => {
                let invocation = [self.name, chosen.map_or("", |command| command.name)].join(" ");
                let help = format!("{} --help", invocation.trim_end());
                failure::warn(self.name, format_args!("{message} (see \"{help}\")"));
            }
            Some(message) => failure::warn(self.name, message),
            None => {}
        }
        ExitCode::from(status)
    }

    fn command(&self, word: &OsStr) -> Option<&Command> {
        self.commands.iter().find(|command| word == command.name)
    }

    /// Advice, if `word` is no option and no file, and looks like a command.
    fn meant_by(&self, word: &OsStr) -> Option<String> {
        let typed = word.to_str().filter(|typed| !typed.contains(['-', '.', '/']))?;
        let names = self.commands.iter().map(|command| command.name).chain([HELP]);
        let name = nearest(typed, names)?;
        (!Path::new(word).is_file()).then(|| did_you_mean(name))
    }

    fn help(&self, topic: Option<&OsString>) -> Result<(), Failure> {
        let is_own = |topic: &&OsString| [HELP, "--help", "-h"].iter().any(|own| topic == own);
        let Some(topic) = topic.filter(|topic| !is_own(topic)) else {
            return print(self.main.help);
        };
        let unknown = || unknown_command(topic, &self.meant_by(topic).unwrap_or_default());
        print(self.command(topic).ok_or_else(unknown)?.help)
    }

    fn execute(&self, command: &Command, words: &[OsString]) -> Result<(), Failure> {
        let args = Args::parse(command, words)?;
        if args.has(Opt::Help) {
            print(command.help)
        } else if args.has(Opt::Version) {
            print(&format!("{} {}\n", self.name, env!("CARGO_PKG_VERSION")))
        } else {
            (command.run)(&args)
        }
    }
}

fn unknown_command(word: &OsStr, advice: &str) -> Failure {
    Failure::usage(format!("unknown command {}{advice}", quoted(&word.to_string_lossy())))
}
