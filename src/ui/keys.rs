//! Turns key presses into the editor's chords.

use super::{Handle, browser};
use web_sys::KeyboardEvent;

/// As in `Mod+Shift+z`. Shift is named only where it has not already changed the character.
fn chord(event: &KeyboardEvent) -> String {
    let key = match event.key() {
        key if key == " " => "Space".into(),
        key if key.len() == 1 => key.to_ascii_lowercase(),
        key => key,
    };
    let is_symbol = key.len() == 1 && !key.starts_with(|it: char| it.is_ascii_alphabetic());
    let modifiers = [
        (event.ctrl_key() || event.meta_key(), "Mod+"),
        (event.alt_key(), "Alt+"),
        (event.shift_key() && !is_symbol, "Shift+"),
    ];
    let held = modifiers.into_iter().filter(|(is_held, _)| *is_held).map(|(_, name)| name);
    held.chain([&*key]).collect()
}

/// `on_canvas` is false while a button or a field has the focus.
pub fn press(handle: &Handle, event: &KeyboardEvent, on_canvas: bool) {
    if event.is_composing() || event.default_prevented() || browser::is_within(event, "dialog") {
        return;
    }
    let chord = chord(event);
    let is_typing = browser::is_within(event, "input:not([type=checkbox]), textarea, select");
    if is_typing {
        if !["Escape", "Mod+Enter", "Mod+s", "Mod+o"].contains(&&*chord) {
            return;
        }
        // What was typed counts before the shortcut acts.
        if let (Some(field), Ok(change)) = (browser::target(event), web_sys::Event::new("change"))
            && chord != "Escape"
        {
            field.dispatch_event(&change).ok();
        }
    }
    let key = |editor: &mut crate::editor::Editor| match &*chord {
        "Escape" if is_typing => editor.leave_field(),
        _ => editor.key(&chord, on_canvas),
    };
    if handle.quietly(key) {
        event.prevent_default();
        handle.redraw();
    }
}

/// A chord as it is written on this system.
pub fn written(chord: &str) -> String {
    let platform = gloo::utils::window().navigator().platform().unwrap_or_default();
    let chord = chord.replace("Mod", if platform.contains("Mac") { "⌘" } else { "Ctrl" });
    match chord.rsplit_once('+').map_or(&*chord, |(_, key)| key).len() {
        1 => chord[..chord.len() - 1].to_string() + &chord[chord.len() - 1..].to_ascii_uppercase(),
        _ => chord,
    }
}
