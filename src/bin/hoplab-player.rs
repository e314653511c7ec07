//! The wasm of a compact diagram. `www/wasm.js` loads it.

use hoplab::player::{Mode, Model, Msg, Options, Player};
use hoplab::ui::{self, Handle, Host, Lab};
use wasm_bindgen::prelude::*;
use web_sys::Element;

/// Shows a document in either form. `site` is the address of the site, or empty. The room is that
/// of the picture that it takes the place of, or zero.
#[wasm_bindgen(js_name = mountPlayer)]
pub fn mount_player(
    root: Element,
    host: Host,
    site: String,
    source: &str,
    autoplays: bool,
    room_width: f64,
    room_height: f64,
) -> Result<Lab, String> {
    let first_room = (room_width > 0.0).then(|| (room_width, room_height).into());
    let options = Options { first_room, ..ui::options(Mode::Compact, site, autoplays) };
    let mut player = Player::new(options);
    if let Some(cause) = player.try_update(Msg::Load(source.into())).failure {
        return Err(cause.to_string());
    }
    Ok(Lab::mount(root, host, Handle::new(player)))
}

/// The style sheet of the shadow root.
#[wasm_bindgen]
pub fn styles() -> String {
    ui::styles::player()
}

fn main() {}
