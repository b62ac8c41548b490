//! The course's random number generator, and the dice rolled with it.

pub const R_MAX: u64 = 2_147_483_647;

/// Park and Miller's "minimal standard".
#[derive(Clone)]
pub struct Rng {
    state: u64,
}

impl Rng {
    pub fn srnd(seed: u32) -> Self {
        Self { state: seed.into() }
    }

    /// A number from `from` to `to`, both included.
    fn rnd(&mut self, from: i8, to: i8) -> i8 {
        self.state = self.state * 16_807 % R_MAX;
        from + (self.state % (to - from + 1) as u64) as i8
    }

    pub fn roll(&mut self) -> Dice {
        Dice { r1: self.rnd(1, 6), r2: self.rnd(1, 6) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dice {
    pub r1: i8,
    pub r2: i8,
}

impl Dice {
    pub const ONES: Self = Self { r1: 1, r2: 1 };
    pub const SIXES: Self = Self { r1: 6, r2: 6 };

    pub fn all() -> impl Iterator<Item = Self> {
        (1..=6).flat_map(|r1| (1..=6).map(move |r2| Self { r1, r2 }))
    }

    pub fn sum(self) -> i8 {
        self.r1 + self.r2
    }

    pub fn higher(self) -> i8 {
        self.r1.max(self.r2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ten_thousandth_state_is_the_published_one() {
        let mut rng = Rng::srnd(1);
        for _ in 0..5_000 {
            rng.roll();
        }
        assert_eq!(rng.state, 1_043_618_065);
    }
}
