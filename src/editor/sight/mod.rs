//! Which part of the scene is on screen, selected or lit. None of it changes the document.

pub(super) mod focus;
pub(super) mod selection;
pub(super) mod spotlight;
pub(super) mod viewport;
