//! Deleting what is selected, and never what a closed group hides.

use super::notes;
use crate::editor::{CanvasMsg, Context, Edit, Out};
use crate::playback::Tone;
use crate::scene::Item;
use crate::topology::{EdgeId, Kind, Link, Set, plural};

const NOT_IN_DOCUMENT: &str =
    "This comes from the broker, a policy or a subscription, so it cannot be deleted here.";
const BUNDLE: &str = "This line stands for several, at a closed group. \
    Choose one of them in Inspect, or open the group.";
const DESCRIPTION: &str = "A description stays with its node. To remove it, delete its note.";
const PROPOSAL: &str = "Hoplab proposes this group because the vhost is too large to read without. \
    Open it to see its members.";

/// Of a group it deletes the frame, and leaves the members.
pub(super) fn delete(items: &Set<Item>, cx: Context, out: &mut Out) {
    let mut edits = Vec::new();
    let mut removed = Set::default();
    let mut refusal = NOT_IN_DOCUMENT;
    for item in items {
        match item {
            Item::Edge(edge) => match sole_edge(edge, cx) {
                Ok(edge) => _ = removed.insert(Item::Edge(edge)),
                Err(why) => refusal = why,
            },
            _ => _ = removed.insert(item.clone()),
        }
        if let Some(node) = item.node().and_then(|id| notes::described_by(id, cx)) {
            edits.push(Edit::Describe(node.clone(), String::new()));
        }
    }
    let is_group = |item: &Item| item.node().is_some_and(|id| id.kind == Kind::Group);
    let what = match items.first() {
        Some(item) if items.len() == 1 => cx.scene().describe(item, cx.playback()),
        _ => plural(items.len(), "item"),
    };
    let mut done = format!("Deleted {what}.");
    if items.iter().any(is_group) {
        done += " The members of a group stay.";
        refusal = PROPOSAL;
    }
    edits.push(Edit::Remove(removed));
    out.send(Edit::All(edits));
    out.send(CanvasMsg::ReportDeletion { items: items.iter().cloned().collect(), done, refusal });
}

/// The edge of the document that a line shows, or why the line cannot be deleted.
fn sole_edge(drawn: &EdgeId, cx: Context) -> Result<EdgeId, &'static str> {
    if drawn.link == Link::Note {
        return cx.vhost().note(&drawn.to.name).and_then(|note| note.tie()).ok_or(DESCRIPTION);
    }
    let edge = &cx.scene().edges[drawn];
    match &edge.bundled[..] {
        [] => Ok(drawn.clone()),
        [only] if edge.bindings.len() <= 1 => Ok(only.clone()),
        _ => Err(BUNDLE),
    }
}

pub(super) fn report(items: &[Item], done: String, refusal: &str, cx: Context, out: &mut Out) {
    if items.iter().all(|item| cx.scene().contains(item)) {
        out.notify(Tone::Warning, refusal);
    } else {
        out.announce(done);
    }
}
