//! Finding nodes by name, and bindings by key.

use crate::editor::form::{Button, Control, Field, Row, Section};
use crate::editor::{Editor, Item, Request};
use crate::routing::topic;
use crate::topology::{ExchangeType, Name, NodeId, Set, plural};

const LISTED: usize = 100;

/// `words` is in lower case.
fn has_words(text: &str, words: &str) -> bool {
    let text = text.to_lowercase();
    words.split_whitespace().all(|word| text.contains(word))
}

impl Editor {
    /// Names and keys that equal the query come first. Then what has all of its words in it, and
    /// the topic bindings that it matches as a key.
    pub fn find(&self, query: &str) -> Vec<Item> {
        let (key, words) = (query.trim(), query.to_lowercase());
        let nodes: Set<NodeId> = self
            .vhost()
            .nodes()
            .chain(self.scene.nodes.keys().cloned())
            .filter(|id| has_words(id.title(), &words))
            .collect();
        let bindings = self.vhost().bindings.iter().filter(|it| {
            let is_topic = self.scene.exchange_types.get(&it.source) == Some(&ExchangeType::Topic);
            !key.is_empty()
                && (has_words(&format!("{} {}", it.key, it.arguments), &words)
                    || is_topic && key.contains('.') && topic::matches(&it.key, key))
        });
        let all = nodes.into_iter().map(Item::Node).chain(bindings.cloned().map(Item::Binding));
        let (mut exact, others): (Vec<_>, Vec<_>) = all.partition(|item| match item {
            Item::Node(id) => id.name.eq_ignore_ascii_case(key),
            Item::Binding(binding) => *binding.key == *key,
            Item::Edge(_) => false,
        });
        exact.extend(others);
        exact
    }

    /// A way to each other vhost that has such a name or key.
    fn finds_elsewhere(&self) -> Vec<Button> {
        let words = self.dialogs.query.trim().to_lowercase();
        let others = self.document().vhosts.iter().filter(|it| {
            it.name != self.vhost().name
                && !words.is_empty()
                && (it.nodes().any(|id| has_words(id.title(), &words))
                    || it.bindings.iter().any(|it| has_words(&it.key, &words)))
        });
        let way_to = |name: Name| {
            Button::new(format!("Go to a match in the vhost {name}"), move |editor| {
                editor.popup = None;
                editor.show_vhost(&name);
                let found = editor.find(&editor.dialogs.query);
                found.into_iter().take(1).for_each(|item| editor.go_to(item));
                editor.requests.push(Request::FocusCanvas);
            })
        };
        others.take(LISTED).map(|it| way_to(it.name.clone())).collect()
    }

    pub(super) fn find_dialog(&self) -> Vec<Section> {
        let found = self.find(&self.dialogs.query);
        let field = Field::new(
            "Name or key",
            Control::Text("part of a name, a binding key, or a routing key"),
            &*self.dialogs.query,
            |editor, value| {
                editor.dialogs.query = value.text().into();
                Ok(())
            },
        );
        let help = match found.len() {
            0 => "Nothing in this vhost matches.".into(),
            count if count > LISTED => {
                format!("The first {LISTED} of {count}. Enter goes to the first.")
            }
            count => format!("{}. Enter goes to the first.", plural(count, "result")),
        };
        let links = found.into_iter().take(LISTED).map(|item| {
            let label = if let Item::Node(id) = &item {
                format!("{} {}", id.kind.noun(), id.title())
            } else {
                self.describe(&item)
            };
            Button::new(label, move |editor| {
                editor.popup = None;
                editor.go_to(item.clone());
                editor.requests.push(Request::FocusCanvas);
            })
        });
        let links = Row::Links(links.chain(self.finds_elsewhere()).collect());
        vec![Section::open("", vec![field.live().help(help).into(), links])]
    }
}
