//! The game in a terminal: waits for keys and signals, and redraws.

mod app;
mod keys;
mod paint;
mod view;

use std::fs::File;
use std::io::{self, Read, Write};

use self::app::App;
use self::keys::Keys;
pub use self::paint::Abilities;
use self::paint::Painter;
use super::Options;
use crate::failure::{self, Failure};
use crate::sys::poll::{Watch, poll};
use crate::sys::signals::{Signal, Signals};
use crate::sys::terminal::Terminal;

pub fn run(
    options: &Options,
    abilities: Abilities,
    keyboard: File,
    display: File,
) -> Result<(), Failure> {
    let mut app = App::new(options)?;
    let watched = [Signal::SUSPEND, Signal::CONTINUE, Signal::RESIZE];
    let signals = Signals::catch(Signal::ENDING.into_iter().chain(watched)).map_err(no_terminal)?;
    let terminal = Terminal::new(keyboard, display, abilities.switch()).map_err(no_terminal)?;

    let outcome = interact(&mut app, &terminal, &signals, abilities);
    terminal.give_back();
    // The terminal may be gone by now.
    let _ = terminal.display().write_all(view::farewell(&app).as_bytes());
    app.backups.iter().for_each(|backup| failure::warn("game", backup));
    if let Some(signal) = outcome? {
        signal.act_by_default();
    }
    Ok(())
}

/// Plays until the player leaves, or until the signal that it returns.
fn interact(
    app: &mut App,
    terminal: &Terminal,
    signals: &Signals,
    abilities: Abilities,
) -> Result<Option<Signal>, Failure> {
    let mut keys = Keys::default();
    // None while the terminal is not ours, and after a signal that may have changed its screen.
    let mut painter = None;
    while !app.is_done() {
        while let Some(signal) = signals.take() {
            if Signal::ENDING.contains(&signal) {
                return Ok(Some(signal));
            }
            if signal == Signal::SUSPEND {
                terminal.give_back();
                signal.act_by_default();
            }
            painter = None;
        }
        if painter.is_none() {
            terminal.take().map_err(no_terminal)?;
        }
        let size = terminal.size();
        let on_show = !view::is_too_small(size);
        let painter = painter.get_or_insert_with(|| Painter::new(abilities));
        let update = painter.paint(&view::frame(app, size, abilities), size);
        if terminal.display().write_all(update.as_bytes()).is_err() {
            return Ok(Some(Signal::HANG_UP));
        }

        let watches = [Watch::readable(Some(terminal.keyboard())), Watch::readable(Some(signals))];
        match poll(watches, keys.timeout().or(app.pause())).map_err(no_terminal)? {
            [_, true] => {}
            [true, _] => {
                let mut typed = [0; 4096];
                let Ok(count @ 1..) = terminal.keyboard().read(&mut typed) else {
                    return Ok(Some(Signal::HANG_UP));
                };
                app.press_all(&keys.feed(&typed[..count]), on_show)?;
            }
            _ if keys.timeout().is_some() => app.press_all(keys.give_up().as_slice(), on_show)?,
            _ => app.typing_paused(),
        }
    }
    Ok(None)
}

fn no_terminal(cause: io::Error) -> Failure {
    Failure::io("use the terminal", cause)
}
