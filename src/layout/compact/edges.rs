//! Lays the edges of a compact diagram, each through its labels in front of its target.

use super::lanes::{Lanes, Target};
use super::{maze, straight};
use crate::layout::bends::Obstacles;
use crate::layout::curves::port;
use crate::layout::{Arc, Curve, Flow, Grid, Laid, labels};
use crate::topology::sort_indexes;
use kurbo::{Point, Rect, Size};

/// The height that an edge with no label takes among those that have one.
const BARE: f64 = 5.0;
/// That of an arrowhead, which must be level.
const ARROW: f64 = 10.0;
/// A fan that rises or falls further than this is a thick band, so its edges share a lane.
const MAX_CLIMB: f64 = 420.0;
/// Beyond this many edges, the search for a way or for room gives up early.
const MANY_EDGES: usize = 1500;

/// For each of so many nodes, the room that the labels in front of it take.
pub fn label_rooms(nodes: usize, arcs: &[Arc]) -> Vec<Size> {
    let mut rooms = vec![Size::ZERO; nodes];
    let mut counts = vec![0_usize; nodes];
    for arc in arcs.iter().filter(|arc| arc.flow != Flow::Straight) {
        let room = &mut rooms[arc.to];
        room.width = room.width.max(arc.label.width);
        room.height += arc.label.height.max(BARE);
        counts[arc.to] += 1;
    }
    for (room, count) in rooms.iter_mut().zip(counts) {
        if room.width == 0.0 {
            room.height = 0.0;
        } else {
            room.width += run(room.height, count);
        }
    }
    rooms
}

/// From a stack of so many labels to their node, for their edges to meet in.
fn run(height: f64, count: usize) -> f64 {
    if count > 1 { ARROW + 10.0 + (height / 8.0).min(60.0) } else { ARROW }
}

/// `taken` holds what the edges and their labels are to avoid.
pub fn lay_edges(areas: &[Rect], arcs: &[Arc], mut taken: Grid) -> Vec<Laid> {
    let mut order: Vec<usize> = (0..arcs.len()).collect();
    sort_indexes(&mut order, &|arc| areas[arcs[arc].from].center().y);
    let slots = claim_slots(areas, arcs, &order, &mut taken);
    let entries: Vec<Point> = arcs
        .iter()
        .zip(&slots)
        .map(|(arc, slot)| port(slot.unwrap_or(areas[arc.to]), -1.0, 0.0))
        .collect();

    let tries = if arcs.len() > MANY_EDGES { 4 } else { 60 };
    let obstacles = Obstacles { taken: &taken, tries };
    let mut lanes = Lanes::new(&taken);
    let mut curves = vec![Curve::default(); arcs.len()];
    sort_indexes(&mut order, &|arc| arcs[arc].from as f64);
    for fan in order.chunk_by(|&a, &b| arcs[a].from == arcs[b].from) {
        let source = areas[arcs[fan[0]].from];
        let start = port(source, 1.0, 0.0);
        let gate = fan.iter().map(|&arc| entries[arc].x).fold(f64::INFINITY, f64::min);
        let is_heading =
            gate < start.x + ARROW && fan.iter().all(|&arc| entries[arc].y > source.y1);
        let is_steep =
            fan.len() > 4 && fan.iter().any(|&arc| (entries[arc].y - start.y).abs() > MAX_CLIMB);
        let mut by_lane = Vec::new();
        for &arc in fan {
            let (entry, target) = (entries[arc], areas[arcs[arc].to]);
            let curve = if arcs[arc].flow == Flow::Straight {
                straight::line(source, target, obstacles)
            } else if !is_heading && !is_steep && entry.x >= start.x + ARROW {
                obstacles.bend_past(start, entry, gate)
            } else {
                None
            };
            match curve {
                Some(curve) => curves[arc] = curve,
                None => by_lane.push(Target { arc, entry, right: target.x1 }),
            }
        }
        lanes.lay(source, &by_lane, &mut curves);
        if arcs.len() <= MANY_EDGES {
            mend_lanes(start, &by_lane, obstacles, &mut curves);
        }
    }

    let mut laid = Vec::new();
    for ((arc, slot), mut curve) in arcs.iter().zip(slots).zip(curves) {
        let mut label_centre = Point::ZERO;
        if let Some(slot) = slot {
            let end = port(areas[arc.to], -1.0, 0.0);
            let exit = port(slot, 1.0, 0.0);
            let level = end - (ARROW, 0.0);
            curve.bend(port(slot, -1.0, 0.0), exit);
            curve.bend(exit, level);
            curve.bend(level, end);
            label_centre = exit - (arc.label.width / 2.0, 0.0);
        } else if arc.label.width > 0.0 {
            label_centre = labels::free_centre(&curve, arc.label, curve.eval(0.5), &taken, tries);
            taken.insert(Rect::from_center_size(label_centre, arc.label));
        }
        let is_displaced = slot.is_none() && arc.label.width > 0.0 && arc.flow != Flow::Straight;
        laid.push(Laid { curve, label_centre, is_displaced });
    }
    laid
}

/// Finds another way for each edge whose lane runs through something.
fn mend_lanes(start: Point, targets: &[Target], obstacles: Obstacles, curves: &mut [Curve]) {
    let mut is_mended = false;
    for target in targets {
        if obstacles.first_on(&curves[target.arc]).is_some()
            && let Some(way) = maze::way(start, target.entry, obstacles.taken)
        {
            curves[target.arc] = way;
            is_mended = true;
        }
    }
    // The others can no longer count on their neighbours to draw what they share.
    for target in targets.iter().filter(|_| is_mended) {
        curves[target.arc].shared_parts = 0;
    }
}

/// The place of each arc's labels, where that is free. It is then `taken`. `order` is from the
/// top down.
fn claim_slots(
    areas: &[Rect],
    arcs: &[Arc],
    order: &[usize],
    taken: &mut Grid,
) -> Vec<Option<Rect>> {
    let rooms = label_rooms(areas.len(), arcs);
    let mut counts = vec![0_usize; areas.len()];
    for arc in arcs.iter().filter(|arc| arc.flow != Flow::Straight) {
        counts[arc.to] += 1;
    }
    let mut filled = vec![0.0; areas.len()];
    let mut slots = vec![None; arcs.len()];
    for &index in order {
        let Arc { to, label, flow, .. } = arcs[index];
        let (area, room) = (areas[to], rooms[to]);
        if room.width == 0.0 || flow == Flow::Straight {
            continue;
        }
        let top = area.center().y - room.height / 2.0 + filled[to];
        let height = label.height.max(BARE);
        let right = area.x0 - run(room.height, counts[to]);
        let slot = Rect::new(area.x0 - room.width, top, right, top + height);
        filled[to] += height;
        // Positions are rounded, so neighbours may touch.
        let core = slot.inflate(0.0, -1.0);
        if taken.hit(core).is_none() {
            taken.insert(core);
            slots[index] = Some(slot);
        }
    }
    slots
}
