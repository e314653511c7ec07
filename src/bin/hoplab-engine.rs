//! The wasm that draws nothing: routing with no element, and the editor's jobs. `www/wasm.js` loads
//! it when either is first asked for.

use hoplab::jobs::Job;
use hoplab::ui;
use wasm_bindgen::prelude::*;

/// Gives the answer to a job, which is JSON.
#[wasm_bindgen(js_name = runJob)]
pub fn run_job(job: &str) -> Result<String, String> {
    Job::from_json(job).and_then(|job| job.work_out()).map_err(|cause| cause.to_string())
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
