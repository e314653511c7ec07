//! A [`View`] as it passes from the page's wasm to the engine, which draws the pictures.

use crate::formats::fields::{Fields, Object, parse_json};
use crate::formats::{ReadError, read_message, write_message};
use crate::scene::View;
use crate::topology::{Kind, Link, NodeId, Value};
use std::rc::Rc;

/// As [`read_view`] takes it.
pub fn write_view(view: &View) -> String {
    let mut lists: [Vec<Value>; 5] = Default::default();
    let [messages, ends, in_focus, open, closed] = &mut lists;
    for message in &view.messages {
        messages.push(Value::Text(write_message(message)));
    }
    for edge in &view.used_edges {
        ends.push(write_node(&edge.from));
        ends.push(write_node(&edge.to));
    }
    for node in &view.in_focus {
        in_focus.push(write_node(node));
    }
    for (name, is_closed) in view.closed_groups.iter() {
        if *is_closed { &mut *closed } else { &mut *open }.push(Value::from(&**name));
    }
    let mut object = Object::default();
    for (name, items) in ["messages", "ends", "in_focus", "open", "closed"].iter().zip(lists) {
        object = object.with(name, Value::List(items));
    }
    Value::from(object).to_string()
}

/// The opposite of [`write_view`].
pub fn read_view(json: &str) -> Result<View, ReadError> {
    let mut fields = Fields::of(parse_json(json)?)?;
    let mut view = View { in_focus: read_nodes(fields.texts("in_focus")?), ..View::default() };
    for message in fields.texts("messages")? {
        view.messages.push(Rc::new(read_message(&message)?));
    }
    for ends in read_nodes(fields.texts("ends")?).chunks_exact(2) {
        // A message reveals no other kind of edge.
        let link = if ends[0].kind == Kind::Exchange { Link::QueueName } else { Link::Publish };
        view.used_edges.push(link.between(ends[0].clone(), ends[1].clone()));
    }
    for (field, is_closed) in [("open", false), ("closed", true)] {
        for name in fields.texts(field)? {
            view.closed_groups.insert(name.into(), is_closed);
        }
    }
    Ok(view)
}

fn write_node(node: &NodeId) -> Value {
    Value::Text(format!("{} {}", node.kind.as_str(), node.name))
}

fn read_nodes(texts: Vec<String>) -> Vec<NodeId> {
    let read = |text: &String| {
        let (word, name) = text.split_once(' ')?;
        let mut kinds = Kind::ALL.into_iter().chain([Kind::Group, Kind::Note]);
        Some(NodeId::new(kinds.find(|kind| kind.as_str() == word)?, name))
    };
    texts.iter().filter_map(read).collect()
}
