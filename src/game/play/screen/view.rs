//! What the screen shows.

use super::app::{App, Mode};
use super::paint::{Abilities, Line, Style};
use crate::game::hof;
use crate::game::k::{self, EMPTY, SIZE};
use crate::game::play::session::{Ending, Session};
use crate::sys::terminal::Size;
use crate::text;

const BLACK: u8 = 16;
const WHITE: u8 = 231;
const GRID: Style = Style::Colours { ink: 237, paper: 237 };
const NO_TILE: Style = Style::Colours { ink: 240, paper: 240 };

/// Ink and paper for A to K. Both are set, so the terminal's own background does not matter.
const TILES: [(u8, u8); 11] = [
    (BLACK, 230),
    (BLACK, 222),
    (BLACK, 208),
    (WHITE, 160),
    (BLACK, 218),
    (WHITE, 127),
    (WHITE, 26),
    (BLACK, 117),
    (BLACK, 43),
    (WHITE, 28),
    (BLACK, 226),
];

const LARGE_TILE: Size = Size { columns: 7, rows: 3 };
const SMALL_TILE: Size = Size { columns: 5, rows: 1 };

/// Every screen of the game fits a window of this size.
const LEAST_WINDOW: Size = Size { columns: 40, rows: 16 };

pub fn is_too_small(window: Size) -> bool {
    window.columns < LEAST_WINDOW.columns || window.rows < LEAST_WINDOW.rows
}

/// The most generous layout that fits the window.
pub fn frame(app: &App, window: Size, abilities: Abilities) -> Vec<Line> {
    if is_too_small(window) {
        let Size { columns, rows } = LEAST_WINDOW;
        let message = format!(
            "The window is too small. It needs {columns}x{rows} (columns x rows). q quits."
        );
        return wrap(Style::Bold, &message, " ", window);
    }
    let mut layouts = layouts(app, window, abilities);
    let fits = |lines: &Vec<Line>| lines.len() <= window.rows && widest(lines) <= window.columns;
    layouts.remove(layouts.iter().position(fits).unwrap_or(layouts.len() - 1))
}

/// From the largest.
fn layouts(app: &App, window: Size, abilities: Abilities) -> Vec<Vec<Line>> {
    if app.mode == Mode::Help {
        return vec![help(window)];
    }
    let board = |tile| board(app.play.session(), tile, abilities == Abilities::Colour);
    let mut middles = vec![board(LARGE_TILE), board(SMALL_TILE)];
    if app.mode == Mode::Over && !app.hall.is_empty() {
        middles = middles.into_iter().map(|board| beside(board, hall(app))).collect();
        middles.extend([hall(app), board(SMALL_TILE)]);
    }
    // A dumb terminal prints each frame anew, so a small one serves it better.
    let middles = middles.into_iter().skip(usize::from(abilities == Abilities::Dumb));
    let gaps = [&[Line::default()][..], &[]];
    let (header, footer) = (header(app, window), footer(app, window));
    middles
        .flat_map(|middle| gaps.map(|gap| [&header, gap, &middle, gap, &footer].concat()))
        .collect()
}

fn help(window: Size) -> Vec<Line> {
    let worth = Vec::from_iter(
        (b'A'..=b'K').map(|letter| format!("{} {}", char::from(letter), k::value(letter))),
    );
    let narrow = Size { columns: window.columns.min(56), ..window };
    let gap = vec![Line::default(); usize::from(window.rows >= 20)];
    let parts = [
        wrap(Style::Bold, "Goal: merge equal letters until a K appears.", " ", narrow),
        wrap(Style::Plain, "A merge scores what the new letter is worth:", " ", narrow),
        wrap(Style::Plain, &worth.join("   "), "   ", narrow),
        wrap(
            Style::Plain,
            "arrows/wasd/hjkl move   u undo (not ranked)   r restart   q quit",
            "   ",
            narrow,
        ),
        wrap(Style::Bold, "Any key goes back.", " ", narrow),
    ];
    parts.join(&gap[..])
}

/// What stays in the terminal after the game.
pub fn farewell(app: &App) -> String {
    let session = app.play.session();
    let (result, score, seed) = (session.result(), app.play.score(), session.seed());
    let mut lines = vec![format!("result: {result}, score {score}, seed {seed}")];
    lines.extend(app.remark.as_deref().map(text::harmless));
    if app.place.is_some() {
        lines.push("Hall of fame".into());
        lines.extend(hof::rows(&app.hall, app.place));
    }
    lines.join("\n") + "\n"
}

fn header(app: &App, window: Size) -> Vec<Line> {
    let (score, best, seed) = (app.play.score(), app.best(), app.play.session().seed());
    let points = app.play.session().last_move().map_or(0, |(_, points)| points);
    let gain = if points > 0 { format!(" +{points}") } else { String::new() };
    wrap(Style::Bold, &format!("score {score}{gain}   best {best}   seed {seed}"), "   ", window)
}

fn footer(app: &App, window: Size) -> Vec<Line> {
    let session = app.play.session();
    let verdict = match session.ending() {
        Some(Ending::Won) => "You won!",
        Some(Ending::Lost) => "No move is left: you lost.",
        None if session.used_undo() => "Undo used: not ranked.",
        None => "",
    };
    let keys = match app.mode {
        Mode::Playing | Mode::Help => {
            "arrows/wasd/hjkl move   u undo   r restart   q quit   ? help"
        }
        Mode::Settling => "",
        Mode::ConfirmingRestart | Mode::ConfirmingQuit => "y yes   n no",
        Mode::Naming(_) => "Enter save   Esc skip",
        Mode::Over if app.play.can_take_back() => {
            "u undo the last move   r new game   q quit   ? help"
        }
        Mode::Over | Mode::Done => "r new game   q quit   ? help",
    };
    // The line that typing changes comes last: a dumb terminal can rewrite no other.
    let message = match (&app.mode, &app.remark) {
        (Mode::ConfirmingRestart, _) => "Restart and lose this game?".into(),
        (Mode::ConfirmingQuit, _) => "Quit and end this game?".into(),
        (Mode::Naming(typed), _) => format!("{verdict} Your name: {typed}_"),
        (_, Some(remark)) => format!("{verdict} {}", text::harmless(remark)),
        (_, None) => verdict.into(),
    };
    [wrap(Style::Plain, keys, "   ", window), wrap(Style::Bold, message.trim(), " ", window)]
        .concat()
}

/// In colour the grid is a background, as thick across as down. Otherwise it is drawn in ASCII.
fn board(session: &Session, tile: Size, in_colour: bool) -> Vec<Line> {
    let [corner, dash, bar] = if in_colour { ["  ", " ", "  "] } else { ["+", "-", "|"] };
    let rule = (corner.to_owned() + &dash.repeat(tile.columns)).repeat(SIZE) + corner;
    let mut lines = vec![Line::new(GRID, &rule)];
    for (row, cells) in session.game().board.iter().enumerate() {
        for height in 0..tile.rows {
            let mut line = Line::new(GRID, bar);
            for (column, &cell) in cells.iter().enumerate() {
                let label = match char::from(cell) {
                    _ if height != tile.rows / 2 => String::new(),
                    letter if session.newest_tile() == Some((row, column)) => format!("[{letter}]"),
                    letter => letter.into(),
                };
                let face = Line::new(style_of(cell), format!("{label:^0$}", tile.columns));
                line = line.then(face).then(Line::new(GRID, bar));
            }
            lines.push(line);
        }
        lines.push(Line::new(GRID, &rule));
    }
    lines
}

fn style_of(cell: u8) -> Style {
    if cell == EMPTY {
        return NO_TILE;
    }
    let (ink, paper) = TILES[usize::from(cell - b'A')];
    Style::Colours { ink, paper }
}

fn hall(app: &App) -> Vec<Line> {
    let rows = hof::rows(&app.hall, app.place).into_iter().enumerate().map(|(place, row)| {
        Line::new(if app.place == Some(place) { Style::Bold } else { Style::Plain }, row)
    });
    let lines: Vec<Line> =
        [Line::new(Style::Bold, "Hall of fame")].into_iter().chain(rows).collect();
    let width = widest(&lines);
    lines.into_iter().map(|line| line.padded(width)).collect()
}

fn beside(left: Vec<Line>, right: Vec<Line>) -> Vec<Line> {
    let part = |lines: &[Line], row: usize, gap| {
        lines.get(row).cloned().unwrap_or_default().padded(widest(lines) + gap)
    };
    (0..left.len().max(right.len()))
        .map(|row| part(&left, row, 3).then(part(&right, row, 0)))
        .collect()
}

fn widest(lines: &[Line]) -> usize {
    lines.iter().map(Line::width).max().unwrap_or(0)
}

/// Breaks `text` at its `separator`s to fit the window.
fn wrap(style: Style, text: &str, separator: &str, window: Size) -> Vec<Line> {
    let mut lines: Vec<String> = Vec::new();
    for part in text.split(separator) {
        match lines.last_mut() {
            Some(line) if text::width(&[line, separator, part].concat()) <= window.columns => {
                line.extend([separator, part]);
            }
            _ => lines.push(part.into()),
        }
    }
    lines.into_iter().map(|line| Line::new(style, line)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// WCAG's relative luminance of an entry in the palette's 6 x 6 x 6 cube.
    fn luminance(colour: u8) -> f64 {
        let channel = |place: u8| match (colour - 16) / place % 6 {
            0 => 0.0,
            level => ((f64::from(55 + 40 * level) / 255.0 + 0.055) / 1.055).powf(2.4),
        };
        0.2126 * channel(36) + 0.7152 * channel(6) + 0.0722 * channel(1)
    }

    #[test]
    fn each_letter_has_its_own_colour_with_the_contrast_that_wcag_asks_of_text() {
        for (index, &(ink, paper)) in TILES.iter().enumerate() {
            let ratio = (luminance(ink) + 0.05) / (luminance(paper) + 0.05);
            assert!(ratio.max(1.0 / ratio) >= 4.5, "{ink} on {paper}");
            assert!(TILES[..index].iter().all(|earlier| earlier.1 != paper));
        }
    }
}
