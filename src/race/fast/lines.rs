//! Copies the turns' lines together from three pieces of the plain log: `[12`, `345,1]` and
//! ` [7] [3,1] [10] T`.

use std::io::{self, Write};

use crate::race::track::Track;
use crate::race::turn::{Turn, Visits};

/// The lines of so many turns in a row begin with the same piece.
const THOUSAND: u64 = 1000;
/// Room for the three pieces of a line.
const LINE: usize = 24 + 8 + 24;

/// Text that is copied with its padding, which takes no branch. The next piece overwrites that.
struct Piece<const SIZE: usize> {
    bytes: [u8; SIZE],
    length: u8,
}

impl<const SIZE: usize> Piece<SIZE> {
    fn new(text: &str) -> Self {
        let mut bytes = [0; SIZE];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Self { bytes, length: text.len() as u8 }
    }

    /// Returns where the text ends.
    fn copy_to(&self, text: &mut [u8], at: usize) -> usize {
        text[at..at + SIZE].copy_from_slice(&self.bytes);
        at + usize::from(self.length)
    }
}

/// The last piece of a kind of turn, and how often it has been printed.
struct Ending {
    piece: Piece<24>,
    uses: u64,
}

pub struct Lines<'a> {
    track: &'a Track,
    kinds: &'a [Turn],
    /// The middle pieces of the first thousand turns, and then those of any later thousand.
    middles: Vec<Piece<8>>,
    endings: Vec<Ending>,
    text: Vec<u8>,
    next_number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(track: &'a Track, kinds: &'a [Turn]) -> Self {
        let middle = |number| Piece::new(&pieces(Turn { number, ..kinds[0] })[1]);
        let ending = |&turn: &Turn| Ending { piece: Piece::new(&pieces(turn)[2]), uses: 0 };
        Self {
            track,
            kinds,
            middles: (0..2 * THOUSAND).map(middle).collect(),
            endings: kinds.iter().map(ending).collect(),
            text: vec![0; THOUSAND as usize * LINE],
            next_number: 1,
        }
    }

    /// Writes the next turns, which are of these `kinds`.
    pub fn write(
        &mut self,
        mut kinds: impl ExactSizeIterator<Item = u16>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        while kinds.len() > 0 {
            let first = self.next_number;
            let count = (THOUSAND - first % THOUSAND).min(kinds.len() as u64);
            self.next_number += count;
            out.write_all(self.text(first, kinds.by_ref().take(count as usize)))?;
        }
        Ok(())
    }

    /// The lines of turns within one thousand, from turn `first` on.
    fn text(&mut self, first: u64, kinds: impl Iterator<Item = u16>) -> &[u8] {
        let start = Piece::<24>::new(&pieces(Turn { number: first, ..self.kinds[0] })[0]);
        let alike = if first < THOUSAND { first } else { THOUSAND + first % THOUSAND };
        let (text, endings) = (&mut self.text[..], &mut self.endings[..]);
        let mut filled = 0;
        for (kind, middle) in kinds.zip(&self.middles[alike as usize..]) {
            let ending = &mut endings[usize::from(kind)];
            ending.uses += 1;
            filled = start.copy_to(text, filled);
            filled = middle.copy_to(text, filled);
            filled = ending.piece.copy_to(text, filled);
        }
        &self.text[..filled]
    }

    /// The visits of all the turns so far.
    pub fn visits(&self) -> Visits {
        let mut all = Visits::new(self.track);
        for (turn, ending) in self.kinds.iter().zip(&self.endings) {
            let mut once = Visits::new(self.track);
            once.count(turn.before, turn.after, turn.swapped);
            for (total, count) in all.0.iter_mut().zip(once.0) {
                *total += count * ending.uses;
            }
        }
        all
    }
}

/// The plain line, cut after the thousands of the turn's number and at the first space.
fn pieces(turn: Turn) -> [String; 3] {
    let line = format!("{turn}\n");
    let thousands = (turn.number / THOUSAND).checked_ilog10().map_or(0, |power| power + 1);
    let (start, rest) = line.split_at(1 + thousands as usize);
    let (middle, ending) = rest.split_at(rest.find(' ').expect("a line has several fields"));
    [start, middle, ending].map(String::from)
}
