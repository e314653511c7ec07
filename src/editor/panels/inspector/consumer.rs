use crate::document::{Behaviour, Client, Consumer, Role};
use crate::editor::Editor;
use crate::editor::form::{Binder, Control, Section};
use crate::topology::Name;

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

impl Editor {
    pub(super) fn inspect_consumer(
        &self,
        client: &Client,
        consumer: &Consumer,
        mut head: Section,
    ) -> Vec<Section> {
        let form = Binder::of_client("", &client.name, |it| {
            if let Role::Consumer(it) = &mut it.role { Some(it) } else { None }
        });
        let behaviours = Behaviour::ALL.map(|it| (it.name().into(), wording(it).0.into()));
        head.rows.extend([
            self.link_field("Consumes from", client),
            client.connection_field(
                "Connected",
                "When it disconnects, what it has not acked goes back to the queue.",
            ),
            form.field(
                "Behaviour",
                wording(consumer.behaviour).1,
                Control::Choice(behaviours.into()),
                consumer.behaviour.name().into(),
                |it, value| it.behaviour = Behaviour::named(value.text()).unwrap_or(it.behaviour),
            ),
        ]);
        if consumer.behaviour == Behaviour::Reject {
            head.rows.extend([
                form.field(
                    "Reject every nth",
                    "1 rejects them all.",
                    Control::Number("1", Consumer::REJECT_EVERY),
                    i64::from(consumer.reject_every).into(),
                    |it, value| it.reject_every = value.number().unwrap_or(1),
                ),
                form.field(
                    "Reject only this key",
                    "A routing key, or a pattern with * and #.",
                    Control::Text("any key"),
                    consumer.reject_key.as_deref().unwrap_or_default().into(),
                    |it, value| it.reject_key = value.filled().map(Name::from),
                ),
                form.toggle(
                    "Requeue",
                    "Put it back in the queue. Otherwise it is dead-lettered, or dropped.",
                    consumer.requeue,
                    |it, value| it.requeue = value.flag(),
                ),
            ]);
        }
        if consumer.behaviour != Behaviour::AutoAck {
            head.rows.push(form.field(
                "Prefetch",
                "How many it may hold unacked. 0 is no limit, which gives strict round robin.",
                Control::Number("0", 0..=u16::MAX.into()),
                i64::from(consumer.prefetch).into(),
                |it, value| it.prefetch = value.number().unwrap_or(0),
            ));
        }
        if consumer.is_worker() {
            head.rows.push(form.field(
                "Working time (ms)",
                "It works on one message at a time.",
                Control::Number("0", Consumer::WORK),
                consumer.work.cast_signed().into(),
                |it, value| it.work = value.number().unwrap_or(0),
            ));
        }
        let more = vec![
            form.field(
                "Consumer priority",
                "Those of lower priority get only what it has no room for.",
                Control::Number("0", i64::MIN..=i64::MAX),
                consumer.priority.into(),
                |it, value| it.priority = value.number().unwrap_or(0),
            ),
            form.toggle(
                "Exclusive consumer",
                "No other consumer may use the queue.",
                consumer.exclusive,
                |it, value| it.exclusive = value.flag(),
            ),
        ];
        let mut sections = vec![head, Section::folded("More settings", more)];
        sections.extend(self.deliveries(&client.name, consumer.behaviour == Behaviour::Manual));
        sections
    }
}
