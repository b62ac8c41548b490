//! The track at a turn, and K's boards as tiles.

use super::element;
use crate::check::results::evidence::Boards;
use crate::check::results::input::Input;
use crate::game::k::{EMPTY, Game};
use crate::race::track::{Cell, OFF_TRACK, Tunnel};
use crate::race::turn::Turn;
use crate::text;

/// The shortest track fills one row, with a box before it and one after.
const PER_ROW: i32 = 12;
const CELL: i32 = 30;
/// A row has room for the tunnels above its cells, and for the numbers below.
const ROW: i32 = 72;
const ABOVE: i32 = 28;

pub fn track(input: &Input, turn: &Turn) -> String {
    let length = input.parameters.length;
    // The middle of a cell's upper edge.
    let top = |cell: i32| {
        let slot = cell.min(length) + 1;
        (slot % PER_ROW * CELL + CELL / 2, slot / PER_ROW * ROW + ABOVE)
    };
    let mut shapes = String::new();
    for cell in i32::from(OFF_TRACK)..=length {
        let (x, y) = top(cell);
        let label = if cell < 0 {
            "off".into()
        } else if cell == length {
            "finish".into()
        } else {
            cell.to_string()
        };
        let corner = if (0..length).contains(&cell) { 2 } else { 14 };
        shapes += &format!(
            r#"<rect x="{}" y="{y}" width="28" height="28" rx="{corner}"/><text x="{x}" y="{}">{label}</text>"#,
            x - 14,
            y + 40
        );
    }
    for &Tunnel { enter, exit } in &input.tunnels {
        let ((x1, y1), (x2, y2)) = (top(enter), top(exit));
        shapes += &format!(
            r#"<path d="M{x1} {y1}C{x1} {} {x2} {} {x2} {y2}"/><path class="head" d="M{x2} {y2}l-3 -6h6z"/>"#,
            y1 - ABOVE,
            y2 - ABOVE
        );
    }
    let mut cars = vec![(turn.player(), turn.before, ""), (turn.other_player(), turn.opponent, "")];
    let moves = [
        (turn.player(), turn.before, turn.after),
        (turn.other_player(), turn.opponent, turn.next_position().mover),
    ];
    cars.extend(
        moves
            .into_iter()
            .filter(|(_, from, to)| from != to)
            .map(|(player, _, to)| (player, to, " due")),
    );
    for (index, &(player, cell, class)) in cars.iter().enumerate() {
        let shares = |others: &[(u8, Cell, &str)]| others.iter().any(|other| other.1 == cell);
        let shift = 6 * (i32::from(shares(&cars[..index])) - i32::from(shares(&cars[index + 1..])));
        let (x, y) = top(cell.into());
        let (x, y) = (x + shift, y + 14 + shift);
        shapes += &format!(
            r#"<g class="player{player}{class}"><circle cx="{x}" cy="{y}" r="7"/><text x="{x}" y="{}">{player}</text></g>"#,
            y + 3
        );
    }
    let (width, height) = (PER_ROW * CELL, top(length).1 - ABOVE + ROW);
    let tunnels = if input.tunnels.is_empty() { "" } else { " Arrows are tunnels." };
    let caption = format!(
        "Solid: the cars before turn {}. Dashed: where they should be after it.{tunnels}",
        turn.number
    );
    let svg = format!(
        r#"<svg viewBox="0 0 {width} {height}" role="img" aria-label="The track">{shapes}</svg>"#
    );
    format!("<figure>{svg}{}</figure>\n", element("figcaption", &caption))
}

/// The actual board's wrong cells are outlined.
pub fn boards(boards: &Boards) -> String {
    let figure = |(label, game): (&str, Game)| {
        let right = boards.expected.filter(|_| label == "actual").unwrap_or(game);
        let tile = |(&cell, &right): (&u8, &u8)| {
            let differs = if cell == right { "" } else { " differs" };
            let tag = match cell {
                EMPTY => format!("b class=\"empty{differs}\""),
                _ => format!(
                    "b class=\"tile{differs}\" style=\"--step:{}\"",
                    cell.wrapping_sub(b'A')
                ),
            };
            element(&tag, &text::visible(&[cell]))
        };
        let tiles = String::from_iter(
            game.board.as_flattened().iter().zip(right.board.as_flattened()).map(tile),
        );
        let caption = element("figcaption", &format!("{label}, score {}", game.score));
        format!("<figure>{caption}<div class=\"board\">{tiles}</div></figure>\n")
    };
    format!("<div class=\"beside\">{}</div>\n", String::from_iter(boards.labelled().map(figure)))
}
