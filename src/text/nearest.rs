//! Guesses what a mistyped word was meant to be.

/// The end of an error message that offers `word`.
pub fn did_you_mean(word: &str) -> String {
    format!(": did you mean \"{word}\"?")
}

/// The nearest of the `known` words, if one is near.
pub fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.trim_start_matches('-').to_ascii_lowercase();
    let rate = |word: &'a str| {
        let bare = word.trim_start_matches('-');
        let is_start = typed.len() >= 3 && bare.starts_with(&typed);
        let slips = if is_start { 1 } else { slips(typed.as_bytes(), bare.as_bytes()) };
        (3 * slips <= bare.len() + 1).then_some((slips, word))
    };
    known.filter_map(rate).min().map(|(_, word)| word)
}

/// How many letters must be added, dropped, changed or exchanged with a neighbour.
fn slips(one: &[u8], other: &[u8]) -> usize {
    let mut rows: Vec<Vec<usize>> = vec![(0..=other.len()).collect()];
    for (i, &a) in one.iter().enumerate() {
        let mut row = vec![i + 1];
        for (j, &b) in other.iter().enumerate() {
            let mut least = (rows[i][j] + usize::from(a != b)).min(rows[i][j + 1].min(row[j]) + 1);
            if i > 0 && j > 0 && a == other[j - 1] && b == one[i - 1] {
                least = least.min(rows[i - 1][j - 1] + 1);
            }
            row.push(least);
        }
        rows.push(row);
    }
    rows[one.len()][other.len()]
}
