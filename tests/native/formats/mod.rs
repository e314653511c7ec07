//! Reading and writing documents.

mod definitions;
mod frozen;
mod round_trips;
pub mod text_form;
