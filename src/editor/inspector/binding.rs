//! A binding, and all that joins two nodes.

use super::binding_list::{self, link};
use super::{Inspector, LISTED, remainder};
use crate::broker::ReplyCode;
use crate::editor::{Context, Edit, Msg};
use crate::exchange_types::Terms;
use crate::exchange_types::headers::{Mode, X_MATCH, written_conditions};
use crate::form::{Binder, Control, Row, Section};
use crate::playback::Tone;
use crate::scene::{Edge, Item};
use crate::topology::{Binding, EdgeId, Kind, Link};
use std::rc::Rc;

pub(super) fn sections(binding: &Rc<Binding>, cx: Context) -> Vec<Section<Msg>> {
    let old = binding.clone();
    let form = Binder::new("", (**binding).clone(), move |new| {
        Edit::ReplaceBinding(old.clone(), new).into()
    });
    let rules = cx.scene().type_of(&binding.source).rules();
    let key = form.row(
        ("binding-key", rules.terms().key_label()),
        rules.wording().key_help,
        Control::Text("(empty key)"),
        (*binding.key).into(),
        |binding, value| binding.key = value.text().into(),
    );
    let mut head = Section::open("Binding", vec![ends(&(&**binding).into())]);
    if !cx.playback().broker().router().is_bound(binding) {
        let why = match cx.playback().broker().check_binding(binding) {
            Err(refusal) if refusal.code != ReplyCode::NotFound => {
                format!("The broker refused it. {refusal}")
            }
            _ => "It routes nothing, because one of its ends does not exist.".into(),
        };
        head.rows.push(Row::toned(Tone::Warning, why));
    }
    if rules.terms() == Terms::Conditions {
        head.rows.extend(condition_fields(&form, binding));
        return vec![head, Section::folded("More settings", vec![key])];
    }
    let arguments = form.row(
        ("arguments", "Arguments"),
        "Only a headers exchange routes by them.",
        Control::Table,
        (&binding.arguments).into(),
        |binding, value| binding.arguments = value.table(),
    );
    vec![head.with(key), Section::folded("More settings", vec![arguments])]
}

fn condition_fields(form: &Binder<Binding, Msg>, binding: &Binding) -> [Row<Msg>; 2] {
    let conditions = written_conditions(binding);
    [
        form.row(
            ("match", "Match"),
            "Conditions named x-… count only in the -with-x modes.",
            Control::one_of(&Mode::NAMES),
            Mode::of(&binding.arguments).unwrap_or_default().name().into(),
            |binding, value| binding.arguments.insert(X_MATCH, value.clone()),
        ),
        form.row(
            ("conditions", "Conditions"),
            "Types count: 1 is not \"1\". A null asks only that the header be there.",
            Control::Table,
            (&conditions).into(),
            |binding, value| {
                let mode = value.table().get(X_MATCH).or(binding.arguments.get(X_MATCH)).cloned();
                binding.arguments = value.table();
                binding.arguments.set(X_MATCH, mode);
            },
        ),
    ]
}

pub(super) fn edge_sections(id: &EdgeId, inspector: &Inspector, cx: Context) -> Vec<Section<Msg>> {
    let Edge { bindings, bundled, .. } = &*cx.scene().edges[id];
    let (title, about) = match id.link {
        _ if !bundled.is_empty() => {
            ("Bundle", "One line stands for all of these while the group is closed.")
        }
        Link::Binding if bindings.is_empty() => {
            ("Temporary binding", "A STOMP subscription made it, and it goes with its queue.")
        }
        Link::Binding => ("Between two nodes", "However many of these match, one copy passes."),
        Link::DeadLetter => (
            "Dead-letter route",
            "Taken by a message that expires, is rejected without requeue, or is pushed out of the queue.",
        ),
        Link::Publish => {
            ("Publishing", "A client publishes to an exchange, never straight to a queue.")
        }
        Link::Consume => ("Subscription", "The queue gives each message to one of its consumers."),
        Link::Note => ("Tie", "It shows what the note is about. Delete unties the note."),
        Link::QueueName if id.to.kind.is_client() => (
            "Direct reply-to",
            "The broker writes this client's own address into each request. A reply with that key \
             comes straight back, through no queue, and is lost if the client has gone.",
        ),
        Link::QueueName => (
            "Implicit binding",
            "Every queue is bound to the default exchange by its name. That cannot be changed.",
        ),
        Link::Alternate => {
            ("Alternate route", "Taken by a message that matches no binding of the first exchange.")
        }
    };
    let mut head = Section::open(title, vec![ends(id), Row::note(about)]);
    if id.link != Link::Binding && !bundled.is_empty() {
        let mut links = Vec::new();
        for edge in bundled.iter().take(LISTED) {
            let item = Item::Edge(edge.clone());
            links.push(link(cx.scene().describe(&item, cx.playback()), item));
        }
        head.rows.push(Row::Links(links));
        head.rows.extend(remainder(bundled.len()));
    }
    if id.link == Link::DeadLetter
        && bundled.is_empty()
        && let Some(queue) = cx.playback().broker().queue(&id.from.name)
        && let Some(key) = &queue.settings.dead_letter_key
    {
        head.rows.push(Row::note(format!("Its routing key becomes {key}.")));
    }
    if bindings.is_empty() {
        return vec![head];
    }
    vec![head, binding_list::section(bindings.iter().collect(), None, inspector, cx)]
}

fn ends(edge: &EdgeId) -> Row<Msg> {
    let links = [("From", &edge.from), ("To", &edge.to)].map(|(word, id)| {
        let label = match id.kind {
            // Its name is never shown.
            Kind::Note => format!("{word} the note"),
            kind => format!("{word} {} {}", kind.noun(), id.title()),
        };
        link(label, Item::Node(id.clone()))
    });
    Row::Links(links.into())
}
