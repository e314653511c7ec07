//! A shovel's two ends, and what an upstream is federated with.

use super::client;
use crate::document::{Client, Role};
use crate::editor::{Context, Edit, Msg, Out};
use crate::form::{Binder, Control, Row, Section};
use crate::playback::Tone;
use crate::player::{DiagramMsg, FocusTarget};
use crate::scene::Item;
use crate::topology::{
    Destination, End, ExchangeType, Kind, Link, Name, Shovel, Upstream, Value, listed,
};

type Form = Binder<Shovel, Msg>;

pub(super) fn shovel(
    client: &Client,
    shovel: &Shovel,
    mut head: Section<Msg>,
) -> Vec<Section<Msg>> {
    let form = client::binder(client).part("", |client| match &mut client.role {
        Role::Shovel(shovel) => Some(shovel),
        _ => None,
    });
    head.rows.push(client::connection_field(client, "Running", "A stopped shovel takes nothing."));
    let mut sections = vec![head];
    for (end, title) in End::BOTH.into_iter().zip(["Source", "Destination"]) {
        sections.push(Section::open(title, end_rows(&form, shovel, end, title)));
    }
    let ack_mode = form.row(
        ("ack-mode", "Ack mode"),
        "With on-confirm, it keeps a message that a full queue refuses. Otherwise that is lost.",
        Control::one_of(&["on-confirm", "on-publish", "no-ack"]),
        shovel.settings.text("ack-mode").unwrap_or("on-confirm").into(),
        |shovel, value| shovel.settings.insert("ack-mode", value.clone()),
    );
    let all = Row::note(format!("All its settings, which Text can change: {}", shovel.settings));
    sections.push(Section::folded("More settings", vec![ack_mode, all]));
    sections
}

fn end_rows(form: &Form, shovel: &Shovel, end: End, title: &str) -> Vec<Row<Msg>> {
    let field = |id: &str, label: &str, help: &str, control, value: &str, set: Setter| {
        let (id, label) = (end.key(id), format!("{title} {label}"));
        let set = Box::new(move |shovel: &mut Shovel, value: &Value| set(shovel, end, value));
        Row::from(form.field((&id, &label), help, control, value.into(), set))
    };
    let vhost = shovel.settings.text(&end.key("vhost"));
    let mut places = vec!["this vhost", "elsewhere"];
    let other = vhost.map(|vhost| format!("the vhost {vhost}"));
    places.extend(other.as_deref());
    let place = other.as_deref().unwrap_or(places[usize::from(!shovel.is_here(end))]);
    let node = shovel.node(end);
    let is_queue = shovel.settings.get(&end.key("exchange")).is_none()
        && (end == End::Source || shovel.settings.get("dest-queue").is_some());
    let (kind_help, key_help) = match (end, is_queue) {
        (End::Source, true) => ("It takes messages, in turn with the queue's consumers.", ""),
        (End::Source, false) => ("It copies messages, by a queue of its own.", "Its binding key."),
        (End::Target, true) => ("It declares the queue if that is missing.", ""),
        (End::Target, false) => ("", "Without one, each message keeps its own."),
    };
    let own = if end == End::Target && !is_queue { "each message's own" } else { "" };
    let name = node.as_ref().map_or("", |node| node.name());
    let kind = if is_queue { "queue" } else { "exchange" };
    let mut rows = vec![
        field("place", "is in", "", Control::one_of(&places), place, set_place),
        field("kind", "kind", kind_help, Control::one_of(&["queue", "exchange"]), kind, set_kind),
        field("name", kind, "", Control::Text(own), name, set_name),
    ];
    if !is_queue {
        let key = shovel.key(end).unwrap_or_default();
        rows.push(field("key", "key", key_help, Control::Text(""), key, |shovel, end, value| {
            shovel.settings.set(&end.key("exchange-key"), value.filled().map(Value::from))
        }));
    }
    rows
}

type Setter = fn(&mut Shovel, End, &Value);

fn set_place(shovel: &mut Shovel, end: End, place: &Value) {
    shovel.settings.remove(&end.key("vhost"));
    let is_elsewhere = place.text() == "elsewhere";
    shovel.settings.set(&end.key("elsewhere"), is_elsewhere.then_some(true.into()));
}

fn set_kind(shovel: &mut Shovel, end: End, kind: &Value) {
    let name = shovel.node(end).map(|node| node.name().clone()).unwrap_or_default();
    let is_queue = kind.text() == "queue";
    let node = if is_queue { Destination::Queue(name) } else { Destination::Exchange(name) };
    shovel.set_node(end, Some(&node));
}

fn set_name(shovel: &mut Shovel, end: End, name: &Value) {
    if shovel.settings.get(&end.key("exchange")).is_none()
        && (end == End::Source || shovel.settings.get("dest-queue").is_some())
    {
        shovel.settings.insert(&end.key("queue"), name.text());
    } else if end == End::Target && name.text().is_empty() {
        shovel.settings.remove("dest-exchange");
    } else {
        shovel.settings.insert(&end.key("exchange"), name.text());
    }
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
