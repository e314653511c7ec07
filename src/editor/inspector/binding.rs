use super::{LISTED, choices, remainder};
use crate::editor::form::{Binder, Button, Control, Row, Section};
use crate::editor::scene::binding_text;
use crate::editor::{Editor, Item};
use crate::playback::Tone;
use crate::routing::headers::{Mode, X_MATCH};
use crate::topology::{Binding, EdgeId, ExchangeType, Link};
use std::rc::Rc;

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
            let why = match crate::broker::rules::check_binding(binding, &kind) {
                Err(refusal) => format!("The broker refused it. {refusal}"),
                Ok(()) => "It routes nothing, because one of its ends does not exist.".into(),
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
        let links = bindings.iter().take(LISTED).map(|&it| {
            let text = binding_text(it, &self.type_of(&it.source));
            link(
                format!("{} → {}  {text}", it.source, it.destination.name()),
                Item::Binding(it.clone()),
            )
        });
        let list =
            if bindings.is_empty() { Row::note("None yet.") } else { Row::Links(links.collect()) };
        Section::open("Bindings", [list].into_iter().chain(remainder(bindings.len())).collect())
    }
}

pub(super) fn link(label: String, item: Item) -> Button {
    Button::new(label, move |editor| {
        editor.go_to(item.clone());
        editor.inspect();
    })
}
