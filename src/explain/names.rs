//! Guesses which name a typo means.

use crate::topology::Name;

/// The name that a mistyped one most likely means, if any is near enough.
pub fn nearest_name(typed: &str, names: &mut dyn Iterator<Item = &Name>) -> Option<Name> {
    let typed = typed.as_bytes();
    let mut nearest = None;
    let mut most_edits = (typed.len() / 3).clamp(1, 3);
    let mut row = Vec::new();
    for name in names {
        if let Some(edits) = edits_within(typed, name.as_bytes(), most_edits, &mut row) {
            nearest = Some(name.clone());
            most_edits = edits.saturating_sub(1);
            if edits == 0 {
                break;
            }
        }
    }
    nearest
}

/// Levenshtein's distance, whatever the case, given up as soon as it must exceed `most`.
fn edits_within(a: &[u8], b: &[u8], most: usize, row: &mut Vec<usize>) -> Option<usize> {
    if a.len().abs_diff(b.len()) > most {
        return None;
    }
    // Two letters that changed places are one slip.
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    if let ([p, q, a @ ..], [r, s, b @ ..]) = (&a[start..], &b[start..])
        && (p, q, a) == (s, r, b)
    {
        return (most > 0).then_some(1);
    }
    row.clear();
    row.extend(0..=b.len() - start);
    for letter in &a[start..] {
        let mut diagonal = row[0];
        row[0] += 1;
        for (at, other) in b[start..].iter().enumerate() {
            let replaced = diagonal + usize::from(!letter.eq_ignore_ascii_case(other));
            diagonal = row[at + 1];
            row[at + 1] = replaced.min(diagonal + 1).min(row[at] + 1);
        }
        if row.iter().all(|edits| *edits > most) {
            return None;
        }
    }
    row.last().copied().filter(|edits| *edits <= most)
}
