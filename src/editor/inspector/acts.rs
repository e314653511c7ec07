//! What a consumer publishes: onward, in reply, or when it gives up.

use super::node;
use crate::broker::queue::QueueType;
use crate::document::{Acts, Behaviour, Consumer};
use crate::editor::{Context, Msg};
use crate::form::{Binder, Control, Row, Section};
use crate::playback::Tone;
use crate::topology::{Destination, Kind, Name, NodeId, Value};

type Form = Binder<Consumer, Msg>;

pub(super) fn sections(form: &Form, consumer: &Consumer, cx: Context) -> Vec<Section<Msg>> {
    let mut sections = vec![Section::open("After its work", on_success(form, &consumer.acts, cx))];
    if matches!(consumer.behaviour, Behaviour::Reject | Behaviour::Manual)
        || consumer.acts.attempts > 0
    {
        sections.push(Section::open("When it fails", on_failure(form, consumer, cx)));
    }
    sections
}

fn on_success(form: &Form, acts: &Acts, cx: Context) -> Vec<Row<Msg>> {
    let name = ("publishes-to", "Publishes to");
    let mut rows =
        vec![destination_field(form, name, acts.target.as_ref(), |it| &mut it.target, cx)];
    if matches!(acts.target, Some(Destination::Exchange(_))) {
        rows.push(form.row(
            ("onward-key", "With the key"),
            "",
            Control::Text("the message's own"),
            acts.key.as_deref().unwrap_or_default().into(),
            |consumer, value| consumer.acts.key = value.filled().map(Name::from),
        ));
    }
    rows.push(form.toggle(
        ("replies", "Replies"),
        "To the queue in each message's reply-to, with the same correlation id.",
        acts.replies,
        |consumer, value| consumer.acts.replies = value.flag(),
    ));
    rows
}

fn on_failure(form: &Form, consumer: &Consumer, cx: Context) -> Vec<Row<Msg>> {
    let acts = &consumer.acts;
    let mut rows = vec![form.row(
        ("attempts", "Attempts"),
        if consumer.requeue {
            "It gives up after this many, by the delivery count."
        } else {
            "It gives up after this many, by the count in x-death."
        },
        Control::Number("no limit", Acts::ATTEMPTS),
        Value::or_null((acts.attempts > 0).then_some(acts.attempts.into())),
        |consumer, value| consumer.acts.attempts = value.number().unwrap_or(0),
    )];
    if acts.attempts > 0 {
        let name = ("parks-in", "Then parks it in");
        rows.push(destination_field(form, name, acts.park.as_ref(), |it| &mut it.park, cx));
        rows.extend(doubt(consumer, cx).map(|text| Row::toned(Tone::Warning, text)));
    }
    rows
}

/// What keeps the limit from working as it reads.
fn doubt(consumer: &Consumer, cx: Context) -> Option<&'static str> {
    let settings = &cx.playback().broker().queue(consumer.queue.as_ref()?)?.settings;
    let retries = u64::from(consumer.acts.attempts) - 1;
    Some(match consumer.behaviour {
        Behaviour::Ack | Behaviour::AutoAck => {
            "It never fails. Choose “Work, then reject” to see it."
        }
        Behaviour::Reject if retries == 0 => return None,
        Behaviour::Reject if !consumer.requeue && settings.dead_letter_exchange.is_none() => {
            "What it rejects is dropped, so there is no second attempt. Add a retry loop to its queue."
        }
        Behaviour::Reject if consumer.requeue && settings.kind != QueueType::Quorum => {
            "Only a quorum queue counts deliveries. Here a real program must keep the count itself."
        }
        _ if consumer.requeue && settings.delivery_limit.is_some_and(|limit| limit < retries) => {
            "Its queue's delivery limit comes first."
        }
        _ => return None,
    })
}

/// A menu of the exchanges and queues.
fn destination_field(
    form: &Form,
    name: (&str, &str),
    current: Option<&Destination>,
    setting: fn(&mut Acts) -> &mut Option<Destination>,
    cx: Context,
) -> Row<Msg> {
    let mut targets = node::lasting(Kind::Exchange, cx);
    targets.extend(node::lasting(Kind::Queue, cx));
    let (control, value) = node::menu(&mut targets, current.map(NodeId::from));
    let set = move |consumer: &mut Consumer, value: &Value| {
        *setting(&mut consumer.acts) =
            node::chosen(&targets, value).and_then(|it| it.as_destination())
    };
    form.field(name, "", control, value, Box::new(set)).into()
}
