//! Arranges a graph from left to right, and packs its islands into the shape of a screen.

use super::columns::Graph;
use super::ranks;
use kurbo::{Point, Rect, Size, Vec2};

const ISLAND_GAP: Vec2 = Vec2::new(110.0, 50.0);
const SCREEN_RATIO: f64 = 1.6;
/// A diagram this short reads best as one stack.
const MIN_STACK_HEIGHT: f64 = 700.0;

/// An edge, between indexes into the list of nodes.
pub struct Arc {
    pub from: usize,
    pub to: usize,
    /// The room that its labels take.
    pub label: Size,
    /// Its ends may share a column.
    pub beside: bool,
}

impl Arc {
    pub(super) fn other(&self, end: usize) -> usize {
        if end == self.from { self.to } else { self.from }
    }
}

/// The centre of each node.
pub fn arrange(sizes: &[Size], arcs: &[Arc]) -> Vec<Point> {
    let incident = ranks::incident(sizes.len(), arcs);
    let ranking = ranks::rank(arcs, &incident);
    let graph = Graph { sizes, arcs, incident: &incident, column: &ranking.column };
    let mut centres = vec![Point::ZERO; sizes.len()];
    let mut islands: Vec<(Rect, &[usize])> = ranking
        .islands
        .iter()
        .map(|nodes| (graph.place(nodes, &mut centres), &nodes[..]))
        .collect();
    islands.sort_by_key(|(_, nodes)| std::cmp::Reverse(nodes.len()));

    let room = |area: &Rect| area.size().to_vec2() + ISLAND_GAP;
    let total: f64 = islands.iter().map(|(area, _)| room(area).x * room(area).y).sum();
    let tallest = islands.iter().map(|(area, _)| area.height()).fold(MIN_STACK_HEIGHT, f64::max);
    let stack_height = (total / SCREEN_RATIO).sqrt().max(tallest);
    let (mut corner, mut stack_width) = (Point::ZERO, 0.0);
    for (area, nodes) in islands {
        if corner.y > 0.0 && corner.y + area.height() > stack_height {
            (corner, stack_width) = (Point::new(corner.x + stack_width, 0.0), 0.0);
        }
        nodes.iter().for_each(|&node| centres[node] += corner - area.origin());
        corner.y += room(&area).y;
        stack_width = f64::max(stack_width, room(&area).x);
    }
    centres
}
