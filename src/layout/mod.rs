//! Geometry: text widths, curves between boxes, room for labels, and automatic arrangement.

mod arrange;
mod columns;
mod curves;
mod grid;
pub mod outline;
mod ranks;
pub mod text;

pub use arrange::{Arc, arrange};
pub use curves::{Shape, curve_between, label_centre};
pub use grid::Grid;
