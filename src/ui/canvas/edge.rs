use super::node::{path, rounded, text};
use crate::editor::scene::{Edge, Label};
use crate::editor::{Editor, Item, Light};
use crate::layout::{self, outline};
use crate::topology::Link;
use std::rc::Rc;
use yew::{Classes, Html, Properties, classes, component, html};

/// The curves and, apart so that no curve crosses them, their labels.
pub fn all(editor: &Editor) -> (Html, Html) {
    let (drawn, has_detail) = (editor.viewport.drawn(), editor.viewport.shows_detail());
    let (mut curves, mut lit, mut labels) = (Vec::new(), Vec::new(), Vec::new());
    let edges = editor.scene().edges.values().enumerate();
    for (key, edge) in edges.filter(|(_, edge)| edge.bounds.overlaps(drawn)) {
        let (light, lights) = editor.lights(edge);
        let is_selected = editor.is_edge_selected(edge);
        let (link, curve) = (edge.id.link, edge.curve.clone());
        // Edges may share a line, where those that stand out must lie on top.
        let layer = if is_selected || light == Light::Match { &mut lit } else { &mut curves };
        layer.push(html! { <Curve {key} {link} {curve} {light} {is_selected} {has_detail} /> });
        if has_detail && !edge.labels.is_empty() {
            let selected = edge.labels.iter().map(|it| editor.selection().contains(&it.item));
            let states: Vec<_> = lights.into_iter().zip(selected).collect();
            labels.push(html! { <Labels {key} edge={edge.clone()} {states} /> });
        }
    }
    curves.append(&mut lit);
    (curves.into_iter().collect(), labels.into_iter().collect())
}

fn state_classes(light: Light, is_selected: bool) -> Classes {
    let light = match light {
        Light::Plain => None,
        Light::Match => Some("match"),
        Light::Miss => Some("miss"),
        Light::Aside => Some("aside"),
    };
    classes!(light, is_selected.then_some("selected"))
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
