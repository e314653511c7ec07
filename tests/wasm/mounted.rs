//! A lab in the test page, driven through its DOM.

use gloo::utils::{body, document};
use hoplab::ui::Lab;
use js_sys::{Function, Reflect};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, EventInit, HtmlElement, KeyboardEvent, KeyboardEventInit};
use yew::scheduler::flush;

pub struct Mounted {
    pub lab: Lab,
    root: Element,
}

impl Mounted {
    pub async fn new(source: &str) -> Mounted {
        let root = document().create_element("div").unwrap();
        body().append_child(&root).unwrap();
        let lab = Lab::embedded(
            root.clone(),
            String::new(),
            Function::new_no_args(""),
            source,
            true,
            false,
        )
        .unwrap();
        flush().await;
        Mounted { lab, root }
    }

    pub fn has(&self, selector: &str) -> bool {
        self.root.query_selector(selector).unwrap().is_some()
    }

    fn find(&self, selector: &str) -> HtmlElement {
        let found = self.root.query_selector(selector).unwrap();
        found.unwrap_or_else(|| panic!("nothing matches {selector}")).unchecked_into()
    }

    pub fn text(&self, selector: &str) -> String {
        self.find(selector).text_content().unwrap()
    }

    pub fn value(&self, selector: &str) -> String {
        Reflect::get(&self.find(selector), &"value".into()).unwrap().as_string().unwrap()
    }

    pub async fn click(&self, selector: &str) {
        self.find(selector).click();
        flush().await;
    }

    /// Types into a field, or chooses from a list, and commits.
    pub async fn fill(&self, selector: &str, value: &str) {
        let field = self.find(selector);
        Reflect::set(&field, &"value".into(), &value.into()).unwrap();
        let init = EventInit::new();
        init.set_bubbles(true);
        for name in ["input", "change"] {
            field.dispatch_event(&Event::new_with_event_init_dict(name, &init).unwrap()).unwrap();
        }
        flush().await;
    }

    pub async fn press_on_canvas(&self, key: &str) {
        let init = KeyboardEventInit::new();
        init.set_bubbles(true);
        init.set_key(key);
        let event = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init).unwrap();
        self.find(".canvas").dispatch_event(&event).unwrap();
        flush().await;
    }
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self.root.remove();
    }
}
