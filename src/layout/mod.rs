//! Geometry: text widths, curves between boxes, room for labels, and automatic arrangement.

mod arrange;
mod columns;
mod curves;
mod detours;
mod edges;
mod graph;
mod grid;
mod labels;
mod listing;
pub mod outline;
mod ranks;
pub mod text;
mod wrap;

pub use arrange::arrange;
pub use curves::{Curve, Shape};
pub use edges::lay_edges;
pub use graph::{Arc, Flow};
pub use grid::Grid;
pub use listing::list;
