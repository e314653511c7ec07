//! A queue's state: its messages, and its depth over time.

use super::message::message_card;
use super::{LISTED, remainder};
use crate::editor::Editor;
use crate::editor::form::{Button, Plot, Row, Section};
use crate::playback::{ShownQueue, duration};
use crate::topology::{Destination, Millis, Name, NodeId};
use std::fmt::Write;

impl Editor {
    pub(super) fn inspect_queue(&self, id: &NodeId, mut head: Section) -> Vec<Section> {
        let destination = Destination::Queue(id.name.clone());
        let incoming = self.vhost().bindings.iter().filter(|it| it.destination == destination);
        let shown = self.playback.shown().queue(&id.name);
        let mut settings = Vec::new();
        if let Some(queue) = self.vhost().queue(&id.name) {
            head.rows.push(self.connect_field("Deliver to", id));
            settings = self.queue_settings(queue);
        } else if shown.is_some() {
            head.rows.push(Row::note(
                "A STOMP frame made this queue. It belongs to the broker, and is not saved.",
            ));
        }
        head.rows.extend(shown.map(|_| self.why_not_button(&id.name)));
        let broker = self.playback.broker().queue(&id.name);
        if !settings.is_empty()
            && broker.is_some_and(|it| it.settings.dead_letter_exchange.is_none())
        {
            let name = id.name.clone();
            head.rows.push(Row::Buttons(vec![Button::new("Add a retry loop", move |editor| {
                editor.attempt(|editor| editor.add_retry_loop(&name))
            })]));
        }
        let policy = shown.and_then(|it| self.queue_policy(&it.declared));
        let messages = shown.map(|it| self.message_list(&id.name, it));
        [head, self.binding_list(incoming.collect())]
            .into_iter()
            .chain(settings)
            .chain(policy)
            .chain(messages)
            .collect()
    }

    fn message_list(&self, name: &Name, queue: &ShownQueue) -> Section {
        let mut rows = Vec::new();
        if queue.depths.iter().any(|(_, depth)| *depth > 0) {
            rows.push(Row::Plot(depth_plot(queue, self.playback.time_at(name))));
        }
        if queue.ready.is_empty() {
            rows.push(Row::note("The queue is empty."));
        } else {
            let cards = queue.ready.iter().take(LISTED).enumerate().map(|(place, copy)| {
                let mut card = message_card(copy);
                let left = self.playback.time_left(name, copy).map(|left| match left {
                    0 if place > 0 => {
                        "overdue, but it waits: only the message at the head expires".into()
                    }
                    _ => duration(left),
                });
                card.facts.extend(left.map(|left| ("time left".into(), left)));
                card
            });
            let purged = name.clone();
            rows.push(Row::Buttons(vec![Button::new("Purge", move |editor| {
                editor.purge(&purged)
            })]));
            rows.push(Row::Messages(cards.collect()));
            rows.extend(remainder(queue.ready.len()));
        }
        Section::open(
            format!("Messages: {} ready, {} unacked", queue.ready.len(), queue.unacked),
            rows,
        )
    }
}

fn depth_plot(queue: &ShownQueue, now: Millis) -> Plot {
    let start = queue.depths.front().map_or(now, |(time, _)| *time);
    // A margin after the last change keeps it in sight while the clock stands still.
    let span = (now.saturating_sub(start) * 21 / 20).max(1000);
    let peak = queue.depths.iter().map(|(_, depth)| *depth).max().unwrap_or(0);
    let mut path = String::from("M0 100");
    for (time, depth) in &queue.depths {
        _ = write!(path, "H{}V{}", (time - start) * 100 / span, 100 - depth * 96 / peak.max(1));
    }
    let label = format!(
        "Depth over the last {}: at most {peak}",
        duration(now.saturating_sub(start).max(1000))
    );
    Plot { label, path: path + "H100V100" }
}
