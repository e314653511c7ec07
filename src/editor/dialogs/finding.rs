//! Finding nodes by name, and bindings by key.

use crate::editor::form::{Button, Control, Field, Row, Section};
use crate::editor::{Editor, Item, Request};
use crate::routing::topic;
use crate::topology::{ExchangeType, NodeId, Set, plural};

const LISTED: usize = 30;

impl Editor {
    /// What has all of the query's words in it, then the topic bindings that it matches as a key.
    pub fn find(&self, query: &str) -> Vec<Item> {
        let (key, query) = (query.trim(), query.to_lowercase());
        let has_words = |text: &str| {
            let text = text.to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
        };
        let nodes: Set<NodeId> = self
            .vhost()
            .nodes()
            .chain(self.scene.nodes.keys().cloned())
            .filter(|id| has_words(id.title()))
            .collect();
        let (exact, others): (Vec<_>, Vec<_>) =
            nodes.into_iter().partition(|id| id.name.eq_ignore_ascii_case(key));
        let bindings = self.vhost().bindings.iter().filter(|it| {
            let is_topic = self.scene.exchange_types.get(&it.source) == Some(&ExchangeType::Topic);
            !key.is_empty()
                && (has_words(&format!("{} {}", it.key, it.arguments))
                    || is_topic && key.contains('.') && topic::matches(&it.key, key))
        });
        exact
            .into_iter()
            .chain(others)
            .map(Item::Node)
            .chain(bindings.cloned().map(Item::Binding))
            .collect()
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
        vec![Section::open("", vec![field.live().help(help).into(), Row::Links(links.collect())])]
    }
}
