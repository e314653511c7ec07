//! Turns key presses into chords, and those into messages.

use super::{Handle, Page, browser};
use crate::player::{self, ChromeMsg, FocusTarget};
use web_sys::KeyboardEvent;

/// The shortcuts that work in a field too.
const WHILE_TYPING: [&str; 3] = ["Mod+Enter", "Mod+s", "Mod+o"];

/// As in `Mod+Shift+z`. Shift is named only where it has not already changed the character.
fn chord(event: &KeyboardEvent) -> String {
    let key = match event.key() {
        key if key == " " => "Space".into(),
        key if key.len() == 1 => key.to_ascii_lowercase(),
        key => key,
    };
    let is_symbol = key.len() == 1 && !key.starts_with(|letter: char| letter.is_ascii_alphabetic());
    let modifiers = [
        (event.ctrl_key() || event.meta_key(), "Mod+"),
        (event.alt_key(), "Alt+"),
        (event.shift_key() && !is_symbol, "Shift+"),
    ];
    let held = modifiers.into_iter().filter(|(is_held, _)| *is_held).map(|(_, name)| name);
    held.chain([&*key]).collect()
}

/// `on_canvas` is false while a button or a field has the focus.
pub fn press<T: Page>(handle: &Handle<T>, event: &KeyboardEvent, on_canvas: bool) {
    if browser::is_composing(event)
        || event.default_prevented()
        || browser::is_within(event, "dialog")
    {
        return;
    }
    let chord = chord(event);
    let is_typing = browser::is_within(event, "input:not([type=checkbox]), textarea, select");
    let msg = if !is_typing {
        handle.read().key(&chord, on_canvas)
    } else if chord == "Escape" {
        Some(leave_field(handle.read().player()).into())
    } else if WHILE_TYPING.contains(&&*chord) {
        commit_field(event);
        handle.read().key(&chord, on_canvas)
    } else {
        None
    };
    if let Some(msg) = msg {
        event.prevent_default();
        handle.send(msg);
    }
}

/// Escape in a field closes its popup or, with none, returns to the canvas.
fn leave_field(player: &player::Player) -> player::Msg {
    if player.chrome().popup().is_some() {
        ChromeMsg::ClosePopup.into()
    } else {
        ChromeMsg::Focus(FocusTarget::Canvas).into()
    }
}

/// What was typed counts before a shortcut acts.
fn commit_field(event: &KeyboardEvent) {
    if let Some(field) = browser::target(event)
        && let Ok(change) = web_sys::Event::new("change")
    {
        field.dispatch_event(&change).ok();
    }
}

/// A chord as it is written on this system.
pub fn written(chord: &str) -> String {
    let platform = gloo::utils::window().navigator().platform().unwrap_or_default();
    let mut chord = chord.replace("Mod", if platform.contains("Mac") { "⌘" } else { "Ctrl" });
    let key_starts = chord.rfind('+').map_or(0, |plus| plus + 1);
    if chord.len() - key_starts == 1 {
        chord[key_starts..].make_ascii_uppercase();
    }
    chord
}
