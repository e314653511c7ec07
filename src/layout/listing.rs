//! An arrangement for a phone's column: one node a row, with its labels on its left. The edges of
//! a node share a lane down the left margin, and turn off it at the rows that they lead to.

use super::Curve;
use super::graph::{Arc, Graph, UNMARKED};
use kurbo::{Point, Rect, Size};

/// Leaves room for the status line under a node, and for an edge under that.
const ROW_GAP: f64 = 32.0;
const UNDER: f64 = 21.0;
const FIRST_LANE: f64 = 22.0;
const LANE: f64 = 12.0;
/// An edge leaves for its lane this far from a node's left end, clear of the status line.
const EXIT: f64 = 96.0;
/// One that goes straight down is this far from the right end.
const DROP: f64 = 24.0;

/// The centre of each node and, as from `lay_edges`, each arc's curve and the centre of its labels.
pub fn list(sizes: &[Size], arcs: &[Arc]) -> (Vec<Point>, Vec<(Curve, Point)>) {
    let graph = Graph::new(sizes.len(), arcs);
    let (order, rows) = rows(&graph);
    // `graph` leaves loops out.
    let arriving = |node: usize| arcs.iter().filter(|arc| arc.to == node).count();
    // Such an arc goes straight down, and needs no lane. Beside a lane, that works only from a node
    // that a label has pushed out of the margin.
    let drops = |arc: &Arc| {
        let is_indented = graph.arcs_to(arc.from).any(|it| it.label.width > 0.0);
        rows[arc.to] == rows[arc.from] + 1
            && arc.label.width == 0.0
            && (is_indented || graph.outgoing[arc.from].len() == 1)
            && arriving(arc.to) == 1
    };
    let in_lanes = || arcs.iter().enumerate().filter(|(_, arc)| !drops(arc));
    let pitch = |arc: &Arc| arc.label.height.max(LANE);

    let mut stacks = vec![0.0; sizes.len()];
    let mut label_room: f64 = 0.0;
    for (_, arc) in in_lanes() {
        stacks[arc.to] += pitch(arc);
        let run = if arriving(arc.to) > 1 { 30.0 } else { 10.0 };
        label_room = label_room.max(arc.label.width + run);
    }
    let (mut areas, mut top) = (vec![Rect::ZERO; sizes.len()], 0.0);
    for &node in &order {
        let height = sizes[node].height.max(stacks[node]);
        areas[node] =
            sizes[node].to_rect().with_origin((0.0, top + (height - sizes[node].height) / 2.0));
        top += height + ROW_GAP;
    }
    let exit_height = |areas: &[Rect], node: usize| {
        areas[node].center().y + sizes[node].height.max(stacks[node]) / 2.0 + UNDER
    };

    // Each node's lane, and the heights between which it runs.
    let mut lanes = vec![(0.0, f64::INFINITY, f64::NEG_INFINITY); sizes.len()];
    for (_, arc) in in_lanes() {
        let (_, top, bottom) = &mut lanes[arc.from];
        let (start, end) = (exit_height(&areas, arc.from), areas[arc.to].center().y);
        *top = top.min(start).min(end - stacks[arc.to] / 2.0);
        *bottom = bottom.max(start).max(end + stacks[arc.to] / 2.0);
    }
    let mut gate = FIRST_LANE;
    for (row, &node) in order.iter().enumerate() {
        let (mut x, top, bottom) = (FIRST_LANE, lanes[node].1, lanes[node].2);
        let earlier = || order[..row].iter().map(|&other| lanes[other]);
        while earlier().any(|other| other.0 == x && other.1 <= bottom && top <= other.2) {
            x += LANE;
        }
        lanes[node].0 = x;
        gate = gate.max(x);
    }
    gate += 8.0;

    // A node that no lane reaches or passes stays in the margin, as a heading does.
    for &node in &order {
        let y = areas[node].center().y;
        let is_passed = lanes.iter().any(|&(_, top, bottom)| top <= y && y <= bottom);
        let above = graph.arcs_to(node).find(|arc| drops(arc)).map(|arc| areas[arc.from].x0);
        let x = if is_passed { gate + label_room } else { above.unwrap_or(0.0) };
        areas[node] = areas[node].with_origin((x, areas[node].y0));
    }

    let mut filled = vec![0.0; sizes.len()];
    let laid = arcs.iter().map(|arc| {
        let (from, to, mut curve) = (areas[arc.from], areas[arc.to], Curve::default());
        if drops(arc) {
            let x = from.x1.min(to.x1) - DROP;
            curve.turn_through(&[Point::new(x, from.y1), Point::new(x, to.y0)]);
            return (curve, Point::ZERO);
        }
        let end = Point::new(to.x0, to.center().y);
        let y = end.y - stacks[arc.to] / 2.0 + filled[arc.to] + pitch(arc) / 2.0;
        filled[arc.to] += pitch(arc);
        let (lane, exit, under) =
            (lanes[arc.from].0, from.x0 + EXIT, exit_height(&areas, arc.from));
        let (turn, past) =
            (Point::new(lane, y), Point::new(end.x - if y == end.y { 10.0 } else { 30.0 }, y));
        if from.x0 < lane {
            curve.turn_through(&[Point::new(lane, from.y1), turn, past]);
        } else {
            curve.turn_through(&[
                (exit, from.y1).into(),
                (exit, under).into(),
                (lane, under).into(),
                turn,
                past,
            ]);
        }
        curve.bend(past, end - (10.0, 0.0));
        curve.bend(end - (10.0, 0.0), end);
        (curve, past - (arc.label.width / 2.0, 0.0))
    });
    let laid = laid.collect();
    (areas.iter().map(Rect::center).collect(), laid)
}

/// The nodes from top to bottom, and the row of each. Cycles aside, a node comes after all that
/// lead to it, and as soon after as it can.
fn rows(graph: &Graph) -> (Vec<usize>, Vec<usize>) {
    let (mut order, mut rows) = (Vec::new(), vec![UNMARKED; graph.nodes().len()]);
    let sources = graph.nodes().filter(|&node| graph.incoming[node].is_empty());
    for start in sources.chain(graph.nodes()) {
        let mut pending = vec![start];
        while let Some(node) = pending.pop() {
            if rows[node] != UNMARKED {
                continue;
            }
            rows[node] = order.len();
            order.push(node);
            for is_aside in [true, false] {
                for arc in graph.outgoing[node].iter().rev().map(|&arc| &graph.arcs[arc]) {
                    let is_ready = graph.arcs_to(arc.to).all(|it| rows[it.from] != UNMARKED);
                    if is_ready && arc.is_aside() == is_aside {
                        pending.push(arc.to);
                    }
                }
            }
        }
    }
    (order, rows)
}
