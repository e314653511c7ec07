//! A store with no browser, which can be made full, blocked or slow.

use super::{Progress, Store, StoreError};
use crate::topology::Map;
use std::cell::RefCell;
use std::rc::Rc;

/// What the tabs of one [`MemoryStore`] share.
#[derive(Default)]
pub struct Disk {
    pub texts: Map<String, String>,
    /// For `texts`, in bytes. `None` is no limit.
    pub quota: Option<usize>,
    pub large: Map<String, String>,
    /// Writing a large text fails.
    pub is_large_full: bool,
    pub is_blocked: bool,
    pub now: u64,
    /// The large texts that [`Disk::finish_writing`] has yet to write.
    writing: Map<String, String>,
    large_count: u64,
}

impl Disk {
    /// Lets the time pass that large texts take.
    pub fn finish_writing(&mut self) {
        let written = std::mem::take(&mut self.writing);
        if !self.is_large_full {
            self.large.extend(written);
        }
    }
}

/// One tab's view of a [`Disk`]. A clone is the same tab, reloaded.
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

    fn get_large(&self, id: &str) -> Option<String> {
        self.disk.borrow().large.get(id).cloned()
    }

    fn start_writing_large(&mut self, text: &str) -> String {
        let mut disk = self.disk.borrow_mut();
        disk.large_count += 1;
        let id = format!("{}.{}", disk.now, disk.large_count);
        disk.writing.insert(id.clone(), text.into());
        id
    }

    fn progress(&self, id: &str) -> Progress {
        let disk = self.disk.borrow();
        if disk.large.contains_key(id) {
            Progress::Written
        } else if disk.writing.contains_key(id) {
            Progress::Writing
        } else {
            Progress::Failed(StoreError::Full)
        }
    }

    fn remove_large(&mut self, id: &str) {
        let mut disk = self.disk.borrow_mut();
        disk.large.shift_remove(id);
        disk.writing.shift_remove(id);
    }

    fn large_ids(&self) -> Vec<String> {
        self.disk.borrow().large.keys().cloned().collect()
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

    fn date(&self, millis: u64) -> String {
        format!("{millis} ms")
    }
}
