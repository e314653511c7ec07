//! Reading and writing documents.

mod annotations;
mod authoring;
mod definitions;
mod frozen;
mod imports;
mod origins;
mod round_trips;
mod text_form;
