//! The browser's storage, as a store.

use crate::library::{Store, StoreError};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::Storage;

/// `localStorage`, with `sessionStorage` for what only this tab remembers.
pub struct BrowserStore {
    shared: Option<Storage>,
    tab: Option<Storage>,
}

impl BrowserStore {
    /// That of this page.
    #[allow(clippy::new_without_default)]
    pub fn new() -> BrowserStore {
        let shared = window().local_storage().ok().flatten();
        BrowserStore { shared, tab: window().session_storage().ok().flatten() }
    }
}

impl Store for BrowserStore {
    fn is_blocked(&self) -> bool {
        self.shared.is_none()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.shared.as_ref()?.get_item(key).ok()?
    }

    fn set(&mut self, key: &str, text: &str) -> Result<(), StoreError> {
        let shared = self.shared.as_ref().ok_or(StoreError::Blocked)?;
        shared.set_item(key, text).map_err(|error| {
            let is_full = error.unchecked_into::<js_sys::Error>().name() == "QuotaExceededError";
            if is_full { StoreError::Full } else { StoreError::Blocked }
        })
    }

    fn remove(&mut self, key: &str) {
        if let Some(shared) = &self.shared {
            shared.remove_item(key).ok();
        }
    }

    fn keys(&self) -> Vec<String> {
        let Some(shared) = &self.shared else { return Vec::new() };
        (0..shared.length().unwrap_or(0)).filter_map(|index| shared.key(index).ok()?).collect()
    }

    fn get_for_tab(&self, key: &str) -> Option<String> {
        self.tab.as_ref()?.get_item(key).ok()?
    }

    fn set_for_tab(&mut self, key: &str, text: &str) {
        if let Some(tab) = &self.tab {
            tab.set_item(key, text).ok();
        }
    }

    fn now(&self) -> u64 {
        js_sys::Date::now() as u64
    }
}
