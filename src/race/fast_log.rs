//! Writes the log that [`super::log`] specifies, many times as fast and in flat memory.
//!
//! A walled track prints millions of lines, so a line is not formatted but copied together from
//! pieces made in advance: `[12` `34,2] [` `7] [` `3,1] [` `10] T` ` E\n`. The silent pass leaves
//! checkpoints, from which two threads format stretches of the log at once.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::{array, thread};

use super::ending::{NoEnd, STRETCH};
use super::log::{tunnels_line, visits_line, winner_line};
use super::rng::Dice;
use super::scout;
use super::track::{ByCell, OFF_TRACK, Track};
use super::turn::{self, Race, Turn, Turns, Visits};
use crate::sys::helper;

/// Room for a piece at any offset that a byte can hold, so that no copy needs a bounds check.
const LINE: usize = 256 + 8;
/// With a turn number of twenty digits.
const LONGEST_LINE: usize = 48;
/// They take 2 MiB. One thread writes whatever comes after 268 million turns.
const MOST_CHECKPOINTS: usize = 1 << 16;

/// With fewer, the threads would keep waking each other.
const STRETCHES_AHEAD: usize = 8;

/// A race that is known to end.
pub struct Rehearsed<'a> {
    race: &'a Race,
    turns: u64,
    /// Where each stretch starts.
    checkpoints: Vec<Turns<'a>>,
}

impl<'a> Rehearsed<'a> {
    pub fn new(race: &'a Race, max_turns: u64) -> Result<Self, NoEnd> {
        let mut checkpoints = Vec::new();
        let turns = scout::count_turns(race, max_turns, |start| {
            if checkpoints.len() < MOST_CHECKPOINTS {
                checkpoints.push(start.clone());
            }
        })?;
        Ok(Self { race, turns, checkpoints })
    }

    /// Writes the log. Its last line has no newline.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let (track, pieces) = (&self.race.track, Pieces::new(&self.race.track));
        let (last, stretches) = self.checkpoints.split_last().expect("the start is one");
        // Held back, so that a typical race is one write.
        let mut unwritten = (tunnels_line(track) + "\n").into_bytes();
        let mut visits = Visits::new();
        if !stretches.is_empty() {
            out.write_all(&std::mem::take(&mut unwritten))?;
            write_side_by_side(&pieces, stretches, &mut visits, out)?;
        }
        let mut text = Text::new(self.turns.min(STRETCH));
        let mut start = last.clone();
        text.fill(&pieces, &start, &mut visits);
        while start.played() + STRETCH < self.turns {
            out.write_all(text.lines())?;
            start = start.after(STRETCH);
            text.fill(&pieces, &start, &mut visits);
        }
        unwritten.extend(text.lines());
        let winner = winner_line(turn::player_of(self.turns));
        write!(unwritten, "{winner}\n{}", visits_line(&visits, track))?;
        out.write_all(&unwritten)
    }
}

/// Each of two threads formats the next free stretch, since one core may be slower than the other.
/// This one also writes them all, in order.
fn write_side_by_side(
    pieces: &Pieces,
    stretches: &[Turns],
    visits: &mut Visits,
    out: &mut impl Write,
) -> io::Result<()> {
    let (next_free, spare) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let spare = || spare.lock().expect("nothing panics while holding it");
    let format_next = |visits: &mut Visits| {
        let index = next_free.fetch_add(1, Relaxed);
        let (start, text) = (stretches.get(index)?, spare().pop());
        let mut text = text.unwrap_or_else(|| Text::new(STRETCH));
        text.fill(pieces, start, visits);
        Some((index, text))
    };
    thread::scope(|scope| {
        let (to_writer, from_helper) = mpsc::sync_channel(STRETCHES_AHEAD);
        let helper = helper::spawn(scope, move || {
            let mut visits = Visits::new();
            while format_next(&mut visits).is_some_and(|done| to_writer.send(done).is_ok()) {}
            visits
        });
        let mut ready = BTreeMap::new();
        for index in 0..stretches.len() {
            while !ready.contains_key(&index) {
                let has_room = ready.len() < STRETCHES_AHEAD;
                let done = from_helper.try_recv().ok();
                let done = done.or_else(|| has_room.then(|| format_next(visits))?);
                ready.extend(done.or_else(|| from_helper.recv().ok()));
            }
            let text = ready.remove(&index).expect("it is ready");
            out.write_all(text.lines())?;
            spare().push(text);
        }
        // Where the system refuses a thread, this one has done it all.
        if let Ok(helper) = helper {
            visits.add(&helper.join().expect("the helper does not panic"));
        }
        Ok(())
    })
}

/// The lines of one stretch.
struct Text {
    buffer: Vec<u8>,
    filled: usize,
}

impl Text {
    fn new(turns: u64) -> Self {
        Self { buffer: vec![0; turns as usize * LONGEST_LINE + LINE], filled: 0 }
    }

    fn lines(&self) -> &[u8] {
        &self.buffer[..self.filled]
    }

    /// Formats the stretch from `start`, and counts its visits.
    #[inline(never)] // Inlined, the loop runs short of registers.
    fn fill(&mut self, pieces: &Pieces, start: &Turns, visits: &mut Visits) {
        let (mut turns, mut room) = (start.clone(), &mut self.buffer[..]);
        let end = start.played() + STRETCH;
        'race: while turns.played() < end {
            let (hundreds, units) = Pieces::numbers_from(turns.played() + 1, end);
            for units in &pieces.units[units] {
                let Some(turn) = turns.next() else { break 'race };
                visits.count(turn.before, turn.after, turn.swapped);
                let line = room.first_chunk_mut().expect("room for a line");
                let length = pieces.line(&hundreds, units, &turn, line);
                room = &mut room[length..];
            }
        }
        let unused = room.len();
        self.filled = self.buffer.len() - unused;
    }
}

/// Text with its length in the last byte. It is copied whole, which takes no branch,
/// and the next piece overwrites the excess.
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
    /// The last two digits of a turn number, and the player that they imply. The second hundred
    /// have a leading zero.
    units: [Piece; 200],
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
            units: array::from_fn(Self::units),
            before,
            dice: array::from_fn(|index| dice(Dice::at_index(index)).text(b"] [")),
            arrival,
            endings: ["\n", " E\n", " S\n"].map(|ending| piece.text(ending.as_bytes())),
        }
    }

    fn units(index: usize) -> Piece {
        let zero: &[u8] = if (100..110).contains(&index) { b"0" } else { b"" };
        let player = turn::player_of(index as u64).into();
        Piece::EMPTY.text(zero).number(index as i64 % 100).text(b",").number(player).text(b"] [")
    }

    /// How the lines start from turn `first` to `last`, or to the end of its hundred: the digits that
    /// they share, and which `units` follow.
    fn numbers_from(first: u64, last: u64) -> (Piece<24>, Range<usize>) {
        let (start, count) = ((first % 100) as usize, (last + 1 - first) as usize);
        let (bracket, end) = (Piece::EMPTY.text(b"["), (start + count).min(100));
        match first / 100 {
            0 => (bracket, start..end),
            hundreds => (bracket.number(hundreds as i64), 100 + start..100 + end),
        }
    }

    /// Returns the length of the line.
    #[inline(always)]
    fn line(
        &self,
        hundreds: &Piece<24>,
        units: &Piece,
        turn: &Turn,
        line: &mut [u8; LINE],
    ) -> usize {
        let ending = if turn.swapped { 2 } else { usize::from(turn.eliminated()) };
        let rest = [
            units,
            &self.before[turn.before],
            &self.dice[turn.dice.index()],
            &self.arrival[turn.target],
            &self.endings[ending],
        ];
        rest.iter().fold(hundreds.copy_to(line, 0), |at, piece| piece.copy_to(line, at)).into()
    }
}
