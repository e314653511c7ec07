//! What a publisher hears back: confirms, returns and direct replies.

use super::{Playback, Timing};
use crate::broker::{Command, Event, EventKind, Reception, Refusal, Subscription};
use crate::topology::{Message, Name, Queue};
use std::rc::Rc;

impl Playback {
    /// As a program does before it asks, a publisher starts to consume direct replies.
    pub(super) fn listen_for_reply(&mut self, client: &Name, message: &Message) {
        if message.wants_direct_reply() && self.broker.reply_address(client).is_none() {
            let wanted =
                Subscription { auto_ack: true, ..Subscription::new(client, Queue::REPLY_TO) };
            self.perform(client, Command::Consume(wanted), Timing::ByClock).ok();
        }
    }

    /// Publishes for a producer, and shows the broker's answer once the queues have had their say.
    pub(super) fn publish_as(
        &mut self,
        name: &Name,
        message: Rc<Message>,
        timing: Timing,
    ) -> Result<(), Refusal> {
        self.listen_for_reply(name, &message);
        let has_confirms = self.clients[name].producer().is_some_and(|it| it.confirms);
        let mut outcome = self.broker.apply_as(name, Command::Publish(message));
        outcome.events.extend(answer(&outcome.events, has_confirms));
        self.show(outcome.events, timing);
        outcome.refusal.map_or(Ok(()), Err)
    }
}

/// For the events of one publish. `None` if all went well and nobody asked.
fn answer(events: &[Event], has_confirms: bool) -> Option<Event> {
    let first = events.first()?;
    let EventKind::Published { client, envelope, .. } = &first.what else { return None };
    let (mut reception, mut cause) = (Reception::Taken, first.id);
    for event in events {
        if event.what.envelope().is_some_and(|it| Rc::ptr_eq(it, envelope)) {
            match event.what {
                EventKind::Nacked { .. } => reception = Reception::Refused,
                EventKind::Unroutable { returned: true, .. } => reception = Reception::Returned,
                EventKind::Unroutable { .. } => reception = Reception::Dropped,
                EventKind::Hopped { .. } => {}
                // A confirm does not wait for a consumer.
                _ => continue,
            }
            cause = event.id;
        }
    }
    let (client, envelope) = (client.clone(), envelope.clone());
    let what = EventKind::Answered { client, envelope, reception, has_confirms };
    (has_confirms || reception != Reception::Taken).then_some(Event {
        id: 0,
        cause: Some(cause),
        time: first.time,
        what,
    })
}
