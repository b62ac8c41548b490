//! A rule's results, worked out at compile time. Its branches depend on dice, which no processor
//! predicts, so looking a result up is faster than computing it.

/// The value of `$rule(cell, dice)`, for a `const fn` from a cell and the dice to a cell.
macro_rules! looked_up {
    ($rule:ident($cell:expr, $dice:expr)) => {{
        static TABLE: [[Cell; 256]; Dice::INDICES] = {
            let mut table = [[0; 256]; Dice::INDICES];
            let mut entry = 0;
            while entry < 256 * Dice::INDICES {
                let (roll, cell) = (entry / 256, entry % 256);
                table[roll][cell] = $rule(cell as Cell, Dice::at_index(roll));
                entry += 1;
            }
            table
        };
        TABLE[$dice.index()][$cell as u8 as usize]
    }};
}

pub(super) use looked_up;
