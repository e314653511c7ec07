//! The style sheets of the shadow root. The player's wasm lacks the rules that only an editor needs.

macro_rules! sheets {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../www/styles/", $name, ".css"))),*) };
}

/// For a compact diagram.
pub const PLAYER: &str = sheets!("theme", "controls", "frame", "canvas", "panel", "why", "embed");

/// The same, with the editor's own rules after the sheet that they add to.
pub const EDITOR: &str = sheets!(
    "theme",
    "controls",
    "frame",
    "editor/frame",
    "canvas",
    "editor/canvas",
    "panel",
    "editor/panel",
    "why",
    "embed",
    "editor/embed"
);
