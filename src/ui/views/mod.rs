//! The parts of the page around the canvas.

pub(super) mod compact;
pub(super) mod form;
pub(super) mod header;
pub(super) mod help;
pub(super) mod lesson;
pub(super) mod log;
pub(super) mod many_keys;
pub(super) mod panel;
pub(super) mod publish_bar;
pub(super) mod toolbars;
