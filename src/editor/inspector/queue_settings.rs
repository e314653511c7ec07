//! What a queue is declared with.

use crate::broker::queue::QueueType;
use crate::broker::rules::MAX_TTL;
use crate::editor::{Context, Edit, Msg};
use crate::form::{Binder, Control, Row, Section};
use crate::playback::Tone;
use crate::player::exchange_choices;
use crate::topology::{Destination, Queue, Value, plural};
use std::ops::RangeInclusive;

const STRATEGY: &str = "x-dead-letter-strategy";
const AT_LEAST_ONCE: &str = "at-least-once";

pub(super) fn sections(queue: &Queue, cx: Context) -> Vec<Section<Msg>> {
    let binder = Binder::new("", queue.clone(), |queue| Edit::SetQueue(queue).into());
    let form = QueueForm { queue, binder };
    let mut dead_letters = form.dead_letters(exchange_choices(cx.vhost()));
    dead_letters.extend(form.strategy(cx));
    let mut sections = vec![
        Section::folded("Limits", form.limits()),
        Section::folded("Dead letters", dead_letters),
        Section::folded("More settings", form.more()),
    ];
    let shown = cx.playback().shown().queue(&queue.name);
    let held = shown.map_or(0, |shown| shown.ready.len() + shown.unacked + shown.held.len());
    if held > 0 {
        let warning = format!(
            "A change declares the queue anew, which loses its {}.",
            plural(held, "message")
        );
        // It comes last, so that no field moves when it appears.
        for section in &mut sections {
            section.rows.push(Row::toned(Tone::Warning, &warning));
        }
    }
    sections
}

struct QueueForm<'a> {
    queue: &'a Queue,
    binder: Binder<Queue, Msg>,
}

impl QueueForm<'_> {
    /// A field that removes its argument when it holds `unset`. The argument's name is its id.
    fn argument(
        &self,
        (name, label): (&'static str, &str),
        help: &str,
        control: Control,
        unset: Value,
    ) -> Row<Msg> {
        let value = self.queue.arguments.get(name).unwrap_or(&unset).clone();
        let set = move |queue: &mut Queue, value: &Value| {
            queue.arguments.set(name, (*value != unset).then(|| value.clone()))
        };
        self.binder.field((name, label), help, control, value, Box::new(set)).into()
    }

    fn number(
        &self,
        name: (&'static str, &str),
        help: &str,
        range: RangeInclusive<i64>,
    ) -> Row<Msg> {
        self.argument(name, help, Control::Number("none", range), Value::Null)
    }

    fn limits(&self) -> Vec<Row<Msg>> {
        let mut rows = vec![
            self.number(
                ("x-message-ttl", "Message TTL (ms)"),
                "A message that waits this long expires.",
                0..=MAX_TTL,
            ),
            self.number(
                ("x-max-length", "Maximum length"),
                "Counts ready messages, not unacked ones.",
                0..=i64::MAX,
            ),
            self.number(
                ("x-max-length-bytes", "Maximum bytes"),
                "Counts the bodies of ready messages.",
                0..=i64::MAX,
            ),
            self.argument(
                ("x-overflow", "When full"),
                "Push the oldest out, or nack the newest; -dlx also dead-letters it.",
                Control::one_of(&["drop-head", "reject-publish", "reject-publish-dlx"]),
                "drop-head".into(),
            ),
        ];
        if QueueType::of(self.queue) == QueueType::Quorum {
            rows.push(self.argument(
                ("x-delivery-limit", "Delivery limit"),
                "How often a message may come back. -1 is no limit.",
                Control::Number("20", -1..=i64::MAX),
                Value::Null,
            ));
        }
        rows
    }

    fn dead_letters(&self, exchanges: Vec<(String, String)>) -> Vec<Row<Msg>> {
        let current = self.queue.arguments.text(Queue::DEAD_LETTER_EXCHANGE);
        let missing = current.filter(|name| !exchanges.iter().any(|(other, _)| other == name));
        // The default exchange's name is empty, so each value starts with a mark.
        let mut choices = vec![(String::new(), "None".into())];
        choices.extend(exchanges.into_iter().map(|(name, label)| (format!(">{name}"), label)));
        if let Some(name) = missing {
            choices.push((format!(">{name}"), format!("{name} (not declared)")));
        }
        vec![
            self.binder.row(
                (Queue::DEAD_LETTER_EXCHANGE, "Dead-letter exchange"),
                "Gets what expires, is rejected without requeue, or is pushed out.",
                Control::Choice(choices),
                Value::Text(current.map(|name| format!(">{name}")).unwrap_or_default()),
                |queue, value| {
                    let name = value.text().strip_prefix('>');
                    queue.dead_letter_to(
                        name.map(|name| Destination::Exchange(name.into())).as_ref(),
                    );
                },
            ),
            self.argument(
                (Queue::DEAD_LETTER_KEY, "Dead-letter key"),
                "Replaces the message's routing key.",
                Control::Text("keep its own"),
                "".into(),
            ),
        ]
    }

    /// Only a quorum queue has the choice.
    fn strategy(&self, cx: Context) -> Vec<Row<Msg>> {
        let is_asked = self.queue.arguments.text(STRATEGY) == Some(AT_LEAST_ONCE);
        if QueueType::of(self.queue) != QueueType::Quorum && !is_asked {
            return Vec::new();
        }
        let mut rows = vec![self.binder.toggle(
            (STRATEGY, "At least once"),
            "Holds a dead letter until a queue takes it. Also sets When full to reject-publish.",
            is_asked,
            |queue, value| {
                queue.arguments.set(STRATEGY, value.flag().then(|| AT_LEAST_ONCE.into()));
                if value.flag() {
                    queue.arguments.insert("x-overflow", "reject-publish");
                }
            },
        )];
        let live = cx.playback().broker().queue(&self.queue.name);
        if is_asked && !live.is_some_and(|live| live.settings.holds_dead_letters) {
            let text = "That needs a quorum queue with a dead-letter exchange and reject-publish.";
            rows.push(Row::toned(Tone::Warning, text));
        }
        rows
    }

    fn more(&self) -> Vec<Row<Msg>> {
        vec![
            self.argument(
                ("x-queue-type", "Type"),
                "A quorum queue is replicated, and limits redeliveries.",
                Control::one_of(&["classic", "quorum", "stream"]),
                "classic".into(),
            ),
            self.binder.toggle(
                ("durable", "Durable"),
                "It survives a restart of the broker.",
                self.queue.durable,
                |queue, value| queue.durable = value.flag(),
            ),
            self.binder.toggle(
                ("auto-delete", "Auto-delete"),
                "The broker deletes it when its last consumer goes.",
                self.queue.auto_delete,
                |queue, value| queue.auto_delete = value.flag(),
            ),
            self.binder.toggle(
                ("exclusive", "Exclusive"),
                "It belongs to its first consumer's connection, and goes with it.",
                self.queue.exclusive,
                |queue, value| queue.exclusive = value.flag(),
            ),
            self.argument(
                ("x-single-active-consumer", "Single active consumer"),
                "One consumer gets everything, and the others stand by.",
                Control::Toggle,
                false.into(),
            ),
            self.number(
                ("x-max-priority", "Maximum priority"),
                "Messages of higher priority go first.",
                0..=255,
            ),
            self.number(
                ("x-expires", "Queue expiry (ms)"),
                "The broker deletes the queue after this long unused.",
                1..=MAX_TTL,
            ),
            self.binder.row(
                ("arguments", "Arguments"),
                "All of them, as a client would declare them.",
                Control::Table,
                (&self.queue.arguments).into(),
                |queue, value| queue.arguments = value.table(),
            ),
        ]
    }
}
