//! What a gesture shows until it is released.

use crate::editor::Editor;
use crate::editor::canvas::{Gesture, Wire};
use crate::layout::{Shape, outline};
use crate::player::Model;
use crate::scene::{Node, Port};
use crate::topology::{Kind, decimal};
use kurbo::{Point, Rect};
use yew::{Html, classes, html};

/// The box, the node or the wire that is being drawn.
pub fn shape(editor: &Editor) -> Option<Html> {
    match editor.canvas().gesture() {
        Gesture::Boxing { area, .. } => {
            let [x0, y0, x1, y1] = [area.x0, area.y0, area.x1, area.y1].map(decimal);
            let d = format!("M{x0} {y0}H{x1}V{y1}H{x0}z");
            Some(html! { <path class="box" {d} /> })
        }
        Gesture::Placing { kind, at, .. } => at.map(|centre| new_node(*kind, centre)),
        Gesture::Wiring { wire, .. } => wire_shape(editor, wire),
        _ => None,
    }
}

/// What releasing a wire would do or, with none, what a beginner should do next.
pub fn hint(editor: &Editor) -> Option<Html> {
    if let Gesture::Wiring { wire, start } = editor.canvas().gesture() {
        let (works, text) = wire.hint(editor.context());
        let is_focused = editor.player().diagram().focus().is_some();
        let class = classes!("wire-hint", (!works).then_some("bad"), is_focused.then_some("lower"));
        let keys = start.is_none().then(|| html! { <small>{Wire::KEYS}</small> });
        return Some(html! { <p {class}>{text}{keys}</p> });
    }
    let (is_blank, text) = editor.canvas().hint(editor.context())?;
    Some(html! { <p class={classes!("hint", is_blank.then_some("centred"))}>{text}</p> })
}

fn new_node(kind: Kind, centre: Point) -> Html {
    let size = Node::usual_size(kind);
    let corner = centre - size.to_vec2() / 2.0;
    let transform = format!("translate({})", outline::exact_pair(corner.x, corner.y));
    html! { <path class="new-node" {transform} d={outline::node(kind, size)} /> }
}

fn wire_shape(editor: &Editor, wire: &Wire) -> Option<Html> {
    let nodes = &editor.player().scene().nodes;
    let from = nodes.get(&wire.from)?.area;
    let target = wire.target.as_ref().and_then(|id| nodes.get(id)).map(|node| node.area);
    let to = target.unwrap_or(Rect::from_points(wire.end, wire.end));
    let shape = match wire.port {
        _ if from == to => Shape::Loop(-1.0),
        Port::Aside => Shape::Vertical,
        Port::Onward => Shape::Forward,
    };
    let (works, _) = wire.hint(editor.context());
    let made = (works && target.is_none())
        .then(|| new_node(wire.port.default_target_kind(wire.from.kind), wire.new_centre()));
    Some(html! {
        <g class={classes!("edge", "wire", "dashed", (!works).then_some("refused"))}>
            <path class="line" d={outline::curve(&shape.curve(from, to).parts)} />
            {made}
        </g>
    })
}
