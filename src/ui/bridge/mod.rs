//! Where the wasm meets the JavaScript of `www/`: what each calls of the other.
//!
//! wasm-bindgen writes the types of all this, and `tsc` holds `www/` to them.

mod host;
mod lab;
mod topology;

pub use host::Host;
pub use lab::Lab;
pub use topology::Topology;

use crate::layout::text::Font;
use crate::player::{Mode, Options};
use js_sys::Function;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

/// It is smaller than Rust's own.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// What the page has said, with what the reader has asked of their browser.
pub fn options(mode: Mode, site: String, autoplays: bool) -> Options {
    let reduced_motion = super::browser::prefers_reduced_motion();
    Options { mode, site, autoplays, reduced_motion, first_room: None }
}

/// How many times wider the reader's font is than the canvas has room for. `measure` gives the
/// width of a text in that font, at a size of one pixel.
#[wasm_bindgen(js_name = fontExcess)]
pub fn font_excess(
    is_bold: bool,
    #[wasm_bindgen(unchecked_param_type = "(text: string) => number")] measure: &Function,
) -> f64 {
    let font = if is_bold { Font::Title } else { Font::Plain };
    font.excess(&|text| {
        let width = measure.call1(&JsValue::NULL, &text.into());
        width.ok().and_then(|width| width.as_f64()).unwrap_or_default()
    })
}

/// Each element has a wasm instance of its own, so this global is the element's.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(
    #[wasm_bindgen(unchecked_param_type = "(cause: string) => void")] report: Function,
) {
    thread_local!(static REPORT: RefCell<Option<Function>> = const { RefCell::new(None) });
    REPORT.set(Some(report));
    // Yew would replace a hook that was set through `std`.
    yew::set_custom_panic_hook(Box::new(|panic| {
        // The release build has no places: see scripts/shrink.
        let has_place = panic.location().is_some_and(|place| place.line() > 0);
        let cause = match panic.payload_as_str() {
            Some(cause) if !has_place => JsValue::from(cause),
            _ => JsValue::from(panic.to_string()),
        };
        REPORT.with_borrow(|report| report.as_ref().map(|it| it.call1(&JsValue::NULL, &cause)));
    }));
}
