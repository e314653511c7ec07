//! Comparing and searching without regard to case.

/// Runs of capitals: the first, the last, how far apart they are, and the small letter of the first.
#[rustfmt::skip]
const CAPITALS: [(char, char, u32, char); 32] = [
    // Latin
    ('À', 'Ö', 1, 'à'), ('Ø', 'Þ', 1, 'ø'), ('Ā', 'Į', 2, 'ā'), ('İ', 'İ', 1, 'i'),
    ('Ĳ', 'Ķ', 2, 'ĳ'), ('Ĺ', 'Ň', 2, 'ĺ'), ('Ŋ', 'Ŷ', 2, 'ŋ'), ('Ÿ', 'Ÿ', 1, 'ÿ'),
    ('Ź', 'Ž', 2, 'ź'), ('Ə', 'Ə', 1, 'ə'), ('Ơ', 'Ƥ', 2, 'ơ'), ('Ư', 'Ư', 1, 'ư'),
    ('Ǎ', 'Ǜ', 2, 'ǎ'), ('Ǟ', 'Ǯ', 2, 'ǟ'), ('Ǹ', 'Ȟ', 2, 'ǹ'), ('Ḁ', 'Ẕ', 2, 'ḁ'),
    ('ẞ', 'ẞ', 1, 'ß'), ('Ạ', 'Ỿ', 2, 'ạ'), ('Ａ', 'Ｚ', 1, 'ａ'),
    // Greek, where a sigma has another form at the end of a word
    ('Ά', 'Ά', 1, 'ά'), ('Έ', 'Ί', 1, 'έ'), ('Ό', 'Ό', 1, 'ό'), ('Ύ', 'Ώ', 1, 'ύ'),
    ('Α', 'Ρ', 1, 'α'), ('Σ', 'Ϋ', 1, 'σ'), ('ς', 'ς', 1, 'σ'),
    // Cyrillic and Armenian
    ('Ѐ', 'Џ', 1, 'ѐ'), ('А', 'Я', 1, 'а'), ('Ѡ', 'Ҁ', 2, 'ѡ'), ('Ҋ', 'Ҿ', 2, 'ҋ'),
    ('Ӑ', 'Ԯ', 2, 'ӑ'), ('Ա', 'Ֆ', 1, 'ա'),
];

/// The text in small letters, for the usual letters of Latin, Greek, Cyrillic and Armenian.
/// `str::to_lowercase` knows the rest as well, and would add 8 kB to each download.
pub fn fold_case(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.chars().map(small).collect() }
}

fn small(letter: char) -> char {
    for (first, last, step, first_small) in CAPITALS {
        if (first..=last).contains(&letter) {
            let offset = letter as u32 - first as u32;
            if offset.is_multiple_of(step) {
                return char::from_u32(first_small as u32 + offset).unwrap_or(letter);
            }
        }
    }
    letter.to_ascii_lowercase()
}
