//! `ui.c`: the board as plain text.

use std::io::{self, Write};

use super::k::Game;

const RULE: &str = "+---+---+---+---+\n";

/// Writes the score and the board. A cell that is not printable ASCII shows as `?`.
pub fn render(game: &Game, out: &mut impl Write) -> io::Result<()> {
    out.write_all(picture(game).as_bytes())
}

pub(crate) fn picture(game: &Game) -> String {
    let mut text = format!("score: {}\n{RULE}", game.score);
    for row in game.board {
        for cell in row {
            let shown = if matches!(cell, b' '..=b'~') { char::from(cell) } else { '?' };
            text.extend(['|', ' ', shown, ' ']);
        }
        text.extend(["|\n", RULE]);
    }
    text
}
