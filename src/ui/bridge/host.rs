//! What the page's JavaScript does for the wasm. `www/services.js` implements it.

use wasm_bindgen::prelude::*;

/// Declares each method for Rust and for TypeScript from the same words, so that they cannot differ.
macro_rules! host {
    ($($(#[$doc:meta])* fn $name:ident as $js_name:ident($($argument:ident),*);)*) => {
        #[wasm_bindgen]
        extern "C" {
            /// See the module. Every argument is a string.
            #[wasm_bindgen(typescript_type = "Host")]
            #[derive(Clone, PartialEq)]
            pub type Host;

            $(
                $(#[$doc])*
                #[wasm_bindgen(method, js_name = $js_name)]
                pub fn $name(this: &Host, $($argument: &str),*);
            )*
        }

        #[wasm_bindgen(typescript_custom_section)]
        const HOST: &str = concat!(
            "export interface Host {\n",
            $(stringify!($js_name), "(", $(stringify!($argument), ": string, ",)* "): unknown;\n",)*
            "}"
        );
    };
}

host! {
    /// The diagram is drawn and usable.
    fn ready as ready();
    /// The dots of a script's message have landed. `reach` is JSON.
    fn landed as landed(ticket, reach);
    /// Keeps a message's body for the events that follow, and forgets those of higher numbers.
    fn keep_body as keepBody(number, body);
    /// Keeps a message in the same way. `fields` is JSON, and `body` the number of its body.
    fn keep_message as keepMessage(number, fields, body);
    /// Dispatches an event on the element. `detail` is JSON, and gets the message of this number.
    fn tell as tell(name, detail, number);
    /// Opens the site, on this document.
    fn open_in_site as openInSite(document);
    /// Lets the user choose a file to open.
    fn pick_file as pickFile();
    /// Saves a file.
    fn download as download(name, text);
    /// Saves a picture of this SVG.
    fn download_png as downloadPng(name, svg);
    /// Writes to the clipboard.
    fn copy as copy(text);
    /// Answers by calling the editor's `takeLink`.
    fn make_link as makeLink(document, message, focus);
    /// Has the `engine` or the `painter` run a job, which is JSON. Answers by calling the editor's `takeAnswer`.
    fn run_job as runJob(ticket, runner, job);
    /// Visits the lesson, the example or the diagram that a link has after its `#`.
    fn open_fragment as openFragment(fragment);
    /// Puts this after the `#` of the page's address.
    fn show_fragment as showFragment(fragment);
}
