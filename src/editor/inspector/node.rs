//! What the inspectors of all nodes share.

use super::{Inspector, client, exchange, queue};
use crate::editor::canvas::check_connection;
use crate::editor::{Action, CanvasMsg, Context, Edit, Msg};
use crate::form::{Control, Field, Row, Section};
use crate::playback::Tone;
use crate::player::SimulationMsg;
use crate::scene::{Node, Port};
use crate::topology::{ExchangeType, Kind, NodeId, Value};

/// The value of the choice that makes a node.
const NEW: &str = "new";

pub(super) fn sections(node: &Node, inspector: &Inspector, cx: Context) -> Vec<Section<Msg>> {
    let id = &node.id;
    let client = cx.vhost().client(&id.name).filter(|_| id.kind.is_client());
    let mut rows = Vec::new();
    if let Some(why) = &node.ghost
        && client.is_none_or(|client| client.is_connected)
    {
        rows.push(Row::toned(Tone::Warning, why));
        rows.extend(revival(id, cx));
    }
    if node.can_be_renamed() {
        rows.push(name_field(id));
    }
    let focus = cx.player.diagram().focus();
    if focus == Some(id) {
        rows.push(Row::button("End the focus", Action::ShowAll));
    } else if focus.is_some() || cx.scene().nodes.len() > 1 {
        rows.push(Row::button("Focus on upstream and downstream", Action::Focus));
    }
    let head = Section::open(title(id.kind), rows);
    match client {
        Some(client) => client::sections(client, head, inspector, cx),
        None if id.kind == Kind::Exchange => exchange::sections(id, head, inspector, cx),
        None => queue::sections(id, head, inspector, cx),
    }
}

pub(super) fn name_field(id: &NodeId) -> Row<Msg> {
    let named = id.clone();
    let rename =
        move |value: &Value| Edit::Rename(named.clone(), value.text().trim().into()).into();
    Field::new("name", "Name", Control::Text(""), &*id.name, rename).into()
}

fn title(kind: Kind) -> &'static str {
    match kind {
        Kind::Producer => "Producer",
        Kind::Exchange => "Exchange",
        Kind::Queue => "Queue",
        Kind::Consumer => "Consumer",
        Kind::Stomp => "STOMP client",
        Kind::Shovel => "Shovel",
        Kind::Upstream => "Federation upstream",
        Kind::Group => "Group",
        Kind::Note => "Note",
    }
}

/// The button that makes a ghost real, if one can.
fn revival(id: &NodeId, cx: Context) -> Option<Row<Msg>> {
    if id.kind.is_client() {
        Some(Row::button("Reconnect", SimulationMsg::Reconnect(Some(id.name.clone()))))
    } else if cx.playback().refusal(id).is_some() {
        None
    } else if cx.vhost().declares(id) {
        Some(Row::button("Declare it", SimulationMsg::Redeclare(id.clone())))
    } else {
        Some(Row::button("Declare it", Edit::AddNode(id.clone(), ExchangeType::Topic)))
    }
}

/// The nodes that this one can be connected to.
pub(super) fn targets(from: &NodeId, cx: Context) -> Vec<NodeId> {
    // Among thousands of queues, it takes a while to word why each cannot be had.
    let nodes = cx.scene().all_nodes().filter(|to| from.kind != Kind::Queue || to.kind.is_client());
    nodes.filter(|to| check_connection(from, to, Port::Onward, cx).is_ok()).cloned().collect()
}

/// A first choice with no value, then one for each node, whose value is its position.
pub(super) fn choices(none: &str, nodes: &[NodeId]) -> Vec<(String, String)> {
    let mut choices = vec![(String::new(), none.into())];
    for (position, id) in nodes.iter().enumerate() {
        choices.push((position.to_string(), format!("{} ({})", id.title(), id.kind.noun())));
    }
    choices
}

/// The nodes of a kind that a client can name: not the default exchange, nor a temporary queue.
pub(super) fn lasting(kind: Kind, cx: Context) -> Vec<NodeId> {
    let is_temporary = |id| cx.scene().nodes.get(id).is_some_and(|node| node.is_temporary);
    let nodes = cx.scene().all_nodes().filter(|id| id.kind == kind && !id.name.is_empty());
    nodes.filter(|id| !is_temporary(*id)).cloned().collect()
}

/// A menu of one node or nothing, and its value. `current` joins the nodes if it is not among them.
pub(super) fn menu(nodes: &mut Vec<NodeId>, current: Option<NodeId>) -> (Control, Value) {
    if let Some(current) = current.clone().filter(|current| !nodes.contains(current)) {
        nodes.push(current);
    }
    let position = nodes.iter().position(|node| Some(node) == current.as_ref());
    let value = position.map(|position| position.to_string()).unwrap_or_default();
    (Control::Choice(choices("Nothing", nodes)), (*value).into())
}

/// The node that was chosen from those choices.
pub(super) fn chosen(nodes: &[NodeId], value: &Value) -> Option<NodeId> {
    nodes.get(value.text().parse::<usize>().ok()?).cloned()
}

/// The message that connects to it.
pub(super) fn connect_to_chosen(from: &NodeId, nodes: &[NodeId], value: &Value) -> Option<Msg> {
    let to = chosen(nodes, value)?;
    Some(CanvasMsg::Connect { from: from.clone(), to, port: Port::Onward }.into())
}

/// A menu that connects this node to another, for those who would rather not drag.
pub(super) fn connect_field((id, label): (&str, &str), from: &NodeId, cx: Context) -> Row<Msg> {
    let targets = targets(from, cx);
    let mut choices = choices("Choose…", &targets);
    let new_kind = Port::Onward.default_target_kind(from.kind);
    choices.insert(1, (NEW.into(), format!("A new {}", new_kind.noun())));
    let from = from.clone();
    let connect = move |value: &Value| {
        if value.text() == NEW {
            return CanvasMsg::ConnectToNew { from: from.clone(), port: Port::Onward, at: None }
                .into();
        }
        connect_to_chosen(&from, &targets, value).unwrap_or(Msg::All(Vec::new()))
    };
    Field::new(id, label, Control::Choice(choices), "", connect).into()
}
