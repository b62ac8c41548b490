//! The classes that are graded: copies of the C solution, with faults planted in them.

use std::fs;
use std::path::{Path, PathBuf};

const SOLUTION: &str = include_str!("../../fixtures/c/race.c");

/// A text of the solution, and what replaces it.
type Edit = (&'static str, &'static str);

/// Reads at index -1 whenever a car waits to enter, which it does in most races.
const READ_BEFORE: Edit = ("after != OFF && after < n && exit_of", "after < n && exit_of");
/// Reads one item past an array in each turn. What it finds there decides whether the car teleports.
const READ_BEYOND: Edit = (
    "if (teleport) after = exit_of[after];",
    "int skip[2] = {0, 0}, *past = skip + 2;\nif (teleport && !*past) after = exit_of[after];\n\
     skip[0] = *past;",
);
const UNSET_VISITS: Edit = ("visits[2 * N_MAX] = {0}", "visits[2 * N_MAX]");
const NO_SWAP_FROM_AHEAD: Edit = ("sum == 2 && before > other", "sum == 2 && before < other");
const CAR_STAYS: Edit = ("if (eliminate) car[1 - me] = OFF;", "");
const EXIT_AT_ZERO: Edit = ("exit < 1", "exit < 0");

/// Like real programs: a bad read in most races, with a fault of logic or an unset array besides.
const REALISTIC: [&[Edit]; 6] = [
    &[READ_BEFORE, NO_SWAP_FROM_AHEAD],
    &[READ_BEFORE, UNSET_VISITS],
    &[READ_BEFORE, CAR_STAYS, EXIT_AT_ZERO],
    &[READ_BEYOND, NO_SWAP_FROM_AHEAD],
    &[READ_BEYOND, UNSET_VISITS],
    &[READ_BEYOND, CAR_STAYS, EXIT_AT_ZERO],
];
/// One computes for ever on any input, and one at the end of each race.
const HANGING: [&[Edit]; 2] = [
    &[("int s, t, n;", "int s, t, n;\nfor (;;) {}")],
    &[("if (after >= n) break;", "while (after >= n) {}")],
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Correct,
    Realistic,
    Hanging,
}

impl Kind {
    /// A new folder of sources, no two of which compile to the same program.
    pub fn class(self, parent: &Path, size: usize) -> PathBuf {
        let programs: &[&[Edit]] = match self {
            Self::Correct => &[&[]],
            Self::Realistic => &REALISTIC,
            Self::Hanging => &HANGING,
        };
        let folder = parent.join(format!("{self:?}{size}"));
        fs::create_dir(&folder).unwrap();
        for (student, edits) in programs.iter().cycle().take(size).enumerate() {
            let mut source = SOLUTION.to_owned();
            for (old, new) in *edits {
                assert!(source.contains(old), "{old}");
                source = source.replace(old, new);
            }
            let own = source.replace("2 * N_MAX", &(200 + student).to_string());
            fs::write(folder.join(format!("{student}.c")), own).unwrap();
        }
        folder
    }
}
