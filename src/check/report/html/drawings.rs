//! The track at a turn, and K's boards as tiles.

use super::element;
use crate::check::report::wording;
use crate::check::results::evidence::Boards;
use crate::check::results::input::Input;
use crate::game::k::{EMPTY, Game, SIZE};
use crate::race::track::{Cell, OFF_TRACK, Tunnel};
use crate::race::turn::Turn;
use crate::text;

/// The shortest track fits one row, and the numbers can still be read on a phone.
const PER_ROW: i32 = 12;
const CELL: i32 = 30;
/// A row has room for a tunnel above its cells, and for the numbers below.
const ROW: i32 = 58;
const ABOVE: i32 = 16;

/// The middle of a cell's upper edge, on a track of this `length`.
fn top(cell: i32, length: i32) -> (i32, i32) {
    let slot = cell.min(length) + 1;
    (slot % PER_ROW * CELL + CELL / 2, slot / PER_ROW * ROW + ABOVE)
}

pub fn track(input: &Input, turn: &Turn) -> String {
    let length = input.parameters.length;
    let target = i32::from(turn.target).min(length);
    let mut shapes = String::from_iter(
        (i32::from(OFF_TRACK)..=length).map(|cell| track_cell(cell, length, cell == target)),
    );
    let mut caption = format!(
        "Solid: the cars before turn {}. Dashed: where they should be after it. Marked: the cell that the move leads to.",
        turn.number
    );
    for &Tunnel { enter, exit } in &input.tunnels {
        let ((x1, y1), (x2, y2)) = (top(enter, length), top(exit, length));
        if enter == target && turn.teleported() {
            let (bend1, bend2) = (y1 - ABOVE - 4, y2 - ABOVE - 4);
            shapes += &format!(
                r#"<path d="M{x1} {y1}C{x1} {bend1} {x2} {bend2} {x2} {y2}"/><path class="head" d="M{x2} {y2}l-3 -6h6z"/>"#
            );
            caption += " The arrow is the tunnel that starts there.";
        } else {
            shapes += &format!(r#"<text class="faded" x="{x1}" y="{}">→{exit}</text>"#, y1 + 18);
        }
    }
    if input.tunnels.len() > usize::from(turn.teleported()) {
        caption += " A faint number is the exit of a tunnel that this turn does not use.";
    }
    shapes += &cars(turn, length);
    let (width, height) = (PER_ROW * CELL, top(length, length).1 - ABOVE + ROW + 2);
    let svg = format!(
        r#"<svg viewBox="0 0 {width} {height}" role="img" aria-label="The track">{shapes}</svg>"#
    );
    format!("<figure>{svg}{}</figure>\n", element("figcaption", &caption))
}

fn track_cell(cell: i32, length: i32, is_marked: bool) -> String {
    let (x, y) = top(cell, length);
    let (label, corner) = match cell {
        ..0 => ("off".into(), 14),
        _ if cell == length => ("end".into(), 14),
        _ => (cell.to_string(), 2),
    };
    let class = if is_marked { " class=\"here\"" } else { "" };
    format!(
        r#"<rect{class} x="{}" y="{y}" width="28" height="28" rx="{corner}"/><text x="{x}" y="{}">{label}</text>"#,
        x - 14,
        y + 41
    )
}

/// Each car where it is, and where it is due if it moves.
fn cars(turn: &Turn, length: i32) -> String {
    let moves = [
        (turn.player(), turn.before, turn.after),
        (turn.other_player(), turn.opponent, turn.next_position().mover),
    ];
    let mut cars = Vec::from(moves.map(|(player, from, _)| (player, from, "")));
    cars.extend(
        moves
            .into_iter()
            .filter(|(_, from, to)| from != to)
            .map(|(player, _, to)| (player, to, " due")),
    );
    let mut shapes = String::new();
    for (index, &(player, cell, class)) in cars.iter().enumerate() {
        let shares = |others: &[(u8, Cell, &str)]| others.iter().any(|other| other.1 == cell);
        let shift = 6 * (i32::from(shares(&cars[..index])) - i32::from(shares(&cars[index + 1..])));
        let (x, y) = top(cell.into(), length);
        let (x, y) = (x + shift, y + 14 + shift);
        shapes += &format!(
            r#"<g class="player{player}{class}"><circle cx="{x}" cy="{y}" r="8"/><text x="{x}" y="{}">{player}</text></g>"#,
            y + 4
        );
    }
    shapes
}

pub fn boards(boards: &Boards) -> String {
    let Boards { given, expected, actual, ref overlooked, .. } = *boards;
    let mut figures =
        board("given", given, |row, column| overlooked.contains(&(row, column)), false);
    let mut legend = (!overlooked.is_empty()).then_some("Outlined: what the function overlooks.");
    if let Some(actual) = actual {
        let other = expected.unwrap_or(given);
        let differs =
            |row: usize, column: usize| actual.board[row][column] != other.board[row][column];
        let has_wrong_score = actual.score != other.score;
        figures
            .extend(expected.map(|expected| board("expected", expected, differs, has_wrong_score)));
        figures += &board(wording::actual(boards.is_mended), actual, differs, has_wrong_score);
        legend = (actual != other).then_some(match expected {
            Some(_) => "Outlined or marked: where the game differs from the expected one.",
            None => "Outlined or marked: what the function changed.",
        });
    }
    let legend = legend.map_or(String::new(), |legend| element("figcaption", legend));
    format!("<figure><div class=\"beside\">{figures}</div>{legend}</figure>\n")
}

fn board(
    label: &str,
    game: Game,
    is_marked: impl Fn(usize, usize) -> bool,
    is_score_marked: bool,
) -> String {
    let tile = |(index, &cell): (usize, &u8)| {
        let differs = if is_marked(index / SIZE, index % SIZE) { " differs" } else { "" };
        let tag = match cell {
            EMPTY => format!("b class=\"empty{differs}\""),
            _ => format!("b class=\"tile{differs}\" style=\"--step:{}\"", cell.wrapping_sub(b'A')),
        };
        element(&tag, &text::visible(&[cell]))
    };
    let tiles = String::from_iter(game.board.as_flattened().iter().enumerate().map(tile));
    let score =
        element(if is_score_marked { "mark" } else { "span" }, &format!("score {}", game.score));
    format!(
        "<figure><figcaption>{label}, {score}</figcaption><div class=\"board\">{tiles}</div></figure>\n"
    )
}
