//! Reading and writing documents.

mod definitions;
mod frozen;
mod round_trips;
mod text_form;
