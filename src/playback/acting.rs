//! What consumers publish when they are done with a message, or give up on it.

use super::holdings::{Limit, MAX_HELD};
use super::{Playback, Timing};
use crate::broker::{Act, Command, Delivery, Event, EventKind, MessageId, Settlement};
use crate::topology::Millis;
use std::rc::Rc;

/// How often one message may come round again with no time passing.
pub(super) const ROUNDS_PER_INSTANT: usize = 50;

impl Playback {
    /// Publishes what a consumer's verdict calls for, and then settles the delivery, as programs do.
    /// A failure that is the last allowed becomes an ack.
    pub(super) fn conclude(
        &mut self,
        delivery: &Delivery,
        verdict: Settlement,
        timing: Timing,
    ) -> Result<(), Limit> {
        let name = &delivery.consumer.client;
        let Some(acts) = self.clients.get(name).and_then(|it| it.acts()) else { return Ok(()) };
        let requeues = verdict == Settlement::Requeue;
        let (settlement, acts) = match verdict {
            Settlement::Ack => (verdict, acts.on_success()),
            _ if acts.is_last_attempt(&delivery.copy, &delivery.queue, requeues) => {
                (Settlement::Ack, vec![Act::Park(acts.attempts)])
            }
            _ => (verdict, Vec::new()),
        };
        let shown_at = match timing {
            Timing::ByClock if !acts.is_empty() => {
                self.schedule.work_ends(delivery, self.broker.now(), self.has_stream())
            }
            _ => 0,
        };
        let is_loop = self.carry_out(&acts, delivery, shown_at);
        let settle = Command::Settle { tag: delivery.tag, multiple: false, settlement };
        self.perform(name, settle, timing).ok();
        let (client, message) = (name.clone(), delivery.copy.envelope.id);
        if timing != Timing::ByClock
            || settlement == Settlement::Ack && !is_loop
            || !self.is_spinning(message)
        {
            Ok(())
        } else if is_loop {
            Err(Limit::Relays { client, message })
        } else {
            Err(Limit::Rejections { client, message, times: ROUNDS_PER_INSTANT })
        }
    }

    /// Acts on a delivery that needed no ack, whose dot lands at `shown_at`.
    pub(super) fn pass_on(&mut self, delivery: &Delivery, shown_at: Millis) {
        let (client, message) = (delivery.consumer.client.clone(), delivery.copy.envelope.id);
        let Some(acts) = self.clients.get(&client).and_then(|it| it.acts()) else { return };
        if self.carry_out(&acts.on_success(), delivery, shown_at) && self.is_spinning(message) {
            self.stop_at(&Limit::Relays { client, message });
        } else if self.schedule.taken.len() >= MAX_HELD {
            self.stop_at(&Limit::Messages(delivery.queue.clone()));
        }
    }

    /// True if the consumer has passed this message on before.
    fn carry_out(&mut self, acts: &[Act], delivery: &Delivery, shown_at: Millis) -> bool {
        let name = &delivery.consumer.client;
        let client = self.clients[name].clone();
        let Some(settings) = client.acts() else { return false };
        let mut is_loop = false;
        for &act in acts {
            let timing = Timing::After(shown_at.saturating_sub(self.schedule.now));
            let envelope = Rc::new(settings.sequel(name, act, &delivery.copy.envelope));
            if let Some(why) = settings.obstacle(&envelope, &self.broker) {
                let envelope = delivery.copy.envelope.clone();
                let what = EventKind::Unsent { client: name.clone(), envelope, why };
                self.show(
                    vec![Event { id: 0, cause: None, time: self.broker.now(), what }],
                    timing,
                );
            } else {
                is_loop |= envelope.relay.as_ref().is_some_and(|relay| relay.is_loop());
                self.perform(name, Command::Relay(envelope), timing).ok();
            }
        }
        is_loop
    }

    /// Counts one more round of a message. True if that is too many for one instant.
    fn is_spinning(&mut self, message: MessageId) -> bool {
        let (instant, rounds) = &mut self.rounds;
        if std::mem::replace(instant, self.broker.now()) != self.broker.now() {
            rounds.clear();
        }
        let count = rounds.entry(message).or_default();
        *count += 1;
        let is_spinning = *count >= ROUNDS_PER_INSTANT;
        if is_spinning {
            rounds.clear();
        }
        is_spinning
    }
}
