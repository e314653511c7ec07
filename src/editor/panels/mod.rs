//! What the tabs, the dialogs and the publish bar hold, in the terms of `form`.

pub(super) mod composer;
pub(super) mod dialogs;
pub(super) mod inspector;
pub(super) mod problems;
pub(super) mod text_tab;
pub(super) mod why;
