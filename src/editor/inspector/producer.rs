//! A producer: where it sends, how often, and what.

use super::client;
use super::message_card::message_card;
use crate::document::{Client, Producer, Role};
use crate::editor::{Action, Context, Msg};
use crate::form::{Binder, Button, Control, Row, Section, message_fields};
use crate::playback::{ShownClient, Tone, wording};
use crate::player::SampleSearch;
use crate::topology::{Destination, Message, Name, Value};
use std::rc::Rc;

const ANSWERS_LISTED: usize = 10;

pub(super) fn sections(
    client: &Client,
    producer: &Producer,
    mut head: Section<Msg>,
    cx: Context,
) -> Vec<Section<Msg>> {
    let form = client::binder(client).part("", |client| match &mut client.role {
        Role::Producer(producer) => Some(producer),
        _ => None,
    });
    head.rows.extend([
        client::link_field(("sends-to", "Sends to"), client, cx),
        Row::Buttons(vec![
            Button::new(Action::Send.label(), Action::Send).repeating(),
            Button::new(format!("Send {}", producer.burst), Action::Burst).repeating(),
        ]),
        form.row(
            ("every", "Every (ms)"),
            "Sends by itself at this pace.",
            Control::Number("only on click", Producer::EVERY),
            Value::or_null(producer.every.map(u64::cast_signed)),
            |producer, value| producer.every = value.number(),
        ),
    ]);
    if producer.every.is_some() || !client.is_connected {
        head.rows.push(client::connection_field(
            client,
            "Running",
            "Turn it off to stop the stream.",
        ));
    }
    head.rows.push(form.toggle(
        ("confirms", "Confirms"),
        "The broker acks or nacks each message.",
        producer.confirms,
        |producer, value| producer.confirms = value.flag(),
    ));
    let burst = form.row(
        ("burst", "Burst size"),
        "How many the second button sends.",
        Control::Number("10", Producer::BURST),
        i64::from(producer.burst).into(),
        |producer, value| producer.burst = value.number().unwrap_or(Producer::default().burst),
    );
    let mut sections = vec![head];
    sections.extend(message_sections(&form, producer, cx));
    sections.push(Section::folded("More settings", vec![burst]));
    if let Some(shown) = cx.playback().shown().client(&client.name) {
        sections.extend(answers(shown));
        if producer.gets_replies() {
            let replies = shown.received.iter().map(|it| message_card(&it.copy)).collect();
            let title = format!("Direct replies: {}, newest first", shown.received_count);
            sections.push(Section::open(title, vec![Row::Messages(replies)]));
        }
    }
    sections
}

/// What it heard of its latest messages, and what it missed.
fn answers(shown: &ShownClient) -> Option<Section<Msg>> {
    let ShownClient { acks, nacks, returns, .. } = shown;
    let mut rows = vec![Row::note(format!("{acks} acked, {nacks} nacked, {returns} returned."))];
    for &(id, reception, has_confirms) in shown.answers.iter().take(ANSWERS_LISTED) {
        let (tone, text) = wording::answer(reception, has_confirms);
        rows.push(Row::toned(tone, format!("Message {id}: {text}")));
    }
    (!shown.answers.is_empty()).then(|| Section::open("Heard back", rows))
}

/// The keys of all its messages, and then the rest of each. Where a consumer replies, the first
/// is open, since it needs a `reply-to`.
fn message_sections(
    form: &Binder<Producer, Msg>,
    producer: &Producer,
    cx: Context,
) -> Vec<Section<Msg>> {
    let has_replier = cx.vhost().has_replier();
    let router = cx.playback().broker().router();
    let meets_delay =
        matches!(&producer.target, Some(Destination::Exchange(to)) if router.meets_delay(to));
    let is_to_queue = matches!(producer.target, Some(Destination::Queue(_)));
    let mut keys = Vec::new();
    let mut details = Vec::new();
    if is_to_queue {
        keys.push(Row::note(
            "They go to the default exchange, with the queue's name as their key.",
        ));
    }
    for (position, message) in producer.messages.iter().enumerate() {
        let number = position + 1;
        let fields = form.part(&format!("message-{position}"), move |producer| {
            producer.messages.get_mut(position)
        });
        if !is_to_queue {
            keys.push(fields.row(
                ("key", &format!("Key of message {number}")),
                "",
                Control::Text("(empty key)"),
                (*message.routing_key).into(),
                |message, value| message.routing_key = value.text().into(),
            ));
            if let Some(key) = key_that_arrives(producer, message, cx) {
                keys.push(Row::toned(Tone::Warning, "With an empty key, it reaches no queue."));
                let label = format!("Use {key}");
                let mend = fields.button(&label, |message| message.routing_key = key.clone());
                keys.push(Row::Buttons(vec![mend]));
            }
        }
        let mut rows = message_fields(&fields, message, meets_delay);
        if producer.messages.len() > 1 {
            let remove = form.button("Remove the message", |producer| {
                producer.messages.remove(position);
            });
            rows.push(Row::Buttons(vec![remove]));
        }
        let title = format!("Message {number}: body, headers, reply-to…");
        details
            .push(Section { folded: position > 0 || !has_replier, ..Section::open(title, rows) });
    }
    let add = form.button("Add a message", |producer| {
        producer.messages.push(producer.messages.last().cloned().unwrap_or_default())
    });
    details.insert(0, Section::open("Messages, sent in turn", keys).with(Row::Buttons(vec![add])));
    details
}

/// A key from a binding, for a message that nobody has given one and that is dropped for that.
fn key_that_arrives(producer: &Producer, message: &Message, cx: Context) -> Option<Name> {
    let Some(Destination::Exchange(exchange)) = &producer.target else { return None };
    let broker = cx.playback().broker();
    let sent = Rc::new(Message { exchange: exchange.clone(), ..message.clone() });
    if !message.routing_key.is_empty() || !broker.preview(&sent).ok()?.is_lost() {
        return None;
    }
    let samples = SampleSearch { exchange, text: "", is_wanted: &|_| true, most: 1 }.run(broker);
    Some(samples.first()?.message.routing_key.clone()).filter(|key| !key.is_empty())
}
