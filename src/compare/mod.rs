//! What a change does to messages: exact questions about all keys and headers at once.
//!
//! Only the command line and the engine's wasm may reach this, or the page's download grows.

pub mod search;
