//! The JSON shapes of groups and notes.

use super::read::check_names;
use crate::document::{Colour, Density, Group, Note, Vhost};
use crate::formats::error::{FieldType, Found};
use crate::formats::fields::{Fields, Object, list, wrong_field};
use crate::formats::{ReadError, ReadErrorKind};
use crate::topology::{Kind, NodeId, Set, Value};

/// Adds the `kind` and the `name` of a node to an entry.
pub(super) fn write_node(entry: Object, node: &NodeId) -> Object {
    entry.with("kind", node.kind.as_str()).with("name", &*node.name)
}

pub(super) fn write_group(entry: Object, group: &Group) -> Object {
    let members = group.members.iter().map(|member| write_node(Object::default(), member));
    entry
        .with("name", &*group.name)
        .unless("colour", group.colour.as_str(), Colour::default().as_str())
        .with_any("closed", group.is_closed)
        .with("members", list(members))
}

pub(super) fn write_note(entry: Object, note: &Note) -> Object {
    let about = note.about.as_ref().map(|node| write_node(Object::default(), node));
    entry.with("name", &*note.name).with("text", &*note.text).with_some("about", about)
}

/// Takes the `kind` and the `name` of a node out of an entry.
pub(super) fn read_node(entry: &mut Fields) -> Result<NodeId, ReadError> {
    let kind = Kind::from_word(&entry.name("kind")?).ok_or(ReadErrorKind::UnknownNodeKind)?;
    Ok(kind.named(&entry.name("name")?))
}

/// A member, or what a note is about. `is_allowed` says which kinds it may be of.
fn read_reference(value: Value, is_allowed: fn(Kind) -> bool) -> Result<NodeId, ReadError> {
    let mut fields = Fields::of(value)?;
    check_names(&fields)?;
    let node = read_node(&mut fields)?;
    if is_allowed(node.kind) { Ok(node) } else { Err(ReadErrorKind::UnknownNodeKind.into()) }
}

pub(super) fn add_group(entry: &mut Fields, vhost: &mut Vhost) -> Result<(), ReadError> {
    let name = entry.name("name")?;
    if name.trim().is_empty() {
        return Err(ReadErrorKind::EmptyName.into());
    }
    let colour = entry.name_or("colour", Colour::default().as_str())?;
    let colour = Colour::named(&colour)
        .ok_or_else(|| wrong_field("colour", FieldType::Colour, Found::Word(colour.to_string())))?;
    let mut members = Vec::new();
    for (index, member) in entry.list("members")?.into_iter().enumerate() {
        let member = read_reference(member, |kind| !kind.is_annotation());
        members.push(member.map_err(|error| error.within("members", Some(index)))?);
    }
    vhost.groups.push(Group { name, colour, members, is_closed: entry.flag("closed")? });
    Ok(())
}

pub(super) fn add_note(entry: &mut Fields, vhost: &mut Vhost) -> Result<(), ReadError> {
    let name = entry.name_or("name", &Note::nth_name(vhost.notes.len() + 1))?;
    let about = entry.take("about").map(|node| read_reference(node, |kind| kind != Kind::Note));
    let about = about.transpose().map_err(|error| error.within("about", None))?;
    vhost.notes.push(Note { name, text: entry.name("text")?.to_string(), about });
    Ok(())
}

pub(super) fn set_density(entry: &mut Fields, vhost: &mut Vhost) -> Result<(), ReadError> {
    let word = entry.name("density")?;
    let density = Density::ALL.into_iter().find(|density| *density.as_str() == *word);
    vhost.density = density
        .ok_or_else(|| wrong_field("density", FieldType::Density, Found::Word(word.to_string())))?;
    Ok(())
}

/// Refuses two groups or notes of one name, and a node that is a member twice.
pub(super) fn check(vhost: &Vhost) -> Result<(), ReadError> {
    let mut seen = Set::<NodeId>::default();
    for annotation in vhost.annotations() {
        if !seen.insert(annotation.clone()) {
            let name = annotation.name.to_string();
            return Err(ReadErrorKind::RepeatedAnnotation(annotation.kind, name).into());
        }
    }
    for member in vhost.groups.iter().flat_map(|group| &group.members) {
        if !seen.insert(member.clone()) {
            return Err(ReadErrorKind::RepeatedMember(member.kind, member.name.to_string()).into());
        }
    }
    Ok(())
}
