//! Adding, arranging and duplicating what is on the canvas.

use super::{Selection, grouping};
use crate::editor::{CanvasMsg, Context, Edit, Msg, Out};
use crate::player::{ChromeMsg, DiagramMsg};
use crate::scene::Item;
use crate::topology::{ExchangeType, Kind, NodeId, Set};
use kurbo::Point;

/// Up to this many nodes are worth keeping all in sight on a phone.
const FEW_NODES: usize = 8;

pub(super) fn new_id(kind: Kind, cx: Context) -> NodeId {
    kind.named(&cx.vhost().unused_name(kind, kind.as_str()))
}

pub(super) fn add(kind: Kind, at: Option<Point>, cx: Context, out: &mut Out) {
    let id = new_id(kind, cx);
    let centre = at.unwrap_or_else(|| cx.scene().room_for(kind, cx.viewport()));
    out.send(ChromeMsg::DismissNotice);
    out.send(Edit::All(vec![
        Edit::AddNode(id.clone(), ExchangeType::Topic),
        Edit::Place(vec![(id.clone(), centre)]),
    ]));
    if at.is_none() {
        keep_few_in_sight(cx, out);
    }
    out.send(CanvasMsg::EditInPlace { item: Item::Node(id), is_new: true });
}

/// On a phone, panning to a new node would push the others out of sight.
pub(super) fn keep_few_in_sight(cx: Context, out: &mut Out) {
    if cx.viewport().is_narrow() && (1..FEW_NODES).contains(&cx.scene().nodes.len()) {
        out.send(DiagramMsg::Fit);
    }
}

/// What moves when these nodes are moved. An open group's frame follows its members.
pub(super) fn moved_together(mut nodes: Set<NodeId>, cx: Context) -> Set<NodeId> {
    let scene = cx.scene();
    let members: Vec<_> = nodes.iter().flat_map(|id| scene.moved_with(id)).collect();
    nodes.extend(members);
    let mut moved = scene.with_notes(nodes);
    moved.retain(|id| scene.nodes.get(id).is_some_and(|node| !node.is_heading()));
    moved
}

/// Moving a node by hand makes the arrangement the user's own, unless it is that of a focus.
pub(super) fn move_nodes(moves: Vec<(NodeId, Point)>, cx: Context, out: &mut Out) {
    let scene = cx.scene();
    let mut moves = scene.places_for(moves, cx.vhost());
    if scene.uses_places() || cx.player.diagram().focus().is_some() {
        return out.send(Edit::Place(moves));
    }
    let mut places = scene.positions_to_pin(cx.vhost());
    places.append(&mut moves);
    out.send(Edit::Pin { density: scene.density(), places, groups: scene.proposed_groups() });
}

pub(super) fn arrange(cx: Context, out: &mut Out) {
    if cx.player.diagram().focus().is_some() {
        out.send(DiagramMsg::Arrange);
    } else {
        out.send(Edit::Unpin);
    }
    out.send(DiagramMsg::Fit);
    out.announce("Arranged from left to right.");
}

pub(super) fn duplicate(selection: &Selection, cx: Context, out: &mut Out) {
    let originals = selection.nodes();
    let areas =
        originals.iter().map(|id| &cx.scene().nodes[id]).map(|it| it.frame.unwrap_or(it.area));
    let Some(bounds) = areas.reduce(|all, one| all.union(one)) else { return };
    let offset = cx.scene().room_near(bounds) - bounds.center();
    let copies = grouping::vhost_with_proposals(cx).duplicate(&originals, offset);
    // The originals may not stand where the document has them.
    let is_pinned = cx.scene().uses_places() && !cx.vhost().places.is_empty();
    out.send(Edit::Duplicate(originals, is_pinned.then_some(offset)));
    // The members of a closed group come first, and are out of sight.
    let group = copies.iter().find(|id| id.kind == Kind::Group);
    if let Some(first) = group.or(copies.first()) {
        out.send(DiagramMsg::Reveal(Item::Node(first.clone())));
        out.send(Msg::pick(copies.into_iter().map(Item::Node).collect()));
    }
}
