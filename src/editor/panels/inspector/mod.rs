//! The inspector: the settings and the state of what is selected.

mod binding;
mod client;
mod consumer;
mod exchange;
mod message;
mod policies;
mod producer;
mod queue;
mod queue_settings;
mod stomp;

pub(in crate::editor) use binding::BindingList;
pub(in crate::editor) use message::message_fields;

use crate::broker::stomp::TOPIC_EXCHANGE;
use crate::editor::actions::{DELETE, DUPLICATE, FOCUS, SHOW_ALL};
use crate::editor::form::{Button, Control, Field, Row, Section};
use crate::editor::scene::Node;
use crate::editor::{Editor, Item, Way};
use crate::playback::Tone;
use crate::topology::{Kind, Name, NodeId, Value, plural};

/// A list shows this many entries, and says how many more there are.
const LISTED: usize = 50;
/// With more nodes than this, it is worth offering to hide some.
const CROWDED: usize = 6;

impl Editor {
    pub fn inspector(&self) -> Vec<Section> {
        let mut sections = match self.selected() {
            Some(Item::Node(id)) => self.inspect_node(&self.scene.nodes[id]),
            Some(Item::Binding(binding)) => self.inspect_binding(binding),
            Some(Item::Edge(id)) => self.inspect_edge(id),
            None if self.selection.is_empty() => self.inspect_document(),
            None => {
                let note = Row::note("Drag one to move them all.");
                vec![Section::open(
                    format!("{} selected", plural(self.selection.len(), "item")),
                    vec![note],
                )]
            }
        };
        sections.extend(self.problems_of_selection());
        let actions = [&DUPLICATE, &DELETE].into_iter().filter(|action| self.can(action));
        let buttons: Vec<_> = actions.map(Button::leaving).collect();
        if !buttons.is_empty() {
            sections.push(Section::open("", vec![Row::Buttons(buttons)]));
        }
        sections.into_iter().map(|section| self.checked(section)).collect()
    }

    fn inspect_document(&self) -> Vec<Section> {
        let title = Field::new(
            "Title",
            Control::Text("Untitled"),
            &*self.document().title,
            |editor, value| {
                editor.set_title(value.text());
                Ok(())
            },
        );
        let hint = Row::note("Select a node or a binding to see and change it.");
        let exchanges = self.exchange_choices().into_iter().filter(|(name, _)| !name.is_empty());
        let topic = Field::new(
            "Default topic exchange",
            Control::Choice(exchanges.collect()),
            &*self.vhost().topic_exchange(),
            |editor, value| {
                let name = value.filled().filter(|name| *name != TOPIC_EXCHANGE).map(Name::from);
                editor.edit(|vhost| vhost.stomp_topic_exchange = name);
                Ok(())
            },
        );
        let topic = topic.help("stomp.default_topic_exchange: the exchange behind /topic/.");
        let mut sections = vec![
            Section::open("Diagram", vec![title.into(), hint]),
            Section::folded("STOMP settings", vec![topic.into()]),
        ];
        sections.extend(self.policy_sections());
        sections
    }

    fn inspect_node(&self, node: &Node) -> Vec<Section> {
        let id = &node.id;
        let mut rows = Vec::new();
        let client = self.vhost().client(&id.name).filter(|_| id.kind.is_client());
        if let Some(why) = node.ghost.as_ref().filter(|_| client.is_none_or(|it| it.is_connected)) {
            rows.push(Row::Note(Tone::Warning, why.clone()));
            let ghost = id.clone();
            if client.is_some() {
                rows.push(Row::Buttons(vec![Button::new("Reconnect", move |it| {
                    it.playback.reconnect(Some(&ghost.name))
                })]));
            } else if self.playback.refusal(id).is_none() {
                rows.push(Row::Buttons(vec![Button::new("Declare it", move |it| {
                    it.declare_again(&ghost)
                })]));
            }
        }
        if node.can_be_renamed() {
            let named = id.clone();
            let rename =
                move |editor: &mut Editor, value: &Value| editor.rename(&named, value.text());
            rows.push(Field::new("Name", Control::Text(""), &*id.name, rename).into());
        }
        let noun = id.kind.noun();
        let mut head = Section::open(noun[..1].to_ascii_uppercase() + &noun[1..], rows);
        if self.scene.nodes.len() > CROWDED || self.focus.is_some() {
            let focus = match self.focus().is_some_and(|(node, _)| node == id) {
                true => Button { label: "End the focus".into(), ..Button::of(&SHOW_ALL) },
                false => Button {
                    label: "Focus on upstream and downstream".into(),
                    ..Button::of(&FOCUS)
                },
            };
            head.rows.push(Row::Buttons(vec![focus]));
        }
        match client {
            Some(client) => self.inspect_client(client, head),
            None if id.kind == Kind::Exchange => self.inspect_exchange(id, head),
            None => self.inspect_queue(id, head),
        }
    }

    fn targets(&self, from: &NodeId) -> Vec<NodeId> {
        self.scene
            .nodes
            .keys()
            .filter(|to| self.check_connection(from, to, Way::Onward).is_ok())
            .cloned()
            .collect()
    }

    /// A menu that connects this node to another, for those who would rather not drag.
    fn connect_field(&self, label: &'static str, from: &NodeId) -> Row {
        const NEW: &str = "new";
        let targets = self.targets(from);
        let mut choices = node_choices("Choose…", &targets);
        choices.insert(
            1,
            (NEW.into(), format!("A new {}", Editor::offspring(from, Way::Onward).noun())),
        );
        let from = from.clone();
        let field =
            Field::new(label, Control::Choice(choices), "", move |editor, value| {
                match value.text().parse().ok().and_then(|at: usize| targets.get(at)) {
                    Some(to) => editor.connect(&from, to, Way::Onward),
                    None if value.text() == NEW => editor.connect_to_new(&from, Way::Onward, None),
                    None => Ok(()),
                }
            });
        field.into()
    }
}

/// Each node's value is its position.
fn node_choices(none: &str, nodes: &[NodeId]) -> Vec<(String, String)> {
    let each = nodes
        .iter()
        .enumerate()
        .map(|(at, id)| (at.to_string(), format!("{} ({})", id.title(), id.kind.noun())));
    [(String::new(), none.into())].into_iter().chain(each).collect()
}

fn choices(names: &[&str]) -> Control {
    Control::Choice(names.iter().map(|name| (name.to_string(), name.to_string())).collect())
}

/// Says how much of a list is not shown.
fn remainder(total: usize) -> Option<Row> {
    (total > LISTED).then(|| Row::note(format!("…and {} more.", total - LISTED)))
}
