//! What the page's JavaScript does for the wasm: `www/services.js`.

use crate::editor::Request;
use js_sys::Function;
use wasm_bindgen::JsValue;

/// Takes the name of a service and two strings.
#[derive(Clone, PartialEq)]
pub struct Host(pub Function);

impl Host {
    pub fn call(&self, service: &str, first: &str, second: &str) {
        self.0.call3(&JsValue::NULL, &service.into(), &first.into(), &second.into()).ok();
    }

    /// Those that are not about the focus or the storage.
    pub fn fulfil(&self, request: &Request) {
        match request {
            Request::PickFile => self.call("pickFile", "", ""),
            Request::Download { name, text } => self.call("download", name, text),
            Request::DownloadPng { name, svg } => self.call("downloadPng", name, svg),
            Request::Copy(text) => self.call("copy", text, ""),
            Request::MakeLink { document, message } => self.call("makeLink", document, message),
            Request::OpenInSite { document, message } => self.call("openInSite", document, message),
            Request::OpenLesson(name) => self.call("openLesson", name, ""),
            Request::Tell(event, detail) => self.call("tell", event, detail),
            _ => {}
        }
    }
}
