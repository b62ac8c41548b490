//! Rolls dice ahead. Each state of the generator waits for the one before it, so several copies,
//! started some way apart, keep the processor busy.

use crate::race::rng::{Dice, R_MAX, Rng};

const COPIES: usize = 4;
const ROLLS_PER_COPY: usize = 1000;

/// Two dice as a number below [`Roll::COUNT`].
#[derive(Clone, Copy, Default)]
pub struct Roll(pub u8);

impl Roll {
    pub const COUNT: usize = 36;

    fn of(dice: Dice) -> Self {
        Self((6 * (dice.r1 - 1) + dice.r2 - 1) as u8)
    }

    pub fn dice(self) -> Dice {
        Dice { r1: self.0 as i8 / 6 + 1, r2: self.0 as i8 % 6 + 1 }
    }
}

pub struct Rolls {
    /// The state after the last of the rolls `ahead`.
    state: u64,
    /// The generator only multiplies, so all the rolls of one copy amount to this factor.
    leap: u64,
    ahead: [[Roll; ROLLS_PER_COPY]; COPIES],
    taken: usize,
}

impl Rolls {
    pub fn new(seed: u32) -> Self {
        let mut from_one = Rng::srnd(1);
        for _ in 0..ROLLS_PER_COPY {
            from_one.roll();
        }
        Self {
            state: Rng::srnd(seed).state,
            leap: from_one.state,
            ahead: [[Roll::default(); ROLLS_PER_COPY]; COPIES],
            taken: COPIES * ROLLS_PER_COPY,
        }
    }

    /// The next rolls: at least one, and at most `most`.
    pub fn take(&mut self, most: usize) -> &[Roll] {
        if self.taken == COPIES * ROLLS_PER_COPY {
            self.roll_ahead();
        }
        let rest = &self.ahead.as_flattened()[self.taken..];
        let count = most.min(rest.len());
        self.taken += count;
        &rest[..count]
    }

    fn roll_ahead(&mut self) {
        let mut copies = [(); COPIES].map(|()| {
            let copy = Rng { state: self.state };
            self.state = self.state * self.leap % R_MAX;
            copy
        });
        for index in 0..ROLLS_PER_COPY {
            for (copy, rolls) in copies.iter_mut().zip(&mut self.ahead) {
                rolls[index] = Roll::of(copy.roll());
            }
        }
        self.taken = 0;
    }
}
