//! Finding nodes and groups by name, notes by their text, and bindings by key.

use crate::document::Vhost;
use crate::editor::{Context, DialogMsg, DocumentMsg, Msg};
use crate::exchange_types::topic;
use crate::form::{Button, Control, Field, Row, Section};
use crate::player::{ChromeMsg, FocusTarget};
use crate::scene::Item;
use crate::topology::{Binding, Kind, NodeId, Set, fold_case, plural};

const LISTED: usize = 100;

/// `words` is in lower case.
fn has_words(text: &str, words: &str) -> bool {
    let text = fold_case(text);
    words.split_whitespace().all(|word| text.contains(word))
}

/// A name, or the text of a note. `None` for the note that shows a description.
fn found_by<'a>(id: &'a NodeId, cx: Context<'a>) -> Option<&'a str> {
    match id.kind {
        Kind::Note => Some(&cx.vhost().note(&id.name)?.text),
        _ => Some(id.title()),
    }
}

/// Names and keys that equal the query come first. Then what has all of its words in it, and the
/// topic bindings that it matches as a key.
pub fn find(query: &str, cx: Context) -> Vec<Item> {
    let key = query.trim();
    let words = fold_case(query);
    let mut nodes: Set<NodeId> = cx
        .vhost()
        .nodes()
        .chain(cx.scene().all_nodes().cloned())
        .chain(cx.vhost().annotations())
        .collect();
    nodes.retain(|id| found_by(id, cx).is_some_and(|text| has_words(text, &words)));
    let is_found = |binding: &Binding| {
        let is_pattern = cx.scene().type_of(&binding.source).has_patterns();
        has_words(&format!("{} {}", binding.key, binding.arguments), &words)
            || is_pattern && key.contains('.') && topic::matches(&binding.key, key)
    };
    let bindings =
        cx.vhost().bindings.iter().filter(|binding| !key.is_empty() && is_found(binding));
    let all = nodes.into_iter().map(Item::Node).chain(bindings.cloned().map(Item::Binding));
    let (mut exact, others): (Vec<_>, Vec<_>) = all.partition(|item| match item {
        Item::Node(id) => id.name.eq_ignore_ascii_case(key),
        Item::Binding(binding) => *binding.key == *key,
        Item::Edge(_) => false,
    });
    exact.extend(others);
    exact
}

pub(super) fn sections(query: &str, cx: Context) -> Vec<Section<Msg>> {
    let found = find(query, cx);
    let control = Control::Text("part of a name, a binding key, or a routing key");
    let field = Field::new("query", "Name or key", control, query, |value| {
        DialogMsg::SetQuery(value.text().into()).into()
    });
    let help = match found.len() {
        0 => "Nothing in this vhost matches.".into(),
        count if count > LISTED => {
            format!("The first {LISTED} of {count}. Enter goes to the first.")
        }
        count => format!("{}. Enter goes to the first.", plural(count, "result")),
    };
    let mut links = Vec::new();
    for item in found.into_iter().take(LISTED) {
        let label = match &item {
            Item::Node(id) => {
                let first_line = found_by(id, cx).and_then(|text| text.lines().next());
                format!("{} {}", id.kind.noun(), first_line.unwrap_or_default())
            }
            _ => cx.scene().describe(&item, cx.playback()),
        };
        links.push(leaving_for(label, Msg::go_to(item)));
    }
    let words = fold_case(query.trim());
    let others = cx.document().vhosts.iter().filter(|vhost| vhost.name != cx.vhost().name);
    for vhost in others.filter(|vhost| has_match(vhost, &words)).take(LISTED) {
        let show = Msg::from(DocumentMsg::ShowVhost(Some(vhost.name.clone())));
        let label = format!("Go to a match in the vhost {}", vhost.name);
        links.push(leaving_for(label, show.then(DialogMsg::GoToFirstMatch)));
    }
    vec![Section::plain(vec![field.live().help(help).into(), Row::Links(links)])]
}

fn has_match(vhost: &Vhost, words: &str) -> bool {
    !words.is_empty()
        && (vhost.nodes().any(|id| has_words(id.title(), words))
            || vhost.bindings.iter().any(|binding| has_words(&binding.key, words)))
}

/// A button that closes the dialog, and ends on the canvas.
fn leaving_for(label: String, go: Msg) -> Button<Msg> {
    let close = Msg::from(ChromeMsg::ClosePopup);
    Button::new(label, close.then(go).then(ChromeMsg::Focus(FocusTarget::Canvas)))
}
