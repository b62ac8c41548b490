//! The GNU C library's `rand()`, so that a seed means the same game on every system.

/// Each word is the sum of the words 31 and 3 places before it.
const LONG_LAG: usize = 31;
const SHORT_LAG: usize = 3;

#[derive(Clone)]
pub struct Rng {
    words: [u32; LONG_LAG],
    /// Where the word of the short lag is.
    rear: usize,
}

impl Rng {
    pub fn srand(seed: u32) -> Self {
        let mut words = [seed.max(1); LONG_LAG];
        for index in 1..LONG_LAG {
            // The library computes in signed words, which shows for seeds of 2^31 and above.
            let previous = i64::from(words[index - 1] as i32);
            words[index] = (previous * 16_807).rem_euclid(2_147_483_647) as u32;
        }
        let mut rng = Self { words, rear: 0 };
        for _ in 0..10 * LONG_LAG {
            rng.rand();
        }
        rng
    }

    pub fn rand(&mut self) -> u32 {
        let front = (self.rear + SHORT_LAG) % LONG_LAG;
        self.words[front] = self.words[front].wrapping_add(self.words[self.rear]);
        self.rear = (self.rear + 1) % LONG_LAG;
        self.words[front] >> 1
    }
}

#[cfg(all(test, target_env = "gnu"))]
mod tests {
    use super::*;

    #[test]
    #[allow(unsafe_code)]
    fn the_sequence_is_the_c_librarys() {
        let edges = [0, 1, 127_773, (1 << 31) - 1, 1 << 31, (1 << 31) + 1, u32::MAX];
        for seed in edges.into_iter().chain((0..u32::MAX).step_by(10_000_019)) {
            let mut rng = Rng::srand(seed);
            // SAFETY: no other test of this process uses the C library's generator.
            let theirs: [u32; 400] = unsafe {
                libc::srand(seed);
                std::array::from_fn(|_| libc::rand() as u32)
            };
            assert_eq!(std::array::from_fn(|_| rng.rand()), theirs, "seed {seed}");
        }
    }
}
