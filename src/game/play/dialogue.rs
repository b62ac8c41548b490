//! The redirected mode: a script in, a board for each move out.

use std::io::{self, BufRead, Write};

use super::script::{Script, ScriptError, Step};
use super::{Opening, Options, agree};
use crate::failure::{self, Failure};
use crate::game::ui;

/// What C's `rand()` starts from without `srand`.
const DEFAULT_SEED: u32 = 1;

/// Who writes the script. It may start with the seed, which the first board depends on, but
/// whoever wants to see that board before moving must not be kept waiting.
#[derive(Clone, Copy)]
pub enum Writer {
    Person,
    /// A program that has sent nothing yet.
    Silent,
    /// A file, or a program that has already sent something.
    Ahead,
}

pub fn run(
    options: &Options,
    writer: Writer,
    input: impl BufRead,
    out: impl Write,
) -> Result<(), Failure> {
    play_script(options, writer, DEFAULT_SEED, input, out)
}

/// Plays a script, and touches no file. The `seed` is for a script that states none.
pub fn replay(seed: Option<u32>, input: impl BufRead, out: impl Write) -> Result<(), Failure> {
    play_script(&Options::default(), Writer::Ahead, seed.unwrap_or(DEFAULT_SEED), input, out)
}

fn play_script(
    options: &Options,
    writer: Writer,
    default_seed: u32,
    input: impl BufRead,
    out: impl Write,
) -> Result<(), Failure> {
    let opening = Opening::new(options)?;
    let mut script = Script::new(input);
    let mut out = Transcript { out, must_finish: options.name.is_some() || options.save.is_some() };

    let reads_ahead = match writer {
        Writer::Person => false,
        Writer::Silent => opening.seed().is_none(),
        Writer::Ahead => true,
    };
    let stated = if reads_ahead { script.seed()? } else { None };
    let seed = agree(opening.seed(), stated, "the script")?;
    let mut play = opening.begin(seed.unwrap_or(default_seed))?;
    out.write(|out| ui::render(play.session().game(), out))?;
    if !reads_ahead && !play.is_over() {
        agree(Some(play.session().seed()), script.seed()?, "the script")?;
    }

    while !play.is_over() {
        let action = match script.next() {
            Err(ScriptError::Unreadable(mistake)) if matches!(writer, Writer::Person) => {
                failure::warn("game", mistake);
                script.skip_line().map_err(Failure::stdin)?;
                continue;
            }
            step => match step? {
                Some(Step::Act(action)) => action,
                Some(Step::Quit) | None => break,
            },
        };
        if play.apply(action)? {
            out.write(|out| ui::render(play.session().game(), out))?;
        }
    }
    let result = format!("result: {}\n", play.session().result());
    out.write(|out| out.write_all(result.as_bytes()))?;

    let Some(name) = &options.name else { return Ok(()) };
    if let Some(reason) = play.why_unranked() {
        failure::warn("game", reason);
    } else if let Some(backup) = play.rank(name, options)?.backup {
        failure::warn("game", backup);
    }
    Ok(())
}

struct Transcript<W> {
    out: W,
    /// A game that is saved or ranked plays on when its reader leaves, as with `| head`.
    must_finish: bool,
}

impl<W: Write> Transcript<W> {
    fn write(&mut self, write: impl FnOnce(&mut W) -> io::Result<()>) -> Result<(), Failure> {
        match write(&mut self.out) {
            Err(error) if self.must_finish && error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result.map_err(Failure::stdout),
        }
    }
}
