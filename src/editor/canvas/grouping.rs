//! Making, opening and closing groups.

use super::Selection;
use crate::document::Vhost;
use crate::editor::{CanvasMsg, Context, Edit, Grouping, Msg, Out};
use crate::player::{ChromeMsg, DiagramMsg};
use crate::scene::{Item, Viewport};
use crate::topology::{Kind, Name, NodeId, Set};
use kurbo::{Point, Rect};

/// The vhost as an edit of a group finds it, with the proposed groups as its own.
pub(super) fn vhost_with_proposals(cx: Context) -> Vhost {
    let mut vhost = (**cx.vhost()).clone();
    for group in cx.scene().proposed_groups() {
        vhost.groups.push(group);
    }
    vhost
}

/// A selected group gives its members, since no group is in another.
pub(super) fn group(selection: &Selection, cx: Context, out: &mut Out) {
    let vhost = vhost_with_proposals(cx);
    let mut members = selection.groupable_nodes(cx.scene());
    for group in vhost.groups.iter() {
        if selection.items().contains(&Item::Node(group.id())) {
            members.extend(group.members.iter().cloned());
        }
    }
    let name = vhost.unused_name(Kind::Group, "group");
    let item = Item::Node(Kind::Group.named(&name));
    out.send(ChromeMsg::DismissNotice);
    out.send(CanvasMsg::SelectsMany(false));
    out.send(Edit::Regroup(members, Some(name)));
    out.send(CanvasMsg::EditInPlace { item, is_new: true });
}

/// The groups that are selected, or that hold a selected node.
pub fn groups_of(selection: &Selection, cx: Context) -> Set<NodeId> {
    let is_selected = |id: &NodeId| selection.items().contains(&Item::Node(id.clone()));
    let groups = cx.scene().groups.iter();
    let groups = groups.filter(|it| is_selected(&it.id()) || it.members.iter().any(is_selected));
    groups.map(|group| group.id()).collect()
}

/// The document keeps how one of its own groups was left. Looking round in a link, a lesson or a
/// focus changes no document.
pub(super) fn toggle(name: Name, cx: Context, out: &mut Out) {
    let id = Kind::Group.named(&name);
    let Some(node) = cx.scene().nodes.get(&id) else { return };
    let is_closed = node.is_heading();
    let is_looking = cx.workspace.visiting().is_some() || cx.player.diagram().focus().is_some();
    let own = cx.vhost().group(&name).filter(|_| !is_looking);
    out.send(DiagramMsg::ToggleGroup(name));
    if let Some(group) = own {
        out.send(Edit::SetClosed(group.name.clone(), is_closed));
        let places = &cx.vhost().places;
        let is_pinned = cx.scene().uses_places() && !places.is_empty();
        if is_pinned && !is_closed && !group.members.iter().any(|id| places.contains_key(id)) {
            let Viewport { offset, zoom, .. } = *cx.viewport();
            out.send(DiagramMsg::SetView { offset, zoom });
            out.send(CanvasMsg::MakeRoomForGroup(id, node.area));
        }
    }
}

/// Members that have never had a position are put below all else, if there is no room where their
/// `closed` group stood. This takes them back there, and moves down what is in the way.
pub(super) fn make_room(id: &NodeId, closed: Rect, cx: Context, out: &mut Out) {
    const GAP: f64 = 24.0;
    let scene = cx.scene();
    let Some(heading) = scene.nodes.get(id) else { return };
    let mut frame = heading.extent();
    if !frame.contains(closed.center()) {
        let bounds = cx.player.diagram().bounds();
        let corner = Point::new(closed.x0.min(bounds.x1 - frame.width()), closed.y0);
        let mut moves = vec![(id.clone(), heading.area.center() + (corner - frame.origin()))];
        frame = frame.with_origin(corner);

        // A member moves with its group.
        let members: Set<NodeId> =
            scene.groups.iter().flat_map(|it| &it.members).cloned().collect();
        let mut lower = Vec::new();
        let mut top = frame.y1 + GAP;
        for node in scene.nodes.values() {
            if node.id != *id && !members.contains(&node.id) && node.extent().y1 > frame.y0 {
                top = top.min(node.extent().y0);
                lower.push(node);
            }
        }
        for node in lower {
            moves.push((node.id.clone(), node.area.center() + (0.0, frame.y1 + GAP - top)));
        }
        let place = Edit::Place(scene.places_for(moves, cx.vhost()));
        out.send(Msg::Edit(place, Grouping::Amend(cx.workspace.revision())));
    }
    out.send(DiagramMsg::RevealArea(frame));
}

/// Opens or closes the group of the selection, which is then what is selected.
pub fn toggling(selection: &Selection, cx: Context) -> Option<Msg> {
    let group = groups_of(selection, cx).first()?.clone();
    let select = CanvasMsg::Select(vec![Item::Node(group.clone())]);
    Some(Msg::from(select).then(CanvasMsg::ToggleGroup(group.name)))
}
