//! The marks of a comparison on the canvas: a ring and a sign for each part that differs.

use crate::editor::{Editor, comparison};
use crate::layout::outline;
use crate::player::Model;
use crate::scene::Item;
use crate::topology::decimal;
use crate::ui::canvas::shapes::{disc, path, rounded, text};
use crate::ui::tone_class;
use kurbo::Point;
use yew::{Html, classes, html};

pub fn view(editor: &Editor) -> Html {
    let (scene, viewport) = (editor.player().scene(), editor.player().viewport());
    let (mut views, mut marked) = (Vec::new(), Vec::new());
    for (item, change) in &editor.comparison().marks {
        let group = scene.closed_over(item).pop().map(Item::Node);
        let Some(area) = scene.area_of(group.as_ref().unwrap_or(item)) else { continue };
        if !area.overlaps(viewport.drawn()) || marked.contains(&area) {
            continue;
        }
        marked.push(area);
        // A closed group, or one label for many bindings, is only changed by what is in it.
        let edge = item.edge().and_then(|id| scene.edges.get(&id));
        let is_shared = edge.is_some_and(|edge| edge.bindings.len() > edge.labels.len().max(1));
        let (_, sign, tone) =
            if group.is_some() || is_shared { comparison::CHANGED } else { *change };
        let x = if edge.is_some() { area.x0 - 5.0 } else { area.x1 + 3.0 };
        let [x, y, scale] = [x, area.center().y, viewport.remoteness()].map(decimal);
        if let Some(edge) = edge.filter(|edge| editor.comparison().is_removed(edge)) {
            views.push(path("gone", outline::curve(&edge.curve.parts)));
        }
        views.push(html! {
            <g class={classes!("change", tone_class(tone))} pointer-events="none">
                {rounded("ring".into(), area.inset(if edge.is_some() { 0.0 } else { 1.0 }), 8.0)}
                <g transform={format!("translate({x} {y}) scale({scale})")}>
                    {disc("alert".into(), Point::ZERO, 8.0)}
                    {text("alert-mark", (0.0, 4.2).into(), sign)}
                </g>
            </g>
        });
    }
    views.into_iter().collect()
}
