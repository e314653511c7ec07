use crate::broker::MessageId;
use crate::editor::scene::Node;
use crate::editor::{Editor, Gesture, Item};
use crate::layout::outline;
use crate::ui::colour_class;
use kurbo::Size;
use std::rc::Rc;
use yew::{Html, Properties, classes, component, html};

const SLOTS: usize = 10;

pub fn all(editor: &Editor) -> Html {
    let (drawn, has_detail) = (editor.viewport.drawn(), editor.viewport.shows_detail());
    let target = if let Gesture::Wiring { wire, .. } = editor.gesture() {
        wire.target.as_ref()
    } else {
        None
    };
    let nodes = editor.scene().nodes.values().enumerate();
    let views = nodes.filter(|(_, node)| node.area.overlaps(drawn)).map(|(key, node)| {
        let queue = node.is_queue().then(|| editor.playback.shown().queue(&node.id.name)).flatten();
        let first = queue.iter().flat_map(|it| it.ready.iter()).take(SLOTS);
        html! {
            <NodeView
                {key}
                node={node.clone()}
                {has_detail}
                is_selected={editor.selection().contains(&Item::Node(node.id.clone()))}
                is_target={target == Some(&node.id)}
                ready={queue.map_or(0, |it| it.ready.len())}
                slots={first.map(|copy| copy.envelope.id).collect::<Vec<_>>()}
            />
        }
    });
    views.collect()
}

#[derive(PartialEq, Properties)]
struct NodeProps {
    node: Rc<Node>,
    has_detail: bool,
    is_selected: bool,
    is_target: bool,
    ready: usize,
    /// The messages at the head of a queue, next first.
    slots: Vec<MessageId>,
}

#[component]
fn NodeView(props: &NodeProps) -> Html {
    let node = &props.node;
    let size = node.area.size();
    let class = classes!(
        "node",
        node.id.kind.as_str(),
        node.ghost.is_some().then_some("ghost"),
        props.is_selected.then_some("selected"),
        props.is_target.then_some("target"),
    );
    let detail = props.has_detail.then(|| {
        html! {
            <>
                <title>{node.id.title()}</title>
                {if node.is_queue() { queue_face(props, size) } else { face(node, size) }}
                <circle class="handle" cx={size.width.to_string()} cy={(size.height / 2.0).to_string()} r="6" />
            </>
        }
    });
    html! {
        <g {class} data-name={node.id.name.to_string()} transform={format!("translate({} {})", node.area.x0, node.area.y0)}>
            <path class="body" d={outline::node(node.id.kind, size)} />
            {detail}
        </g>
    }
}

pub(super) fn text(class: &'static str, x: f64, y: f64, content: &str) -> Html {
    html! { <text {class} x={x.to_string()} y={y.to_string()}>{content}</text> }
}

fn face(node: &Node, size: Size) -> Html {
    let (x, y) = (size.width / 2.0, size.height / 2.0);
    html! { <>{text("name", x, y - 2.0, &node.title)}{text("caption", x, y + 14.0, &node.caption)}</> }
}

/// The head of the queue is on the right, where messages leave.
fn queue_face(NodeProps { node, ready, slots, .. }: &NodeProps, size: Size) -> Html {
    let pitch = (size.width - 21.0) / SLOTS as f64;
    let slots = (0..SLOTS).map(|place| {
        let x = size.width - 9.0 - (place + 1) as f64 * pitch;
        let class = classes!("slot", slots.get(place).map(|id| colour_class(*id)));
        html! { <rect {class} x={x.to_string()} y="34" width={(pitch - 3.0).to_string()} height="15" rx="3" /> }
    });
    html! {
        <>
            {text("name", 12.0, 22.0, &node.title)}
            {text("count", size.width - 12.0, 22.0, &ready.to_string())}
            {slots.collect::<Html>()}
            {text("caption", 12.0, 65.0, &node.caption)}
        </>
    }
}
