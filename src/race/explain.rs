//! `--explain`: a race, or the reason why there is none, in words.

use std::io::{self, BufRead, Write};

use super::ending;
use super::input::{self, InputError, Rejection};
use super::track::{Cell, OFF_TRACK, Parameters, Track, Tunnel};
use super::turn::{ENTRY_SUM, Race, Turn, Visits};
use crate::failure::Failure;

const CELLS_PER_ROW: usize = 10;

/// Takes the place of [`super::main`].
pub fn main(source: impl BufRead, max_turns: u64, out: &mut impl Write) -> Result<(), Failure> {
    let race = input::read(source).map_err(|error| match error {
        InputError::Rejected(rejected) => Failure::new(rejected.status(), rejection(&rejected)),
        other => other.into(),
    })?;
    ending::count_turns(&race, max_turns)?;
    write(&race, out).map_err(Failure::stdout)
}

/// The broken rule, with the values that break it.
fn rejection(rejection: &Rejection) -> String {
    match *rejection {
        Rejection::Parameter(bad, parameters) => {
            let Parameters { seed, tunnels, length } = parameters;
            let mut text = format!("s = {seed}, t = {tunnels}, n = {length}: {}", bad.rule());
            let swapped = Parameters { seed, tunnels: length, length: tunnels };
            if length >= 0 && Track::new(swapped).is_ok() {
                text += &format!(
                    ". Are t and n swapped? The order is s t n: try \"{seed} {length} {tunnels}\""
                );
            }
            text
        }
        Rejection::Tunnel { bad, ordinal, tunnel: Tunnel { enter, exit }, length } => format!(
            "tunnel {ordinal}, from {enter} to {exit}, on a track of cells 0 to {}: {}",
            length - 1,
            bad.rule()
        ),
    }
}

/// Draws the track of a race that ends, and tells each turn.
fn write(race: &Race, out: &mut impl Write) -> io::Result<()> {
    let track = &race.track;
    writeln!(out, "The track has {} cells; the seed is {}.", track.length(), race.seed)?;
    writeln!(out, "\">8\" is a tunnel entrance that leads to cell 8, and \"o\" is an exit.\n")?;
    draw(out, track, "tunnel", |cell| match track.landing(cell) {
        exit if exit != cell => format!(">{exit}"),
        _ if track.is_exit(cell) => "o".into(),
        _ => ".".into(),
    })?;

    let mut visits = Visits::new(track);
    for turn in race.turns() {
        visits.count(turn.before, turn.after, turn.swapped);
        writeln!(out, "Turn {}: {}", turn.number, story(&turn))?;
        writeln!(out, "    Now {}.", cars(&turn, turn.after, turn.next_position().mover))?;
    }

    writeln!(out, "\nA cell is visited when a turn puts a car on it. Entrances never count.\n")?;
    draw(out, track, "visits", |cell| visits.0[cell as usize].to_string())
}

fn draw(
    out: &mut impl Write,
    track: &Track,
    label: &str,
    mark: impl Fn(Cell) -> String,
) -> io::Result<()> {
    let cells: Vec<Cell> = track.cells().collect();
    for row in cells.chunks(CELLS_PER_ROW) {
        let numbers: String = row.iter().map(|cell| format!(" {cell:>6}")).collect();
        let marks: String = row.iter().map(|&cell| format!(" {:>6}", mark(cell))).collect();
        writeln!(out, "  cell  {numbers}\n  {label}{marks}\n")?;
    }
    Ok(())
}

/// What the player rolled, and what the rules made of it.
pub fn story(turn: &Turn) -> String {
    let Turn { before, dice, target, after, .. } = *turn;
    let (first, second, sum, other) = (dice.r1, dice.r2, dice.sum(), turn.other_player());
    let action = if turn.swapped {
        let side = if before < after { "behind" } else { "ahead" };
        format!("with that double from {side}, swaps places with player {other}")
    } else if target == OFF_TRACK {
        format!("the sum {sum} is not above {ENTRY_SUM}, so the car stays off the track")
    } else if before == OFF_TRACK {
        format!("enters on cell {sum} - {ENTRY_SUM} = {target}")
    } else {
        format!("moves by the higher die from cell {before} to {target}")
    };
    let mut story = format!("player {} rolls {first} and {second}: {action}.", turn.player());
    if turn.teleported() {
        story += &format!(" The tunnel there teleports the car to cell {after}.");
    }
    if turn.eliminated() {
        story += &format!(" Player {other} stood there and is eliminated.");
    }
    if turn.wins {
        story += &format!(" That is past the last cell, so player {} wins.", turn.player());
    }
    story
}

/// Both positions, player 1 first, where `own` belongs to the player of `turn`.
pub fn cars(turn: &Turn, own: Cell, other: Cell) -> String {
    let [first, second] = if turn.player() == 1 { [own, other] } else { [other, own] };
    let place = |cell| match cell {
        OFF_TRACK => "off the track (-1)".into(),
        cell => format!("at {cell}"),
    };
    format!("player 1 is {} and player 2 is {}", place(first), place(second))
}
