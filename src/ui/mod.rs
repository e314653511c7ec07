//! The views, and the bridge to `www/`. Views read the state, send messages, and decide nothing.
//!
//! Yew pairs unkeyed children from the last, so a `None` among them hands each earlier sibling its
//! neighbour's state and focus. An optional child is therefore an `if`, or ends in
//! `unwrap_or_default()`.

mod app;
mod bridge;
mod browser;
mod canvas;
mod compact;
mod controls;
mod editor;
mod handle;
mod keys;
mod page;
mod store;
pub mod styles;
mod teller;
mod views;

pub use bridge::{Host, Lab, Topology, options};
pub use handle::Handle;
pub use page::Page;
pub use store::{BrowserStore, LargeTexts};

use crate::broker::MessageId;
use crate::playback::Tone;
use yew::{Callback, MouseEvent};

/// A callback that sends one message.
fn click<M: Clone + 'static>(send: &Callback<M>, msg: impl Into<M>) -> Callback<MouseEvent> {
    /// Compiled once for each type of message, not for each type that converts to it.
    fn sending<M: Clone + 'static>(send: &Callback<M>, msg: M) -> Callback<MouseEvent> {
        send.reform(move |_| msg.clone())
    }
    sending(send, msg.into())
}

fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Warning => "warning",
        Tone::Bad => "bad",
    }
}

/// The class that colours one message wherever it is shown.
fn colour_class(message: MessageId) -> &'static str {
    ["m0", "m1", "m2", "m3", "m4", "m5"][message as usize % canvas::MESSAGE_COLOURS.len()]
}

fn aria(flag: bool) -> &'static str {
    if flag { "true" } else { "false" }
}
