//! Adds a retry loop to a queue in one step.

use super::editing::declare;
use crate::broker::rules;
use crate::editor::{Editor, Item, Request};
use crate::playback::Tone;
use crate::topology::{Binding, Destination, ExchangeType, Kind, Name, Queue};

const DELAY_MILLIS: i64 = 5000;

impl Editor {
    /// Both ways go through a fanout, so that a message comes back with its own routing key, and
    /// to this queue alone.
    pub fn add_retry_loop(&mut self, name: &Name) -> Result<(), String> {
        let Some(mut queue) = self.vhost().queue(name).map(|it| (**it).clone()) else {
            return Ok(());
        };
        let parts = [(Kind::Exchange, "retry"), (Kind::Queue, "wait"), (Kind::Exchange, "again")];
        let [retry, wait, again] = parts.map(|(kind, suffix)| {
            kind.named(&self.vhost().unused_name(kind, &format!("{name}.{suffix}")))
        });
        // The longest of the names.
        rules::check_unreserved(&again.name)?;
        queue.dead_letter_to(retry.as_destination().as_ref());
        rules::check_queue(&queue, self.playback.broker().config())?;
        let mut waiting = Queue::new(&wait.name);
        waiting.arguments.insert("x-message-ttl", DELAY_MILLIS);
        waiting.dead_letter_to(again.as_destination().as_ref());

        self.edit(|vhost| {
            vhost.queues.update_where(|it| it.name == *name, |it| *it = queue.clone());
            vhost.queues.push(waiting);
            for (exchange, queue) in [(&retry, &wait.name), (&again, name)] {
                declare(vhost, exchange, ExchangeType::Fanout);
                let to = Destination::Queue(queue.clone());
                vhost.bindings.push(Binding::new(&exchange.name, to, ""));
            }
        });
        let id = Kind::Queue.named(name);
        self.fit();
        if self.focus.is_some() || self.viewport.zoom < crate::editor::sight::viewport::READING_ZOOM
        {
            self.focus_on(&id);
        }
        self.select([Item::Node(id)]);
        self.notify(
            Tone::Plain,
            format!(
                "What a consumer rejects without requeue waits {} s in {}, then comes back.",
                DELAY_MILLIS / 1000,
                wait.name
            ),
        );
        self.requests.push(Request::FocusCanvas);
        Ok(())
    }
}
