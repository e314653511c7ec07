//! What a gesture shows until it is released.

use crate::editor::scene::usual_size;
use crate::editor::{Editor, Gesture, Way, Wire};
use crate::layout::{Shape, outline};
use crate::topology::Kind;
use kurbo::{Point, Rect};
use yew::{Html, classes, html};

pub fn view(editor: &Editor) -> Option<Html> {
    match editor.gesture() {
        Gesture::Boxing { area, .. } => {
            let d = format!("M{} {}H{}V{}H{0}z", area.x0, area.y0, area.x1, area.y1);
            Some(html! { <path class="box" {d} /> })
        }
        Gesture::Placing { kind, at, .. } => at.map(|centre| new_node(*kind, centre)),
        Gesture::Wiring { wire: it, .. } => wire(editor, it),
        _ => None,
    }
}

fn new_node(kind: Kind, centre: Point) -> Html {
    let size = usual_size(kind);
    let corner = centre - size.to_vec2() / 2.0;
    let transform = format!("translate({} {})", corner.x, corner.y);
    html! { <path class="new-node" {transform} d={outline::node(kind, size)} /> }
}

fn wire(editor: &Editor, wire: &Wire) -> Option<Html> {
    let nodes = &editor.scene().nodes;
    let from = nodes.get(&wire.from)?.area;
    let target = wire.target.as_ref().and_then(|id| nodes.get(id)).map(|it| it.area);
    let to = target.unwrap_or(Rect::from_points(wire.end, wire.end));
    let shape = if wire.way == Way::Aside { Shape::Vertical } else { Shape::Forward };
    let curve = if from == to { Shape::Loop(-1.0) } else { shape }.curve(from, to);
    let works = editor.wire_hint(wire).0;
    let offspring = (works && target.is_none()).then(|| Editor::offspring(&wire.from, wire.way));
    Some(html! {
        <g class={classes!("edge", "wire", "dashed", (!works).then_some("refused"))}>
            <path class="line" d={outline::curve(&curve)} />
            {offspring.map(|kind| new_node(kind, wire.new_centre()))}
        </g>
    })
}
