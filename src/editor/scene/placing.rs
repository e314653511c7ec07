//! Gives every node a position.

use super::{Node, Scene, build};
use crate::editor::sight::viewport::READING_ZOOM;
use crate::editor::{Editor, Mode, Way};
use crate::layout;
use crate::topology::{Kind, Link, Map, NodeId, Set};
use kurbo::{Point, Rect, Size, Vec2};
use std::rc::Rc;

/// A compact diagram is listed only in a column narrower than this, as in `guest.css`.
const NARROW: f64 = 520.0;
/// More rows than this are no easier to read.
const MAX_ROWS: usize = 16;

impl Node {
    pub(super) fn move_to(&mut self, centre: Point) {
        self.area = Rect::from_center_size(centre.round(), self.area.size());
    }
}

impl Scene {
    /// The centre of the nearest free area of this size.
    pub(in crate::editor) fn room_near(&self, area: Rect) -> Point {
        self.taken_room().free_spot(area.center(), area.size())
    }

    /// Where automatic arrangement would put each node.
    fn arrangement(&self) -> Vec<Point> {
        layout::arrange(&self.sizes(), &self.arcs(&|_| true).1)
    }

    fn sizes(&self) -> Vec<Size> {
        self.nodes.values().map(|node| node.area.size()).collect()
    }
}

impl Editor {
    pub(super) fn place_nodes(&mut self, scene: &mut Scene) {
        self.loose.retain(|id, _| scene.nodes.contains_key(id));
        let mut unplaced = Set::<NodeId>::default();
        for (id, node) in &mut scene.nodes {
            match self
                .vhost()
                .places
                .get(id)
                .filter(|_| self.focus.is_none())
                .or(self.loose.get(id))
            {
                Some(centre) => Rc::make_mut(node).move_to(*centre),
                None => drop(unplaced.insert(id.clone())),
            }
        }
        if unplaced.is_empty() {
            return;
        }
        if unplaced.len() == scene.nodes.len() {
            for (centre, node) in scene.arrangement().into_iter().zip(scene.nodes.values_mut()) {
                Rc::make_mut(node).move_to(centre);
            }
        } else {
            place_beside_neighbours(scene, unplaced.clone());
        }
        self.loose
            .extend(unplaced.into_iter().map(|id| (id.clone(), scene.nodes[&id].area.center())));
    }

    /// Puts one node under another, where that is much larger to read. The document keeps its places.
    pub(super) fn list_if_narrow(&self, scene: &mut Scene) {
        let is_narrow = self.mode == Mode::Compact && self.viewport.size.width < NARROW;
        if !is_narrow || scene.nodes.len() > MAX_ROWS {
            return;
        }
        let (mut listed, (indexes, arcs)) = (scene.clone(), scene.arcs(&|_| true));
        let (centres, laid) = layout::list(&scene.sizes(), &arcs);
        for (centre, node) in centres.into_iter().zip(listed.nodes.values_mut()) {
            Rc::make_mut(node).move_to(centre);
        }
        for (index, (curve, centre)) in indexes.into_iter().zip(laid) {
            Rc::make_mut(&mut listed.edges[index]).lay(curve, centre);
        }
        let zoom = |scene: &Scene| self.viewport.zoom_to_fit(scene.bounds().unwrap_or_default());
        if zoom(scene) < READING_ZOOM && zoom(&listed) > zoom(scene) * 1.1 {
            *scene = listed;
        }
    }

    /// Writes into the document where its nodes were put, so that they open there again.
    pub(in crate::editor) fn pin_loose_nodes(&mut self) {
        if self.focus.is_some() {
            return;
        }
        let bound = self.scene.edges.values().filter(|edge| {
            !edge.bindings.is_empty()
                || edge.id.link == Link::DeadLetter
                || edge.id.from.kind == Kind::Producer
        });
        let ends = bound
            .flat_map(|edge| [edge.id.from.clone(), edge.id.to.clone()])
            .filter(|id| !self.scene.nodes[id].is_temporary);
        for id in self.vhost().clone().nodes().chain(ends) {
            // A redo may have brought back a position for a node that was loose until then.
            let centre =
                self.loose.swap_remove(&id).filter(|_| !self.vhost().places.contains_key(&id));
            if let Some(centre) = centre {
                self.history.present.vhost_mut().place(id, centre);
            }
        }
    }

    pub fn arrange(&mut self) {
        let mut centres = self.scene.arrangement();
        if self.is_narrow_lesson() {
            crate::editor::lesson::fold_clients(&self.scene, &mut centres);
        }
        let places: Vec<_> = self.scene.nodes.keys().cloned().zip(centres).collect();
        self.set_places(places);
        self.fit();
        self.announce("Arranged from left to right.");
    }

    pub(in crate::editor) fn set_places(&mut self, places: Vec<(NodeId, Point)>) {
        if self.focus.is_some() {
            self.loose.extend(places);
            return self.redraw();
        }
        self.edit(|vhost| places.into_iter().for_each(|(id, centre)| vhost.place(id, centre)));
    }

    /// Free room in view for a new node, in the column where its kind belongs.
    pub(in crate::editor) fn room_for(&self, kind: Kind) -> Point {
        let across = match kind {
            Kind::Producer => 0.08,
            Kind::Exchange => 0.3,
            Kind::Queue => 0.66,
            Kind::Consumer | Kind::Stomp => 0.92,
        };
        let visible = self.viewport.visible();
        let width = visible.width().max(900.0);
        let peer = self
            .scene
            .nodes
            .values()
            .rfind(|it| it.id.kind == kind && visible.contains(it.area.center()));
        let column = visible.center() + Vec2::new((across - 0.5) * width, 0.0);
        let column = self.room_on_phone(kind).unwrap_or(column);
        self.scene
            .taken_room()
            .free_spot(peer.map_or(column, |it| it.area.center()), usual_size(kind))
    }

    /// A narrow screen has room for two columns, so clients go above and below them.
    fn room_on_phone(&self, kind: Kind) -> Option<Point> {
        let visible = Some(self.viewport.visible()).filter(|_| self.viewport.is_narrow())?;
        let latest = |kind: Kind| {
            let mut nodes = self.scene.nodes.values();
            nodes.rfind(|it| it.id.kind == kind && visible.overlaps(it.area))
        };
        let rise = Vec2::new(0.0, 130.0);
        match kind {
            Kind::Exchange => None,
            Kind::Queue => Some(self.room_after(&latest(Kind::Exchange)?.id, Way::Onward)),
            Kind::Producer => Some(latest(Kind::Exchange)?.area.center() - rise),
            Kind::Consumer | Kind::Stomp => Some(latest(Kind::Queue)?.area.center() + rise),
        }
    }

    /// Free room for a new node that this one leads to: on its right or, aside, below.
    pub(in crate::editor) fn room_after(&self, id: &NodeId, way: Way) -> Point {
        let kind = Editor::offspring(id, way);
        let (size, area) =
            (usual_size(kind), self.scene.nodes.get(id).map(|node| node.area).unwrap_or_default());
        let wanted = match way {
            Way::Onward => Vec2::new((area.width() + size.width) / 2.0 + gap(id.kind, kind), 0.0),
            Way::Aside => Vec2::new(0.0, 170.0),
        };
        self.scene.taken_room().free_spot(area.center() + wanted, size)
    }
}

/// Between two neighbours. A client's edge has no label to leave room for.
fn gap(one: Kind, other: Kind) -> f64 {
    if one.is_client() || other.is_client() { 80.0 } else { 190.0 }
}

pub fn usual_size(kind: Kind) -> Size {
    build::node(NodeId::new(kind, "new"), String::new()).area.size()
}

fn place_beside_neighbours(scene: &mut Scene, mut unplaced: Set<NodeId>) {
    let mut neighbours = Map::<NodeId, Vec<(NodeId, f64)>>::default();
    for edge in scene.edges.keys() {
        for (id, other, side) in [(&edge.to, &edge.from, 1.0), (&edge.from, &edge.to, -1.0)] {
            if unplaced.contains(id) {
                neighbours.entry(id.clone()).or_default().push((other.clone(), side));
            }
        }
    }
    let mut taken = layout::Grid::default();
    let placed =
        || scene.nodes.values().filter(|node| !unplaced.contains(&node.id)).map(|node| node.area);
    placed().for_each(|area| taken.insert(area));
    let bounds = placed().reduce(|all, one| all.union(one)).unwrap_or_default();
    let mut below = Point::new(bounds.x0, bounds.y1 + 70.0);
    for id in unplaced.clone() {
        let size = scene.nodes[&id].area.size();
        let beside = |side: f64| {
            let mut near = neighbours.get(&id).into_iter().flatten();
            let (other, _) =
                near.find(|(other, towards)| *towards == side && !unplaced.contains(other))?;
            let area = scene.nodes[other].area;
            Some(
                area.center()
                    + (side * ((area.width() + size.width) / 2.0 + gap(id.kind, other.kind)), 0.0),
            )
        };
        let wanted = match (beside(1.0), beside(-1.0)) {
            (Some(after), Some(before)) => after.midpoint(before),
            (Some(spot), None) | (None, Some(spot)) => spot,
            (None, None) => {
                below.y += size.height + 30.0;
                below + (size.width / 2.0, -size.height - 30.0)
            }
        };
        let node = Rc::make_mut(&mut scene.nodes[&id]);
        node.move_to(taken.free_spot(wanted, size));
        taken.insert(node.area);
        unplaced.swap_remove(&id);
    }
}
