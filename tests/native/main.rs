//! Everything that can be tested without a browser, in one binary so that it links once.

mod broker;
mod cli;
mod conformance;
mod corpus;
mod editor;
mod formats;
mod gestures;
mod layers;
mod layout;
mod living;
mod playback;
mod routing;
mod support;
