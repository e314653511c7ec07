//! The arrangement for a tangle, whose flow has no direction to read it in: a table, in which what
//! is joined is near. It is found by simulated annealing, with a fixed seed.

use super::Cell;
use crate::layout::graph::{Arc, Graph};
use crate::layout::ranks;
use crate::topology::sort_indexes;
use kurbo::Point;

/// The width that a column is expected to take, with its gap.
const PITCH: f64 = 240.0;
/// Between two columns, at the least and where there is room, and between two rows.
const COLUMN_GAPS: (f64, f64) = (44.0, 80.0);
const ROW_GAP: f64 = 34.0;
const MIN_COLUMNS: usize = 3;
const STEPS: u32 = 20_000;
const CROSSING: f64 = 1.5;

/// A column and a row.
type Spot = (i32, i32);

/// Whether these nodes are joined in more ways, and more deeply, than columns can show in this width.
pub fn is_tangle(nodes: usize, arcs: &[Arc], width: f64) -> bool {
    let columns = (width / PITCH) as usize;
    if columns < MIN_COLUMNS || pairs(nodes, arcs).len() <= nodes {
        return false;
    }
    ranks::rank(&Graph::new(nodes, arcs)).column.iter().any(|&column| column >= columns)
}

/// The centre of each node. Sizes do not decide who goes where, so one that grows displaces none.
pub fn arrange(cells: &[Cell], arcs: &[Arc], width: f64) -> Vec<Point> {
    let columns = ((width / PITCH) as usize).max(MIN_COLUMNS);
    let spots = anneal(cells.len(), &pairs(cells.len(), arcs), columns);
    let extents: Vec<_> = cells.iter().map(|cell| cell.around(Point::ZERO)).collect();
    let mut widths = vec![0.0_f64; columns];
    let mut heights = vec![0.0; cells.len()];
    for (extent, &(column, row)) in extents.iter().zip(&spots) {
        widths[column as usize] = extent.width().max(widths[column as usize]);
        heights[row as usize] = (extent.height() + ROW_GAP).max(heights[row as usize]);
    }
    let spare = (width - widths.iter().sum::<f64>()) / columns as f64;
    widths.iter_mut().for_each(|it| *it += spare.clamp(COLUMN_GAPS.0, COLUMN_GAPS.1));
    let middle = |sizes: &[f64], at: i32| {
        sizes[..at as usize].iter().sum::<f64>() + sizes[at as usize] / 2.0
    };
    let mut centres = Vec::new();
    for (extent, &(column, row)) in extents.iter().zip(&spots) {
        let centre = Point::new(middle(&widths, column), middle(&heights, row));
        centres.push(centre - extent.center().to_vec2());
    }
    centres
}

/// The nodes that are joined, each pair once and in order.
fn pairs(nodes: usize, arcs: &[Arc]) -> Vec<(usize, usize)> {
    let mut numbers: Vec<usize> =
        arcs.iter().map(|arc| arc.from.min(arc.to) * nodes + arc.from.max(arc.to)).collect();
    sort_indexes(&mut numbers, &|number| number as f64);
    numbers.dedup();
    let pairs = numbers.into_iter().map(|number| (number / nodes, number % nodes));
    pairs.filter(|(one, other)| one != other).collect()
}

/// Swaps two nodes at a time: always for the better, and ever more rarely for the worse.
fn anneal(nodes: usize, pairs: &[(usize, usize)], columns: usize) -> Vec<Spot> {
    // The spots beyond the nodes' are empty.
    let count = nodes.next_multiple_of(columns);
    let mut spots: Vec<Spot> =
        (0..count).map(|at| ((at % columns) as i32, (at / columns) as i32)).collect();
    let mut seed = 1_u32;
    let mut random = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        f64::from(seed) / (f64::from(u32::MAX) + 1.0)
    };
    for step in 0..STEPS {
        let moved = [random(), random()].map(|share| (share * count as f64) as usize);
        let before = cost(&spots, pairs, moved);
        spots.swap(moved[0], moved[1]);
        let heat = 1.0 - f64::from(step) / f64::from(STEPS);
        if cost(&spots, pairs, moved) - before > 9.0 * heat * random() * random() {
            spots.swap(moved[0], moved[1]);
        }
    }
    spots
}

/// How hard the lines of these two nodes are to follow.
fn cost(spots: &[Spot], pairs: &[(usize, usize)], nodes: [usize; 2]) -> f64 {
    let mut cost = 0.0;
    for &(one, other) in pairs {
        if !nodes.contains(&one) && !nodes.contains(&other) {
            continue;
        }
        let (start, end) = (spots[one], spots[other]);
        cost += match ((start.0 - end.0).abs(), (start.1 - end.1).abs()) {
            (1, 0) | (0, 1) => 1.0,
            (1, 1) => 1.5,
            (1, 2) => 2.5,
            (2, 1) => 4.0,
            // A straight line would run through the nodes in between.
            (across, down) => f64::from(5 + 2 * across + down),
        };
        for &(third, fourth) in pairs {
            let (from, to) = (spots[third], spots[fourth]);
            if is_between(start, end, from, to) && is_between(from, to, start, end) {
                cost += CROSSING;
            }
        }
    }
    cost
}

/// Whether the line through `start` and `end` has the other two spots on its two sides.
fn is_between(start: Spot, end: Spot, one: Spot, other: Spot) -> bool {
    let side = |(x, y): Spot| (end.0 - start.0) * (y - start.1) - (end.1 - start.1) * (x - start.0);
    side(one) * side(other) < 0
}
