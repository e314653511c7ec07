//! A consumer: how it works, and what it holds.

use super::{acts, client};
use crate::document::{Behaviour, Client, Consumer, Role};
use crate::editor::{Context, Msg};
use crate::form::{Binder, Control, Row, Section};
use crate::playback::Tone;
use crate::topology::Name;

type Form = Binder<Consumer, Msg>;

/// A behaviour's label, and its help.
fn wording(behaviour: Behaviour) -> (&'static str, &'static str) {
    match behaviour {
        Behaviour::Ack => ("Work, then ack", "The queue keeps each message until it is acked."),
        Behaviour::AutoAck => {
            ("Auto ack", "A message is gone once it is sent. Prefetch does not apply.")
        }
        Behaviour::Reject => ("Work, then reject", "It acks those that it does not reject."),
        Behaviour::Manual => ("Wait for me", "You ack or reject each message, below."),
    }
}

pub(super) fn sections(
    client: &Client,
    consumer: &Consumer,
    mut head: Section<Msg>,
    cx: Context,
) -> Vec<Section<Msg>> {
    let form = client::binder(client).part("", |client| match &mut client.role {
        Role::Consumer(consumer) => Some(consumer),
        _ => None,
    });
    let behaviours = Behaviour::ALL.map(|it| (it.name().into(), wording(it).0.into()));
    if consumer.observed {
        head.rows.push(Row::note(format!(
            "Observed at {}. A broker does not show what it does with a message, or how long it takes.",
            cx.vhost().observed_at().unwrap_or("some time")
        )));
    }
    head.rows.extend([
        client::link_field(("consumes-from", "Consumes from"), client, cx),
        client::connection_field(
            client,
            "Connected",
            "When it disconnects, what it has not acked goes back to the queue.",
        ),
        form.row(
            ("consumer-count", "How many"),
            "It stands for this many, each with its own connection and prefetch.",
            Control::Number("1", Consumer::COUNT),
            i64::from(consumer.count).into(),
            |consumer, value| consumer.count = value.number().unwrap_or(1),
        ),
        form.row(
            ("behaviour", "Behaviour"),
            wording(consumer.behaviour).1,
            Control::Choice(behaviours.into()),
            consumer.behaviour.name().into(),
            |consumer, value| {
                consumer.behaviour = Behaviour::named(value.text()).unwrap_or(consumer.behaviour)
            },
        ),
    ]);
    if consumer.behaviour == Behaviour::Reject {
        head.rows.extend(rejection_fields(&form, consumer));
    }
    if consumer.behaviour != Behaviour::AutoAck {
        head.rows.push(form.row(
            ("prefetch", "Prefetch"),
            "How many it may hold unacked. 0 is no limit, which gives strict round robin.",
            Control::Number("0", 0..=u16::MAX.into()),
            i64::from(consumer.prefetch).into(),
            |consumer, value| consumer.prefetch = value.number().unwrap_or(0),
        ));
    }
    if consumer.is_worker() {
        head.rows.extend(work_fields(&form, consumer));
    }
    if let Some((running, why)) = cx.playback().shortfall(&client.name) {
        let text = format!("Only {running} of {} connected. {why}", consumer.count);
        head.rows.push(Row::toned(Tone::Warning, text));
    }
    let mut sections = vec![head];
    let queue = consumer.queue.as_deref().filter(|_| client.is_connected);
    sections.extend(queue.and_then(|it| super::load::section(it, Some(&client.name), cx)));
    let after_load = sections.len();
    sections.push(Section::folded("More settings", more_fields(&form, consumer)));
    sections.extend(client::deliveries(&client.name, consumer.behaviour == Behaviour::Manual, cx));
    // The buttons that settle by hand stay near the top.
    let place = if consumer.behaviour == Behaviour::Manual { sections.len() } else { after_load };
    let mut below = sections.split_off(place);
    sections.extend(acts::sections(&form, consumer, cx));
    sections.append(&mut below);
    sections
}

fn work_fields(form: &Form, consumer: &Consumer) -> Vec<Row<Msg>> {
    let mut rows = vec![
        form.row(
            ("work", "Working time (ms)"),
            "It works on one message at a time.",
            Control::Number("0", Consumer::WORK),
            consumer.work.cast_signed().into(),
            |consumer, value| consumer.work = value.number().unwrap_or(0),
        ),
        form.row(
            ("vary", "Varies by (ms)"),
            "A message takes up to this much less or more. At most the working time counts.",
            Control::Number("0", Consumer::WORK),
            consumer.vary.cast_signed().into(),
            |consumer, value| consumer.vary = value.number().unwrap_or(0),
        ),
    ];
    if consumer.vary > 0 {
        rows.push(form.row(
            ("seed", "Seed"),
            "The same seed gives the same run.",
            Control::Number("0", Consumer::SEED),
            i64::from(consumer.seed).into(),
            |consumer, value| consumer.seed = value.number().unwrap_or(0),
        ));
    }
    rows
}

fn rejection_fields(form: &Form, consumer: &Consumer) -> [Row<Msg>; 3] {
    [
        form.row(
            ("reject-every", "Reject every nth"),
            "1 rejects them all.",
            Control::Number("1", Consumer::REJECT_EVERY),
            i64::from(consumer.reject_every).into(),
            |consumer, value| consumer.reject_every = value.number().unwrap_or(1),
        ),
        form.row(
            ("reject-key", "Reject only this key"),
            "A routing key, or a pattern with * and #.",
            Control::Text("any key"),
            consumer.reject_key.as_deref().unwrap_or_default().into(),
            |consumer, value| consumer.reject_key = value.filled().map(Name::from),
        ),
        form.toggle(
            ("requeue", "Requeue"),
            "Put it back in the queue. Otherwise it is dead-lettered, or dropped.",
            consumer.requeue,
            |consumer, value| consumer.requeue = value.flag(),
        ),
    ]
}

fn more_fields(form: &Form, consumer: &Consumer) -> Vec<Row<Msg>> {
    vec![
        form.row(
            ("consumer-priority", "Consumer priority"),
            "Those of lower priority get only what it has no room for.",
            Control::Number("0", i64::MIN..=i64::MAX),
            consumer.priority.into(),
            |consumer, value| consumer.priority = value.number().unwrap_or(0),
        ),
        form.toggle(
            ("exclusive-consumer", "Exclusive consumer"),
            "No other consumer may use the queue.",
            consumer.exclusive,
            |consumer, value| consumer.exclusive = value.flag(),
        ),
    ]
}
