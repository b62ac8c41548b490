//! A session with its files: what the plain mode and the full screen share.

use std::path::PathBuf;

use super::hof::{self, Player, Recorded};
use super::saved::SavedGame;
use super::session::{Action, Session};
use crate::failure::Failure;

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
            return Ok(Play { session, saved: self.saved });
        }
        let seed = self.seed.unwrap_or(fallback);
        let mut play = Play { session: Session::new(seed), saved: self.saved };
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

    pub fn restart(&mut self, seed: u32) -> Result<(), Failure> {
        self.session = Session::new(seed);
        self.saved.as_mut().map_or(Ok(()), |saved| saved.start(seed))
    }

    /// Why the game, stopping now, would not go to the hall of fame.
    pub fn why_unranked(&self) -> Option<String> {
        let reason = match &self.saved {
            Some(saved) if !self.is_over() => format!("is paused in {}", saved.path().display()),
            _ if self.session.used_undo() => "used undo".into(),
            Some(saved) if !saved.awaits_ranking() => "had ended before".into(),
            _ => return None,
        };
        Some(format!("This game {reason}, so it is not ranked."))
    }

    pub fn rank(&mut self, name: &[u8], options: &Options) -> Result<Recorded, Failure> {
        let score = self.score();
        let recorded = hof::record(&options.scores, Player { name: name.into(), score });
        let recorded = recorded.map_err(|cause| {
            let path = options.scores.display();
            Failure::io(format_args!("record the score {score} in {path}"), cause)
        })?;
        self.saved.as_mut().map_or(Ok(()), SavedGame::mark_ranked)?;
        Ok(recorded)
    }
}
