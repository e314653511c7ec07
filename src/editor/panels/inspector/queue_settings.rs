//! What a queue is declared with.

use super::choices;
use crate::broker::queue::QueueType;
use crate::broker::rules::MAX_TTL;
use crate::editor::Editor;
use crate::editor::form::{Binder, Control, Row, Section};
use crate::playback::Tone;
use crate::topology::{Destination, Queue, Value, plural};

struct QueueForm<'a> {
    queue: &'a Queue,
    binder: Binder<Queue>,
}

impl QueueForm<'_> {
    /// A field that removes its argument when it holds `unset`.
    fn argument(
        &self,
        name: &'static str,
        label: &'static str,
        help: &str,
        control: Control,
        unset: Value,
    ) -> Row {
        let value = self.queue.arguments.get(name).unwrap_or(&unset).clone();
        let set = move |it: &mut Queue, value: &Value| {
            it.arguments.set(name, (*value != unset).then(|| value.clone()))
        };
        self.binder.field_with(label, help, control, value, Box::new(set)).into()
    }

    fn number(
        &self,
        name: &'static str,
        label: &'static str,
        help: &str,
        low: i64,
        high: i64,
    ) -> Row {
        self.argument(name, label, help, Control::Number("none", low..=high), Value::Null)
    }

    fn limits(&self) -> Vec<Row> {
        let overflow = choices(&["drop-head", "reject-publish", "reject-publish-dlx"]);
        let mut rows = vec![
            self.number(
                "x-message-ttl",
                "Message TTL (ms)",
                "A message that waits this long expires.",
                0,
                MAX_TTL,
            ),
            self.number(
                "x-max-length",
                "Maximum length",
                "Counts ready messages, not unacked ones.",
                0,
                i64::MAX,
            ),
            self.number(
                "x-max-length-bytes",
                "Maximum bytes",
                "Counts the bodies of ready messages.",
                0,
                i64::MAX,
            ),
            self.argument(
                "x-overflow",
                "When full",
                "Push the oldest out, or nack the newest; -dlx also dead-letters it.",
                overflow,
                "drop-head".into(),
            ),
        ];
        if QueueType::of(self.queue) == QueueType::Quorum {
            let control = Control::Number("20", -1..=i64::MAX);
            rows.push(self.argument(
                "x-delivery-limit",
                "Delivery limit",
                "How often a message may come back. -1 is no limit.",
                control,
                Value::Null,
            ));
        }
        rows
    }

    fn dead_letters(&self, exchanges: Vec<(String, String)>) -> Vec<Row> {
        // The default exchange's name is empty, so each value starts with a mark.
        let current = self.queue.arguments.text(Queue::DEAD_LETTER_EXCHANGE);
        let mut options = vec![(String::new(), "None".into())];
        let missing = current.filter(|name| !exchanges.iter().any(|(other, _)| other == name));
        options.extend(exchanges.into_iter().map(|(name, label)| (format!(">{name}"), label)));
        options.extend(missing.map(|name| (format!(">{name}"), format!("{name} (not declared)"))));
        let value = Value::Text(current.map(|name| format!(">{name}")).unwrap_or_default());
        let help = "Gets what expires, is rejected without requeue, or is pushed out.";
        vec![
            self.binder.field(
                "Dead-letter exchange",
                help,
                Control::Choice(options),
                value,
                |it, value| {
                    it.dead_letter_to(
                        value
                            .text()
                            .strip_prefix('>')
                            .map(|name| Destination::Exchange(name.into()))
                            .as_ref(),
                    );
                },
            ),
            self.argument(
                Queue::DEAD_LETTER_KEY,
                "Dead-letter key",
                "Replaces the message's routing key.",
                Control::Text("keep its own"),
                "".into(),
            ),
        ]
    }

    fn more(&self) -> Vec<Row> {
        let (form, queue) = (&self.binder, self.queue);
        let types = choices(&["classic", "quorum", "stream"]);
        vec![
            self.argument(
                "x-queue-type",
                "Type",
                "A quorum queue is replicated, and limits redeliveries.",
                types,
                "classic".into(),
            ),
            form.toggle(
                "Durable",
                "It survives a restart of the broker.",
                queue.durable,
                |it, value| it.durable = value.flag(),
            ),
            form.toggle(
                "Auto-delete",
                "The broker deletes it when its last consumer goes.",
                queue.auto_delete,
                |it, value| it.auto_delete = value.flag(),
            ),
            form.toggle(
                "Exclusive",
                "It belongs to its first consumer's connection, and goes with it.",
                queue.exclusive,
                |it, value| it.exclusive = value.flag(),
            ),
            self.argument(
                "x-single-active-consumer",
                "Single active consumer",
                "One consumer gets everything, and the others stand by.",
                Control::Toggle,
                false.into(),
            ),
            self.number(
                "x-max-priority",
                "Maximum priority",
                "Messages of higher priority go first.",
                0,
                255,
            ),
            self.number(
                "x-expires",
                "Queue expiry (ms)",
                "The broker deletes the queue after this long unused.",
                1,
                MAX_TTL,
            ),
            form.field(
                "Arguments",
                "All of them, as a client would declare them.",
                Control::Table,
                (&queue.arguments).into(),
                |it, value| it.arguments = value.table(),
            ),
        ]
    }
}

impl Editor {
    pub(super) fn queue_settings(&self, queue: &Queue) -> Vec<Section> {
        let name = queue.name.clone();
        let form = QueueForm {
            queue,
            binder: Binder::new("", move |editor, change| editor.change_queue(&name, change)),
        };
        let held =
            self.playback.shown().queue(&queue.name).map_or(0, |it| it.ready.len() + it.unacked);
        let groups = [
            ("Limits", form.limits()),
            ("Dead letters", form.dead_letters(self.exchange_choices())),
            ("More settings", form.more()),
        ];
        // The warning comes last, so that no field moves when it appears.
        let warning = || {
            Row::Note(
                Tone::Warning,
                format!(
                    "A change declares the queue anew, which loses its {}.",
                    plural(held, "message")
                ),
            )
        };
        groups
            .into_iter()
            .map(|(title, mut rows)| {
                rows.extend((held > 0).then(warning));
                Section::folded(title, rows)
            })
            .collect()
    }
}
