use super::{LISTED, choices};
use crate::editor::form::{Binder, Button, Control, Field, Row, Section};
use crate::editor::scene::binding_text;
use crate::editor::{Editor, Item};
use crate::playback::Tone;
use crate::routing::headers::{Mode, X_MATCH};
use crate::topology::{Binding, EdgeId, ExchangeType, Kind, Link};
use std::rc::Rc;

/// A list this short needs no filter.
const UNFILTERED: usize = 8;

/// Which bindings of the selected item are listed.
#[derive(Default)]
pub(in crate::editor) struct BindingList {
    filter: String,
    /// How often more were asked for.
    pages: usize,
}

impl Editor {
    pub(super) fn inspect_binding(&self, binding: &Rc<Binding>) -> Vec<Section> {
        let edited = binding.clone();
        let form = Binder::new("", move |editor, change| editor.change_binding(&edited, change));
        let kind = self.type_of(&binding.source);
        let key_help = match kind {
            ExchangeType::Topic => "Words between dots. * is one word, # is zero or more.",
            ExchangeType::Direct => "Must equal the routing key exactly.",
            _ => "This type of exchange does not route by it.",
        };
        let key = form.field(
            "Binding key",
            key_help,
            Control::Text("(empty key)"),
            (*binding.key).into(),
            |it, value| it.key = value.text().into(),
        );
        let mut head = Section::open("Binding", vec![self.ends(&(&**binding).into())]);
        if !self.playback.broker().router().is_bound(binding) {
            let why = match self.playback.broker().check_binding(binding) {
                Err(refusal) if refusal.code != crate::broker::Code::NotFound => {
                    format!("The broker refused it. {refusal}")
                }
                _ => "It routes nothing, because one of its ends does not exist.".into(),
            };
            head.rows.push(Row::Note(Tone::Warning, why));
        }
        if kind != ExchangeType::Headers {
            let help = "Only a headers exchange routes by them.";
            let arguments = form.field(
                "Arguments",
                help,
                Control::Table,
                (&binding.arguments).into(),
                |it, value| it.arguments = value.table(),
            );
            return vec![head.with(key), Section::folded("More settings", vec![arguments])];
        }
        let mut conditions = binding.arguments.clone();
        conditions.remove(X_MATCH);
        let mode = Mode::of(&binding.arguments).unwrap_or_default().name();
        head.rows.extend([
            form.field(
                "Match",
                "Conditions named x-… count only in the -with-x modes.",
                choices(&Mode::NAMES),
                mode.into(),
                |it, value| {
                    it.arguments.insert(X_MATCH, value.clone());
                },
            ),
            form.field(
                "Conditions",
                "Types count: 1 is not \"1\". A null asks only that the header be there.",
                Control::Table,
                (&conditions).into(),
                |it, value| {
                    let mode = value.table().get(X_MATCH).or(it.arguments.get(X_MATCH)).cloned();
                    it.arguments = value.table();
                    it.arguments.set(X_MATCH, mode);
                },
            ),
        ]);
        vec![head, Section::folded("More settings", vec![key])]
    }

    pub(super) fn inspect_edge(&self, id: &EdgeId) -> Vec<Section> {
        let (title, about) = match id.link {
            Link::Binding if self.scene.edges[id].bindings.is_empty() => {
                ("Temporary binding", "A STOMP subscription made it, and it goes with its queue.")
            }
            Link::DeadLetter => (
                "Dead-letter route",
                "Taken by a message that expires, is rejected without requeue, or is pushed out of the queue.",
            ),
            Link::Publish => {
                ("Publishing", "A client publishes to an exchange, never straight to a queue.")
            }
            Link::Consume => {
                ("Subscription", "The queue gives each message to one of its consumers.")
            }
            Link::Binding => ("Between two nodes", "However many of these match, one copy passes."),
            Link::QueueName => (
                "Implicit binding",
                "Every queue is bound to the default exchange by its name. That cannot be changed.",
            ),
            Link::Alternate => (
                "Alternate route",
                "Taken by a message that matches no binding of the first exchange.",
            ),
        };
        let mut sections = vec![Section::open(title, vec![self.ends(id), Row::note(about)])];
        if id.link == Link::DeadLetter
            && let Some(queue) = self.playback.broker().queue(&id.from.name)
            && let Some(key) = &queue.settings.dead_letter_key
        {
            sections[0].rows.push(Row::note(format!("Its routing key becomes {key}.")));
        }
        if !self.scene.edges[id].bindings.is_empty() {
            sections.push(self.binding_list(self.scene.edges[id].bindings.iter().collect()));
        }
        sections
    }

    fn ends(&self, edge: &EdgeId) -> Row {
        let ends = [("From", &edge.from), ("To", &edge.to)];
        Row::Links(
            ends.map(|(word, id)| {
                link(format!("{word} {} {}", id.kind.noun(), id.title()), Item::Node(id.clone()))
            })
            .into(),
        )
    }

    pub(super) fn binding_list(&self, bindings: Vec<&Rc<Binding>>) -> Section {
        let BindingList { filter, pages } = &self.binding_list;
        let mut rows = Vec::new();
        if bindings.len() > UNFILTERED || !filter.is_empty() {
            let control = Control::Text("Part of a key or a name");
            let mut field = Field::new("Filter bindings", control, &**filter, |editor, value| {
                editor.binding_list = BindingList { filter: value.text().into(), pages: 0 };
                Ok(())
            });
            field.is_live = true;
            rows.push(field.into());
        }
        let (wanted, mut links, mut hidden) = (filter.to_ascii_lowercase(), Vec::new(), 0);
        for &it in &bindings {
            let text = || {
                let key = binding_text(it, &self.type_of(&it.source));
                // With long names, repeating the selected node's would bury the other end.
                match self.selected_node().map(|id| id.kind) {
                    Some(Kind::Exchange) => format!("→ {}  {key}", it.destination.name()),
                    Some(_) => format!("← {}  {key}", it.source),
                    None => format!("{} → {}  {key}", it.source, it.destination.name()),
                }
            };
            // A fanout or a headers binding does not show its key, and may differ in nothing else.
            let has_it = |text: &str| text.to_ascii_lowercase().contains(&wanted);
            if wanted.is_empty() || has_it(&it.key) || has_it(&text()) {
                if links.len() < LISTED * (1 + pages) {
                    links.push(link(text(), Item::Binding(it.clone())));
                } else {
                    hidden += 1;
                }
            }
        }
        rows.push(match (bindings.is_empty(), links.is_empty()) {
            (true, _) => Row::note("None yet."),
            (_, true) => Row::note("None has that in its key or its names."),
            _ => Row::Links(links),
        });
        if hidden > 0 {
            let more = |editor: &mut Editor| editor.binding_list.pages += 1;
            rows.push(Row::Buttons(vec![Button::new(format!("Show more ({hidden} left)"), more)]));
        }
        Section::open("Bindings", rows)
    }
}

pub(super) fn link(label: String, item: Item) -> Button {
    Button::new(label, move |editor| {
        editor.go_to(item.clone());
        editor.inspect();
    })
}
