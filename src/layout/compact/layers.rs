//! Places connected nodes in columns, from left to right.

use super::{Piece, Sheet};
use crate::layout::stacking::{Row, stack};
use crate::topology::sort_indexes;
use kurbo::Vec2;

/// The width in which edges bend from one row to another.
pub(super) const BEND: f64 = 24.0;
/// Before a node with no labels, so that its edge is more than an arrowhead.
pub(super) const MIN_LEAD: f64 = 12.0;
const SWEEPS: usize = 3;

/// Whose heights a node follows.
#[derive(Clone, Copy, PartialEq)]
enum Neighbours {
    None,
    Left,
    Right,
}

impl Sheet<'_> {
    /// Makes these nodes a piece.
    pub(super) fn place(&mut self, nodes: Vec<usize>) -> Piece {
        for &node in &nodes {
            self.piece[node] = nodes[0];
            self.centres[node].y = 0.0;
        }
        let mut columns = self.columns(&nodes);
        for column in &mut columns {
            self.align(column, Neighbours::None);
        }
        for _ in 0..SWEEPS.min(columns.len() - 1) {
            for column in &mut columns {
                self.align(column, Neighbours::Left);
            }
            for column in columns.iter_mut().rev() {
                self.align(column, Neighbours::Right);
            }
        }
        let mut left = 0.0;
        for column in &columns {
            let (lead, width) = self.widths(column);
            if left > 0.0 {
                left += BEND + (self.climb(column) / 8.0).min(60.0) + (MIN_LEAD - lead).max(0.0);
            }
            for &node in column {
                self.centres[node].x = left + lead + self.cells[node].body.width / 2.0;
            }
            left += lead + width;
        }
        let area = self.area(&nodes);
        self.shift(&nodes, Vec2::new(-area.x0, -area.y0));
        Piece { nodes, size: area.size(), lead: self.widths(&columns[0]).0 }
    }

    pub(super) fn columns(&self, nodes: &[usize]) -> Vec<Vec<usize>> {
        let mut nodes = nodes.to_vec();
        sort_indexes(&mut nodes, &|node| self.column[node] as f64);
        nodes.chunk_by(|&a, &b| self.column[a] == self.column[b]).map(Vec::from).collect()
    }

    /// The room that a column needs before its nodes, and from their left side on.
    pub(super) fn widths(&self, column: &[usize]) -> (f64, f64) {
        let mut lead: f64 = 0.0;
        let mut width: f64 = 0.0;
        for &node in column {
            let cell = self.cells[node];
            lead = lead.max(cell.margins.x0);
            width = width.max(cell.body.width + cell.margins.x1);
        }
        (lead, width)
    }

    /// The most that an edge into this column rises or falls.
    fn climb(&self, column: &[usize]) -> f64 {
        let mut climb: f64 = 0.0;
        for &node in column {
            for arc in self.graph.arcs_to(node) {
                if self.piece[arc.from] == self.piece[node] {
                    climb = climb.max((self.centres[arc.from].y - self.centres[node].y).abs());
                }
            }
        }
        climb
    }

    /// Orders a column by the mean height of each node's neighbours, and moves it towards them.
    fn align(&mut self, column: &mut [usize], neighbours: Neighbours) {
        for &node in column.iter() {
            if let Some(wish) = self.mean_height(node, neighbours) {
                self.centres[node].y = wish;
            }
        }
        sort_indexes(column, &|node| self.centres[node].y);
        let mut rows = Vec::new();
        for &node in column.iter() {
            let cell = self.cells[node];
            rows.push(Row {
                wish: self.centres[node].y,
                above: cell.body.height / 2.0 + cell.margins.y0,
                below: cell.body.height / 2.0 + cell.margins.y1 + self.limits.row_gap,
                weight: 1.0,
            });
        }
        for (&node, y) in column.iter().zip(stack(&rows)) {
            self.centres[node].y = y;
        }
    }

    fn mean_height(&self, node: usize, neighbours: Neighbours) -> Option<f64> {
        let mut sum = 0.0;
        let mut count = 0.0;
        for arc in self.graph.arcs_at(node) {
            let other = arc.other(node);
            let is_on_side = match neighbours {
                Neighbours::None => false,
                Neighbours::Left => self.column[other] < self.column[node],
                Neighbours::Right => self.column[other] > self.column[node],
            };
            if is_on_side && self.piece[other] == self.piece[node] {
                sum += self.centres[other].y;
                count += 1.0;
            }
        }
        (count > 0.0).then(|| sum / count)
    }
}
