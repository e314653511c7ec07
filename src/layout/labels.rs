//! Where labels go. As a rule they are stacked in front of the node that their edges lead to.
//! The arrangement keeps that room free, and `edges` then leads each edge through its label.

use super::graph::{Arc, Graph};
use super::{Curve, Grid};
use crate::topology::sort_indexes;
use kurbo::{Point, Rect, Size};

/// Where more edges than this meet, a label is better read at its source.
const CROWD: usize = 6;
/// The height that an edge with no label takes in a stack.
const BARE: f64 = 12.0;
const AFTER_SOURCE: f64 = 12.0;

fn is_at_source(graph: &Graph, arc: &Arc) -> bool {
    !arc.is_aside() && graph.incoming[arc.to].len() > CROWD && graph.outgoing[arc.from].len() == 1
}

/// The size of the stack of these arcs' labels, and how far from their target it ends.
fn stack(graph: &Graph, arcs: &[usize]) -> (Size, f64) {
    let mut size = Size::ZERO;
    for label in arcs.iter().map(|&arc| graph.arcs[arc].label) {
        size = Size::new(size.width.max(label.width), size.height + label.height.max(BARE));
    }
    match (size.width > 0.0, arcs.len()) {
        (false, _) => (Size::ZERO, 0.0),
        (true, 1) => (size, 14.0),
        (true, _) => (size, 28.0 + (size.height / 6.0).min(120.0)),
    }
}

fn stacked_at(graph: &Graph, node: usize, arrives: &dyn Fn(&Arc) -> bool) -> Vec<usize> {
    let mut arcs = graph.incoming[node].clone();
    arcs.retain(|&arc| arrives(&graph.arcs[arc]) && !is_at_source(graph, &graph.arcs[arc]));
    arcs
}

pub fn room_before(graph: &Graph, column: &[usize], node: usize) -> Size {
    let (size, run) =
        stack(graph, &stacked_at(graph, node, &|arc| column[arc.from] < column[node]));
    size + Size::new(run, 0.0)
}

pub fn room_after(graph: &Graph, node: usize) -> Size {
    match graph.arcs_from(node).next() {
        Some(arc) if is_at_source(graph, arc) && arc.label.width > 0.0 => {
            arc.label + Size::new(AFTER_SOURCE, 0.0)
        }
        _ => Size::ZERO,
    }
}

/// The usual place of each arc's labels, where that is free. It is then `taken`.
pub fn slots(
    graph: &Graph,
    areas: &[Rect],
    arrives: &dyn Fn(&Arc) -> bool,
    taken: &mut Grid,
) -> Vec<Option<Rect>> {
    let mut slots = vec![None; graph.arcs.len()];
    let mut claim = |index: usize, slot: Rect| {
        let arc = &graph.arcs[index];
        let is_between = slot.x0 >= areas[arc.from].x1 + 8.0 && slot.x1 <= areas[arc.to].x0 - 8.0;
        if is_between && taken.hit(slot.inflate(1.0, 0.0)).is_none() {
            taken.insert(slot.inflate(0.0, -1.5));
            slots[index] = Some(slot);
        }
    };
    for (node, area) in areas.iter().enumerate() {
        let mut arcs = stacked_at(graph, node, arrives);
        sort_indexes(&mut arcs, &|arc| areas[graph.arcs[arc].from].center().y);
        let (size, run) = stack(graph, &arcs);
        let (right, mut top) = (area.x0 - run, area.center().y - size.height / 2.0);
        for index in arcs.into_iter().filter(|_| size.width > 0.0) {
            let bottom = top + graph.arcs[index].label.height.max(BARE);
            claim(index, Rect::new(right - size.width, top, right, bottom));
            top = bottom;
        }
        let after = room_after(graph, node);
        if after.width > 0.0 {
            let (y, half) = (area.center().y, after.height / 2.0);
            let slot = Rect::new(area.x1 + AFTER_SOURCE, y - half, area.x1 + after.width, y + half);
            claim(graph.outgoing[node][0], slot);
        }
    }
    slots
}

/// A free place for a label that has no slot: on its curve or, within so many `tries`, beside it.
pub fn free_centre(curve: &Curve, size: Size, first: Point, taken: &Grid, tries: i32) -> Point {
    const STOPS: [f64; 13] =
        [0.5, 0.58, 0.42, 0.66, 0.34, 0.74, 0.26, 0.8, 0.2, 0.86, 0.14, 0.92, 0.08];
    let hit = |centre: Point| taken.hit(Rect::from_center_size(centre, size).inflate(4.0, 1.0));
    let is_free = |centre: Point| hit(centre).is_none();
    if is_free(first) {
        return first;
    }
    for attempt in 0..tries.min(16) {
        let away = f64::from(if attempt % 2 == 0 { attempt / 2 } else { -1 - attempt / 2 }) * 14.0;
        for stop in STOPS {
            let centre = curve.eval(stop) + (0.0, away);
            if is_free(centre) {
                return centre;
            }
        }
    }
    // A full column has no room above or below, so it steps out to the right.
    let mut centre = first;
    for _ in 0..4 * tries {
        let Some(obstacle) = hit(centre) else { return centre };
        centre.x = obstacle.x1 + size.width / 2.0 + 5.0;
    }
    first
}
