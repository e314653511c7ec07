//! Arranges a graph from left to right, and packs its islands into the shape of a screen.

use super::columns::Board;
use super::graph::{Arc, Graph, UNMARKED};
use super::ranks;
use crate::topology::sort_indexes;
use kurbo::{Point, Rect, Size, Vec2};

const STACK_GAP: f64 = 110.0;
const ISLAND_GAP: f64 = 40.0;
const SCREEN_RATIO: f64 = 1.7;
/// A diagram this short reads best as one stack.
const MIN_STACK_HEIGHT: f64 = 800.0;
/// Islands up to this size keep the order of the document, which is often that of their names.
const SMALL_ISLAND: usize = 12;

/// Nodes that have been placed, and now move as one.
pub struct Piece {
    pub nodes: Vec<usize>,
    pub area: Rect,
    /// It has columns of its own, which its neighbours in a stack do not share.
    pub is_wrapped: bool,
}

/// The centre of each node.
pub fn arrange(sizes: &[Size], arcs: &[Arc]) -> Vec<Point> {
    let (count, graph) = (sizes.len(), &Graph::new(sizes.len(), arcs));
    let mut board = Board {
        graph,
        ranking: ranks::rank(graph),
        sizes,
        group: vec![UNMARKED; count],
        centres: vec![Point::ZERO; count],
        wishes: vec![0.0; count],
    };
    let mut nodes: Vec<usize> = graph.nodes().collect();
    sort_indexes(&mut nodes, &|node| board.ranking.band[node] as f64);
    let mut marks = vec![UNMARKED; count];
    let mut islands = Vec::new();
    for island in graph.parts(&nodes, &mut marks) {
        let piece = board.piece(island);
        islands.push(board.wrap(piece, &mut marks));
    }
    let mut order: Vec<usize> = (0..islands.len()).collect();
    sort_indexes(&mut order, &|island| match islands[island].nodes.len() {
        1 => 1.0,
        ..=SMALL_ISLAND => 0.0,
        size => -(size as f64),
    });
    board.pack(&islands, &order, 0.0);
    board.centres
}

impl Board<'_> {
    pub fn piece(&mut self, nodes: Vec<usize>) -> Piece {
        Piece { area: self.place(&nodes), nodes, is_wrapped: false }
    }

    /// Puts pieces into stacks of about one height, side by side. Those of one stack share their
    /// columns. An `aisle` is a gap of that height across the middle of all stacks, at y = 0.
    /// Returns the bottom right corner.
    pub fn pack(&mut self, pieces: &[Piece], order: &[usize], aisle: f64) -> Point {
        let room = |piece: usize| pieces[piece].area.height() + ISLAND_GAP;
        let (mut total, mut covered, mut tallest) = (0.0, 0.0, MIN_STACK_HEIGHT);
        for &piece in order {
            total += room(piece);
            covered += room(piece) * (pieces[piece].area.width() + STACK_GAP);
            tallest = tallest.max(room(piece));
        }
        let mut stacks = (total / (covered / SCREEN_RATIO).sqrt().max(tallest)).round().max(1.0);
        let (mut rest, mut left, mut bottom) = (order, 0.0, 0.0);
        while !rest.is_empty() {
            let (mut count, mut height) = (1, room(rest[0]));
            while count < rest.len() && height + room(rest[count]) / 2.0 <= total / stacks {
                height += room(rest[count]);
                count += 1;
            }
            total -= height;
            stacks = (stacks - 1.0).max(1.0);
            let (stack, others) = rest.split_at(count);
            rest = others;

            let (mut above, mut top) = (0, 0.0);
            while aisle > 0.0 && above + 1 < count && room(stack[above]) / 2.0 - top < height / 2.0
            {
                top -= room(stack[above]);
                above += 1;
            }
            let (mut aligned, mut right) = (Vec::new(), left);
            top -= (aisle - ISLAND_GAP).max(0.0) / 2.0 - ISLAND_GAP / 2.0;
            for (row, &piece) in stack.iter().enumerate() {
                let Piece { nodes, area, is_wrapped } = &pieces[piece];
                top += if row == above { (aisle - ISLAND_GAP).max(0.0) } else { 0.0 };
                self.shift(nodes, Vec2::new(left - area.x0, top - area.y0));
                top += room(piece);
                right = f64::max(right, left + area.width());
                if !is_wrapped {
                    aligned.extend_from_slice(nodes);
                }
            }
            left = right.max(self.spread(&aligned, left)) + STACK_GAP;
            bottom = f64::max(bottom, top - ISLAND_GAP);
        }
        Point::new(left - STACK_GAP, bottom)
    }
}
