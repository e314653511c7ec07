//! Everything that can be tested without a browser, in one binary so that it links once.

mod analysis_properties;
mod arranged;
mod broker;
mod cli;
mod cli_convert;
mod cli_examples;
mod cli_questions;
mod conformance;
mod corpus;
mod definitions;
mod editor;
mod explain;
mod findings;
mod focus;
mod formats;
mod frozen;

mod layers;
mod layout;
mod lessons;
mod living;
mod monkey;
mod opening;
mod playback;
mod routing;
mod support;
mod text_form;
mod why;
