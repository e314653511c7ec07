//! Lays edges between placed nodes, around what is in the way, and finds room for their labels.

use super::bends::{Obstacles, bent, usable_gate};
use super::curves::port;
use super::detours::{BELOW, Detour};
use super::graph::{Arc, Flow, Graph};
use super::{Curve, Grid, Shape, labels};
use kurbo::{Point, Rect};

/// Beyond this many edges, the search for a way or for room gives up early.
const MANY_EDGES: usize = 1500;
/// An edge that drops into a node runs level this far above it, which is over its label.
const DROP: f64 = 54.0;
/// A node with more edges than this reaches those that are far away by a bus.
const BUS: usize = 10;

/// How one arc is drawn.
pub struct Laid {
    /// From its source to its target.
    pub curve: Curve,
    /// That of its labels.
    pub label_centre: Point,
    /// Its labels found no room where they belong.
    pub is_displaced: bool,
}

struct Router<'a> {
    graph: &'a Graph<'a>,
    areas: &'a [Rect],
    /// For each node, how many arcs lead aside to it, and the bottom of the lowest of their sources.
    asides: Vec<(usize, f64)>,
    taken: &'a Grid,
    tries: i32,
}

/// `taken` holds what the edges and their labels are to avoid.
pub fn lay_edges(areas: &[Rect], arcs: &[Arc], mut taken: Grid) -> Vec<Laid> {
    let graph = Graph::new(areas.len(), arcs);
    let tries = if arcs.len() > MANY_EDGES { 4 } else { 60 };
    let slots = labels::slots(&graph, areas, &|arc| is_forward(arc, areas), &mut taken);
    // The edges of one node all finish bending before the first of their labels.
    let mut gates = vec![f64::INFINITY; areas.len()];
    for (arc, slot) in arcs.iter().zip(&slots).filter(|(arc, _)| is_forward(arc, areas)) {
        gates[arc.from] = gates[arc.from].min(slot.unwrap_or(areas[arc.to]).x0);
    }
    let mut asides = vec![(0, f64::NEG_INFINITY); areas.len()];
    for arc in arcs.iter().filter(|arc| arc.is_aside()) {
        let (count, bottom) = asides[arc.to];
        asides[arc.to] = (count + 1, bottom.max(areas[arc.from].y1));
    }
    let router = Router { graph: &graph, areas, asides, taken: &taken, tries };
    let mut shapes = vec![None; arcs.len()];
    let mut laid = Vec::with_capacity(arcs.len());
    for (index, arc) in arcs.iter().enumerate() {
        let curve = if is_forward(arc, areas) {
            router.forward(arc, slots[index], gates[arc.from])
        } else {
            let mut used = Vec::new();
            let edges_at = |node: usize| graph.incoming[node].len() + graph.outgoing[node].len();
            let end = if edges_at(arc.from) < edges_at(arc.to) { arc.from } else { arc.to };
            for &twin in graph.incoming[end].iter().chain(&graph.outgoing[end]) {
                if arcs[twin].other(end) == arc.other(end) {
                    let is_opposite = is_forward(&arcs[twin], areas);
                    used.extend(if is_opposite { Some(Shape::Backward) } else { shapes[twin] });
                }
            }
            let (shape, curve) = router.otherwise(arc, &used);
            shapes[index] = shape;
            curve
        };
        laid.push(Laid { curve, label_centre: Point::ZERO, is_displaced: false });
    }
    for ((arc, slot), Laid { curve, label_centre: centre, is_displaced }) in
        arcs.iter().zip(slots).zip(&mut laid)
    {
        if let Some(slot) = slot {
            *centre = Point::new(slot.x1 - arc.label.width / 2.0, slot.center().y);
        } else if arc.label.width > 0.0 {
            let (end, to) = (curve.eval(1.0), areas[arc.to]);
            let drops_in = arc.from != arc.to && end.distance(port(to, 0.0, -1.0)) < 1.0;
            let first =
                curve.eval(if drops_in { (1.0 - 30.0 / curve.length()).max(0.5) } else { 0.5 });
            *centre = labels::free_centre(curve, arc.label, first, &taken, tries);
            let area = Rect::from_center_size(*centre, arc.label);
            *is_displaced = taken.hit(area).is_some();
            taken.insert(area);
        }
    }
    laid
}

/// Whether it leaves on the right and arrives on the left.
fn is_forward(arc: &Arc, areas: &[Rect]) -> bool {
    let (from, to) = (areas[arc.from], areas[arc.to]);
    to.x0 - from.x1 >= 20.0 && !(arc.is_aside() && to.y0 - from.y1 > DROP)
}

impl Router<'_> {
    fn obstacles(&self) -> Obstacles<'_> {
        Obstacles { taken: self.taken, tries: self.tries }
    }

    fn detour(&self, arc: &Arc, start: Point, end: Point) -> Detour<'_> {
        let hub = if self.graph.incoming[arc.to].len() > BUS { arc.to } else { arc.from };
        let margin = if arc.is_aside() { 30.0 } else { 12.0 + (hub % 3) as f64 * 6.0 };
        let is_bus =
            self.graph.incoming[arc.to].len().max(self.graph.outgoing[arc.from].len()) > BUS / 2;
        Detour { taken: self.taken, start, end, margin, is_bus }
    }

    fn forward(&self, arc: &Arc, slot: Option<Rect>, gate: f64) -> Curve {
        let (from, to) =
            (port(self.areas[arc.from], 1.0, 0.0), port(self.areas[arc.to], -1.0, 0.0));
        let Some(slot) = slot else { return self.across(arc, from, to, gate) };
        let (entry, exit) = (port(slot, -1.0, 0.0), port(slot, 1.0, 0.0));
        let mut curve = self.across(arc, from, entry, gate);
        curve.bend(entry, exit);
        if to.x - exit.x > 200.0 || entry.y == from.y && entry.x - from.x < 16.0 {
            curve.parts.extend(self.across(arc, exit, to, to.x).parts);
        } else {
            let level = to - (10.0, 0.0);
            curve.bend(exit, level);
            curve.bend(level, to);
        }
        curve
    }

    /// Level, one bend that ends by the `gate`, and level again; failing that, a detour.
    fn across(&self, arc: &Arc, start: Point, end: Point, gate: f64) -> Curve {
        let gate = usable_gate(start, end, gate);
        let edges = self.graph.outgoing[arc.from].len();
        if edges > BUS
            && end.x - gate > 200.0
            && let Some(corners) = self.detour(arc, start, end).find(0)
        {
            return turning(&corners);
        }
        if let Some(curve) = self.obstacles().bend_past(start, end, gate) {
            return curve;
        }
        let corners = self.detour(arc, start, end).find(self.tries);
        corners.map_or_else(|| bent(start, end, start.x, end.x), |corners| turning(&corners))
    }

    /// For an edge that leads down, up or back: the plainest free shape that is not `used`.
    fn otherwise(&self, arc: &Arc, used: &[Shape]) -> (Option<Shape>, Curve) {
        use Shape::{Backward, Beside, Loop, Under, Vertical};
        let (from, to) = (self.areas[arc.from], self.areas[arc.to]);
        let is_stacked = (to.y0 - from.y1).max(from.y0 - to.y1) >= 16.0;
        let drops = arc.is_aside() && to.y0 - from.y1 > DROP;
        let (meeting, lowest) = self.asides[arc.to];
        let merges = arc.is_aside() && meeting > 1;
        let reach = match arc.flow {
            _ if merges => from.width() / 2.0 - 20.0,
            // Leaving by the left side, it would be taken for part of the edge that arrives there.
            Flow::Onward => 1.5 * from.width(),
            _ => from.width(),
        };
        let is_near = (to.center().x - from.center().x).abs() < reach;
        // A client's status line is in the way underneath.
        let side = if arc.flow == Flow::Reply { -1.0 } else { 1.0 };
        let shapes: &[Shape] = if arc.from == arc.to {
            &[Loop(-1.0), Loop(1.0)][usize::from(arc.is_aside())..]
        } else if drops && (is_near || !merges && to.y0 - from.y1 < 4.0 * DROP) {
            &[Vertical]
        } else if drops || merges && !is_near {
            &[]
        } else if is_stacked && is_near {
            &[Vertical, Beside(-60.0), Beside(60.0)]
        } else if is_stacked && arc.flow != Flow::Onward {
            &[Under(70.0 * side), Vertical, Under(-70.0 * side)]
        } else {
            &[Backward, Under(70.0 * side), Under(-70.0 * side)]
                [usize::from(arc.flow != Flow::Onward)..]
        };
        let unused = || shapes.iter().copied().filter(|shape| !used.contains(shape));
        for shape in unused() {
            let curve = shape.curve(from, to);
            if self.obstacles().first_on(&curve).is_none() {
                return (Some(shape), curve);
            }
        }
        // It leaves under the port, so as not to be taken for the edge that leaves from there.
        let start = port(from, 1.0, 0.0) + (0.0, if arc.is_aside() { 12.0 } else { 0.0 });
        let (side, lane) = if drops {
            (-1.0, to.y0 - DROP)
        } else {
            (1.0, lowest.max(to.y1 + BELOW) + BELOW + 6.0)
        };
        if (drops || merges)
            && let Some(corners) = self.detour(arc, start, port(to, 0.0, side)).upright(lane)
        {
            return (None, turning(&corners));
        }
        if arc.from != arc.to
            && let Some(corners) = self.detour(arc, start, port(to, -1.0, 0.0)).find(self.tries)
        {
            return (None, turning(&corners));
        }
        let shape = unused().next().unwrap_or(if is_stacked { Vertical } else { Under(150.0) });
        (Some(shape), shape.curve(from, to))
    }
}

fn turning(corners: &[Point]) -> Curve {
    let mut curve = Curve::default();
    curve.turn_through(corners);
    curve
}
