//! The course's random number generator, and the dice rolled with it.

/// Park and Miller's "minimal standard" generator.
const MULTIPLIER: u64 = 16_807;
const MODULUS: u64 = 2_147_483_647;

pub struct Rng {
    state: u64,
}

impl Rng {
    pub fn srnd(seed: u32) -> Self {
        Self { state: seed.into() }
    }

    /// A number from `from` to `to`, both included.
    fn rnd(&mut self, from: i8, to: i8) -> i8 {
        self.state = self.state * MULTIPLIER % MODULUS;
        from + (self.state % (to - from + 1) as u64) as i8
    }

    pub fn roll(&mut self) -> Dice {
        Dice(self.rnd(1, 6), self.rnd(1, 6))
    }

    /// Whether the state is the generator's fixed point, where every die shows 1.
    pub fn is_stuck(&self) -> bool {
        self.state.is_multiple_of(MODULUS)
    }
}

/// `R1` and `R2`, in the order rolled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dice(pub i8, pub i8);

impl Dice {
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=6).flat_map(|first| (1..=6).map(move |second| Self(first, second)))
    }

    pub fn sum(self) -> i8 {
        self.0 + self.1
    }

    pub fn higher(self) -> i8 {
        self.0.max(self.1)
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
