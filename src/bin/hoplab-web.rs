//! The wasm that `www/hoplab.js` loads. All that it exports is in `hoplab::ui`.

use hoplab as _;

fn main() {}
