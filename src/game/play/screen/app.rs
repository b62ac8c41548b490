//! What each key does.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use super::keys::Key;
use crate::failure::Failure;
use crate::game::hof::{self, Backup, Player, name};
use crate::game::k::Direction;
use crate::game::play::script;
use crate::game::play::session::Action;
use crate::game::play::{Opening, Options, Play};
use crate::text;

const ANONYMOUS: &str = "anonymous";
const PAUSE: Duration = Duration::from_millis(500);

#[derive(Clone, PartialEq)]
pub enum Mode {
    Playing,
    ConfirmingRestart,
    ConfirmingQuit,
    Help,
    /// Won or lost. Keys are dropped until the typing pauses, as they overshoot the end.
    Settling,
    Naming(String),
    /// Won or lost, with the hall of fame on show.
    Over,
    Done,
}

pub struct App<'a> {
    options: &'a Options,
    pub play: Play,
    pub mode: Mode,
    pub hall: Vec<Player>,
    /// This game's place in `hall`.
    pub place: Option<usize>,
    /// Why this game is not in `hall`.
    pub remark: Option<String>,
    /// To be reported once stderr is visible again.
    pub backups: Vec<Backup>,
}

impl<'a> App<'a> {
    pub fn new(options: &'a Options) -> Result<Self, Failure> {
        let mut app = Self {
            options,
            play: Opening::new(options)?.begin(fresh_seed())?,
            mode: Mode::Playing,
            hall: Vec::new(),
            place: None,
            remark: None,
            backups: Vec::new(),
        };
        app.load_hall();
        if app.play.is_over() {
            app.finish()?;
            app.typing_paused();
        }
        Ok(app)
    }

    pub fn is_done(&self) -> bool {
        self.mode == Mode::Done
    }

    pub fn best(&self) -> i32 {
        self.hall.first().map_or(0, |best| best.score).max(self.play.score())
    }

    /// While the game is not `on_show`, the only key is the one that quits, and it asks nothing.
    pub fn press_all(&mut self, keys: &[Key], on_show: bool) -> Result<(), Failure> {
        if on_show {
            return keys.iter().try_for_each(|&key| self.press(key));
        }
        if keys.iter().any(|key| matches!(key, Key::Char('q' | 'Q') | Key::EndOfInput)) {
            if !self.play.is_over() {
                self.finish()?;
            }
            self.mode = Mode::Done;
        }
        Ok(())
    }

    /// How long no key may come before [`Self::typing_paused`] is due.
    pub fn pause(&self) -> Option<Duration> {
        (self.mode == Mode::Settling).then_some(PAUSE)
    }

    pub fn typing_paused(&mut self) {
        if self.mode == Mode::Settling {
            self.mode = Mode::Naming(String::new());
        }
    }

    fn press(&mut self, key: Key) -> Result<(), Failure> {
        let at_stake = self.play.score() > 0;
        match (&mut self.mode, key) {
            (Mode::Playing | Mode::Over, Key::Char('?')) => self.mode = Mode::Help,
            (Mode::Help, _) => {
                self.mode = if self.play.is_over() { Mode::Over } else { Mode::Playing }
            }
            (Mode::Over, Key::Char('u' | 'U')) if self.play.can_take_back() => {
                (self.mode, self.remark) = (Mode::Playing, None);
                self.play.take_back()?;
            }

            (Mode::Playing, Key::Char('r' | 'R')) if at_stake => {
                self.mode = Mode::ConfirmingRestart
            }
            (Mode::Playing | Mode::Over, Key::Char('r' | 'R'))
            | (Mode::ConfirmingRestart, Key::Char('y' | 'Y')) => self.restart()?,

            (Mode::Playing, Key::Char('q' | 'Q') | Key::EndOfInput)
                if at_stake && !self.play.is_saved() =>
            {
                self.mode = Mode::ConfirmingQuit;
            }
            (Mode::Playing, Key::Char('q' | 'Q') | Key::EndOfInput)
            | (Mode::ConfirmingQuit, Key::Char('y' | 'Y')) => self.finish()?,
            (Mode::Over, Key::Char('q' | 'Q') | Key::EndOfInput) => self.mode = Mode::Done,

            (Mode::ConfirmingRestart | Mode::ConfirmingQuit, key) if key != Key::Enter => {
                self.mode = Mode::Playing;
            }

            (Mode::Playing, key) => {
                if let Some(action) = action(key)
                    && self.play.apply(action)?
                    && self.play.is_over()
                {
                    self.finish()?;
                }
            }

            (Mode::Naming(typed), Key::Char(c))
                if typed.len() + c.len_utf8() <= name::MOST_BYTES && !text::is_control(c) =>
            {
                typed.push(c);
            }
            (Mode::Naming(typed), Key::Backspace) => _ = typed.pop(),
            (Mode::Naming(typed), Key::Enter) => {
                let typed = std::mem::take(typed);
                let name = Some(typed.trim()).filter(|name| !name.is_empty()).unwrap_or(ANONYMOUS);
                self.rank(name.as_bytes())?;
            }
            (Mode::Naming(_), Key::Escape | Key::EndOfInput) => self.close(),
            _ => {}
        }
        Ok(())
    }

    fn restart(&mut self) -> Result<(), Failure> {
        (self.mode, self.place, self.remark) = (Mode::Playing, None, None);
        self.play.restart(self.options.seed.unwrap_or_else(fresh_seed))
    }

    /// The game is won, lost or quit.
    fn finish(&mut self) -> Result<(), Failure> {
        self.load_hall();
        self.remark = self.play.why_unranked();
        let score = self.play.score();
        if self.remark.is_some() || score == 0 || hof::place_for(&self.hall, score).is_none() {
            self.close();
        } else if let Some(name) = &self.options.name {
            self.rank(name)?;
        } else if self.play.is_over() {
            self.mode = Mode::Settling;
        } else {
            self.mode = Mode::Naming(String::new());
        }
        Ok(())
    }

    fn rank(&mut self, name: &[u8]) -> Result<(), Failure> {
        let recorded = self.play.rank(name, self.options)?;
        (self.hall, self.place) = (recorded.players, recorded.place);
        self.backups.extend(recorded.backup);
        self.close();
        Ok(())
    }

    fn close(&mut self) {
        self.mode = if self.play.is_over() { Mode::Over } else { Mode::Done };
    }

    /// An unreadable score file is no reason not to play. Ranking will report it, with the score.
    fn load_hall(&mut self) {
        self.hall = hof::load(&self.options.scores).unwrap_or_default();
    }
}

fn action(key: Key) -> Option<Action> {
    let direction = match key {
        Key::Arrow(direction) => direction,
        Key::Char('h' | 'H') => Direction::Left,
        Key::Char('j' | 'J') => Direction::Down,
        Key::Char('k' | 'K') => Direction::Up,
        Key::Char('l' | 'L') => Direction::Right,
        Key::Char(letter) => return script::action(letter.to_ascii_lowercase()),
        _ => return None,
    };
    Some(Action::Move(direction))
}

/// The standard library keys its hashers from the system's entropy.
fn fresh_seed() -> u32 {
    RandomState::new().hash_one(()) as u32
}
