//! The `?` sheet.

use super::Ui;
use crate::editor::actions::{ACTIONS, MOVEMENT_KEYS};
use crate::editor::dialogs::HELP;
use crate::ui::keys;
use yew::{Html, html};

const GESTURES: [(&str, &str); 10] = [
    ("Add", "Click a palette button, or drag it onto the canvas."),
    ("Bind", "Drag from a node's round handle to another node, or to empty canvas for a new one."),
    (
        "Divert",
        "Drag from the dashed handle below a node, for an alternate or a dead-letter route.",
    ),
    ("Send", "Press a producer's ▶. With Shift, it sends a burst."),
    ("Rename", "Double-click or double-tap a name, a key or a note."),
    ("Select several", "Shift-click, Shift-drag, or turn on the dashed square."),
    (
        "Group",
        "Select nodes, then “Make a group” in Inspect. Double-click a group to open or close it.",
    ),
    ("Note", "Press “Add a note” in Inspect. It is tied to the selected node, if there is one."),
    ("Pan", "Drag the canvas, or scroll."),
    ("Zoom", "Pinch, or scroll with Ctrl held."),
];

pub fn view(ui: Ui) -> Option<Html> {
    ui.popups().dialog(HELP, "Help and keys", || {
        let gestures = GESTURES.map(|(name, how)| html! { <><dt>{name}</dt><dd>{how}</dd></> });
        let shortcuts =
            ACTIONS.iter().filter_map(|(_, label, keys)| Some((*label, *keys.first()?)));
        let shortcuts = MOVEMENT_KEYS.into_iter().chain(shortcuts).map(|(label, chord)| {
            html! { <div><dt>{label}</dt><dd><kbd>{keys::written(chord)}</kbd></dd></div> }
        });
        html! {
            <>
                <dl class="facts gestures">{for gestures}</dl>
                <h3>{"Keys"}</h3>
                <dl class="shortcuts">{for shortcuts}</dl>
            </>
        }
    })
}
