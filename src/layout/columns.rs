//! Orders and spaces a group of nodes, column by column.

use super::graph::{Arc, Graph};
use super::labels;
use super::ranks::Ranking;
use super::stacking::{Row, stack};
use crate::topology::sort_indexes;
use kurbo::{Point, Rect, Size, Vec2};

/// Leaves room for the status line under a node.
const ROW_GAP: f64 = 34.0;
/// Above a node that an arc leads down to, for that arc and its label.
const HEADROOM: f64 = 54.0;
const MIN_COLUMN_GAP: f64 = 64.0;
/// What a curve needs, besides its label, to get from one row to another.
const BEND: f64 = 40.0;
/// With more branches aside than this, each goes under its source, not under everything.
const FEW_BRANCHES: usize = 3;
const SWEEPS: usize = 3;

pub struct Board<'a> {
    pub graph: &'a Graph<'a>,
    pub ranking: Ranking,
    pub sizes: &'a [Size],
    /// Nodes of one group are ordered together. A group is named after one of its nodes.
    pub group: Vec<usize>,
    pub centres: Vec<Point>,
    /// Where each node would like to be, while its column is aligned.
    pub wishes: Vec<f64>,
}

impl Board<'_> {
    /// Makes these nodes a group and places it by itself. Returns the area that it covers.
    pub fn place(&mut self, nodes: &[usize]) -> Rect {
        for &node in nodes {
            self.group[node] = nodes[0];
        }
        let mut columns = self.columns(nodes);
        let branches = nodes.iter().filter(|&&node| self.is_branch(node)).count();
        for column in &columns {
            for &node in column.iter() {
                self.wishes[node] = 0.0;
            }
            self.stack(column);
        }
        let count = columns.len();
        for _ in 0..SWEEPS {
            for step in 0..2 * count {
                let with_left = step >= count;
                let at = if with_left { step - count } else { count - 1 - step };
                self.align(&mut columns[at], with_left, branches <= FEW_BRANCHES);
            }
        }
        if branches <= FEW_BRANCHES {
            self.sink_branches(&columns);
        }
        let width = self.spread(nodes, 0.0);
        Rect { x0: 0.0, x1: width, ..self.area(nodes) }
    }

    /// Sets the columns of these nodes side by side, flush left. Returns where they end.
    pub fn spread(&mut self, nodes: &[usize], mut left: f64) -> f64 {
        let (mut least, mut reversed) = (0.0, 0.0);
        for column in self.columns(nodes).iter().filter(|it| !it.is_empty()) {
            let (mut before, mut width, mut after) = (f64::max(least, reversed), 0.0, 0.0);
            reversed = 0.0;
            for &node in column {
                let mut lead = labels::room_before(self.graph, &self.ranking.column, node).width;
                let mut climb: f64 = 0.0;
                for arc in self.graph.arcs_to(node) {
                    if self.is_reversed(arc) {
                        reversed = reversed.max(arc.label.width + BEND);
                    } else if self.group[arc.from] == self.group[node] && !arc.is_aside() {
                        climb = climb.max((self.centres[arc.from].y - self.centres[node].y).abs());
                    }
                }
                if least > 0.0 {
                    lead += BEND + (climb / 6.0).min(240.0);
                }
                before = before.max(lead);
                width = f64::max(width, self.sizes[node].width);
                after = f64::max(after, labels::room_after(self.graph, node).width);
            }
            left += before;
            for &node in column.iter() {
                self.centres[node].x = left + self.sizes[node].width / 2.0;
            }
            left += width + after;
            least = MIN_COLUMN_GAP;
        }
        left
    }

    pub fn shift(&mut self, nodes: &[usize], by: Vec2) {
        for &node in nodes {
            self.centres[node] += by;
        }
    }

    /// Covers these nodes and the height of their labels.
    pub fn area(&self, nodes: &[usize]) -> Rect {
        let boxes = nodes.iter().map(|&node| {
            Rect::from_center_size(self.centres[node], (self.sizes[node].width, self.height(node)))
        });
        boxes.reduce(|all, one| all.union(one)).unwrap_or_default()
    }

    fn columns(&self, nodes: &[usize]) -> Vec<Vec<usize>> {
        let mut nodes = nodes.to_vec();
        let column = &self.ranking.column;
        sort_indexes(&mut nodes, &|node| column[node] as f64);
        nodes.chunk_by(|&a, &b| column[a] == column[b]).map(Vec::from).collect()
    }

    /// Lowers all that is off the main flow, until none of it is level with the column before it.
    fn sink_branches(&mut self, columns: &[Vec<usize>]) {
        let (mut low, mut depth, mut floor) = (Vec::new(), 0.0, f64::NEG_INFINITY);
        for column in columns {
            let before = std::mem::replace(&mut floor, f64::NEG_INFINITY);
            for &node in column {
                let area = self.area(&[node]);
                if self.ranking.band[node] == 0 {
                    floor = floor.max(area.y1);
                } else {
                    depth = f64::max(depth, before + ROW_GAP - area.y0);
                    low.push(node);
                }
            }
        }
        self.shift(&low, Vec2::new(0.0, depth));
    }

    fn is_branch(&self, node: usize) -> bool {
        let band = &self.ranking.band;
        self.graph.arcs_to(node).any(|arc| arc.is_aside() && band[arc.from] < band[node])
    }

    /// Whether this is the lower side of a retry loop, which runs from right to left.
    fn is_reversed(&self, arc: &Arc) -> bool {
        let column = &self.ranking.column;
        self.graph.incoming[arc.to].len() == 1
            && !arc.is_aside()
            && self.ranking.band[arc.to] > 0
            && column[arc.from] == column[arc.to] + 1
    }

    fn height(&self, node: usize) -> f64 {
        let before = labels::room_before(self.graph, &self.ranking.column, node).height;
        let labels = before.max(labels::room_after(self.graph, node).height);
        self.sizes[node].height.max(labels - ROW_GAP / 2.0)
    }

    /// Moves each node towards the middle of its neighbours on one side.
    fn align(&mut self, nodes: &mut [usize], with_left: bool, is_banded: bool) {
        let Ranking { column, band } = &self.ranking;
        for &node in nodes.iter() {
            let (mut sum, mut count) = (0.0, 0.0);
            for arc in self.graph.arcs_at(node).filter(|arc| !arc.is_aside()) {
                let other = arc.other(node);
                let is_on_side = column[arc.from] < column[arc.to] && (arc.to == node) == with_left;
                let pulls = if self.is_reversed(arc) {
                    arc.to == node
                } else {
                    is_on_side && band[other] <= band[node]
                };
                if pulls && self.group[other] == self.group[node] {
                    sum += self.centres[other].y;
                    count += 1.0;
                }
            }
            self.wishes[node] = if count > 0.0 { sum / count } else { self.centres[node].y };
        }
        sort_indexes(nodes, &|node| band[node] as f64);
        for &node in nodes.iter() {
            let sources = self.graph.arcs_to(node).filter(|arc| {
                arc.is_aside()
                    && band[arc.from] < band[node]
                    && self.group[arc.from] == self.group[node]
            });
            let under = sources.map(|arc| {
                if column[arc.from] == column[node] {
                    self.wishes[arc.from] + 1e-6
                } else {
                    self.centres[arc.from].y + self.sizes[arc.from].height + HEADROOM + ROW_GAP
                }
            });
            self.wishes[node] = under.reduce(f64::max).unwrap_or(self.wishes[node]);
        }
        sort_indexes(nodes, &|node| self.wishes[node]);
        if is_banded {
            sort_indexes(nodes, &|node| band[node] as f64);
        }
        self.stack(nodes);
    }

    /// Puts nodes near to their wishes. The main flow weighs most, so that it stays straight.
    fn stack(&mut self, column: &[usize]) {
        let mut rows = Vec::new();
        for &node in column {
            let half = self.height(node) / 2.0;
            let has_headroom =
                self.is_branch(node) || self.graph.arcs_to(node).any(|arc| self.is_reversed(arc));
            rows.push(Row {
                wish: self.wishes[node],
                above: half + if has_headroom { HEADROOM } else { 0.0 },
                below: half + ROW_GAP,
                weight: if self.ranking.band[node] > 0 { 1e-4 } else { 1.0 },
            });
        }
        for (&node, y) in column.iter().zip(stack(&rows)) {
            self.centres[node].y = y;
        }
    }
}
