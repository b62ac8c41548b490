//! A saved game: a move script that grows by a line with each move.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::script::{self, Script, ScriptError, Step, UNREADABLE_STATUS};
use super::session::{Action, Session};
use crate::failure::Failure;
use crate::files;
use crate::text::{Chars, Encoding};

const SIZE_LIMIT_MIB: u64 = 16;

/// The last line of a finished game that is not in the hall of fame yet. Only a game that ends
/// with it is ranked on reopening, so deleting comments cannot rank a game twice.
const UNRANKED: &str = "# not ranked yet";
const RANKED: &str = "# ranked";

pub struct SavedGame {
    path: PathBuf,
    file: File,
    encoding: Encoding,
    ends_in_mid_line: bool,
    awaits_ranking: bool,
}

impl SavedGame {
    /// Opens or creates the file, locks it, and replays the game in it, if there is one.
    pub fn open(path: &Path) -> Result<(Self, Option<Session>), Failure> {
        let cannot = |cause| Failure::file("open the saved game", path, cause);
        let refuse = |reason: &str| {
            let message =
                format!("{} is no saved game, and stays as it is: {reason}", path.display());
            Failure::new(UNREADABLE_STATUS, message)
        };

        files::ensure_regular(path).map_err(cannot)?;
        let file =
            File::options().read(true).append(true).create(true).open(path).map_err(cannot)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(cannot(io::Error::other("another game is playing it")));
        }
        let bytes = files::read_all(&file, SIZE_LIMIT_MIB).map_err(cannot)?;

        let text = Chars::decode_all(&bytes);
        let session = match (!text.trim().is_empty()).then(|| replay(&text)).transpose() {
            Ok(session) => session,
            Err(ScriptError::Unreadable(reason)) => return Err(refuse(&reason)),
            Err(ScriptError::Io(cause)) => return Err(cannot(cause)),
        };
        let saved = Self {
            path: path.into(),
            file,
            encoding: Encoding::of(&bytes),
            ends_in_mid_line: !text.ends_with('\n'),
            awaits_ranking: text.trim_end().ends_with(UNRANKED),
        };
        Ok((saved, session))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn awaits_ranking(&self) -> bool {
        self.awaits_ranking
    }

    /// Empties the file for a new game.
    pub fn start(&mut self, seed: u32) -> Result<(), Failure> {
        self.file.set_len(0).map_err(|cause| self.cannot_write(cause))?;
        (self.encoding, self.ends_in_mid_line, self.awaits_ranking) =
            (Encoding::Bytes, false, false);
        self.append_line(&format!("seed {seed}"))
    }

    /// Records an action that `session` has just taken.
    pub fn record(&mut self, action: Action, session: &Session) -> Result<(), Failure> {
        let mut lines = script::letter(action).to_string();
        self.awaits_ranking = session.ending().is_some() && !session.used_undo();
        if self.awaits_ranking {
            lines.extend(["\n", UNRANKED]);
        }
        self.append_line(&lines)
    }

    pub fn mark_ranked(&mut self) -> Result<(), Failure> {
        self.awaits_ranking = false;
        self.append_line(RANKED)
    }

    /// One unbuffered write, so that a kill finds the line either whole or absent.
    fn append_line(&mut self, line: &str) -> Result<(), Failure> {
        let line_break = if std::mem::take(&mut self.ends_in_mid_line) { "\n" } else { "" };
        let bytes = self.encoding.encode(&format!("{line_break}{line}\n"));
        self.file.write_all(&bytes).map_err(|cause| self.cannot_write(cause))
    }

    fn cannot_write(&self, cause: io::Error) -> Failure {
        Failure::file("write the saved game", &self.path, cause)
    }
}

fn replay(text: &str) -> Result<Session, ScriptError> {
    let unreadable = |reason: &str| ScriptError::Unreadable(reason.into());
    let mut script = Script::new(text.as_bytes());
    let seed = script.seed()?.ok_or_else(|| unreadable("it does not start with \"seed N\""))?;
    let mut session = Session::new(seed);
    while session.ending().is_none() {
        match script.next()? {
            Some(Step::Act(action)) => session.apply(action),
            Some(Step::Quit) => return Err(unreadable("it quits, so no move could follow")),
            None => break,
        };
    }
    Ok(session)
}
