//! The wasm of the site, of a lesson and of an editable diagram. `www/wasm.js` loads it.

use hoplab::editor::{self, DialogMsg, DocumentMsg, Msg, Source, StorageMsg};
use hoplab::formats::read_message;
use hoplab::player::Mode;
use hoplab::ui::{self, BrowserStore, Handle, Host, Lab, LargeTexts};
use wasm_bindgen::prelude::*;
use web_sys::Element;

/// What the page can ask of an editor, besides what it can ask of any [`Lab`].
#[wasm_bindgen]
pub struct Editor(Handle<editor::Editor>);

#[wasm_bindgen]
impl Editor {
    /// The site, at this address. It opens what the browser has saved, and saves every change.
    pub fn site(site: String, large: LargeTexts) -> Editor {
        let options = ui::options(Mode::Site, site, false);
        Editor(Handle::new(editor::Editor::with_store(options, Box::new(BrowserStore::new(large)))))
    }

    /// One in somebody's page. It stores nothing.
    pub fn embedded(site: String, source: &str, autoplays: bool) -> Result<Editor, String> {
        let handle = Handle::new(editor::Editor::new(ui::options(Mode::Editable, site, autoplays)));
        handle.try_send(DocumentMsg::Open(source.into(), Source::Script))?;
        Ok(Editor(handle))
    }

    /// Shows it in the page.
    pub fn mount(&self, root: Element, host: Host) -> Lab {
        Lab::mount(root, host, self.0.clone())
    }

    /// Opens a file, and says what came in.
    #[wasm_bindgen(js_name = openFile)]
    pub fn open_file(&self, name: String, source: &str) -> Result<(), String> {
        self.0.try_send(DocumentMsg::Open(source.into(), Source::File(name)))
    }

    /// Opens a link or a lesson. `message` is JSON, or empty.
    pub fn visit(
        &self,
        source: &str,
        message: &str,
        fragment: String,
        focus: Option<String>,
    ) -> Result<(), String> {
        let message = if message.is_empty() { None } else { Some(read_message(message)?) };
        let address = Source::Address { fragment, message, focus: focus.map(Into::into) };
        self.0.try_send(DocumentMsg::Open(source.into(), address))
    }

    /// The address no longer names a link or a lesson.
    #[wasm_bindgen(js_name = endVisit)]
    pub fn end_visit(&self) {
        self.0.send(DocumentMsg::EndVisit);
    }

    /// Another tab has written to the store, or a large text has been written.
    #[wasm_bindgen(js_name = storeChanged)]
    pub fn store_changed(&self) {
        self.0.send(StorageMsg::StoreChanged);
    }

    /// The answer to the host's `makeLink`.
    #[wasm_bindgen(js_name = takeLink)]
    pub fn take_link(&self, is_made: bool, fragment_or_cause: String) {
        let link = if is_made { Ok(fragment_or_cause) } else { Err(fragment_or_cause) };
        self.0.send(DialogMsg::TakeLink(link));
    }

    /// The answer to the host's `runJob`.
    #[wasm_bindgen(js_name = takeAnswer)]
    pub fn take_answer(&self, ticket: u32, is_done: bool, text_or_cause: String) {
        let answer = if is_done { Ok(text_or_cause) } else { Err(text_or_cause) };
        self.0.send(Msg::answer(ticket, answer));
    }
}

/// The style sheet of the shadow root.
#[wasm_bindgen]
pub fn styles() -> String {
    ui::styles::editor()
}

fn main() {}
