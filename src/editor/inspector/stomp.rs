//! A STOMP client: its subscriptions, what it sends, and its console.

use super::{Inspector, client};
use crate::broker::stomp::subscription_tag;
use crate::document::{Client, Role, Stomp};
use crate::editor::{Action, Context, Edit, InspectorMsg, Msg, Out};
use crate::form::{Binder, Button, Content, Control, Field, Row, Section};
use crate::formats::frames;
use crate::playback::{Tone, destinations};
use crate::player::{ChromeMsg, Handled, SimulationMsg};
use crate::topology::{Frame, Name, Value};

fn stomp_of(client: &mut Client) -> Option<&mut Stomp> {
    match &mut client.role {
        Role::Stomp(stomp) => Some(stomp),
        _ => None,
    }
}

pub(super) fn sections(
    client: &Client,
    stomp: &Stomp,
    head: Section<Msg>,
    inspector: &Inspector,
    cx: Context,
) -> Vec<Section<Msg>> {
    let connected =
        client::connection_field(client, "Connected", "Temporary queues go when it disconnects.");
    let mut sections = vec![head.with(connected)];
    // The place after the last subscription is a blank one, for typing the next into.
    for position in 0..=stomp.subscriptions.len() {
        let frame = stomp.subscriptions.get(position);
        sections.extend(subscription_sections(client, position, frame, inspector, cx));
    }
    sections.extend(send_sections(client, &stomp.send, inspector, cx));
    // The lists grow as messages come, so nothing that is typed into is below them.
    sections.push(console(&client.name, inspector));
    sections.extend(client::deliveries(&client.name, true, cx));
    sections.push(transcript(&client.name, cx));
    sections
}

fn subscription_sections(
    client: &Client,
    position: usize,
    frame: Option<&Frame>,
    inspector: &Inspector,
    cx: Context,
) -> Vec<Section<Msg>> {
    let prefix = format!("subscription-{position}");
    let list = client::binder(client).part(&prefix, stomp_of);
    let set = move |stomp: &mut Stomp, value: &Value| match (
        stomp.subscriptions.get_mut(position),
        value.filled(),
    ) {
        (Some(frame), Some(destination)) => frame.set("destination", Some(destination)),
        (Some(_), None) => drop(stomp.subscriptions.remove(position)),
        (None, Some(destination)) => stomp.subscribe(destination),
        (None, None) => {}
    };
    let value = frame.and_then(|frame| frame.header("destination")).unwrap_or_default();
    let control = Control::Text("/topic/news.#");
    let field =
        list.field(("destination", "Subscribe to"), "", control, value.into(), Box::new(set));
    let destination =
        with_forecast(field, frame.unwrap_or(&Frame::new("SUBSCRIBE")), inspector, cx);
    let Some(frame) = frame else {
        return vec![Section::open("New subscription", vec![destination])];
    };

    let unsubscribe = list.button("Unsubscribe", |stomp| {
        stomp.subscriptions.remove(position);
    });
    let form = list.part(&prefix, move |stomp| stomp.subscriptions.get_mut(position));
    let settings = vec![
        form.row(
            ("ack", "Ack mode"),
            "With auto, nothing waits for an ack. With client, an ack settles older messages too.",
            Control::one_of(&["auto", "client", "client-individual"]),
            frame.header("ack").unwrap_or("auto").into(),
            |frame, value| frame.set("ack", value.filled()),
        ),
        form.toggle(
            ("durable", "Durable subscription"),
            "A /topic/ subscription's queue outlasts the connection.",
            frame.header("durable") == Some("true"),
            |frame, value| {
                frame.set("durable", value.flag().then_some("true"));
                frame.set("auto-delete", value.flag().then_some("false"));
            },
        ),
        headers_field(&form, frame, "Such as prefetch-count, x-queue-name or x-message-ttl."),
    ];
    let number = position + 1;
    vec![
        Section::open(
            format!("Subscription {number}"),
            vec![destination, Row::Buttons(vec![unsubscribe])],
        ),
        Section::folded(format!("Settings of subscription {number}"), settings),
    ]
}

fn send_sections(
    client: &Client,
    frame: &Frame,
    inspector: &Inspector,
    cx: Context,
) -> [Section<Msg>; 2] {
    let form = client::binder(client).part("send", |client| Some(&mut stomp_of(client)?.send));
    let destination = form.field(
        ("destination", "Send to"),
        "",
        Control::Text("/topic/news"),
        frame.header("destination").unwrap_or_default().into(),
        Box::new(|frame: &mut Frame, value| frame.set("destination", value.filled())),
    );
    let rows = vec![
        with_forecast(destination, frame, inspector, cx),
        form.row(("body", "Body"), "", Control::Text(""), (*frame.body).into(), |frame, value| {
            frame.body = value.text().into()
        }),
        Row::Buttons(vec![Button::new(Action::Send.label(), Action::Send).repeating()]),
    ];
    let headers =
        headers_field(&form, frame, "Such as persistent, or reply-to with a /temp-queue/.");
    [Section::open("Send", rows), Section::folded("Headers to send", vec![headers])]
}

fn headers_field(form: &Binder<Frame, Msg>, frame: &Frame, help: &str) -> Row<Msg> {
    let headers = frame.headers.iter().map(|(name, text)| (name.clone(), Value::from(&**text)));
    let value = Value::Nested(headers.collect());
    form.row(("headers", "Frame headers"), help, Control::Table, value, |frame, value| {
        frame.headers =
            value.table().iter().map(|(name, value)| (name.into(), value.cell())).collect();
    })
}

/// Gives a destination's field the help that goes with what it holds, even half typed.
fn with_forecast(
    mut field: Field<Msg>,
    frame: &Frame,
    inspector: &Inspector,
    cx: Context,
) -> Row<Msg> {
    let typed = inspector.typing.text_in(&field.id);
    let mut frame = frame.clone();
    frame.set("destination", Some(typed.unwrap_or(field.value.text())));
    field.help = destinations::forecast(&frame, cx.playback().broker());
    field.into()
}

fn console(client: &Name, inspector: &Inspector) -> Section<Msg> {
    let pasted = Field::new("frame", "Frame", Control::Lines, &*inspector.frame, |value| {
        InspectorMsg::SetFrame(value.text().into()).into()
    });
    let pasted =
        pasted.live().help("Paste one: a command, its headers, a blank line, and the body.");
    let send = Row::button("Send the frame", InspectorMsg::SendFrame(client.clone()));
    Section::open("Console", vec![pasted.into(), send])
}

/// A pasted subscription is saved like any other.
pub(super) fn send_pasted(name: &Name, text: &str, cx: Context, out: &mut Out) -> Handled {
    let frame = frames::read(text).map_err(|error| format!("The frame was not sent: {error}."))?;
    let Some(mut client) = cx.vhost().client(name).map(|client| (**client).clone()) else {
        return Ok(());
    };
    let Some(Stomp { subscriptions, .. }) = stomp_of(&mut client) else { return Ok(()) };
    let same = subscriptions.iter().position(|it| subscription_tag(it) == subscription_tag(&frame));
    match (&*frame.command, same) {
        ("SUBSCRIBE", None) => subscriptions.push(frame),
        ("UNSUBSCRIBE", Some(position)) => drop(subscriptions.remove(position)),
        _ => {
            out.send(SimulationMsg::SendFrame(name.clone(), frame));
            return Ok(());
        }
    }
    out.send(ChromeMsg::DismissNotice);
    out.send(Edit::SetClient(client));
    Ok(())
}

fn transcript(client: &Name, cx: Context) -> Section<Msg> {
    let frames = cx.playback().shown().client(client).into_iter().flat_map(|shown| &shown.frames);
    let blocks = frames.map(|frame| match &*frame.command {
        "ERROR" => (Tone::Bad, format!("← {}", frames::write(frame))),
        "MESSAGE" | "RECEIPT" | "CONNECTED" => (Tone::Good, format!("← {}", frames::write(frame))),
        _ => (Tone::Plain, format!("→ {}", frames::write(frame))),
    });
    Section::open("Frames, newest first", vec![Content::Transcript(blocks.collect()).into()])
}
