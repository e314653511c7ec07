//! Arrangement, of bare graphs and of whole documents.

mod documents;
mod graphs;
