//! The arrangement in rows, for what is too large to be roomy. It keeps to a given width, and is
//! as low as it can be.
//!
//! Every label has its place in front of the node that its edge leads to. So a node and its words
//! are one [`Cell`], and cells that do not touch have no text that does.

mod edges;
mod lanes;
mod layers;
mod maze;
pub mod mesh;
mod packing;
mod straight;
mod wrapping;

pub use edges::{label_rooms, lay_edges};

use super::graph::{Arc, Graph, UNMARKED};
use super::ranks;
use crate::topology::sort_indexes;
use kurbo::{Insets, Point, Rect, Size, Vec2};

/// A node, with the room that its labels, chips and small print take around it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    /// That of the node itself.
    pub body: Size,
    /// What is around it.
    pub margins: Insets,
}

impl Cell {
    /// All that it covers when its node's centre is here.
    pub fn around(self, centre: Point) -> Rect {
        Rect::from_center_size(centre, self.body) + self.margins
    }
}

/// What an arrangement has to keep to.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// It is wider only if one cell is. It is higher if it must be.
    pub room: Size,
    /// Between two cells of a column.
    pub row_gap: f64,
    /// Edges come from outside or go there, so islands must not stand in one another's way.
    pub is_list: bool,
}

/// Nodes that have been placed from the origin, and now move as one.
struct Piece {
    nodes: Vec<usize>,
    size: Size,
    /// The room in front of its first column.
    lead: f64,
}

/// The arrangement, while it is made.
struct Sheet<'a> {
    graph: &'a Graph<'a>,
    cells: &'a [Cell],
    limits: Limits,
    column: Vec<usize>,
    /// The piece that each node is in, which is named after one of its nodes.
    piece: Vec<usize>,
    centres: Vec<Point>,
    /// Room to work in.
    marks: Vec<usize>,
}

/// The centre of each node.
pub fn arrange(cells: &[Cell], arcs: &[Arc], limits: Limits) -> Vec<Point> {
    let count = cells.len();
    let graph = &Graph::new(count, arcs);
    let mut sheet = Sheet {
        graph,
        cells,
        limits,
        column: ranks::rank(graph).column,
        piece: vec![UNMARKED; count],
        centres: vec![Point::ZERO; count],
        marks: vec![UNMARKED; count],
    };
    let nodes: Vec<usize> = graph.nodes().collect();
    let mut islands = Vec::new();
    for mut island in graph.parts(&nodes, &mut vec![UNMARKED; count]) {
        sort_indexes(&mut island, &|node| node as f64);
        islands.push(sheet.place_island(island));
    }
    let corners = packing::pack(&islands, limits);
    for (island, corner) in islands.iter().zip(corners) {
        sheet.shift(&island.nodes, corner.to_vec2());
    }
    sheet.centres
}

impl Sheet<'_> {
    fn shift(&mut self, nodes: &[usize], by: Vec2) {
        for &node in nodes {
            self.centres[node] += by;
        }
    }

    fn area(&self, nodes: &[usize]) -> Rect {
        let areas = nodes.iter().map(|&node| self.cells[node].around(self.centres[node]));
        areas.reduce(|all, one| all.union(one)).unwrap_or_default()
    }
}
