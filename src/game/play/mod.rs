//! `main.c`: takes moves, plays them, and records the score.
//!
//! | File | Its part |
//! |---|---|
//! | `session` | The loop: a tile, a move, a tile, and so on. It does no I/O |
//! | this one | A session with its two files, the saved game and the hall of fame |
//! | `dialogue` | Redirected runs: a `script` of moves in, and boards out |
//! | `screen/` | Single keys in a terminal |
//! | `saved`, `ranking` | The file of `--save`, and the notes at its end |

pub mod dialogue;
mod ranking;
mod saved;
pub mod screen;
pub mod script;
pub mod session;

use std::path::PathBuf;

use self::ranking::Ranking;
use self::saved::SavedGame;
use self::session::{Action, Ending, Session};
use crate::failure::Failure;
use crate::game::hof::{self, Player, Recorded};

#[derive(Default)]
pub struct Options {
    pub seed: Option<u32>,
    pub name: Option<Vec<u8>>,
    pub scores: PathBuf,
    pub save: Option<PathBuf>,
}

/// A game about to start, whose seed may still be open.
pub struct Opening {
    seed: Option<u32>,
    resumed: Option<Session>,
    saved: Option<SavedGame>,
}

impl Opening {
    pub fn new(options: &Options) -> Result<Self, Failure> {
        let (saved, resumed) = options.save.as_deref().map(SavedGame::open).transpose()?.unzip();
        let resumed = resumed.flatten();
        let seed = agree(options.seed, resumed.as_ref().map(Session::seed), "the saved game")?;
        Ok(Self { seed, resumed, saved })
    }

    pub fn seed(&self) -> Option<u32> {
        self.seed
    }

    /// Continues the saved game, or else starts one; with `fallback` if no seed was chosen.
    pub fn begin(self, fallback: u32) -> Result<Play, Failure> {
        if let Some(session) = self.resumed {
            let mut play = Play { session, saved: self.saved, is_ranked: false };
            play.settle_ranking()?;
            return Ok(play);
        }
        let seed = self.seed.unwrap_or(fallback);
        let mut play = Play { session: Session::new(seed), saved: self.saved, is_ranked: false };
        play.restart(seed)?;
        Ok(play)
    }
}

/// The one seed that was `chosen` and that `source` states.
pub fn agree(
    chosen: Option<u32>,
    stated: Option<u32>,
    source: &str,
) -> Result<Option<u32>, Failure> {
    match (chosen, stated) {
        (Some(chosen), Some(stated)) if chosen != stated => Err(Failure::usage(format!(
            "{source} has seed {stated}, but the game was started with seed {chosen}"
        ))),
        _ => Ok(chosen.or(stated)),
    }
}

pub struct Play {
    session: Session,
    saved: Option<SavedGame>,
    is_ranked: bool,
}

impl Play {
    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn score(&self) -> i32 {
        self.session.game().score
    }

    pub fn is_over(&self) -> bool {
        self.session.ending().is_some()
    }

    pub fn is_saved(&self) -> bool {
        self.saved.is_some()
    }

    /// Returns whether the board changed.
    pub fn apply(&mut self, action: Action) -> Result<bool, Failure> {
        let changed = self.session.apply(action);
        if changed && let Some(saved) = &mut self.saved {
            saved.record(action, &self.session)?;
        }
        Ok(changed)
    }

    /// Whether the game is lost, and its score is not recorded.
    pub fn can_take_back(&self) -> bool {
        self.session.ending() == Some(Ending::Lost) && !self.is_ranked
    }

    /// Undoes the losing move.
    pub fn take_back(&mut self) -> Result<(), Failure> {
        self.session.take_back();
        let (before, _) = self.session.last_move().expect("no game is lost in one move");
        self.saved.as_mut().map_or(Ok(()), |saved| saved.take_back(Action::Move(before)))
    }

    pub fn restart(&mut self, seed: u32) -> Result<(), Failure> {
        (self.session, self.is_ranked) = (Session::new(seed), false);
        self.saved.as_mut().map_or(Ok(()), |saved| saved.start(seed))
    }

    /// Why the game, stopping now, would not go to the hall of fame.
    pub fn why_unranked(&self) -> Option<String> {
        let reason = match &self.saved {
            Some(saved) if !self.is_over() => format!("is paused in {}", saved.path().display()),
            _ if self.session.used_undo() => "used undo".into(),
            Some(saved) if saved.ranking() != Some(&Ranking::Due) => "had ended before".into(),
            _ => return None,
        };
        Some(format!("This game {reason}, so it is not ranked."))
    }

    pub fn rank(&mut self, name: &[u8], options: &Options) -> Result<Recorded, Failure> {
        let (score, path) = (self.score(), &options.scores);
        let note = |row: &Player, rows_before| {
            let Some(saved) = &mut self.saved else { return Ok(()) };
            saved.note(Ranking::Begun {
                rows_before,
                name: row.name.clone(),
                scores: std::path::absolute(path)?,
            })
        };
        let recorded =
            hof::record(path, Player { name: name.into(), score }, note).map_err(|cause| {
                Failure::io(format_args!("record the score {score} in {}", path.display()), cause)
            })?;
        self.is_ranked = true;
        self.note(Ranking::Done)?;
        Ok(recorded)
    }

    fn note(&mut self, ranking: Ranking) -> Result<(), Failure> {
        self.saved
            .as_mut()
            .map_or(Ok(()), |saved| saved.note(ranking).map_err(|cause| saved.cannot_write(cause)))
    }

    /// Finds out whether a ranking that was cut short had written its row.
    fn settle_ranking(&mut self) -> Result<(), Failure> {
        let ranking = |play: &Self| play.saved.as_ref().and_then(SavedGame::ranking).cloned();
        if let Some(Ranking::Begun { rows_before, name, scores }) = ranking(self) {
            let cannot = |cause| Failure::file("read", &scores, cause);
            let row = Player { name, score: self.score() };
            // What is no regular file now cannot have taken a row.
            let players = if scores.is_file() {
                hof::table(&scores).map_err(cannot)?.players
            } else {
                Vec::new()
            };
            let is_written = players.iter().filter(|&other| *other == row).count() > rows_before;
            self.note(if is_written { Ranking::Done } else { Ranking::Due })?;
        }
        self.is_ranked = ranking(self) == Some(Ranking::Done);
        Ok(())
    }
}
