//! What pointers and keys do on the canvas.

pub(super) mod inline;
pub(super) mod keyboard;
pub(super) mod pointer;
