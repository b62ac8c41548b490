//! The accented letters of Slovak and its neighbours.

/// Each combining accent, the letters that take it, and what they become.
const ACCENTS: [(char, &str, &str); 6] = [
    ('\u{301}', "AaCcEeIiLlNnOoRrSsUuYyZz", "ÁáĆćÉéÍíĹĺŃńÓóŔŕŚśÚúÝýŹź"),
    ('\u{302}', "Oo", "Ôô"),
    ('\u{308}', "AaEeOoUuІі", "ÄäËëÖöÜüЇї"),
    ('\u{30a}', "Uu", "Ůů"),
    ('\u{30b}', "OoUu", "ŐőŰű"),
    ('\u{30c}', "CcDdEeLlNnRrSsTtZz", "ČčĎďĚěĽľŇňŘřŠšŤťŽž"),
];

/// With each letter and its accent as one character. macOS writes them as two.
pub fn composed(characters: impl Iterator<Item = char>) -> String {
    let mut text = String::new();
    for c in characters {
        let accented = ACCENTS.iter().find(|row| row.0 == c).and_then(|(_, plain, accented)| {
            plain.chars().zip(accented.chars()).find(|&(plain, _)| text.ends_with(plain))
        });
        if accented.is_some() {
            text.pop();
        }
        text.push(accented.map_or(c, |(_, accented)| accented));
    }
    text
}

/// In lower case and without accents, so that `Ľ` sorts beside `L`.
pub fn plain_letters(text: &str) -> String {
    let pairs =
        || ACCENTS.iter().flat_map(|(_, plain, accented)| plain.chars().zip(accented.chars()));
    let plain = |c| pairs().find(|&(_, accented)| accented == c).map_or(c, |(plain, _)| plain);
    text.chars().map(plain).flat_map(char::to_lowercase).collect()
}
