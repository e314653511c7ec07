//! The browser's storage, as a store.

use crate::library::{Progress, Store, StoreError};
use gloo::utils::window;
use wasm_bindgen::prelude::*;
use web_sys::Storage;

#[wasm_bindgen]
extern "C" {
    /// The texts in IndexedDB. `www/large.js` implements it.
    #[wasm_bindgen(typescript_type = "LargeTexts")]
    pub type LargeTexts;

    #[wasm_bindgen(method)]
    fn get(this: &LargeTexts, id: &str) -> Option<String>;
    #[wasm_bindgen(method)]
    fn ids(this: &LargeTexts) -> Vec<String>;
    #[wasm_bindgen(method, js_name = startWriting)]
    fn start_writing(this: &LargeTexts, text: &str) -> String;
    #[wasm_bindgen(method)]
    fn progress(this: &LargeTexts, id: &str) -> String;
    #[wasm_bindgen(method)]
    fn remove(this: &LargeTexts, id: &str);
}

#[wasm_bindgen(typescript_custom_section)]
const LARGE_TEXTS: &str = r#"export interface LargeTexts {
    get(id: string): string | undefined;
    ids(): string[];
    startWriting(text: string): string;
    progress(id: string): "writing" | "written" | "full" | "blocked";
    remove(id: string): unknown;
}"#;

/// `localStorage`, with IndexedDB for large texts and `sessionStorage` for what only this tab knows.
pub struct BrowserStore {
    shared: Option<Storage>,
    large: LargeTexts,
    tab: Option<Storage>,
}

impl BrowserStore {
    /// That of this page.
    pub fn new(large: LargeTexts) -> BrowserStore {
        let shared = window().local_storage().ok().flatten();
        BrowserStore { shared, large, tab: window().session_storage().ok().flatten() }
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

    fn get_large(&self, id: &str) -> Option<String> {
        self.large.get(id)
    }

    fn start_writing_large(&mut self, text: &str) -> String {
        self.large.start_writing(text)
    }

    fn progress(&self, id: &str) -> Progress {
        match &*self.large.progress(id) {
            "writing" => Progress::Writing,
            "written" => Progress::Written,
            "full" => Progress::Failed(StoreError::Full),
            _ => Progress::Failed(StoreError::Blocked),
        }
    }

    fn remove_large(&mut self, id: &str) {
        self.large.remove(id);
    }

    fn large_ids(&self) -> Vec<String> {
        self.large.ids()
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

    fn date(&self, millis: u64) -> String {
        let options = js_sys::JSON::parse(r#"{"dateStyle": "medium", "timeStyle": "short"}"#);
        let language = window().navigator().language().unwrap_or_else(|| "en".into());
        let date = js_sys::Date::new(&(millis as f64).into());
        date.to_locale_string(&language, &options.unwrap_or_default()).into()
    }
}
