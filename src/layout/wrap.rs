//! Wraps a tall island. Without its busiest nodes it falls into pieces, which are packed on both
//! sides of an aisle. Edges run along the aisle, from the hubs in front or to those behind.

use super::arrange::Piece;
use super::columns::Board;
use super::graph::{Arc, UNMARKED};
use crate::topology::sort_indexes;
use kurbo::{Point, Rect, Vec2};

const TALL: f64 = 1300.0;
const AISLE: f64 = 76.0;
const HUB_GAP: f64 = 130.0;
/// The edges of more hubs than this could not be told apart in one aisle.
const MAX_HUBS: usize = 5;
const MIN_HUB_EDGES: usize = 4;

#[derive(Default)]
struct Split {
    /// The hubs that fan out, and all that leads to them.
    front: Vec<usize>,
    /// The hubs that collect, and all that they lead to.
    behind: Vec<usize>,
    pieces: Vec<Vec<usize>>,
}

impl Board<'_> {
    /// `marks` is room to work in.
    pub fn wrap(&mut self, island: Piece, marks: &mut [usize]) -> Piece {
        let is_tall = island.area.height() > TALL.max(island.area.width());
        let split = if is_tall { self.split(&island.nodes, marks) } else { None };
        let Some(Split { front, behind, pieces }) = split else { return island };
        for &node in &island.nodes {
            self.group[node] = UNMARKED;
        }

        let pieces: Vec<Piece> = pieces.into_iter().map(|nodes| self.piece(nodes)).collect();
        let mut order: Vec<usize> = (0..pieces.len()).collect();
        // Pieces that start in the same column go together, so that no stack is wide for one.
        sort_indexes(&mut order, &|piece| {
            let columns = pieces[piece].nodes.iter().map(|&node| self.ranking.column[node]);
            -(columns.min().unwrap_or(0) as f64)
        });
        let Point { x: mut right, y: bottom } = self.pack(&pieces, &order, AISLE);

        let mut left = 0.0;
        if let Some(&hub) = front.first() {
            left = -HUB_GAP - self.place(&front).x1;
            self.shift(&front, Vec2::new(left, -self.centres[hub].y));
        }
        if let Some(&hub) = behind.first() {
            let area = self.place(&behind);
            let by = if self.graph.arcs_to(hub).any(Arc::is_aside) {
                Vec2::new(0.0, bottom + HUB_GAP - area.y0)
            } else {
                Vec2::new(right + HUB_GAP, -self.centres[hub].y)
            };
            self.shift(&behind, by);
            right = right.max(area.x1 + by.x);
        }
        let area = Rect { x0: left, x1: right, ..self.area(&island.nodes) };
        Piece { nodes: island.nodes, area, is_wrapped: true }
    }

    /// Takes out hubs, the busiest first, until no part is more than half of the island.
    fn split(&self, island: &[usize], marks: &mut [usize]) -> Option<Split> {
        let (graph, ranking) = (self.graph, &self.ranking);
        let edges = |node: usize| graph.incoming[node].len().max(graph.outgoing[node].len());
        let leads_on = |arc: &Arc| {
            (ranking.band[arc.from], ranking.column[arc.from])
                < (ranking.band[arc.to], ranking.column[arc.to])
        };
        let mut hubs = island.to_vec();
        sort_indexes(&mut hubs, &|node| -(edges(node) as f64));
        let mut in_order = island.to_vec();
        sort_indexes(&mut in_order, &|node| node as f64);
        let mut split = Split::default();
        for &hub in hubs.iter().take(MAX_HUBS).filter(|&&hub| edges(hub) >= MIN_HUB_EDGES) {
            for &node in island.iter() {
                marks[node] = UNMARKED;
            }
            for &node in split.front.iter().chain(&split.behind) {
                marks[node] = node;
            }
            let fans_out = graph.outgoing[hub].len() >= graph.incoming[hub].len();
            let away = |arc: &Arc, end| leads_on(arc) && (arc.to == end) == fans_out;
            let side = if fans_out { &mut split.front } else { &mut split.behind };
            side.extend(graph.flood(hub, hub, marks, &away));
            split.pieces = graph.parts(&in_order, marks);
            let parts = split.pieces.iter().chain([&split.front, &split.behind]);
            if parts.map(Vec::len).max().unwrap_or(0) <= island.len() / 2 {
                return Some(split);
            }
        }
        None
    }
}
