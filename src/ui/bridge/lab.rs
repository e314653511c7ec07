//! What `www/running.js` calls on behalf of one `<hop-lab>`, whichever wasm it has.

use super::Host;
use crate::formats;
use crate::playback::Tone;
use crate::player::{EmbedMsg, Msg, OpeningMsg, Player, SimulationMsg, Ticket};
use crate::topology::{Name, Table, Value};
use crate::ui::app::{App, AppProps, perform_effects};
use crate::ui::{Handle, Page};
use std::cell::Ref;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Callback};

/// A page of either kind, as a player.
trait Shown {
    fn send(&self, msg: Msg) -> Result<(), String>;
    /// Without a redraw.
    fn prepare(&self, msg: OpeningMsg);
    fn reader(&self) -> formats::Reader;
    fn player(&self) -> Ref<'_, Player>;
}

struct Mounted<T: Page> {
    root: Element,
    host: Host,
    handle: Handle<T>,
    app: Option<AppHandle<App<T>>>,
}

impl<T: Page> Shown for Mounted<T> {
    fn send(&self, msg: Msg) -> Result<(), String> {
        self.handle.try_send(msg)
    }

    fn prepare(&self, msg: OpeningMsg) {
        self.handle.send_quietly(Msg::from(msg).into());
    }

    fn reader(&self) -> formats::Reader {
        T::READ
    }

    fn player(&self) -> Ref<'_, Player> {
        Ref::map(self.handle.read(), T::player)
    }
}

impl<T: Page> Drop for Mounted<T> {
    fn drop(&mut self) {
        self.handle.watch(Callback::noop());
        // That lands the messages which scripts still wait for.
        self.handle.send(Msg::from(SimulationMsg::Reset));
        perform_effects(&self.handle, &self.host, &self.root);
        if let Some(app) = self.app.take() {
            app.destroy();
        }
    }
}

/// A diagram in a page. Freeing it takes it out.
#[wasm_bindgen]
pub struct Lab(Box<dyn Shown>);

impl Lab {
    /// Draws a player or an editor into `root`.
    pub fn mount<T: Page>(root: Element, host: Host, handle: Handle<T>) -> Lab {
        let props = AppProps { handle: handle.clone(), host: host.clone() };
        let app = yew::Renderer::<App<T>>::with_root_and_props(root.clone(), props).render();
        Lab(Box::new(Mounted { root, host, handle, app: Some(app) }))
    }
}

#[wasm_bindgen]
impl Lab {
    /// Reads a large document ahead of opening it.
    pub fn prepare(&self, source: &str) {
        self.0.prepare(OpeningMsg::Read(source.into(), self.0.reader()));
    }

    /// Does one more step of that, and gives the share that is done.
    #[wasm_bindgen(js_name = prepareMore)]
    pub fn prepare_more(&self) -> f64 {
        self.0.prepare(OpeningMsg::DeclareMore);
        self.0.player().opening().progress()
    }

    /// Opens a document in either form.
    pub fn load(&self, source: &str) -> Result<(), String> {
        self.0.send(Msg::Load(source.into()))
    }

    /// Shows the vhost of this name, or with no name the first.
    #[wasm_bindgen(js_name = chooseVhost)]
    pub fn choose_vhost(&self, name: Option<String>) -> Result<(), String> {
        self.0.send(Msg::ShowVhost(name.map(Name::from)))
    }

    /// Shows only what is upstream and downstream of the node of this name, or with no name all.
    pub fn focus(&self, name: Option<String>) -> Result<(), String> {
        self.0.send(Msg::FocusOn(name.map(Name::from)))
    }

    /// Tells the user how something that the host was asked to do turned out.
    pub fn report(&self, is_good: bool, text: String) -> Result<(), String> {
        self.0.send(Msg::Report(if is_good { Tone::Good } else { Tone::Bad }, text))
    }

    /// Off screen it rests.
    #[wasm_bindgen(js_name = setOnScreen)]
    pub fn set_on_screen(&self, is_on_screen: bool) -> Result<(), String> {
        self.0.send(EmbedMsg::SetOnScreen(is_on_screen).into())
    }

    /// `message` is JSON. The host's `landed` gets the ticket back.
    pub fn publish(&self, message: &str, ticket: Ticket) -> Result<(), String> {
        let message = Rc::new(formats::read_message(message)?);
        self.0.send(SimulationMsg::Publish(message, Some(ticket)).into())
    }

    /// The ready messages of each queue, as JSON.
    pub fn counts(&self) -> String {
        let player = self.0.player();
        let counts = player.simulation().counts();
        let table: Table = counts.map(|(queue, ready)| (queue, Value::Int(ready as i64))).collect();
        Value::from(&table).to_string()
    }
}
