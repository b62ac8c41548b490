//! Writes what [`super::log::text`] gives, many times as fast and in flat memory.
//!
//! A walled track prints millions of lines, so a line is not formatted but copied together from
//! pieces made in advance: `[12` `34,2] [` `7] [` `3,1] [` `10] T` ` E\n`.

use std::array;
use std::io::{self, Write};

use super::log::{tunnels_line, visits_line, winner_line};
use super::rng::Dice;
use super::track::{ByCell, OFF_TRACK, Track};
use super::turn::{self, Race, Turn, Visits};

/// Enough for a typical race, which would spend longer on clearing a large buffer than on racing.
const FIRST_BUFFER: usize = 1 << 11;
/// As much as a pipe holds.
const FULL_BUFFER: usize = 1 << 16;
/// Room for a piece at any offset that a byte can hold, so that no copy needs a bounds check.
const LINE: usize = 256 + 8;

/// Writes the log of a race that ends. Its last line has no newline.
pub fn write(race: &Race, out: &mut impl Write) -> io::Result<()> {
    let mut buffer = vec![0; FIRST_BUFFER];
    let heading = tunnels_line(&race.track) + "\n";
    buffer[..heading.len()].copy_from_slice(heading.as_bytes());
    let mut filled = heading.len();

    let mut pieces = Pieces::new(&race.track);
    let mut visits = Visits::new();
    let mut winner = 0;
    for turn in race.turns() {
        if filled + LINE > buffer.len() {
            out.write_all(&buffer[..std::mem::take(&mut filled)])?;
            buffer.resize(FULL_BUFFER, 0);
        }
        filled += pieces.line(&turn, buffer[filled..].first_chunk_mut().expect("room for a line"));
        visits.count(turn.before, turn.after, turn.swapped);
        winner = turn.player();
    }

    buffer.truncate(filled);
    write!(buffer, "{}\n{}", winner_line(winner), visits_line(&visits, &race.track))?;
    out.write_all(&buffer)
}

/// Text with its length in the last byte. It is copied whole, which takes one instruction and no
/// branch, and the next piece overwrites the excess.
#[derive(Clone, Copy)]
struct Piece<const SIZE: usize = 8>([u8; SIZE]);

impl<const SIZE: usize> Piece<SIZE> {
    const EMPTY: Self = Self([0; SIZE]);

    fn length(&self) -> u8 {
        self.0[SIZE - 1]
    }

    fn text(mut self, text: &[u8]) -> Self {
        for &byte in text {
            self.0[usize::from(self.length())] = byte;
            self.0[SIZE - 1] += 1;
        }
        self
    }

    fn number(self, number: i64) -> Self {
        match number {
            ..0 => self.text(b"-").number(-number),
            0..10 => self.text(&[b'0' + number as u8]),
            _ => self.number(number / 10).number(number % 10),
        }
    }

    /// Returns where the text ends.
    fn copy_to(&self, line: &mut [u8; LINE], at: u8) -> u8 {
        line[at.into()..][..SIZE].copy_from_slice(&self.0);
        at + self.length()
    }
}

struct Pieces {
    /// The turn number without its last two digits, which changes only once in a hundred lines.
    hundreds: Piece<24>,
    /// Those two digits, and the player that they imply.
    units: [Piece; 100],
    /// The turn number that `hundreds` and the first of the `units` spell.
    base: u64,
    before: ByCell<Piece>,
    dice: [Piece; Dice::INDICES],
    /// By the cell that the car arrives on: where it ends up, and the mark of a teleport.
    arrival: ByCell<Piece>,
    endings: [Piece; 3],
}

impl Pieces {
    fn new(track: &Track) -> Self {
        let piece = Piece::EMPTY;
        let (mut before, mut arrival) = (ByCell::new(|_| piece), ByCell::new(|_| piece));
        for cell in OFF_TRACK..track.length() + 6 {
            let closing: &[u8] = if track.is_entrance(cell) { b"] T" } else { b"]" };
            before[cell] = piece.number(cell.into()).text(b"] [");
            arrival[cell] = piece.number(track.landing(cell).into()).text(closing);
        }
        let dice =
            |dice: Dice| piece.number(dice.first().into()).text(b",").number(dice.second().into());
        Self {
            hundreds: Piece::EMPTY.text(b"["),
            units: array::from_fn(|units| Self::units(piece, units)),
            base: 0,
            before,
            dice: array::from_fn(|index| dice(Dice::at_index(index)).text(b"] [")),
            arrival,
            endings: ["\n", " E\n", " S\n"].map(|ending| piece.text(ending.as_bytes())),
        }
    }

    fn units(start: Piece, units: usize) -> Piece {
        start
            .number(units as i64)
            .text(b",")
            .number(turn::player_of(units as u64).into())
            .text(b"] [")
    }

    /// Returns the length of the line. The turns must come in order.
    #[inline(always)]
    fn line(&mut self, turn: &Turn, line: &mut [u8; LINE]) -> usize {
        let units = match turn.number - self.base {
            units @ 0..100 => units as usize,
            _ => {
                self.next_hundred();
                0
            }
        };
        let ending = if turn.swapped { 2 } else { usize::from(turn.eliminated()) };
        let rest = [
            &self.units[units],
            &self.before[turn.before],
            &self.dice[turn.dice.index()],
            &self.arrival[turn.target],
            &self.endings[ending],
        ];
        rest.iter().fold(self.hundreds.copy_to(line, 0), |at, piece| piece.copy_to(line, at)).into()
    }

    #[cold]
    fn next_hundred(&mut self) {
        self.base += 100;
        self.hundreds = Piece::EMPTY.text(b"[").number((self.base / 100) as i64);
        if self.base == 100 {
            // From here on, a single digit needs its leading zero.
            (0..10)
                .for_each(|units| self.units[units] = Self::units(Piece::EMPTY.text(b"0"), units));
        }
    }
}
