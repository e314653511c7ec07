//! Runs in a browser: the recorded cases on the wasm build, and the components on a real DOM.
#![cfg(target_arch = "wasm32")]

mod components;
#[path = "../native/support/corpus.rs"]
mod corpus;
mod mounted;

use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
fn every_recorded_case_matches_rabbitmq() {
    corpus::check_all();
}
