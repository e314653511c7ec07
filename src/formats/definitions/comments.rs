//! The JSON shape of a comment: which statement it is `on`, and its lines.

use crate::document::{Anchor, Comment, Comments};
use crate::formats::error::{FieldType, Found};
use crate::formats::fields::{Fields, Object, list, wrong_field};
use crate::formats::{ReadError, text};
use crate::topology::{Binding, Kind, PolicyId, Value};
use std::rc::Rc;

/// An entry for each comment, after the fields that `start` gives it.
pub(super) fn write(comments: &Comments, start: &dyn Fn() -> Object) -> Vec<Object> {
    write_some(comments, start, false)
}

/// As [`write`], for the comments on groups and notes, which that leaves out.
pub(super) fn write_on_annotations(comments: &Comments, start: &dyn Fn() -> Object) -> Vec<Object> {
    write_some(comments, start, true)
}

fn write_some(
    comments: &Comments,
    start: &dyn Fn() -> Object,
    on_annotations: bool,
) -> Vec<Object> {
    let mut entries = Vec::new();
    for (anchor, comment) in comments.iter() {
        if matches!(anchor, Anchor::Node(node) if node.kind.is_annotation()) != on_annotations {
            continue;
        }
        let entry = write_anchor(start(), anchor)
            .with_any("above", list(comment.above.iter().map(String::as_str)))
            .with_some("beside", comment.beside.as_deref());
        entries.push(entry);
    }
    entries
}

fn write_anchor(entry: Object, anchor: &Anchor) -> Object {
    let (on, name, position) = match anchor {
        Anchor::Top => ("top", None, 0),
        Anchor::End => ("end", None, 0),
        Anchor::Node(node) => (node.kind.as_str(), Some(&*node.name), 0),
        Anchor::Policy(id) => (id.keyword(), Some(&*id.name), 0),
        Anchor::Send(client, position) => ("send", Some(&**client), *position),
        Anchor::Subscribe(client, position) => ("subscribe", Some(&**client), *position),
        Anchor::Nth(keyword, position) => (*keyword, None, *position),
        Anchor::Binding(binding) => {
            let identity = Binding { extras: Default::default(), ..(**binding).clone() };
            return entry.with("on", "bind").binding(&identity);
        }
    };
    entry.with("on", on).with_some("name", name).unless("index", position as i64, 0)
}

/// Reads a list of entries that name no vhost.
pub(super) fn read_all(entries: Vec<Value>) -> Result<Comments, ReadError> {
    let mut comments = Comments::default();
    for entry in entries {
        read(&mut Fields::of(entry)?, &mut comments)?;
    }
    Ok(comments)
}

/// Adds one entry to the comments.
pub(super) fn read(entry: &mut Fields, comments: &mut Comments) -> Result<(), ReadError> {
    let anchor = read_anchor(entry)?;
    let mut above = Vec::new();
    for line in entry.texts("above")? {
        above.extend(text::comment_lines(&line));
    }
    let mut beside = text::comment_lines(&entry.text("beside")?.unwrap_or_default());
    let last = beside.pop();
    above.append(&mut beside);
    comments.add(anchor, Comment { above, beside: last });
    Ok(())
}

fn read_anchor(entry: &mut Fields) -> Result<Anchor, ReadError> {
    let on = entry.name("on")?;
    let position = entry.integer("index")?.unwrap_or(0);
    if let Some(kind) = Kind::from_word(&on) {
        return Ok(Anchor::Node(kind.named(&entry.name("name")?)));
    }
    if let Some(keyword) = Anchor::KEYWORDS.into_iter().find(|keyword| **keyword == *on) {
        return Ok(Anchor::Nth(keyword, position));
    }
    Ok(match &*on {
        "top" => Anchor::Top,
        "end" => Anchor::End,
        "policy" | "operator-policy" => {
            Anchor::Policy(PolicyId { name: entry.name("name")?, is_operator: &*on != "policy" })
        }
        "send" => Anchor::Send(entry.name("name")?, position),
        "subscribe" => Anchor::Subscribe(entry.name("name")?, position),
        "bind" => {
            let lacks_key = entry.peek_text("routing_key").is_none();
            Anchor::Binding(Rc::new(Binding { lacks_key, ..entry.binding()? }))
        }
        other => return Err(wrong_field("on", FieldType::Keyword, Found::Word(other.into()))),
    })
}
