//! Lays edges between placed nodes, and answers what is where.

use super::{Edge, Label, Scene};
use crate::editor::Item;
use crate::layout::{self, Grid, Shape};
use crate::topology::{EdgeId, Map, NodeId};
use kurbo::{ParamCurve, ParamCurveExtrema, ParamCurveNearest, Point, Rect};
use std::rc::Rc;

/// Up to this many edges, all of them make way while a node is dragged; beyond, only on release.
const LIVE_EDGES: usize = 150;

impl Scene {
    pub(super) fn taken_room(&self) -> Grid {
        let mut grid = Grid::default();
        self.nodes.values().for_each(|node| grid.insert(node.area));
        grid
    }

    pub(super) fn lay_edges(&mut self) {
        let mut taken = self.taken_room();
        let mut shapes = Map::<(NodeId, NodeId), Vec<Shape>>::default();
        for edge in self.edges.values_mut().map(Rc::make_mut) {
            let EdgeId { from, to, .. } = &edge.id;
            let used = shapes.entry((from.min(to).clone(), from.max(to).clone())).or_default();
            let (from, to) = (self.nodes[from].area, self.nodes[to].area);
            edge.shape = layout::curve_between(from, to, &taken, used);
            edge.curve = edge.shape.curve(from, to);
            used.push(edge.shape);
        }
        for edge in self.edges.values_mut().map(Rc::make_mut) {
            edge.lay_labels(&taken);
            edge.labels.iter().for_each(|label| taken.insert(label.area));
        }
    }

    /// Shows nodes at other places, while they are dragged.
    pub(in crate::editor) fn move_nodes(&mut self, places: &Map<NodeId, Point>) {
        for (id, centre) in places {
            if let Some(node) = self.nodes.get_mut(id) {
                Rc::make_mut(node).move_to(*centre);
            }
        }
        if self.edges.len() <= LIVE_EDGES {
            return self.lay_edges();
        }
        let nothing = Grid::default();
        let is_moved = |edge: &&mut Rc<Edge>| {
            places.contains_key(&edge.id.from) || places.contains_key(&edge.id.to)
        };
        for edge in self.edges.values_mut().filter(is_moved).map(Rc::make_mut) {
            let (from, to) = (self.nodes[&edge.id.from].area, self.nodes[&edge.id.to].area);
            edge.curve = layout::curve_between(from, to, &nothing, &[]).curve(from, to);
            edge.lay_labels(&nothing);
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        let nodes = self.nodes.values().map(|node| node.area.inset(8.0));
        nodes.chain(self.edges.values().map(|edge| edge.bounds)).reduce(|all, one| all.union(one))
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
            let unlabelled = edge.labels.is_empty().then(|| edge.item());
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
        let distances = near().map(|edge| (edge.curve.nearest(point, 0.5).distance_sq, edge));
        let nearest = distances.min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.filter(|(squared, _)| *squared <= reach * reach).map(|(_, edge)| edge.item())
    }
}

impl Edge {
    fn lay_labels(&mut self, taken: &Grid) {
        self.bounds = self.curve.bounding_box();
        if self.labels.is_empty() {
            return;
        }
        let size = self.label_size();
        let top = layout::label_centre(self.curve, size, taken) - (0.0, size.height / 2.0);
        for (row, label) in self.labels.iter_mut().enumerate() {
            let centre = top + (0.0, (row as f64 + 0.5) * Label::PITCH);
            label.area = Rect::from_center_size(centre.round(), label.area.size());
            self.bounds = self.bounds.union(label.area);
        }
    }
}
