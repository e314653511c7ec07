//! Packs islands like masonry: each goes where the wall is lowest, across as many columns as it needs.

use super::{Limits, Piece};
use crate::topology::sort_indexes;
use kurbo::{Point, Size};

const MAX_COLUMNS: usize = 12;
/// Between two islands that are side by side.
const GAP: f64 = 22.0;
/// More columns look less tidy, so they have to show the diagram this much larger.
const WORTHWHILE: f64 = 1.06;
/// Room to spare is no gain beyond this, since a diagram is not blown up.
const ENOUGH: f64 = 1.15;

/// The top left corner of each island.
pub(super) fn pack(islands: &[Piece], limits: Limits) -> Vec<Point> {
    if limits.is_list {
        return list(islands, limits);
    }
    let mut order: Vec<usize> = (0..islands.len()).collect();
    // Large ones first. Among those of about one size, the document's order is often that of the names.
    sort_indexes(&mut order, &|island| -f64::from(islands[island].nodes.len().ilog2()));
    let mut best = (0.0, Vec::new());
    for columns in 1..=MAX_COLUMNS {
        let (corners, size) = pack_into(columns, islands, &order, limits);
        let by_width = (limits.room.width / size.width).max(1.0);
        let scale = by_width.min(limits.room.height / size.height).min(ENOUGH);
        let begins_to_fit = scale >= 1.0 && best.0 < 1.0;
        if columns == 1 || scale > best.0 * WORTHWHILE || begins_to_fit {
            best = (scale, corners);
        }
    }
    best.1
}

/// One under another. Their nodes line up behind their labels, as far as the width allows.
fn list(islands: &[Piece], limits: Limits) -> Vec<Point> {
    let lead = islands.iter().map(|island| island.lead).fold(0.0, f64::max);
    let mut corners = Vec::new();
    let mut top = 0.0;
    for island in islands {
        let left = (lead - island.lead).min(limits.room.width - island.size.width).max(0.0);
        corners.push(Point::new(left, top));
        top += island.size.height + limits.row_gap;
    }
    corners
}

fn pack_into(
    columns: usize,
    islands: &[Piece],
    order: &[usize],
    limits: Limits,
) -> (Vec<Point>, Size) {
    let widest = islands.iter().map(|island| island.size.width).fold(0.0, f64::max);
    let pitch = ((limits.room.width + GAP) / columns as f64).min(widest + GAP);
    let mut bottoms = vec![0.0; columns];
    let mut corners = vec![Point::ZERO; islands.len()];
    let mut size = Size::ZERO;
    for &index in order {
        let island = &islands[index];
        let span = (((island.size.width + GAP - 0.01) / pitch).ceil() as usize).clamp(1, columns);
        let mut lowest = (0, f64::INFINITY);
        for first in 0..=columns - span {
            let top = bottoms[first..first + span].iter().copied().fold(0.0, f64::max);
            if top < lowest.1 {
                lowest = (first, top);
            }
        }
        let (first, top) = lowest;
        corners[index] = Point::new(first as f64 * pitch, top);
        let bottom = top + island.size.height;
        let rows_apart = if island.nodes.len() > 2 { 3.5 } else { 2.0 };
        bottoms[first..first + span].fill(bottom + rows_apart * limits.row_gap);
        size.width = size.width.max(corners[index].x + island.size.width);
        size.height = size.height.max(bottom);
    }
    (corners, size)
}
