//! The course's random number generator, and the dice rolled with it.

/// Park and Miller's "minimal standard": `state = state * MULTIPLIER % MODULUS`.
const MULTIPLIER: u64 = 16_807;
const MODULUS: u64 = 2_147_483_647;

#[derive(Clone)]
pub struct Rng {
    state: u64,
}

impl Rng {
    pub fn srnd(seed: u32) -> Self {
        Self { state: u64::from(seed) % MODULUS }
    }

    /// A number from `from` to `to`, both included.
    fn rnd(&mut self, from: i8, to: i8) -> i8 {
        // As 2^31 leaves a remainder of 1, the high bits add to the low ones. Only about one sum
        // in 250,000 then needs a division.
        let product = self.state * MULTIPLIER;
        self.state = (product & MODULUS) + (product >> 31);
        if self.state >= MODULUS {
            self.state = reduced(self.state);
        }
        from + remainder(self.state, (to - from + 1) as u64) as i8
    }

    pub fn roll(&mut self) -> Dice {
        Dice::new(self.rnd(1, 6), self.rnd(1, 6))
    }

    /// Skips so many rolls, by square and multiply.
    pub fn after_rolls(mut self, mut rolls: u64) -> Self {
        let mut factor = MULTIPLIER * MULTIPLIER;
        while rolls > 0 {
            if rolls % 2 == 1 {
                self.state = self.state * factor % MODULUS;
            }
            (factor, rolls) = (factor * factor % MODULUS, rolls / 2);
        }
        self
    }

    /// Whether the state is the generator's fixed point, where every die shows 1.
    pub fn is_stuck(&self) -> bool {
        self.state == 0
    }
}

/// `number % divisor` for 32-bit values, by Lemire's two multiplications: the first gives the
/// quotient's fraction, and the second scales it back.
fn remainder(number: u64, divisor: u64) -> u64 {
    let fraction = number.wrapping_mul(u64::MAX / divisor + 1);
    ((u128::from(fraction) * u128::from(divisor)) >> 64) as u64
}

#[cold]
fn reduced(state: u64) -> u64 {
    state % MODULUS
}

/// `R1` and `R2` as two octal digits, so that a roll can index a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dice(u8);

impl Dice {
    pub const ONES: Self = Self::new(1, 1);
    pub const SIXES: Self = Self::new(6, 6);
    /// The size of a table of rolls.
    pub const INDICES: usize = 64;

    const fn new(first: i8, second: i8) -> Self {
        Self((8 * first + second) as u8)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (1..=6).flat_map(|first| (1..=6).map(move |second| Self::new(first, second)))
    }

    pub const fn at_index(index: usize) -> Self {
        Self(index as u8)
    }

    pub fn index(self) -> usize {
        usize::from(self.0) % Self::INDICES
    }

    pub const fn first(self) -> i8 {
        (self.0 >> 3) as i8
    }

    pub const fn second(self) -> i8 {
        (self.0 & 7) as i8
    }

    pub const fn sum(self) -> i8 {
        self.first() + self.second()
    }

    pub const fn higher(self) -> i8 {
        if self.first() > self.second() { self.first() } else { self.second() }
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
        assert_eq!([rng.state, Rng::srnd(1).after_rolls(5_000).state], [1_043_618_065; 2]);
    }

    #[test]
    fn the_dice_are_those_of_the_plain_formula() {
        for seed in [1, 2, 127_773, 1_407_677_000, (1 << 31) - 2, (1 << 31) - 1] {
            let (mut rng, mut state) = (Rng::srnd(seed), u64::from(seed));
            let mut die = || {
                state = state * 16_807 % 2_147_483_647;
                1 + (state % 6) as i8
            };
            for _ in 0..100_000 {
                let dice = rng.roll();
                assert_eq!((dice.first(), dice.second()), (die(), die()), "seed {seed}");
            }
        }
    }
}
