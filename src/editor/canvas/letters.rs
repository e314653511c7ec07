//! Letters that are typed straight after a click on a node. One alone is a shortcut, and a word is
//! the node's new name. So the first waits a moment for a second.

use crate::editor::{Action, CanvasMsg, Msg, Out};

/// See the module.
#[derive(Default)]
pub struct Letters {
    is_awaited: bool,
    typed: String,
    /// That of the first letter.
    chord: String,
}

impl Letters {
    /// Whether one letter waits for a second.
    pub fn is_undecided(&self) -> bool {
        !self.typed.is_empty()
    }

    /// What a chord on the canvas means, unless it has its usual meaning.
    pub(in crate::editor) fn message_for(&self, chord: &str) -> Option<Msg> {
        // A shortcut may well be pressed twice, and hardly any name starts so.
        let is_part_of_name = |letter: &char| match self.typed.chars().next() {
            Some(first) => first != *letter,
            None => self.is_awaited && (letter.is_alphabetic() || letter.is_ascii_digit()),
        };
        match letter_of(chord).filter(is_part_of_name) {
            Some(letter) => Some(CanvasMsg::TypeLetter(letter, chord.into()).into()),
            None if self.is_undecided() => {
                Some(Msg::from(CanvasMsg::EndLetters).then(Msg::Key(chord.into())))
            }
            None => None,
        }
    }

    pub(super) fn awaited() -> Letters {
        Letters { is_awaited: true, ..Letters::default() }
    }

    pub(super) fn add(&mut self, letter: char, chord: String, out: &mut Out) {
        if self.is_undecided() {
            out.send(Action::Rename);
        }
        self.typed.push(letter);
        self.chord = chord;
    }

    pub(super) fn end(&mut self, out: &mut Out) {
        let letters = std::mem::take(self);
        if letters.is_undecided() {
            out.send(Msg::Key(letters.chord));
        }
    }

    pub(super) fn take_word(&mut self) -> String {
        std::mem::take(self).typed
    }
}

fn letter_of(chord: &str) -> Option<char> {
    match chord.strip_prefix("Shift+") {
        Some(key) => key.parse().ok().map(|letter: char| letter.to_ascii_uppercase()),
        None => chord.parse().ok(),
    }
}
