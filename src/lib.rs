//! Hoplab, a playground for RabbitMQ routing. `docs/architecture.md` is the map of this crate.
//!
//! Each module uses only those declared before it. All but `ui` know no browser, clock, file or
//! source of randomness.

pub mod topology;

pub mod routing;

pub mod explain;

pub mod broker;

pub mod document;

pub mod analysis;

pub mod layout;

pub mod formats;

pub mod playback;

pub mod scene;

pub mod export;

pub mod form;

pub mod player;

pub mod library;

pub mod editor;

#[cfg(feature = "web")]
pub mod ui;
