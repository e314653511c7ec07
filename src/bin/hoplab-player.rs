//! The wasm of a compact diagram, and of routing with no element. `www/wasm.js` loads it.

use hoplab::player::{Mode, Model, Msg, Player};
use hoplab::ui::{self, Handle, Host, Lab};
use wasm_bindgen::prelude::*;
use web_sys::Element;

/// Shows a document in either form. `site` is the address of the site, or empty.
#[wasm_bindgen(js_name = mountPlayer)]
pub fn mount_player(
    root: Element,
    host: Host,
    site: String,
    source: &str,
    autoplays: bool,
) -> Result<Lab, String> {
    let mut player = Player::new(ui::options(Mode::Compact, site, autoplays));
    if let Some(cause) = player.try_update(Msg::Load(source.into())).failure {
        return Err(cause.to_string());
    }
    Ok(Lab::mount(root, host, Handle::new(player)))
}

/// What `load` in `www/hoplab.js` gives. Messages and answers are JSON.
#[wasm_bindgen]
pub struct Topology(ui::Topology);

#[wasm_bindgen]
impl Topology {
    /// Reads a document in either form.
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str, vhost: Option<String>) -> Result<Topology, String> {
        ui::Topology::new(source, vhost).map(Topology).map_err(|cause| cause.to_string())
    }

    /// Where one message goes, and why.
    pub fn route(&self, message: &str) -> Result<String, String> {
        self.0.route(message).map_err(|cause| cause.to_string())
    }

    /// The keys come as UTF-8, since the glue copies a string one character at a time.
    #[wasm_bindgen(js_name = routeKeys)]
    pub fn route_keys(&self, exchange: &str, keys: &[u8]) -> Result<String, String> {
        self.0.route_keys(exchange, keys).map_err(|cause| cause.to_string())
    }
}

fn main() {}
