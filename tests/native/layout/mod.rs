//! Arrangement, of bare graphs and of whole documents.

mod documents;
mod graphs;
mod groups;
mod pictures;
mod reading;
mod shapes;
