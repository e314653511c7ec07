//! The inspector: the settings and the state of what is selected.

mod binding;
mod exchange;
mod message;
mod queue;

pub(super) use message::message_fields;

use super::actions::{DELETE, DUPLICATE};
use super::form::{Button, Control, Field, Row, Section};
use super::scene::Node;
use super::{Editor, Item};
use crate::playback::Tone;
use crate::topology::{Kind, NodeId, Value, plural};

/// A list shows this many entries, and says how many more there are.
const LISTED: usize = 50;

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
        let hint = Row::note("Select an exchange, a queue or a binding to see and change it.");
        vec![Section::open("Diagram", vec![title.into(), hint])]
    }

    fn inspect_node(&self, node: &Node) -> Vec<Section> {
        let id = &node.id;
        let mut rows = Vec::new();
        if let Some(why) = &node.ghost {
            rows.push(Row::Note(Tone::Warning, why.clone()));
            if self.playback.refusal(id).is_none() {
                let id = id.clone();
                rows.push(Row::Buttons(vec![Button::new("Declare it", move |it| {
                    it.declare_again(&id)
                })]));
            }
        }
        if !id.is_predeclared() {
            let named = id.clone();
            let rename =
                move |editor: &mut Editor, value: &Value| editor.rename(&named, value.text());
            rows.push(Field::new("Name", Control::Text(""), &*id.name, rename).into());
        }
        let noun = id.kind.noun();
        let head = Section::open(noun[..1].to_uppercase() + &noun[1..], rows);
        match id.kind {
            Kind::Exchange => self.inspect_exchange(id, head),
            _ => self.inspect_queue(id, head),
        }
    }

    /// A menu that connects this node to another, for those who would rather not drag.
    fn connect_field(&self, label: &'static str, from: &NodeId) -> Row {
        const NEW: &str = "new";
        let targets: Vec<NodeId> = self
            .scene
            .nodes
            .keys()
            .filter(|to| self.check_connection(from, to).is_ok())
            .cloned()
            .collect();
        let mut choices = vec![(String::new(), "Choose…".into())];
        choices.extend(
            Editor::offspring(from).map(|kind| (NEW.into(), format!("A new {}", kind.noun()))),
        );
        choices.extend(
            targets
                .iter()
                .enumerate()
                .map(|(at, id)| (at.to_string(), format!("{} ({})", id.title(), id.kind.noun()))),
        );
        let from = from.clone();
        let field =
            Field::new(label, Control::Choice(choices), "", move |editor, value| {
                match value.text().parse().ok().and_then(|at: usize| targets.get(at)) {
                    Some(to) => editor.connect(&from, to),
                    None if value.text() == NEW => editor.connect_to_new(&from, None),
                    None => Ok(()),
                }
            });
        field.into()
    }
}

fn choices(names: &[&str]) -> Control {
    Control::Choice(names.iter().map(|name| (name.to_string(), name.to_string())).collect())
}

/// Says how much of a list is not shown.
fn remainder(total: usize) -> Option<Row> {
    (total > LISTED).then(|| Row::note(format!("…and {} more.", total - LISTED)))
}
