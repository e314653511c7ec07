//! A shovel's two ends, and what an upstream is federated with.

use super::{client, node};
use crate::document::{Client, Role};
use crate::editor::{Context, Edit, Msg, Out};
use crate::form::{Binder, Control, Row, Section};
use crate::playback::Tone;
use crate::player::{DiagramMsg, FocusTarget};
use crate::scene::Item;
use crate::topology::{
    Destination, End, ExchangeType, Kind, Link, Name, NodeId, Queue, Shovel, Upstream, Value,
    listed,
};

type Form = Binder<Shovel, Msg>;
type Setter = Box<dyn Fn(&mut Shovel, &Value)>;

/// The values of the choices that are no node.
const ELSEWHERE: &str = "elsewhere";
const OWN: &str = "own";

pub(super) fn shovel(
    client: &Client,
    shovel: &Shovel,
    mut head: Section<Msg>,
    cx: Context,
) -> Vec<Section<Msg>> {
    let form = client::binder(client).part("", |client| match &mut client.role {
        Role::Shovel(shovel) => Some(shovel),
        _ => None,
    });
    head.rows.push(client::connection_field(client, "Running", "A stopped shovel takes nothing."));
    for (end, title) in End::BOTH.into_iter().zip(["Source", "Destination"]) {
        head.rows.extend(end_rows(&form, shovel, end, title, cx));
    }
    let ack_mode = form.row(
        ("ack-mode", "Ack mode"),
        "With on-confirm, it keeps a message that a full queue refuses. Otherwise that is lost.",
        Control::one_of(&["on-confirm", "on-publish", "no-ack"]),
        shovel.settings.text("ack-mode").unwrap_or("on-confirm").into(),
        |shovel, value| shovel.settings.insert("ack-mode", value.clone()),
    );
    let all = Row::note(format!("All its settings, which Text can change: {}", shovel.settings));
    vec![head, Section::folded("More settings", vec![ack_mode, all])]
}

fn end_rows(form: &Form, shovel: &Shovel, end: End, title: &str, cx: Context) -> Vec<Row<Msg>> {
    let field = |id: &str, help: &str, control, value: &str, set: Setter| {
        let label = if id == "node" { title.into() } else { format!("{title} {id}") };
        Row::from(form.field((&end.key(id), &label), help, control, value.into(), set))
    };
    let node = shovel.node(end);
    let is_queue = matches!(node, Some(Destination::Queue(_)));
    let (choices, chosen, nodes) = choices(shovel, end, cx);
    let help = match (end, &node) {
        _ if !shovel.is_here(end) => "Its address is not kept.",
        (End::Source, Some(_)) if is_queue => "It takes messages, in turn with any consumers.",
        (End::Source, Some(_)) => "It copies messages, through a queue of its own.",
        _ => "",
    };
    let choose = Box::new(move |shovel: &mut Shovel, value: &Value| {
        shovel.settings.remove(&end.key("vhost"));
        let is_elsewhere = value.text() == ELSEWHERE;
        shovel.settings.set(&end.key("elsewhere"), is_elsewhere.then_some(true.into()));
        if value.text() == OWN {
            shovel.settings.remove("dest-queue");
            shovel.settings.remove("dest-exchange");
        } else if !is_elsewhere {
            let node = node::chosen(&nodes, value).and_then(|node| node.as_destination());
            shovel.set_node(end, node.as_ref());
        }
    });
    let mut rows = vec![field("node", help, Control::Choice(choices), &chosen, choose)];
    let kind = node.as_ref().map_or("queue", Destination::type_name);
    if !shovel.is_here(end) {
        let name = node.as_ref().map_or("", |node| node.name());
        let rename = move |shovel: &mut Shovel, name: &Value| {
            shovel.settings.insert(&end.key(kind), name.text())
        };
        rows.push(field(kind, "Its name there.", Control::Text(""), name, Box::new(rename)));
    }
    if !is_queue && shovel.settings.get(&end.key("queue")).is_none() {
        let help = match end {
            End::Source => {
                "Its binding key. Without one, a direct or topic exchange gives it nothing."
            }
            End::Target => "Without one, each message keeps its own.",
        };
        let set = move |shovel: &mut Shovel, key: &Value| {
            shovel.settings.set(&end.key("exchange-key"), key.filled().map(Value::from))
        };
        let key = shovel.key(end).unwrap_or_default();
        rows.push(field("key", help, Control::Text(""), key, Box::new(set)));
    }
    rows
}

/// The choices for an end, the value of the present one, and the nodes that the others stand for.
fn choices(shovel: &Shovel, end: End, cx: Context) -> (Vec<(String, String)>, String, Vec<NodeId>) {
    let current = shovel.local_node(end).as_ref().map(NodeId::from);
    let mut nodes = Vec::new();
    for id in cx.scene().all_nodes().filter(|id| id.as_destination().is_some()) {
        if Some(id) == current.as_ref() || !id.name.is_empty() && !Queue::is_generated(&id.name) {
            nodes.push(id.clone());
        }
    }
    let mut choices = node::choices("Nothing", &nodes);
    let vhost = shovel.settings.text(&end.key("vhost"));
    let place = vhost.map_or("Elsewhere".into(), |vhost| format!("In the vhost {vhost}"));
    choices.insert(1, (ELSEWHERE.into(), place));
    if end == End::Target {
        choices.insert(1, (OWN.into(), "Each message's own exchange".into()));
    }
    let chosen = match nodes.iter().position(|id| Some(id) == current.as_ref()) {
        Some(position) => position.to_string(),
        None if !shovel.is_here(end) => ELSEWHERE.into(),
        None if end == End::Target && shovel.settings.get("dest-queue").is_none() => OWN.into(),
        None => String::new(),
    };
    (choices, chosen, nodes)
}

pub(super) fn upstream(
    client: &Client,
    upstream: &Upstream,
    mut head: Section<Msg>,
    cx: Context,
) -> Vec<Section<Msg>> {
    let form = client::binder(client).part("", |client| match &mut client.role {
        Role::Upstream(upstream) => Some(upstream),
        _ => None,
    });
    let place = upstream.place();
    head.rows.push(Row::note(format!(
        "It is {place}, and nothing comes from it here. To see where its messages go, publish to \
         what it feeds."
    )));
    let links = cx.vhost().federation_links(cx.playback().broker());
    let stories = [
        (
            Kind::Exchange,
            "Copies of what its bindings want come from upstream, with their keys, to",
        ),
        (Kind::Queue, "While consumers here are idle, messages move from upstream to"),
    ];
    for (kind, story) in stories {
        let own = links.iter().filter(|link| link.from.name == client.name && link.to.kind == kind);
        let names: Vec<Name> = own.map(|link| link.to.name.clone()).collect();
        if !names.is_empty() {
            head.rows.push(Row::note(format!("{story} {}.", listed(&names))));
        }
        let key = kind.as_str();
        let set = Box::new(move |upstream: &mut Upstream, value: &Value| {
            upstream.settings.set(key, value.filled().map(Value::from))
        });
        let (label, name) = (format!("Upstream {key}"), upstream.settings.text(key).unwrap_or(""));
        let control = Control::Text("the same name as here");
        head.rows.push(form.field((key, &label), "", control, name.into(), set).into());
    }
    if links.iter().all(|link| link.from.name != client.name) {
        let text = "No policy federates anything with it. Add one with federation-upstream.";
        head.rows.push(Row::toned(Tone::Warning, text));
    }
    vec![head]
}

/// Adds a shovel that moves a queue's messages to a new queue.
pub(super) fn add_shovel(queue: &Name, cx: Context, out: &mut Out) {
    let named = |kind: Kind, ending| {
        kind.named(&cx.vhost().unused_name(kind, &format!("{queue}.{ending}")))
    };
    let (source, shovel) = (Kind::Queue.named(queue), named(Kind::Shovel, "shovel"));
    let target = named(Kind::Queue, "moved");
    let mut edits = Vec::new();
    for node in [&shovel, &target] {
        edits.push(Edit::AddNode(node.clone(), ExchangeType::Topic));
    }
    edits.push(Edit::Link(Link::Consume.between(source, shovel.clone())));
    edits.push(Edit::Link(Link::Publish.between(shovel.clone(), target)));
    out.send(Edit::All(edits));
    out.send(DiagramMsg::Fit);
    out.send(Msg::pick(vec![Item::Node(shovel)]));
    out.focus(FocusTarget::Panel);
}
