use super::message_fields;
use crate::document::{Client, Producer, Role};
use crate::editor::Editor;
use crate::editor::actions::{BURST, SEND};
use crate::editor::form::{Binder, Button, Control, Row, Section};
use crate::topology::{Destination, Message, Name, Value};

fn binder<T: 'static>(
    owner: &str,
    name: &Name,
    part: impl Fn(&mut Producer) -> Option<&mut T> + 'static,
) -> Binder<T> {
    Binder::of_client(owner, name, move |client| {
        if let Role::Producer(it) = &mut client.role { part(it) } else { None }
    })
}

impl Editor {
    pub(super) fn inspect_producer(
        &self,
        client: &Client,
        producer: &Producer,
        mut head: Section,
    ) -> Vec<Section> {
        let form = binder("", &client.name, |it| Some(it));
        let burst = Button { label: format!("Send {}", producer.burst), ..Button::of(&BURST) };
        let every = Value::or_null(producer.every.map(u64::cast_signed));
        head.rows.extend([
            self.link_field("Sends to", client),
            Row::Buttons(vec![Button::of(&SEND), burst]),
            form.field(
                "Every (ms)",
                "Sends by itself at this pace.",
                Control::Number("only on click", Producer::EVERY),
                every,
                |it, value| it.every = value.number(),
            ),
        ]);
        if producer.every.is_some() || !client.is_connected {
            head.rows.push(client.connection_field("Running", "Turn it off to stop the stream."));
        }

        let mut keys = Section::open("Messages, sent in turn", Vec::new());
        let mut details = Vec::new();
        let is_to_queue = matches!(producer.target, Some(Destination::Queue(_)));
        if is_to_queue {
            keys.rows.push(Row::note(
                "They go to the default exchange, with the queue's name as their key.",
            ));
        }
        for (at, message) in producer.messages.iter().enumerate() {
            let fields =
                binder(&format!("message-{at}"), &client.name, move |it| it.messages.get_mut(at));
            if !is_to_queue {
                let set = |it: &mut Message, value: &Value| it.routing_key = value.text().into();
                let mut key = fields.field_with(
                    "Key",
                    "",
                    Control::Text("(empty key)"),
                    (*message.routing_key).into(),
                    Box::new(set),
                );
                key.label = format!("Key of message {}", at + 1);
                keys.rows.push(key.into());
            }
            let mut rows = message_fields(&fields, message);
            if producer.messages.len() > 1 {
                rows.push(Row::Buttons(vec![
                    form.button("Remove the message", move |it| _ = it.messages.remove(at)),
                ]));
            }
            details.push(Section::folded(format!("Message {}: body, headers…", at + 1), rows));
        }
        keys.rows.push(Row::Buttons(vec![form.button("Add a message", |it| {
            it.messages.push(it.messages.last().cloned().unwrap_or_default())
        })]));
        let burst = form.field(
            "Burst size",
            "How many the second button sends.",
            Control::Number("10", Producer::BURST),
            i64::from(producer.burst).into(),
            |it, value| it.burst = value.number().unwrap_or(Producer::default().burst),
        );
        [head, keys]
            .into_iter()
            .chain(details)
            .chain([Section::folded("More settings", vec![burst])])
            .collect()
    }
}
