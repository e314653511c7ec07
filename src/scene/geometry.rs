//! Lays edges between placed nodes, and answers what is where.

use super::{Item, Label, Scene};
use crate::layout::{self, Arc, Curve, Flow, Grid};
use crate::topology::{EdgeId, Kind, Link, Map, NodeId};
use kurbo::{Point, Rect};
use std::rc::Rc;

/// Up to this many edges, all of them make way while a node is dragged; beyond, only on release.
const LIVE_EDGES: usize = 150;

impl Scene {
    pub(super) fn taken_room(&self) -> Grid {
        let mut grid = Grid::default();
        for node in self.nodes.values() {
            grid.insert(node.area);
        }
        grid
    }

    /// The indexes of the chosen edges, and those edges as `layout` sees them.
    pub(super) fn arcs(&self, is_chosen: &dyn Fn(&EdgeId) -> bool) -> (Vec<usize>, Vec<Arc>) {
        let mut indexes = Vec::new();
        let mut arcs = Vec::new();
        for (index, (id, edge)) in self.edges.iter().enumerate().filter(|(_, it)| is_chosen(it.0)) {
            let flow = match id.link {
                Link::Alternate | Link::DeadLetter => Flow::Aside,
                Link::Publish if id.from.kind == Kind::Stomp => Flow::Reply,
                _ => Flow::Onward,
            };
            let ends = (self.nodes.get_index_of(&id.from), self.nodes.get_index_of(&id.to));
            if let (Some(from), Some(to)) = ends {
                indexes.push(index);
                arcs.push(Arc { from, to, label: edge.label_size(), flow });
            }
        }
        (indexes, arcs)
    }

    pub(super) fn lay_edges(&mut self) {
        let areas: Vec<Rect> = self.nodes.values().map(|node| node.area).collect();
        let (indexes, arcs) = self.arcs(&|_| true);
        self.set_curves(&indexes, layout::lay_edges(&areas, &arcs, self.taken_room()));
    }

    pub(super) fn set_curves(&mut self, indexes: &[usize], laid: Vec<(Curve, Point)>) {
        for (&index, (curve, centre)) in indexes.iter().zip(laid) {
            Rc::make_mut(&mut self.edges[index]).lay(curve, centre);
        }
    }

    /// Shows nodes at other places, while they are dragged.
    pub fn move_nodes(&mut self, places: &Map<NodeId, Point>) {
        for (id, centre) in places {
            if let Some(node) = self.nodes.get_mut(id) {
                Rc::make_mut(node).move_to(*centre);
            }
        }
        if self.edges.len() <= LIVE_EDGES {
            return self.lay_edges();
        }
        let edges = self.dragged_edges.take().unwrap_or_else(|| {
            let is_moved =
                |id: &EdgeId| places.contains_key(&id.from) || places.contains_key(&id.to);
            self.arcs(&is_moved)
        });
        // Only their ends are handed over, so that a step costs the same in a diagram of any size.
        let mut arcs = edges.1.clone();
        let mut areas = Vec::new();
        let mut numbers = Map::<usize, usize>::default();
        for end in arcs.iter_mut().flat_map(|arc| [&mut arc.from, &mut arc.to]) {
            *end = *numbers.entry(*end).or_insert_with(|| {
                areas.push(self.nodes[*end].area);
                areas.len() - 1
            });
        }
        self.set_curves(&edges.0, layout::lay_edges(&areas, &arcs, Grid::default()));
        self.dragged_edges = Some(edges);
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
        let distances = near().map(|edge| (edge.curve.squared_distance(point), edge));
        let nearest = distances.min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.filter(|(squared, _)| *squared <= reach * reach).map(|(_, edge)| edge.item())
    }
}
