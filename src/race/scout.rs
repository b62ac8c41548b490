//! Shares the silent pass of a long race with a second core.
//!
//! The dice of any turn follow from the seed, but the cars' cells do not, so the scout guesses them.
//! Tunnels and eliminations soon put the guessed cars where the true ones are, and from there on the
//! scout has played the true race. Nothing of its work is used until they do agree.

use std::sync::mpsc;
use std::{iter, thread};

use super::ending::{self, NoEnd, STRETCH};
use super::turn::{Race, Turns};
use crate::sys::helper;

/// The scout plays every other leg of so many stretches. The first of them is played twice.
const STRETCHES_PER_LEG: usize = 32;
const LEG: u64 = STRETCHES_PER_LEG as u64 * STRETCH;

/// Gives what [`ending::count_turns`] does, and shows the start of each stretch.
pub fn count_turns<'a>(
    race: &'a Race,
    max_turns: u64,
    mut at_stretch: impl FnMut(&Turns<'a>),
) -> Result<u64, NoEnd> {
    thread::scope(|scope| {
        let (mut legs, mut guesses) = (None, Vec::new());
        ending::count_turns_by(race, max_turns, |start, count| {
            at_stretch(start);
            if start.played() == STRETCH {
                let (sender, receiver) = mpsc::sync_channel(1);
                let mut all = (LEG..).step_by(2 * LEG as usize).map(|played| guess(race, played));
                let scout = move || all.try_for_each(|leg| sender.send(leg));
                legs = helper::spawn(scope, scout).ok().map(|_| receiver);
            }
            if let Some(legs) = legs.as_ref().filter(|_| start.played() % (2 * LEG) == LEG) {
                guesses = legs.recv().unwrap_or_default();
            }
            match guesses.windows(2).find(|pair| pair[0].position() == start.position()) {
                Some([_, end]) if count == STRETCH => end.clone(),
                _ => start.after(count),
            }
        })
    })
}

/// The start of each stretch of the leg after `played` turns, and the end of the last.
fn guess(race: &Race, played: u64) -> Vec<Turns<'_>> {
    let first = Some(race.restarted_after(played));
    let all = iter::successors(first, |start| (!start.is_over()).then(|| start.after(STRETCH)));
    all.take(STRETCHES_PER_LEG + 1).collect()
}
