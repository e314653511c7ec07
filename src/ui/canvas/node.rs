//! Nodes, and the names that stand in for them from afar.

use super::crowd::{CROWD, Crowd, Shape};
use super::shapes::{disc, path, rounded, text};
use super::{Marks, edge};
use crate::layout::outline;
use crate::playback::Tone;
use crate::player::{Light, Player};
use crate::scene::{Activity, Chip, Item, Node, Port, Role};
use crate::topology::{Kind, Set, decimal};
use crate::ui::{colour_class, tone_class};
use kurbo::{Point, Rect};
use std::rc::Rc;
use yew::{Html, Properties, classes, component, html};

/// The frames of the open groups, which lie under all else.
pub fn frames(player: &Player) -> Html {
    let scene = player.scene();
    let mut views = Vec::new();
    for group in scene.groups.iter().filter(|group| !group.is_closed) {
        let frame = scene.nodes.get(&group.id()).and_then(|heading| heading.frame);
        if let Some(frame) = frame.filter(|frame| frame.overlaps(player.viewport().drawn())) {
            views.push(rounded(classes!("frame", group.colour.as_str()), frame, 10.0));
        }
    }
    views.into_iter().collect()
}

pub fn all(player: &Player, marks: Marks) -> Html {
    let drawn = player.viewport().drawn();
    let has_detail = player.viewport().shows_detail();
    // Badges stay visible from afar.
    let badge_scale = player.viewport().remoteness();
    let nodes = player.scene().nodes.values().enumerate();
    let nodes: Vec<_> = nodes.filter(|(_, node)| node.extent().overlaps(drawn)).collect();
    let is_crowded = !has_detail && nodes.len() > CROWD;
    let mut chips = edge::chips(player, marks);
    let mut views = Vec::new();
    let mut bodies = Crowd::default();
    let mut badges = Crowd::default();
    for (key, node) in nodes {
        let is_selected = marks.is_selected(&Item::Node(node.id.clone()));
        let is_target = marks.target() == Some(&node.id);
        let badge = marks.badge(node);
        if is_crowded && !is_target {
            let ghost = if node.ghost.is_some() { "ghost" } else { "" };
            let group = [
                "node far",
                node.id.kind.as_str(),
                ghost,
                if is_selected { "selected" } else { "" },
            ];
            bodies.add((group, "body"), Shape::Body(node.clone()));
            if let Some((tone, _)) = badge {
                let look = ([tone_class(tone), "", "", ""], "alert");
                badges.add(look, Shape::Badge(node.clone(), 5.0 * badge_scale));
            }
            continue;
        }
        let activity = has_detail.then(|| Activity::of(node, player.playback()));
        let badge = badge.map(|(tone, count)| Badge { tone, count, scale: badge_scale });
        let members = if node.group.is_some() { node.stands_for() } else { &[] };
        let light = player.trace().light_of_group(members);
        // Its chips follow it, so that the style sheet can show their lines while it is hovered.
        let chips = chips.swap_remove(&node.id).unwrap_or_default();
        views.push(html! {
            <g {key}>
                <NodeView node={node.clone()} {activity} {is_selected} {is_target} {light} {badge} />
                {chips}
            </g>
        });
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
        .map(|(at, name)| text("landmark", at, &name));
    html! { <g transform={format!("scale({})", decimal(1.0 / zoom))}>{names.collect::<Html>()}</g> }
}

/// Says that a node has findings.
#[derive(PartialEq)]
struct Badge {
    tone: Tone,
    count: usize,
    /// How much it is enlarged.
    scale: f64,
}

#[derive(PartialEq, Properties)]
struct NodeProps {
    node: Rc<Node>,
    /// `None` when the node is too small to read.
    activity: Option<Activity>,
    is_selected: bool,
    is_target: bool,
    /// Of a closed group that the message in the spotlight crosses.
    light: Light,
    badge: Option<Badge>,
}

#[component]
fn NodeView(
    NodeProps { node, activity, is_selected, is_target, light, badge }: &NodeProps,
) -> Html {
    let warning = activity.as_ref().and_then(|it| it.warning.as_ref());
    let class = classes!(
        "node",
        node.id.kind.as_str(),
        node.group.as_ref().map(|group| group.colour.as_str()),
        node.is_heading().then_some("open"),
        node.ghost.is_some().then_some("ghost"),
        activity.is_none().then_some("far"),
        node.is_temporary.then_some("temporary"),
        warning.map(|_| "behind"),
        is_selected.then_some("selected"),
        is_target.then_some("target"),
        super::edge::light_class(*light),
    );
    let transform = format!("translate({})", outline::exact_pair(node.area.x0, node.area.y0));
    // Pages and tests look nodes up by name. A note's name is Hoplab's own.
    let name = (node.id.kind != Kind::Note && !node.is_heading()).then(|| node.id.name.to_string());
    let mut about = node.full_title().to_string();
    if node.is_compact {
        for more in [Some(&node.caption), node.description.as_ref()].into_iter().flatten() {
            about = format!("{about}\n{more}").trim_end().into();
        }
    }
    if let Some(warning) = warning {
        about = format!("{about}\n{warning}");
    }
    html! {
        <g {class} data-name={name} {transform}>
            {path("body", outline::node(node.id.kind, node.area.size()))}
            <title>{about}</title>
            if let Some(activity) = activity {
                {face(node, activity)}
            }
            {badge.as_ref().map(|badge| badge_view(node, badge)).unwrap_or_default()}
        </g>
    }
}

fn badge_view(node: &Node, Badge { tone, count, scale }: &Badge) -> Html {
    let class = classes!("alert", tone_class(*tone));
    let (at, parts) = if node.group.is_some() {
        let count = if *count > 99 { "99+".into() } else { count.to_string() };
        let half = 5.0 + 4.0 * count.len() as f64;
        let pill = rounded(class, Rect::new(-half, -9.0, half, 9.0), 9.0);
        ("0 3", [pill, text("alert-mark", (0.0, 4.3).into(), &count)])
    } else if node.is_compact {
        // Too small for text that could be read, so its mark is drawn.
        let mark = path("alert-mark", "M-1-4h2v5h-2zM-1 2h2v2h-2z".into());
        ("1 3", [disc(class, Point::ZERO, 7.0), mark])
    } else {
        ("6 0", [disc(class, Point::ZERO, 9.0), text("alert-mark", (0.0, 4.5).into(), "!")])
    };
    html! { <g transform={format!("translate({at}) scale({})", decimal(*scale))}>{for parts}</g> }
}

fn face(node: &Node, activity: &Activity) -> Html {
    let (size, corner) = (node.area.size(), node.area.origin().to_vec2());
    let mut parts = Vec::new();
    let mut status = activity.status.as_str();
    for words in &node.words {
        // Edges meet an exchange from below, so its status takes the place of its caption.
        if node.id.kind == Kind::Exchange && words.role == Role::Caption && !status.is_empty() {
            let class = if words.is_centred { "caption tally" } else { "caption tally start" };
            parts.push(text(class, words.at, std::mem::take(&mut status)));
            continue;
        }
        let class = match (words.role, words.is_centred) {
            (Role::Title, true) => "name",
            (Role::Title, false) => "name start",
            (Role::Plain, _) => "name plain start",
            (Role::Caption, true) => "caption",
            (Role::Caption, false) => "caption start",
            (Role::Footnote, _) => "footnote start",
        };
        parts.push(text(class, words.at, &words.text));
    }
    if let Some(button) = node.send_button() {
        parts.push(disc("send".into(), button.center - corner, button.radius));
    }
    let triangle = if node.group.is_some() { "twisty" } else { "send-mark" };
    parts.extend(node.triangle().map(|outline| path(triangle, outline)));
    add_counts(node, activity, &mut parts);
    let is_row = node.is_queue() && node.is_compact;
    if !status.is_empty() && !is_row {
        let (class, at) = if node.has_status_beside {
            ("caption tally start", (size.width + 6.0, 14.4))
        } else if node.is_queue() || node.is_compact {
            ("caption tally start", (4.0, size.height + 14.0))
        } else {
            ("caption tally", (size.width / 2.0, size.height + 14.0))
        };
        parts.push(text(class, at.into(), status));
    }
    // Where there is no room for words, an arrow on the corner says it.
    if activity.warning.is_some() && node.is_compact | node.group.is_some() {
        parts.push(path("rising", format!("M{} -7l6 10h-12z", decimal(size.width - 4.0))));
    }
    for (port, class) in [(Port::Onward, "handle"), (Port::Aside, "side-handle")] {
        let radius = if node.is_compact { 4.5 } else { 6.0 };
        parts.extend(node.handle(port).map(|at| disc(class.into(), at - corner, radius)));
    }
    parts.into_iter().collect()
}

/// The messages that a queue, a group or a client holds.
fn add_counts(node: &Node, activity: &Activity, parts: &mut Vec<Html>) {
    let Some(title) = node.words.first() else { return };
    let width = node.area.width();
    if node.is_queue() && !node.is_compact {
        parts.push(text("count", (width - 12.0, title.at.y).into(), &activity.ready.to_string()));
        for (place, chip) in activity.chips.iter().enumerate() {
            let colour = if let Chip::Message(id) = chip { Some(colour_class(*id)) } else { None };
            parts.push(rounded(classes!("slot", colour), node.slot(place), 3.0));
        }
    } else if node.stands_for().iter().any(|id| id.kind == Kind::Queue) {
        let class = if activity.ready + activity.unacked + activity.held == 0 {
            "count none"
        } else {
            "count"
        };
        parts.push(text(class, (width - 7.0, title.at.y).into(), &activity.short_count()));
    } else if !node.is_compact {
        for (place, chip) in activity.chips.iter().enumerate() {
            let (Chip::Message(id) | Chip::Unacked(id)) = *chip else { continue };
            let from_middle = place as f64 - (Activity::CHIPS - 1) as f64 / 2.0;
            let at = Point::new(width / 2.0 + from_middle * 23.0, node.area.height() - 16.0);
            let held = (*chip == Chip::Unacked(id)).then_some("held");
            parts.push(disc(classes!("chip", colour_class(id), held), at, 10.5));
            parts.push(text("chip-number", at + (0.0, 4.3), &(id % 100).to_string()));
        }
    }
}
