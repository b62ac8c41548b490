//! A saved game: a move script that grows by a line with each move.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::ranking::Ranking;
use super::script::{self, Script, ScriptError, Step, UNREADABLE_STATUS};
use super::session::{Action, Session};
use crate::failure::Failure;
use crate::files;
use crate::text::{self, Chars, Encoding};

/// Room for the notes at the end, with the longest path.
const TAIL_BYTES: u64 = 1 << 16;

pub struct SavedGame {
    path: PathBuf,
    file: File,
    encoding: Encoding,
    length: u64,
    ends_in_mid_line: bool,
    last_word: Word,
    ranking: Option<Ranking>,
}

/// The word with the latest move: where it starts, and what of it has been played.
#[derive(Default)]
struct Word {
    offset: u64,
    played: Vec<Action>,
}

impl SavedGame {
    /// Opens or creates the file, locks it, and replays the game in it, if there is one.
    pub fn open(path: &Path) -> Result<(Self, Option<Session>), Failure> {
        Self::try_open(path).map_err(|error| match error {
            ScriptError::Io(cause) => Failure::file("open the saved game", path, cause),
            ScriptError::Unreadable(reason) => {
                let message =
                    format!("{} is no saved game, and stays as it is: {reason}", path.display());
                Failure::new(UNREADABLE_STATUS, message)
            }
        })
    }

    /// The file is read as a stream, so that it opens at any size.
    fn try_open(path: &Path) -> Result<(Self, Option<Session>), ScriptError> {
        files::ensure_regular(path)?;
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another game is playing it").into());
        }
        let from = |offset| (&file).seek(SeekFrom::Start(offset)).map(|_| BufReader::new(&file));
        let mut start = Vec::new();
        from(0)?.take(2).read_to_end(&mut start)?;
        let mut text = Chars::new(from(0)?);
        text.skip_while(char::is_whitespace)?;
        let is_blank = text.peek()?.is_none();
        let (session, last_word) =
            if is_blank { None } else { Some(replay(Script::new(from(0)?))?) }.unzip();

        let (encoding, length) = (Encoding::of(&start), file.metadata()?.len());
        let mut tail = encoding.encode("\u{feff}");
        from(length.saturating_sub(TAIL_BYTES) & !1)?.read_to_end(&mut tail)?;
        let tail = text::file_text(&tail);
        let has_ended = session.as_ref().is_some_and(|session| session.ending().is_some());
        let saved = Self {
            path: path.into(),
            file,
            encoding,
            length,
            ends_in_mid_line: !tail.ends_with('\n'),
            last_word: last_word.unwrap_or_default(),
            ranking: if has_ended { Ranking::last_in(&tail) } else { None },
        };
        Ok((saved, session))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn ranking(&self) -> Option<&Ranking> {
        self.ranking.as_ref()
    }

    /// Empties the file for a new game.
    pub fn start(&mut self, seed: u32) -> Result<(), Failure> {
        self.file.set_len(0).map_err(|cause| self.cannot_write(cause))?;
        (self.encoding, self.length, self.ends_in_mid_line, self.ranking) =
            (Encoding::Bytes, 0, false, None);
        self.append(&format!("seed {seed}")).map(drop).map_err(|cause| self.cannot_write(cause))
    }

    /// Records an action that `session` has just taken.
    pub fn record(&mut self, action: Action, session: &Session) -> Result<(), Failure> {
        self.ranking = (session.ending().is_some() && !session.used_undo()).then_some(Ranking::Due);
        let note = self.ranking.iter().map(|note| format!("\n{note}"));
        let lines = String::from_iter([script::letter(action).into()].into_iter().chain(note));
        let offset = self.append(&lines).map_err(|cause| self.cannot_write(cause))?;
        self.last_word = Word { offset, played: vec![action] };
        Ok(())
    }

    /// A script ends with its losing move, so that one is cut out. In its place, undoing and repeating
    /// the move `before` it leaves the same board, in a game that has used undo.
    pub fn take_back(&mut self, before: Action) -> Result<(), Failure> {
        let Word { offset, mut played } = std::mem::take(&mut self.last_word);
        played.pop();
        let lines = played
            .into_iter()
            .chain([Action::Undo, before])
            .flat_map(|action| [script::letter(action), '\n']);
        let mut bytes = self.encoding.encode(&String::from_iter(lines));
        let end = offset + bytes.len() as u64;
        // One write covers the old end with blank lines, so a kill finds one state or the other.
        let blanks = self.encoding.encode("\n").into_iter().cycle();
        bytes.extend(blanks.take(self.length.saturating_sub(end) as usize));
        let written = self.file.write_all_at(&bytes, offset).and_then(|()| self.file.set_len(end));
        (self.length, self.ends_in_mid_line, self.ranking) = (end, false, None);
        written.map_err(|cause| self.cannot_write(cause))
    }

    /// The note is on the disk when this returns.
    pub fn note(&mut self, ranking: Ranking) -> io::Result<()> {
        self.append(&ranking.to_string())?;
        self.ranking = Some(ranking);
        self.file.sync_data()
    }

    /// One unbuffered write, so that a kill finds the lines either whole or absent. Returns where
    /// they start.
    fn append(&mut self, lines: &str) -> io::Result<u64> {
        let line_break = self.encoding.encode(if self.ends_in_mid_line { "\n" } else { "" });
        let start = self.length + line_break.len() as u64;
        let bytes = [line_break, self.encoding.encode(&format!("{lines}\n"))].concat();
        self.file
            .write_all_at(&bytes, self.length)
            .inspect_err(|_| _ = self.file.set_len(self.length))?;
        (self.length, self.ends_in_mid_line) = (self.length + bytes.len() as u64, false);
        Ok(start)
    }

    pub fn cannot_write(&self, cause: io::Error) -> Failure {
        Failure::file("write the saved game", &self.path, cause)
    }
}

fn replay(mut script: Script<impl io::BufRead>) -> Result<(Session, Word), ScriptError> {
    let unreadable = |reason: &str| ScriptError::Unreadable(reason.into());
    let seed = script.seed()?.ok_or_else(|| unreadable("it does not start with \"seed N\""))?;
    let (mut session, mut word) = (Session::new(seed), Word::default());
    while session.ending().is_none() {
        let action = match script.next()? {
            Some(Step::Act(action)) => action,
            Some(Step::Quit) => return Err(unreadable("it quits, so no move could follow")),
            None => break,
        };
        session.apply(action);
        if word.offset != script.word_offset() {
            word.offset = script.word_offset();
            word.played.clear();
        }
        word.played.push(action);
    }
    Ok((session, word))
}
