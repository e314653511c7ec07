//! Where the wasm meets the JavaScript of `www/`: what each calls of the other.

pub(super) mod element;
pub(super) mod host;
pub(super) mod topology;
