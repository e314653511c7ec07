//! The wasm that makes pictures: those of Export, and those that a site's build draws ahead. Their
//! layout would make the engine half as large again.

use hoplab::jobs::Job;
use hoplab::still::Still;
use wasm_bindgen::prelude::*;

/// Gives the answer to a job, which is JSON.
#[wasm_bindgen(js_name = runJob)]
pub fn run_job(job: &str) -> Result<String, String> {
    Job::from_json(job).and_then(|job| job.draw()).map_err(|cause| cause.to_string())
}

/// What `render` in `www/package/render.js` gives. The options are JSON.
#[wasm_bindgen]
pub fn render(source: &str, options: &str) -> Result<String, String> {
    Still::render(source, options).map(|still| still.html).map_err(|cause| cause.to_string())
}

fn main() {}
