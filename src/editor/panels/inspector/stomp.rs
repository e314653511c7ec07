//! A STOMP client: its subscriptions, what it sends, and its console.

use super::choices;
use crate::document::{Client, Role, Stomp};
use crate::editor::Editor;
use crate::editor::actions::SEND;
use crate::editor::form::{Binder, Button, Control, Field, Row, Section};
use crate::formats::frames;
use crate::playback::{Tone, destinations};
use crate::topology::{Frame, Name, Value};

fn binder<T: 'static>(
    owner: &str,
    name: &Name,
    part: impl Fn(&mut Stomp) -> Option<&mut T> + 'static,
) -> Binder<T> {
    Binder::of_client(owner, name, move |client| {
        if let Role::Stomp(it) = &mut client.role { part(it) } else { None }
    })
}

fn headers_field(form: &Binder<Frame>, frame: &Frame, help: &str) -> Row {
    let headers = frame.headers.iter().map(|(name, text)| (name.clone(), Value::from(&**text)));
    form.field(
        "Frame headers",
        help,
        Control::Table,
        Value::Nested(headers.collect()),
        |it, value| {
            it.headers =
                value.table().iter().map(|(name, value)| (name.into(), value.cell())).collect();
        },
    )
}

impl Editor {
    pub(super) fn inspect_stomp(
        &self,
        client: &Client,
        stomp: &Stomp,
        head: Section,
    ) -> Vec<Section> {
        let name = &client.name;
        let mut sections = vec![head.with(
            client.connection_field("Connected", "Temporary queues go when it disconnects."),
        )];
        for at in 0..=stomp.subscriptions.len() {
            sections.extend(self.subscription_sections(name, at, stomp.subscriptions.get(at)));
        }
        let form = binder("send", name, |it| Some(&mut it.send));
        let set = |it: &mut Frame, value: &Value| it.set("destination", value.filled());
        let destination = stomp.send.header("destination").unwrap_or_default();
        let destination = form.field_with(
            "Send to",
            "",
            Control::Text("/topic/news"),
            destination.into(),
            Box::new(set),
        );
        sections.push(Section::open(
            "Send",
            vec![
                self.with_forecast(destination, &stomp.send),
                form.field(
                    "Body",
                    "",
                    Control::Text(""),
                    (*stomp.send.body).into(),
                    |it, value| it.body = value.text().into(),
                ),
                Row::Buttons(vec![Button::of(&SEND)]),
            ],
        ));
        sections.push(Section::folded(
            "Headers to send",
            vec![headers_field(
                &form,
                &stomp.send,
                "Such as persistent, or reply-to with a /temp-queue/.",
            )],
        ));
        // The lists grow as messages come, so nothing that is typed into is below them.
        sections.push(self.console(name));
        sections.extend(self.deliveries(name, true));
        sections.push(self.transcript(name));
        sections
    }

    fn with_forecast(&self, destination: Field, frame: &Frame) -> Row {
        self.previewed(destination, &|typed| {
            let mut frame = frame.clone();
            frame.set("destination", Some(typed));
            destinations::forecast(&frame, self.playback.broker())
        })
    }

    /// The place after the last subscription is a blank one, for typing the next into.
    fn subscription_sections(&self, name: &Name, at: usize, frame: Option<&Frame>) -> Vec<Section> {
        let owner = format!("subscription-{at}");
        let list = binder(&owner, name, |it| Some(it));
        let set = move |it: &mut Stomp, value: &Value| match (
            it.subscriptions.get_mut(at),
            value.filled(),
        ) {
            (Some(frame), Some(destination)) => frame.set("destination", Some(destination)),
            (Some(_), None) => _ = it.subscriptions.remove(at),
            (None, destination) => {
                destination.into_iter().for_each(|destination| it.subscribe(destination))
            }
        };
        let value = frame.and_then(|it| it.header("destination")).unwrap_or_default();
        let destination = list.field_with(
            "Subscribe to",
            "",
            Control::Text("/topic/news.#"),
            value.into(),
            Box::new(set),
        );
        let destination =
            self.with_forecast(destination, frame.unwrap_or(&Frame::new("SUBSCRIBE")));
        let Some(frame) = frame else {
            return vec![Section::open("New subscription", vec![destination])];
        };

        let form = binder(&owner, name, move |it| it.subscriptions.get_mut(at));
        let more = vec![
            form.field("Ack mode", "With auto, nothing waits for an ack. With client, an ack settles older messages too.",
                choices(&["auto", "client", "client-individual"]), frame.header("ack").unwrap_or("auto").into(), |it, value| it.set("ack", value.filled())),
            form.toggle("Durable subscription", "A /topic/ subscription's queue outlasts the connection.", frame.header("durable") == Some("true"), |it, value| {
                it.set("durable", value.flag().then_some("true"));
                it.set("auto-delete", value.flag().then_some("false"));
            }),
            headers_field(&form, frame, "Such as prefetch-count, x-queue-name or x-message-ttl."),
        ];
        let unsubscribe = list.button("Unsubscribe", move |it| _ = it.subscriptions.remove(at));
        vec![
            Section::open(
                format!("Subscription {}", at + 1),
                vec![destination, Row::Buttons(vec![unsubscribe])],
            ),
            Section::folded(format!("Settings of subscription {}", at + 1), more),
        ]
    }

    fn console(&self, name: &Name) -> Section {
        let mut pasted =
            Field::new("Frame", Control::Lines, &*self.pasted_frame, |editor, value| {
                editor.pasted_frame = value.text().into();
                Ok(())
            });
        pasted.is_live = true;
        let sender = name.clone();
        let send = Button::new("Send the frame", move |editor| {
            editor.attempt(|editor| editor.send_pasted(&sender, &editor.pasted_frame.clone()))
        });
        let pasted = pasted.help("Paste one: a command, its headers, a blank line, and the body.");
        Section::open("Console", vec![pasted.into(), Row::Buttons(vec![send])])
    }

    fn transcript(&self, name: &Name) -> Section {
        let shown = self.playback.shown().client(name).into_iter().flat_map(|it| &it.frames);
        let blocks = shown.map(|frame| match &*frame.command {
            "ERROR" => (Tone::Bad, format!("← {}", frames::write(frame))),
            "MESSAGE" | "RECEIPT" | "CONNECTED" => {
                (Tone::Good, format!("← {}", frames::write(frame)))
            }
            _ => (Tone::Plain, format!("→ {}", frames::write(frame))),
        });
        Section::open("Frames, newest first", vec![Row::Transcript(blocks.collect())])
    }
}
