//! Where the library keeps its texts.

use super::StoreError;

/// How far the writing of a large text has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Writing,
    Written,
    Failed(StoreError),
}

/// Texts by key, as one tab sees them. Other tabs may change them at any moment.
///
/// A store has a little room that it writes at once, and much room for large texts, which take
/// time. A large text never changes, so all conflicts between tabs are settled in the first.
pub trait Store {
    /// Whether the browser allows no storage at all.
    fn is_blocked(&self) -> bool;
    /// The text under a key.
    fn get(&self, key: &str) -> Option<String>;
    /// Leaves the old text if it fails.
    fn set(&mut self, key: &str, text: &str) -> Result<(), StoreError>;
    /// Does nothing if there is no such key.
    fn remove(&mut self, key: &str);
    /// In any order.
    fn keys(&self) -> Vec<String>;

    /// The large text with an id.
    fn get_large(&self, id: &str) -> Option<String>;
    /// Gives a new id, which starts with [`Store::now`] and a dot.
    fn start_writing_large(&mut self, text: &str) -> String;
    /// Of a large text that this tab has started to write.
    fn progress(&self, id: &str) -> Progress;
    /// Also one that is still being written.
    fn remove_large(&mut self, id: &str);
    /// In any order.
    fn large_ids(&self) -> Vec<String>;

    /// From a memory that only this tab has, and that outlasts a reload.
    fn get_for_tab(&self, key: &str) -> Option<String>;
    /// See [`Store::get_for_tab`].
    fn set_for_tab(&mut self, key: &str, text: &str);

    /// Milliseconds since 1970.
    fn now(&self) -> u64;
    /// Such a time, as the user writes dates.
    fn date(&self, millis: u64) -> String;
}
