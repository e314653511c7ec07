//! What `www/hoplab.js` calls on behalf of one `<hop-lab>`.

use super::host::Host;
use crate::editor::{Editor, Mode};
use crate::formats;
use crate::layout::text::Font;
use crate::playback::{Receipt, Tone};
use crate::topology::{Table, Value};
use crate::ui::app::{App, AppProps};
use crate::ui::store::saving::Saving;
use crate::ui::{Handle, browser};
use js_sys::Function;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Callback};

const STYLES: &str = concat!(
    include_str!("../../../www/styles/theme.css"),
    include_str!("../../../www/styles/controls.css"),
    include_str!("../../../www/styles/frame.css"),
    include_str!("../../../www/styles/canvas.css"),
    include_str!("../../../www/styles/panel.css"),
    include_str!("../../../www/styles/why.css"),
    include_str!("../../../www/styles/guest.css"),
);

#[wasm_bindgen]
pub fn styles() -> String {
    STYLES.into()
}

/// The size in pixels for names, captions and keys on the canvas, in that order. `measure` gives
/// the width of a text in the reader's font for the kind at that position, at a size of one pixel.
#[wasm_bindgen(js_name = fontSizes)]
pub fn font_sizes(measure: &Function) -> Vec<f64> {
    let mut sizes = Vec::new();
    for (kind, font) in [Font::Title, Font::Caption, Font::Code].into_iter().enumerate() {
        sizes.push(font.fitting_size(&|text| {
            let width = measure.call2(&JsValue::NULL, &kind.into(), &text.into());
            width.ok().and_then(|width| width.as_f64()).unwrap_or_default()
        }));
    }
    sizes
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
    pub fn site(root: Element, address: String, host: Function) -> Lab {
        let saving = Rc::new(Saving::start(Host(host.clone())));
        saving.handle().quietly(|editor| editor.set_mode(Mode::Site, false));
        Lab::mount(root, saving.handle().clone(), Some(saving), address, host)
    }

    /// A diagram in somebody's page. It stores nothing.
    pub fn embedded(
        root: Element,
        address: String,
        host: Function,
        source: &str,
        is_editable: bool,
        autoplays: bool,
    ) -> Result<Lab, String> {
        let import = formats::import(source)?;
        let mut editor = Editor::new(Default::default());
        editor.playback.clock.reduced_motion = browser::prefers_reduced_motion();
        editor.set_mode(
            if is_editable || !import.steps.is_empty() { Mode::Editable } else { Mode::Compact },
            autoplays,
        );
        editor.start_with(import);
        Ok(Lab::mount(root, Handle::new(editor), None, address, host))
    }

    fn mount(
        root: Element,
        handle: Handle,
        saving: Option<Rc<Saving>>,
        address: String,
        host: Function,
    ) -> Lab {
        handle.quietly(|editor| editor.dialogs.site = address);
        let waiting = Waiting::default();
        let callers = waiting.clone();
        let on_landed = Callback::from(move |receipt| answer(&callers, &receipt));
        let props = AppProps { handle: handle.clone(), saving, host: Host(host), on_landed };
        let app = yew::Renderer::<App>::with_root_and_props(root, props).render();
        Lab { handle, app: Some(app), waiting }
    }

    pub fn prepare(&self, source: String) {
        self.handle.quietly(|editor| editor.prepare(source));
    }

    #[wasm_bindgen(js_name = prepareMore)]
    pub fn prepare_more(&self) -> f64 {
        self.handle.quietly(Editor::prepare_more)
    }

    pub fn load(&self, source: &str) -> Result<(), String> {
        self.handle.change(|editor| editor.load(source))
    }

    #[wasm_bindgen(js_name = openFile)]
    pub fn open_file(&self, name: &str, source: &str) -> Result<(), String> {
        self.handle.change(|editor| editor.open_file(name, source))
    }

    /// Opens a link or a lesson. `message` is JSON, or empty.
    pub fn visit(&self, source: &str, message: &str, fragment: &str) -> Result<(), String> {
        let message = (!message.is_empty()).then(|| formats::read_message(message)).transpose()?;
        self.handle.change(|editor| editor.visit(source, message, fragment))
    }

    /// Shows the vhost of this name, or with no name the first.
    #[wasm_bindgen(js_name = chooseVhost)]
    pub fn choose_vhost(&self, name: Option<String>) -> Result<(), String> {
        self.handle.change(|editor| editor.choose_vhost(name.as_deref()))
    }

    #[wasm_bindgen(js_name = endVisit)]
    pub fn end_visit(&self) {
        self.handle.change(Editor::end_visit);
    }

    #[wasm_bindgen(js_name = takeLink)]
    pub fn take_link(&self, is_made: bool, fragment_or_cause: String) {
        self.handle.change(|editor| {
            editor.take_link(if is_made { Ok(fragment_or_cause) } else { Err(fragment_or_cause) })
        });
    }

    pub fn report(&self, is_good: bool, text: String) {
        self.handle
            .change(|editor| editor.report(if is_good { Tone::Good } else { Tone::Bad }, text));
    }

    #[wasm_bindgen(js_name = setOnScreen)]
    pub fn set_on_screen(&self, is_on_screen: bool) {
        self.handle.change(|editor| editor.set_on_screen(is_on_screen));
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
    let result = Value::from(formats::reports::queues(&landed.route));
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
