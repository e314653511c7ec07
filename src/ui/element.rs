//! What `www/hoplab.js` calls on behalf of one `<hop-lab>`.

use super::app::{App, AppProps};
use super::saving::Saving;
use super::{Handle, browser};
use crate::editor::Editor;
use crate::formats;
use crate::playback::Receipt;
use crate::topology::{Table, Value};
use js_sys::Function;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Callback};

const STYLES: &str = concat!(
    include_str!("../../www/styles/theme.css"),
    include_str!("../../www/styles/controls.css"),
    include_str!("../../www/styles/frame.css"),
    include_str!("../../www/styles/canvas.css"),
    include_str!("../../www/styles/panel.css"),
    include_str!("../../www/styles/why.css"),
);

#[wasm_bindgen]
pub fn styles() -> String {
    STYLES.into()
}

/// Each element has a wasm instance of its own, so this global is the element's.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(report: Function) {
    thread_local!(static REPORT: RefCell<Option<Function>> = const { RefCell::new(None) });
    REPORT.set(Some(report));
    // Yew would replace a hook that was set through `std`.
    yew::set_custom_panic_hook(Box::new(|panic| {
        let cause = JsValue::from(panic.to_string());
        REPORT.with_borrow(|report| report.as_ref().map(|it| it.call1(&JsValue::NULL, &cause)));
    }));
}

/// The callers of `publish` whose dots have not landed.
type Waiting = Rc<RefCell<Vec<(Receipt, Function)>>>;

#[wasm_bindgen]
pub struct Lab {
    handle: Handle,
    app: Option<AppHandle<App>>,
    waiting: Waiting,
}

#[wasm_bindgen]
impl Lab {
    /// The site: it opens what the browser has saved, and saves every change.
    pub fn site(root: Element, on_ready: Function) -> Lab {
        let saving = Rc::new(Saving::start());
        Lab::mount(root, saving.handle().clone(), Some(saving), on_ready)
    }

    /// A diagram in somebody's page. It stores nothing.
    pub fn embedded(root: Element, source: &str, on_ready: Function) -> Result<Lab, String> {
        let mut editor = Editor::new(formats::read_document(source)?);
        editor.playback.clock.reduced_motion = browser::prefers_reduced_motion();
        Ok(Lab::mount(root, Handle::new(editor), None, on_ready))
    }

    fn mount(root: Element, handle: Handle, saving: Option<Rc<Saving>>, on_ready: Function) -> Lab {
        let waiting = Waiting::default();
        let callers = waiting.clone();
        let props = AppProps {
            handle: handle.clone(),
            saving,
            on_ready: Callback::from(move |()| drop(on_ready.call0(&JsValue::NULL))),
            on_landed: Callback::from(move |receipt| answer(&callers, &receipt)),
        };
        let app = yew::Renderer::<App>::with_root_and_props(root, props).render();
        Lab { handle, app: Some(app), waiting }
    }

    pub fn load(&self, source: &str) -> Result<(), String> {
        self.handle.change(|editor| editor.load(source))
    }

    /// Calls `on_landed` with `{"queues": […]}` as JSON.
    pub fn publish(&self, message: &str, on_landed: Function) -> Result<(), String> {
        let message = Rc::new(formats::read_message(message)?);
        let receipt = self.handle.change(|editor| editor.publish(message))?;
        self.waiting.borrow_mut().push((receipt, on_landed));
        Ok(())
    }

    /// As JSON.
    pub fn counts(&self) -> String {
        let editor = self.handle.read();
        let counts = editor.counts().map(|(queue, ready)| (queue, Value::Int(ready as i64)));
        Value::from(&counts.collect::<Table>()).to_string()
    }
}

fn answer(waiting: &Waiting, landed: &Receipt) {
    let is_it = |(receipt, _): &(Receipt, _)| Rc::ptr_eq(&receipt.envelope, &landed.envelope);
    let Some(position) = waiting.borrow().iter().position(is_it) else { return };
    let (_, on_landed) = waiting.borrow_mut().remove(position);
    let mut queues = landed.route.queues.clone();
    queues.sort();
    let queues = Value::List(queues.iter().map(|name| (**name).into()).collect());
    let result = Value::Nested(vec![("queues".into(), queues)]);
    on_landed.call1(&JsValue::NULL, &result.to_string().into()).ok();
}

impl Drop for Lab {
    fn drop(&mut self) {
        self.handle.quietly(Editor::reset);
        for receipt in self.handle.quietly(Editor::take_landed) {
            answer(&self.waiting, &receipt);
        }
        self.handle.watch(Callback::noop());
        self.app.take().into_iter().for_each(AppHandle::destroy);
    }
}
