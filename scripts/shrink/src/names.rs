//! Short names for what a wasm and its glue call of each other.

use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// wasm-bindgen ends the names that it makes up with this many hex digits, which gzip cannot shrink.
const HASH_DIGITS: usize = 16;

/// A short name for each name that ends in a hash.
pub struct ShortNames(FxHashMap<String, String>);

impl ShortNames {
    /// `names` are those of all imports and exports.
    pub fn of(names: &[&str]) -> ShortNames {
        // A cached glue of another build must fail to link, and not call the wrong function.
        let build = FxBuildHasher.hash_one(names) as u32;
        let mut short = FxHashMap::default();
        for name in names.iter().filter(|name| ends_in_hash(name)) {
            short.insert(name.to_string(), format!("_{build:x}_{}", short.len()));
        }
        ShortNames(short)
    }

    /// The name that stands for this one, which may be itself.
    pub fn get<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.get(name).map_or(name, String::as_str)
    }

    /// The script, with the short names.
    pub fn replace_in(&self, script: &str) -> String {
        let ends_word = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let mut replaced = String::new();
        for piece in script.split_inclusive(ends_word) {
            let word = piece.trim_end_matches(ends_word);
            replaced.push_str(self.get(word));
            replaced.push_str(&piece[word.len()..]);
        }
        replaced
    }
}

fn ends_in_hash(name: &str) -> bool {
    name.bytes().rev().take_while(u8::is_ascii_hexdigit).count() >= HASH_DIGITS
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLICK: &str = "__wbg_click_c6eff13daacf9806";

    #[test]
    fn only_whole_names_that_end_in_a_hash_are_replaced() {
        let names = ShortNames::of(&[CLICK, "memory"]);
        let short = names.get(CLICK);
        assert!(short.len() < 12);
        assert_eq!(
            names.replace_in(&format!("{{{CLICK}:wasm.memory,x{CLICK}:'é'}}")),
            format!("{{{short}:wasm.memory,x{CLICK}:'é'}}")
        );
    }

    #[test]
    fn another_build_has_other_names() {
        let (one, other) = (ShortNames::of(&[CLICK]), ShortNames::of(&[CLICK, "memory"]));
        assert_ne!(one.get(CLICK), other.get(CLICK));
    }
}
