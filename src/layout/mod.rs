//! Geometry: text widths, curves between boxes, room for labels, and automatic arrangement.

mod arrange;
mod bends;
mod branches;
mod columns;
pub mod compact;
mod curves;
mod detours;
mod edges;
mod graph;
mod grid;
mod labels;
pub mod outline;
mod ranks;
mod stacking;
pub mod text;
mod wrap;

pub use arrange::arrange;
pub use curves::{Curve, Shape};
pub use edges::{Laid, lay_edges};
pub use graph::{Arc, Flow};
pub use grid::Grid;
