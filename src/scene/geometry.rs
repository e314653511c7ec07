//! Lays edges between placed nodes, and answers what is where.

use super::{Edge, Item, Label, Scene};
use crate::layout::{self, Arc, Flow, Grid, compact};
use crate::topology::{EdgeId, Kind, Link, Map, NodeId};
use kurbo::{Point, Rect, Size};
use std::rc::Rc;

/// Up to this many edges, all of them make way while a node is dragged; beyond, only on release.
const LIVE_EDGES: usize = 150;

/// Some edges, and the lines among them as `layout` sees them.
#[derive(Clone, Debug)]
pub(super) struct ChosenEdges {
    pub loose: Vec<usize>,
    pub lines: Vec<usize>,
    arcs: Vec<Arc>,
}

impl Scene {
    /// The nodes, with their chips and footnotes. In a compact style, also the counts under clients.
    pub(super) fn taken_room(&self) -> Grid {
        self.taken_room_where(&|_| true)
    }

    pub(super) fn taken_room_where(&self, matters: &dyn Fn(Rect) -> bool) -> Grid {
        let mut grid = Grid::default();
        for node in self.nodes.values().filter(|node| matters(node.extent())) {
            grid.insert(node.area);
            if let Some(footnote) = node.footnote_area() {
                grid.insert(footnote);
            }
            // On a phone, deliveries must leave a queue downwards, past its counts.
            let is_kept_clear =
                self.style.is_compact() && !node.has_status_beside && !node.is_queue();
            if let Some(status) = node.status_room().filter(|_| is_kept_clear) {
                grid.insert(status.inflate(0.0, -1.0) + node.area.origin().to_vec2());
            }
        }
        for edge in self.edges.values().filter(|edge| edge.chip.is_some() && matters(edge.bounds)) {
            grid.insert(edge.bounds);
        }
        grid
    }

    /// The indexes of an edge's nodes.
    pub(super) fn ends_of(&self, id: &EdgeId) -> Option<(usize, usize)> {
        self.nodes.get_index_of(&id.from).zip(self.nodes.get_index_of(&id.to))
    }

    /// The indexes of the chosen edges, and those edges as `layout` sees them.
    pub(super) fn arcs(&self, is_chosen: &dyn Fn(&Edge) -> bool) -> (Vec<usize>, Vec<Arc>) {
        self.arcs_among(&(0..self.edges.len()).collect::<Vec<_>>(), is_chosen)
    }

    fn arcs_among(
        &self,
        edges: &[usize],
        is_chosen: &dyn Fn(&Edge) -> bool,
    ) -> (Vec<usize>, Vec<Arc>) {
        let mut indexes = Vec::new();
        let mut arcs = Vec::new();
        for &index in edges.iter().filter(|&&index| is_chosen(&self.edges[index])) {
            let edge = &self.edges[index];
            let Some((from, to)) = self.ends_of(&edge.id) else { continue };
            let flow = match edge.id.link {
                Link::Alternate | Link::DeadLetter => Flow::Aside,
                Link::Publish if edge.id.from.kind != Kind::Producer => Flow::Reply,
                Link::QueueName if edge.id.to.kind == Kind::Producer => Flow::Reply,
                _ if edge.is_straight => Flow::Straight,
                _ => Flow::Onward,
            };
            let mut label = edge.label_area().size();
            if !self.style.has_small_nodes() && label != Size::ZERO {
                label.height += 3.0;
            }
            indexes.push(index);
            arcs.push(Arc { from, to, label, flow });
        }
        (indexes, arcs)
    }

    pub(super) fn choose_edges(&self, is_chosen: &dyn Fn(&EdgeId) -> bool) -> ChosenEdges {
        let chosen = self.edges.keys().enumerate().filter(|(_, id)| is_chosen(id));
        let chosen: Vec<usize> = chosen.map(|(index, _)| index).collect();
        let (loose, _) = self.arcs_among(&chosen, &Edge::is_loose);
        let (lines, arcs) = self.arcs_among(&chosen, &|edge| !edge.is_loose());
        ChosenEdges { loose, lines, arcs }
    }

    pub(super) fn lay_edges(&mut self) {
        self.frame_groups(&|_| true);
        let chosen = self.choose_edges(&|_| true);
        self.lay_loose(&chosen.loose);
        let areas: Vec<Rect> = self.nodes.values().map(|node| node.area).collect();
        self.lay_lines(&chosen.lines, &areas, &chosen.arcs, self.taken_room());
        self.measure_bounds();
    }

    pub(super) fn measure_bounds(&mut self) {
        let nodes = self.nodes.values().map(|node| node.extent().union(node.area.inset(6.0)));
        let all = nodes.chain(self.edges.values().map(|edge| edge.bounds));
        self.bounds = all.reduce(|all, one| all.union(one));
    }

    pub(super) fn lay_loose(&mut self, indexes: &[usize]) {
        for &index in indexes {
            if self.edges[index].chip.is_some() {
                self.lay_chip(index);
            } else {
                self.lay_tie(index);
            }
        }
    }

    fn lay_lines(&mut self, indexes: &[usize], areas: &[Rect], arcs: &[Arc], taken: Grid) {
        let lay = if self.style.is_compact() { compact::lay_edges } else { layout::lay_edges };
        for (&index, laid) in indexes.iter().zip(lay(areas, arcs, taken)) {
            Rc::make_mut(&mut self.edges[index]).lay(laid);
        }
    }

    /// Shows nodes at other places, while they are dragged.
    pub fn move_nodes(&mut self, places: &Map<NodeId, Point>) {
        for (id, centre) in places {
            if let Some(node) = self.nodes.get_mut(id) {
                Rc::make_mut(node).move_to(*centre);
            }
        }
        self.dragged_nodes = places.keys().cloned().collect();
        if self.has_few_edges() {
            return self.lay_edges();
        }
        // Those that leave a lane which others go on using.
        let mut leaving = Vec::new();
        let chosen = self.dragged_edges.take().unwrap_or_else(|| {
            let chosen = self
                .choose_edges(&|id| places.contains_key(&id.from) || places.contains_key(&id.to));
            leaving.extend(chosen.lines.iter().map(|&line| self.edges[line].clone()));
            leaving.retain(|edge| !places.contains_key(&edge.id.from));
            chosen
        });
        self.lay_loose(&chosen.loose);
        self.lay_among(&chosen, Grid::default());
        if !leaving.is_empty() {
            self.close_gaps(&leaving);
        }
        self.dragged_edges = Some(chosen);
    }

    /// Whether laying all of them takes no time.
    pub(super) fn has_few_edges(&self) -> bool {
        self.edges.len() <= LIVE_EDGES
    }

    /// Lays the chosen lines, round what is `taken`.
    pub(super) fn lay_among(&mut self, chosen: &ChosenEdges, taken: Grid) {
        // Only their ends are handed over, so that a step costs the same in a diagram of any size.
        let mut arcs = chosen.arcs.clone();
        let mut areas = Vec::new();
        let mut numbers = Map::<usize, usize>::default();
        for end in arcs.iter_mut().flat_map(|arc| [&mut arc.from, &mut arc.to]) {
            *end = *numbers.entry(*end).or_insert_with(|| {
                areas.push(self.nodes[*end].area);
                areas.len() - 1
            });
        }
        self.lay_lines(&chosen.lines, &areas, &arcs, taken);
    }

    /// Covers all that is drawn.
    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    /// A node's box, or where an edge or a binding is labelled. `None` if it is not in the scene.
    pub fn area_of(&self, item: &Item) -> Option<Rect> {
        let edge = match item {
            Item::Node(id) => return self.nodes.get(id).map(|node| node.area),
            Item::Edge(id) => self.edges.get(id)?,
            Item::Binding(binding) => self
                .edges
                .get(&EdgeId::from(&**binding))
                .filter(|edge| edge.bindings.contains(binding))?,
        };
        let label = edge.labels.iter().find(|label| label.item == *item).or(edge.labels.first());
        let middle =
            || Rect::from_center_size(edge.curve.eval(0.5), (Label::HEIGHT, Label::HEIGHT));
        Some(label.map_or_else(middle, |label| label.area))
    }

    /// Everything that can be selected.
    pub fn items(&self) -> impl Iterator<Item = Item> {
        let on_edges = self.edges.values().flat_map(|edge| {
            let unlabelled = (edge.labels.is_empty() && !edge.is_loose()).then(|| edge.item());
            edge.labels.iter().map(|label| label.item.clone()).chain(unlabelled)
        });
        self.nodes.keys().cloned().map(Item::Node).chain(on_edges)
    }

    /// The topmost node within `reach` of a point.
    pub fn node_at(&self, point: Point, reach: f64) -> Option<&NodeId> {
        let within =
            |reach: f64| self.nodes.values().rfind(|node| node.area.inset(reach).contains(point));
        within(0.0).or_else(|| within(reach)).map(|node| &node.id)
    }

    pub fn item_at(&self, point: Point, reach: f64) -> Option<Item> {
        if let Some(id) = self.node_at(point, 0.0) {
            return Some(Item::Node(id.clone()));
        }
        let near = || self.edges.values().filter(|edge| edge.bounds.inset(reach).contains(point));
        if let Some(label) =
            near().flat_map(|edge| &edge.labels).rfind(|it| it.area.contains(point))
        {
            return Some(label.item.clone());
        }
        let lines = near().filter(|edge| edge.chip.is_none());
        let distances = lines.map(|edge| (edge.curve.squared_distance(point), edge));
        let nearest = distances.min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.filter(|(squared, _)| *squared <= reach * reach).map(|(_, edge)| edge.item())
    }
}
