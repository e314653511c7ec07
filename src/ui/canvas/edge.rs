//! Edges and their labels.

use super::Marks;
use super::crowd::{CROWD, Crowd, Shape};
use super::node::{path, rounded, text};
use crate::layout::{self, outline};
use crate::player::{Light, Player};
use crate::scene::{Edge, Item, Label};
use crate::topology::Link;
use std::rc::Rc;
use yew::{Classes, Html, Properties, classes, component, html};

/// How far from its curve a label may lie.
const LABEL_REACH: f64 = 200.0;

/// The curves and, apart so that no curve crosses them, their labels.
pub fn all(player: &Player, marks: Marks) -> (Html, Html) {
    let drawn = player.viewport().drawn();
    let has_detail = player.viewport().shows_detail();
    let mut curves = Vec::new();
    let mut lit = Vec::new();
    let mut labels = Vec::new();
    let mut edges = Vec::new();
    for (key, edge) in player.scene().edges.values().enumerate() {
        if edge.bounds.overlaps(drawn) && edge.curve.passes_near(drawn.inset(LABEL_REACH)) {
            edges.push((key, edge));
        }
    }
    let is_crowded = edges.len() > CROWD;
    let mut crowd = Crowd::default();
    for (key, edge) in edges {
        let light = player.trace().light(edge);
        let is_selected = marks.is_edge_selected(edge);
        // Edges may share a line, where those that stand out must lie on top.
        let stands_out = is_selected || light == Light::Match;
        if is_crowded && (!stands_out || lit.len() > CROWD) {
            let dashes = if edge.id.link.is_dashed() { "dashed" } else { "" };
            let group =
                ["edge", dashes, light_class(light), if is_selected { "selected" } else { "" }];
            crowd.add((group, "line"), Shape::Line(edge.clone()));
            if has_detail {
                crowd.add((group, "arrow"), Shape::Arrow(edge.clone()));
            }
        } else {
            let (link, curve) = (edge.id.link, edge.curve.clone());
            let layer = if stands_out { &mut lit } else { &mut curves };
            layer.push(html! { <Curve {key} {link} {curve} {light} {is_selected} {has_detail} /> });
        }
        if has_detail && edge.labels.iter().any(|label| label.area.overlaps(drawn)) {
            let state = |label: &Label| {
                (player.trace().light_of(&label.item, &edge.id), marks.is_selected(&label.item))
            };
            let states: Vec<_> = edge.labels.iter().map(state).collect();
            labels.push(html! { <Labels {key} edge={edge.clone()} {states} /> });
        }
    }
    curves.append(&mut lit);
    (
        html! { <>{crowd.view()}{curves.into_iter().collect::<Html>()}</> },
        labels.into_iter().collect(),
    )
}

fn light_class(light: Light) -> &'static str {
    match light {
        Light::Plain => "",
        Light::Match => "match",
        Light::Miss => "miss",
        Light::Aside => "aside",
    }
}

fn state_classes(light: Light, is_selected: bool) -> Classes {
    classes!(light_class(light), is_selected.then_some("selected"))
}

#[derive(PartialEq, Properties)]
struct CurveProps {
    link: Link,
    curve: layout::Curve,
    light: Light,
    is_selected: bool,
    has_detail: bool,
}

#[component]
fn Curve(props: &CurveProps) -> Html {
    let class = classes!(
        "edge",
        props.link.is_dashed().then_some("dashed"),
        state_classes(props.light, props.is_selected)
    );
    html! {
        <g {class}>
            {path("line", outline::curve(&props.curve))}
            if props.has_detail {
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
        Light::Match => "✓ ",
        Light::Miss => "✕ ",
        Light::Plain | Light::Aside => "",
    };
    let area =
        label.area.inflate(if mark.is_empty() { -Label::MARK_WIDTH / 2.0 } else { 0.0 }, 0.0);
    let to = if let Item::Binding(it) = &label.item {
        Some(it.destination.name().to_string())
    } else {
        None
    };
    html! {
        <g class={classes!("label", state_classes(light, is_selected))} data-to={to}>
            {rounded(Classes::new(), area, 11.0)}
            {text("key", area.center().x, area.center().y + 4.0, &format!("{mark}{}", label.text))}
        </g>
    }
}
