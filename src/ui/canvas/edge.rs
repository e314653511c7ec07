//! Edges and their labels.

use super::Marks;
use super::crowd::{CROWD, Crowd, Shape};
use super::shapes::{path, rounded, text};
use crate::layout::{self, outline};
use crate::player::{Light, Player};
use crate::scene::{Edge, Item, Label};
use crate::topology::{Link, Map, NodeId};
use std::rc::Rc;
use yew::{Classes, Html, Properties, classes, component, html};

/// How far from its curve a label may lie.
const LABEL_REACH: f64 = 200.0;
/// A longer line is drawn solid, since dashes take long to paint.
const MAX_DASHED: f64 = 1500.0;
/// No more lines of chips are shown at once.
const MAX_ROUTES: usize = 60;

/// The curves and, apart so that no curve crosses them, their labels.
pub fn all(player: &Player, marks: Marks) -> (Html, Html) {
    let drawn = player.viewport().drawn();
    let has_detail = player.viewport().shows_detail();
    let mut curves = Vec::new();
    let mut later = Vec::new();
    let mut lit = Vec::new();
    let mut labels = Vec::new();
    let mut edges = Vec::new();
    let mut routes = 0;
    for (key, edge) in player.scene().edges.values().enumerate() {
        let is_drawn = if edge.chip.is_some() {
            routes < MAX_ROUTES
                && is_route_wanted(edge, player, marks)
                && edge.curve.passes_near(drawn)
        } else {
            edge.bounds.overlaps(drawn) && edge.curve.passes_near(drawn.inset(LABEL_REACH))
        };
        if is_drawn {
            routes += usize::from(edge.chip.is_some());
            edges.push((key, edge));
        }
    }
    let is_crowded = edges.len() > CROWD;
    let mut crowd = Crowd::default();
    for (key, edge) in edges {
        let light = player.trace().light(edge);
        let is_selected = marks.is_edge_selected(edge);
        // Edges may share a line, where those that stand out must lie on top.
        let stands_out = is_selected || matches!(light, Light::Match | Light::Later);
        let kind = line_class(edge);
        if is_crowded && (!stands_out || lit.len() + later.len() > CROWD) {
            let group =
                ["edge", kind, light_class(light), if is_selected { "selected" } else { "" }];
            crowd.add((group, "line"), Shape::Line(edge.clone()));
            if has_detail && edge.id.link != Link::Note {
                crowd.add((group, "arrow"), Shape::Arrow(edge.clone()));
            }
        } else {
            let mut curve = edge.curve.clone();
            if stands_out {
                curve.shared_parts = 0;
            }
            let has_arrow = has_detail && edge.id.link != Link::Note;
            let layer = match light {
                Light::Later if !is_selected => &mut later,
                _ if stands_out => &mut lit,
                _ => &mut curves,
            };
            layer.push(html! { <Curve {key} {kind} {curve} {light} {is_selected} {has_arrow} /> });
        }
        let is_labelled = edge.labels.iter().any(|label| label.area.overlaps(drawn));
        if has_detail && is_labelled && edge.chip.is_none() {
            let state = |label: &Label| {
                (player.trace().light_of(&label.item, edge), marks.is_selected(&label.item))
            };
            let states: Vec<_> = edge.labels.iter().map(state).collect();
            labels.push(html! { <Labels {key} edge={edge.clone()} {states} /> });
        }
    }
    curves.append(&mut later);
    curves.append(&mut lit);
    (
        html! { <>{crowd.view()}{curves.into_iter().collect::<Html>()}</> },
        labels.into_iter().collect(),
    )
}

/// Whether the line of a chip is shown although nothing hovers over it.
fn is_route_wanted(edge: &Edge, player: &Player, marks: Marks) -> bool {
    let is_selected = |id: &NodeId| marks.is_selected(&Item::Node(id.clone()));
    marks.is_edge_selected(edge)
        || is_selected(&edge.id.from)
        || is_selected(&edge.id.to)
        || player.trace().light(edge) == Light::Match
}

/// The chips in view, by the node that they are on. Each holds the line that hovering shows.
pub fn chips<'a>(player: &'a Player, marks: Marks) -> Map<&'a NodeId, Vec<Html>> {
    let mut chips = Map::<&NodeId, Vec<Html>>::default();
    if !player.viewport().shows_detail() {
        return chips;
    }
    let drawn = player.viewport().drawn();
    for edge in player.scene().edges.values() {
        if edge.chip.is_some() && edge.bounds.overlaps(drawn) {
            let state = state_classes(player.trace().light(edge), marks.is_edge_selected(edge));
            let label = edge.labels.first();
            chips.entry(&edge.id.from).or_default().push(html! {
                <g class={classes!("route", line_class(edge), state)}>
                    <title>{player.scene().describe(&edge.item(), player.playback())}</title>
                    {path("line", outline::curve(&edge.curve.parts))}
                    {path("arrow", outline::arrowhead(&edge.curve))}
                    {label.map(|label| rounded(Classes::new(), label.area, 8.0))}
                    {label.map(|label| text("", label.baseline(), &label.text))}
                </g>
            });
        }
    }
    chips
}

fn line_class(edge: &Edge) -> &'static str {
    match edge.id.link {
        Link::Note => "tie",
        link if !link.is_dashed() => "",
        _ if edge.curve.length() > MAX_DASHED => "failure",
        _ if edge.chip.is_some() => "failure dashed",
        _ => "dashed",
    }
}

pub(super) fn light_class(light: Light) -> &'static str {
    match light {
        Light::Plain => "",
        Light::Match => "match",
        Light::Later => "later",
        Light::Miss => "miss",
        Light::Aside => "aside",
    }
}

fn state_classes(light: Light, is_selected: bool) -> Classes {
    classes!(light_class(light), is_selected.then_some("selected"))
}

#[derive(PartialEq, Properties)]
struct CurveProps {
    kind: &'static str,
    curve: layout::Curve,
    light: Light,
    is_selected: bool,
    has_arrow: bool,
}

#[component]
fn Curve(props: &CurveProps) -> Html {
    let class = classes!("edge", props.kind, state_classes(props.light, props.is_selected));
    html! {
        <g {class}>
            {path("line", outline::curve(props.curve.own_parts()))}
            if props.has_arrow {
                {path("arrow", outline::arrowhead(&props.curve))}
            }
        </g>
    }
}

#[derive(PartialEq, Properties)]
struct LabelsProps {
    edge: Rc<Edge>,
    /// How each label is lit, and whether it is selected.
    states: Vec<(Light, bool)>,
}

#[component]
fn Labels(LabelsProps { edge, states }: &LabelsProps) -> Html {
    edge.labels.iter().zip(states).map(|(it, state)| label(it, *state)).collect()
}

fn label(label: &Label, (light, is_selected): (Light, bool)) -> Html {
    let mark = match light {
        // A tick before a count would say that all of them match.
        _ if matches!(label.item, Item::Edge(_))
            && label.text.starts_with(|it: char| it.is_ascii_digit()) =>
        {
            ""
        }
        Light::Match => "✓ ",
        Light::Miss => "✕ ",
        Light::Plain | Light::Later | Light::Aside => "",
    };
    let area = if mark.is_empty() { label.area_without_mark() } else { label.area };
    let wrapped = label.text.contains('\n').then_some("wrapped");
    let to = if let Item::Binding(it) = &label.item {
        Some(it.destination.name().to_string())
    } else {
        None
    };
    html! {
        <g class={classes!("label", wrapped, state_classes(light, is_selected))} data-to={to}>
            {rounded(Classes::new(), area, area.height().min(Label::HEIGHT) / 2.0)}
            {text("key", label.baseline(), &format!("{mark}{}", label.text))}
        </g>
    }
}
