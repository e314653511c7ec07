//! Where the library keeps its texts.

use crate::topology::Map;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

/// Why a store did not take a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreError {
    Blocked,
    Full,
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            StoreError::Blocked => "This browser blocks storage, so your work is not saved.",
            StoreError::Full => {
                "The browser's storage is full, so this version is not saved. Nothing older is lost."
            }
        })
    }
}

impl std::error::Error for StoreError {}

/// Texts by key, as one tab sees them. Other tabs may change them at any moment.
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
    /// From a memory that only this tab has, and that outlasts a reload.
    fn get_for_tab(&self, key: &str) -> Option<String>;
    /// See [`Store::get_for_tab`].
    fn set_for_tab(&mut self, key: &str, text: &str);
    /// Milliseconds since 1970.
    fn now(&self) -> u64;
}

/// What the tabs of one [`MemoryStore`] share.
#[derive(Default)]
pub struct Disk {
    pub texts: Map<String, String>,
    /// In bytes. `None` is no limit.
    pub quota: Option<usize>,
    pub is_blocked: bool,
    pub now: u64,
}

/// A store with no browser. A clone is the same tab, reloaded.
#[derive(Clone, Default)]
pub struct MemoryStore {
    pub disk: Rc<RefCell<Disk>>,
    tab: Rc<RefCell<Map<String, String>>>,
}

impl MemoryStore {
    /// Another tab of the same browser.
    pub fn new_tab(&self) -> MemoryStore {
        MemoryStore { disk: self.disk.clone(), tab: Rc::default() }
    }
}

impl Store for MemoryStore {
    fn is_blocked(&self) -> bool {
        self.disk.borrow().is_blocked
    }

    fn get(&self, key: &str) -> Option<String> {
        self.disk.borrow().texts.get(key).cloned()
    }

    fn set(&mut self, key: &str, text: &str) -> Result<(), StoreError> {
        let mut disk = self.disk.borrow_mut();
        if disk.is_blocked {
            return Err(StoreError::Blocked);
        }
        let others = disk.texts.iter().filter(|(other, _)| *other != key);
        let used: usize = others.map(|(_, text)| text.len()).sum();
        if disk.quota.is_some_and(|quota| used + text.len() > quota) {
            return Err(StoreError::Full);
        }
        disk.texts.insert(key.into(), text.into());
        Ok(())
    }

    fn remove(&mut self, key: &str) {
        self.disk.borrow_mut().texts.shift_remove(key);
    }

    fn keys(&self) -> Vec<String> {
        self.disk.borrow().texts.keys().cloned().collect()
    }

    fn get_for_tab(&self, key: &str) -> Option<String> {
        self.tab.borrow().get(key).cloned()
    }

    fn set_for_tab(&mut self, key: &str, text: &str) {
        self.tab.borrow_mut().insert(key.into(), text.into());
    }

    fn now(&self) -> u64 {
        self.disk.borrow().now
    }
}
