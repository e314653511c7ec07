//! The views, storage and the element's API. Views draw what the editor says and decide nothing.
//!
//! Yew pairs unkeyed children from the last, so a `None` among them hands each earlier sibling its
//! neighbour's state and focus. An optional child is therefore an `if`, or ends in
//! `unwrap_or_default()`.

mod app;
mod bridge;
mod browser;
mod canvas;
mod controls;
mod handle;
mod keys;
mod store;
mod views;

pub use bridge::element::Lab;
pub use bridge::topology::Topology;

use crate::playback::Tone;
use handle::{Handle, Ui};

fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Warning => "warning",
        Tone::Bad => "bad",
    }
}

/// The class that colours one message wherever it is shown.
fn colour_class(message: crate::broker::MessageId) -> &'static str {
    ["m0", "m1", "m2", "m3", "m4", "m5"][message as usize % canvas::MESSAGE_COLOURS.len()]
}

fn aria(flag: bool) -> &'static str {
    if flag { "true" } else { "false" }
}
