//! A lab in the test page, driven through its DOM.

use gloo::utils::{body, document};
use hoplab::editor::{DocumentMsg, Editor, Msg, Source};
use hoplab::player::Mode;
use hoplab::ui::{self, Handle, Host, Lab};
use js_sys::{Function, Reflect};
use std::time::Duration;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, EventInit, HtmlElement, KeyboardEvent, KeyboardEventInit};

/// Yew draws in microtasks, and all of those run before a timer does.
async fn drawn() {
    yew::platform::time::sleep(Duration::ZERO).await;
}

/// One that has every method, and does nothing.
fn idle_host() -> Host {
    let make = Function::new_no_args("return new Proxy({}, { get: () => () => {} })");
    make.call0(&JsValue::NULL).unwrap().unchecked_into()
}

pub struct Mounted {
    pub lab: Lab,
    root: Element,
}

impl Mounted {
    pub async fn new(source: &str) -> Mounted {
        let root = document().create_element("div").unwrap();
        body().append_child(&root).unwrap();
        let handle = Handle::new(Editor::new(ui::options(Mode::Editable, String::new(), false)));
        let open = Msg::from(DocumentMsg::Open(source.into(), Source::Script));
        handle.try_send(open).unwrap();
        let lab = Lab::mount(root.clone(), idle_host(), handle);
        drawn().await;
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
        drawn().await;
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
        drawn().await;
    }

    pub async fn press_on_canvas(&self, key: &str) {
        let init = KeyboardEventInit::new();
        init.set_bubbles(true);
        init.set_key(key);
        let event = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init).unwrap();
        self.find(".canvas").dispatch_event(&event).unwrap();
        drawn().await;
    }
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self.root.remove();
    }
}
