//! How two texts that must be equal are not.

use crate::topology::fold_case;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// They are equal.
    None,
    /// What the message has is empty.
    Empty,
    /// What the binding wants is empty.
    WantsEmpty,
    /// They differ in case, and perhaps in white space too.
    Case,
    /// They differ only in white space.
    WhiteSpace,
    /// The binding has a `*` or a `#` that is only a character.
    Wildcard,
    /// They are plainly different.
    Other,
}

impl Difference {
    pub fn between(wanted: &str, found: &str) -> Difference {
        let is_blank =
            |letter: char| letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}');
        let squeezed = |text: &str| text.replace(is_blank, "");
        match (wanted, found) {
            _ if wanted == found => Difference::None,
            (_, "") => Difference::Empty,
            ("", _) => Difference::WantsEmpty,
            _ if squeezed(wanted) == squeezed(found) => Difference::WhiteSpace,
            _ if fold_case(&squeezed(wanted)) == fold_case(&squeezed(found)) => Difference::Case,
            _ if wanted.contains(['*', '#']) => Difference::Wildcard,
            _ => Difference::Other,
        }
    }
}

/// 0 for equal texts, 1 for a slip of case or space, and then the length of what differs.
pub(super) fn distance(wanted: &str, found: &str) -> usize {
    let (a, b) = (wanted.trim_ascii().as_bytes(), found.trim_ascii().as_bytes());
    let same = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
    let start = a.iter().zip(b).take_while(same).count();
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(same).count();
    a.len().max(b.len()) - start - end + usize::from(wanted != found)
}
