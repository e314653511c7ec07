//! Adding notes, and changing what they and descriptions say.

use super::Selection;
use crate::document::Note;
use crate::editor::{CanvasMsg, Context, Edit, Out};
use crate::player::ChromeMsg;
use crate::scene::Item;
use crate::topology::{Kind, Link, NodeId};

/// Ties it to the selected node or group, if there is one.
pub(super) fn add(selection: &Selection, cx: Context, out: &mut Out) {
    let is_subject = |id: &&NodeId| id.kind != Kind::Note && !cx.scene().nodes[*id].is_temporary;
    let about = selection.node().filter(is_subject).cloned();
    let name = cx.vhost().unused_name(Kind::Note, &Note::nth_name(1));
    let id = Kind::Note.named(&name);
    // The scene puts one that is tied beside its node.
    let centre = about.is_none().then(|| cx.scene().room_for(Kind::Note, cx.viewport()));
    let mut edits = vec![Edit::PutNote(Note { name, text: "New note".into(), about })];
    if let Some(centre) = centre {
        edits.push(Edit::Place(vec![(id.clone(), centre)]));
    }
    out.send(ChromeMsg::DismissNotice);
    out.send(Edit::All(edits));
    out.send(CanvasMsg::EditInPlace { item: Item::Node(id), is_new: true });
}

/// The node whose description this note shows, if it is no note of the document.
pub fn described_by<'a>(note: &NodeId, cx: Context<'a>) -> Option<&'a NodeId> {
    cx.scene().nodes.get(note).filter(|node| node.id.kind == Kind::Note && !node.declared)?;
    let tie = cx.scene().edges.keys().find(|edge| edge.link == Link::Note && edge.to == *note)?;
    Some(&tie.from)
}

/// Gives a note or a description another text. With none, it goes.
pub(super) fn rewriting(note: &NodeId, text: &str, cx: Context) -> Option<Edit> {
    if let Some(node) = described_by(note, cx) {
        return Some(Edit::Describe(node.clone(), text.into()));
    }
    let old = cx.vhost().note(&note.name)?;
    Some(Edit::PutNote(Note { text: text.trim().into(), ..(**old).clone() }))
}
