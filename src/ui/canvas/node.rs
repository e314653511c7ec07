//! Nodes, and the names that stand in for them from afar.

use super::Marks;
use super::crowd::{CROWD, Crowd, Shape};
use crate::layout::outline;
use crate::playback::Tone;
use crate::player::Player;
use crate::scene::{Activity, Chip, Item, Node, Port};
use crate::topology::Set;
use crate::ui::{colour_class, tone_class};
use kurbo::{Point, Rect, Size};
use std::rc::Rc;
use yew::{Classes, Html, Properties, classes, component, html};

pub fn all(player: &Player, marks: Marks) -> Html {
    let drawn = player.viewport().drawn();
    let has_detail = player.viewport().shows_detail();
    // Badges stay visible from afar.
    let badge_scale = player.viewport().remoteness();
    let nodes = player.scene().nodes.values().enumerate();
    let nodes: Vec<_> = nodes.filter(|(_, node)| node.area.overlaps(drawn)).collect();
    let is_crowded = !has_detail && nodes.len() > CROWD;
    let mut views = Vec::new();
    let mut bodies = Crowd::default();
    let mut badges = Crowd::default();
    for (key, node) in nodes {
        let is_selected = marks.is_selected(&Item::Node(node.id.clone()));
        let is_target = marks.target() == Some(&node.id);
        let badge = marks.badge(&node.id);
        if is_crowded && !is_target {
            let ghost = if node.ghost.is_some() { "ghost" } else { "" };
            let group = [
                "node far",
                node.id.kind.as_str(),
                ghost,
                if is_selected { "selected" } else { "" },
            ];
            bodies.add((group, "body"), Shape::Body(node.clone()));
            if let Some(tone) = badge {
                let look = ([tone_class(tone), "", "", ""], "alert");
                badges.add(look, Shape::Badge(node.clone(), 5.0 * badge_scale));
            }
            continue;
        }
        let activity = has_detail.then(|| Activity::of(node, player.playback()));
        let badge = badge.map(|tone| (tone, badge_scale));
        views.push(html! { <NodeView {key} node={node.clone()} {activity} {is_selected} {is_target} {badge} /> });
    }
    html! { <>{bodies.view()}{badges.view()}{views.into_iter().collect::<Html>()}</> }
}

/// From afar, as on a map: the names of as many nodes as there is room for, at a readable size.
pub fn landmarks(player: &Player, marks: Marks) -> Html {
    if player.viewport().shows_detail() {
        return Html::default();
    }
    let zoom = player.viewport().zoom;
    let names = player
        .scene()
        .landmarks(player.viewport(), marks.selection().unwrap_or(&Set::default()))
        .into_iter()
        .map(|(at, name)| text("landmark", at.x, at.y, &name));
    html! { <g transform={format!("scale({})", 1.0 / zoom)}>{names.collect::<Html>()}</g> }
}

#[derive(PartialEq, Properties)]
struct NodeProps {
    node: Rc<Node>,
    /// `None` when the node is too small to read.
    activity: Option<Activity>,
    is_selected: bool,
    is_target: bool,
    /// With how much it is enlarged.
    badge: Option<(Tone, f64)>,
}

#[component]
fn NodeView(NodeProps { node, activity, is_selected, is_target, badge }: &NodeProps) -> Html {
    let class = classes!(
        "node",
        node.id.kind.as_str(),
        node.ghost.is_some().then_some("ghost"),
        activity.is_none().then_some("far"),
        node.is_temporary.then_some("temporary"),
        is_selected.then_some("selected"),
        is_target.then_some("target"),
    );
    let transform = format!("translate({} {})", node.area.x0, node.area.y0);
    html! {
        <g {class} data-name={node.id.name.to_string()} {transform}>
            {path("body", outline::node(node.id.kind, node.area.size()))}
            <title>{node.id.title()}</title>
            if let Some(activity) = activity {
                {face(node, activity)}
            }
            if let Some((tone, scale)) = badge {
                <g transform={format!("translate(6 2) scale({scale})")}>
                    {disc(classes!("alert", tone_class(*tone)), Point::ZERO, 9.0)}
                    {text("alert-mark", 0.0, 4.5, "!")}
                </g>
            }
        </g>
    }
}

pub(super) fn text(class: &'static str, x: f64, y: f64, content: &str) -> Html {
    html! { <text {class} x={x.to_string()} y={y.to_string()}>{content}</text> }
}

pub(super) fn path(class: &'static str, d: String) -> Html {
    html! { <path {class} {d} /> }
}

pub(super) fn rounded(class: Classes, area: Rect, radius: f64) -> Html {
    let [x, y, width, height, rx] =
        [area.x0, area.y0, area.width(), area.height(), radius].map(|it| it.to_string());
    html! { <rect {class} {x} {y} {width} {height} {rx} /> }
}

fn disc(class: Classes, centre: Point, radius: f64) -> Html {
    rounded(class, Rect::from_center_size(centre, (2.0 * radius, 2.0 * radius)), radius)
}

fn face(node: &Node, activity: &Activity) -> Html {
    let (size, corner) = (node.area.size(), node.area.origin().to_vec2());
    let mut parts = if node.is_queue() {
        queue_face(node, activity, size)
    } else {
        round_face(node, activity, size)
    };
    if !activity.status.is_empty() {
        let x = if node.is_queue() { 4.0 } else { size.width / 2.0 };
        parts.push(text("caption tally", x, size.height + 14.0, &activity.status));
    }
    for (port, class) in [(Port::Onward, "handle"), (Port::Aside, "side-handle")] {
        parts.extend(node.handle(port).map(|at| disc(class.into(), at - corner, 6.0)));
    }
    parts.into_iter().collect()
}

/// The lines of the title, and how far the second one pushes down what follows.
fn title(node: &Node, x: f64, y: f64) -> (Vec<Html>, f64) {
    let mut lines = Vec::new();
    for line in node.title.split('\n') {
        lines.push(text("name", x, y + lines.len() as f64 * Node::LINE, line));
    }
    let extra = (lines.len() - 1) as f64 * Node::LINE;
    (lines, extra)
}

fn round_face(node: &Node, activity: &Activity, size: Size) -> Vec<Html> {
    let button = node.send_button().map(|at| at - node.area.origin().to_vec2());
    let x = size.width / 2.0 + if button.is_some() { 14.0 } else { 0.0 };
    let y = if node.id.kind.is_client() { 22.0 } else { 26.0 };
    let (mut parts, extra) = title(node, x, y);
    parts.push(text("caption", x, y + extra + 15.0, &node.caption));
    if let Some(at) = button {
        parts.push(disc("send".into(), at, 14.0));
        parts.push(path("send-mark", format!("M{} {}v12l10-6z", at.x - 3.5, at.y - 6.0)));
    }
    for (place, chip) in activity.chips.iter().enumerate() {
        let (Chip::Message(id) | Chip::Unacked(id)) = *chip else { continue };
        let at = Point::new(
            size.width / 2.0 + (place as f64 - (Activity::CHIPS - 1) as f64 / 2.0) * 22.0,
            55.0 + extra,
        );
        let is_held = *chip == Chip::Unacked(id);
        parts.push(disc(classes!("chip", colour_class(id), is_held.then_some("held")), at, 9.5));
        parts.push(text("chip-number", at.x, at.y + 3.5, &(id % 100).to_string()));
    }
    parts
}

/// The head of the queue is on the right, where messages leave.
fn queue_face(node: &Node, activity: &Activity, size: Size) -> Vec<Html> {
    let pitch = (size.width - 21.0) / Activity::SLOTS as f64;
    let (mut parts, extra) = title(node, 12.0, 22.0);
    parts.push(text("count", size.width - 12.0, 22.0, &activity.ready.to_string()));
    parts.push(text("caption", 12.0, 65.0 + extra, &node.caption));
    parts.extend(activity.chips.iter().enumerate().map(|(place, chip)| {
        let x = size.width - 9.0 - (place + 1) as f64 * pitch;
        let colour = if let Chip::Message(id) = chip { Some(colour_class(*id)) } else { None };
        rounded(
            classes!("slot", colour),
            Rect::new(x, 34.0 + extra, x + pitch - 3.0, 49.0 + extra),
            3.0,
        )
    }));
    parts
}
