//! What producers and consumers do by themselves, and what stops them.

use super::{Playback, Timing, Tone};
use crate::broker::{Command, Event, EventKind, Release, Settlement};
use crate::document::Role;
use crate::topology::{Millis, Name};

/// With this many messages in the broker, producers stop the clock.
pub const MAX_HELD: usize = 100_000;
/// How often consumers may turn one message down with no time passing.
const REJECTIONS_PER_INSTANT: usize = 50;

/// A client's own state.
#[derive(Default)]
pub(super) struct Actor {
    /// When it next sends, or finishes the message that it works on.
    pub due: Option<Millis>,
    /// Messages sent or, for a consumer, considered for rejection.
    count: usize,
    /// What the broker last refused it, or why it is offline.
    pub trouble: Option<String>,
    /// A restart or a fatal error ended its connection, and it waits to be reconnected.
    pub is_cut_off: bool,
}

impl Playback {
    pub(super) fn next_act(&self) -> Option<(Millis, &Name)> {
        let due = self.actors.iter().filter_map(|(name, actor)| Some((actor.due?, name)));
        due.min_by_key(|(time, _)| *time)
    }

    /// Lets one client do what is due. False if that stopped the clock.
    pub(super) fn act(&mut self) -> bool {
        let now = self.broker.now();
        let Some((_, name)) = self.next_act().filter(|(time, _)| *time <= now) else { return true };
        let (client, held) = (self.clients[name].clone(), self.held);
        let stop = match &client.role {
            Role::Producer(_) => self.check_room().map(|()| {
                self.actors[&client.name].due = None;
                self.produce(&client.name, Timing::ByClock);
            }),
            _ => self.finish_work(&client.name),
        };
        self.wake(&client.name);
        self.goes_on(stop.and_then(|()| self.check_growth(held)))
    }

    /// Pauses at an error, and says why.
    pub(super) fn goes_on(&mut self, stop: Result<(), String>) -> bool {
        if let Err(cause) = &stop {
            self.clock.set_paused(true);
            self.raise(Tone::Warning, cause.clone());
        }
        stop.is_ok()
    }

    /// Dead letters can multiply with nothing being published. A full broker may still drain.
    pub(super) fn check_growth(&self, held_before: usize) -> Result<(), String> {
        if self.held > held_before { self.check_room() } else { Ok(()) }
    }

    /// Sets a client's timer, if it has something to do and none is set.
    pub(super) fn wake(&mut self, name: &Name) {
        let (Some(client), Some(actor)) = (self.clients.get(name), self.actors.get_mut(name))
        else {
            return;
        };
        let wait = match &client.role {
            Role::Producer(_) => client.pace(),
            Role::Consumer(consumer) if consumer.is_worker() => {
                self.broker.unacked(name).next().map(|_| consumer.work)
            }
            _ => None,
        };
        actor.due = wait.map(|wait| actor.due.unwrap_or(self.broker.now() + wait));
    }

    /// Sends a producer's next messages now.
    pub fn send_from(&mut self, name: &Name, count: u16) -> Result<(), String> {
        let gap = (2000 / Millis::from(count.max(1))).min(150);
        for index in 0..count {
            self.check_room()?;
            self.produce(name, Timing::After(gap * Millis::from(index)));
        }
        self.actors.get(name).and_then(|it| it.trouble.clone()).map_or(Ok(()), Err)
    }

    fn produce(&mut self, name: &Name, timing: Timing) {
        let producer = self.clients.get(name).and_then(|it| it.producer());
        let Some(message) = producer.and_then(|it| it.message(self.actors[name].count)) else {
            return;
        };
        let refusal = self.perform(name, Command::Publish(message), timing).err();
        self.actors[name].count += 1;
        self.set_trouble(name, refusal.map(String::from));
    }

    fn finish_work(&mut self, name: &Name) -> Result<(), String> {
        let (actor, oldest) = (&mut self.actors[name], self.broker.unacked(name).next().cloned());
        actor.due = None;
        let (Some(consumer), Some(delivery)) = (self.clients[name].consumer(), oldest) else {
            return Ok(());
        };
        let (id, now) = (delivery.copy.envelope.id, self.broker.now());
        let settlement = consumer.settlement(&delivery.copy.envelope, &mut actor.count);
        self.perform(
            name,
            Command::Settle { tag: delivery.tag, multiple: false, settlement },
            Timing::ByClock,
        )
        .ok();
        let (instant, rejections) = &mut self.rejections;
        if std::mem::replace(instant, now) != now {
            rejections.clear();
        }
        let count = rejections.entry(id).or_default();
        *count += usize::from(settlement != Settlement::Ack);
        if *count < REJECTIONS_PER_INSTANT {
            return Ok(());
        }
        rejections.clear();
        Err(format!(
            "Paused: {name} has rejected message {id} {REJECTIONS_PER_INSTANT} times with no time passing, \
             and would go on for ever. Give it some working time, or break the loop."
        ))
    }

    /// A queue's ready and unacked messages.
    pub fn held_in(&self, name: &Name) -> usize {
        let Some(queue) = self.broker.queue(name) else { return 0 };
        let unacked = self.clients.keys().flat_map(|client| self.broker.outstanding(client));
        queue.ready.len() + unacked.filter(|it| it.queue == *name).count()
    }

    pub(super) fn check_room(&self) -> Result<(), String> {
        if self.held < MAX_HELD {
            return Ok(());
        }
        let largest = self.broker.queues().max_by_key(|it| self.held_in(&it.declared.name));
        let name = largest.map_or("a queue", |it| &it.declared.name);
        Err(format!(
            "The broker holds 100,000 messages, Hoplab's limit, and {name} keeps growing. Purge it, limit it or consume it faster."
        ))
    }

    /// Follows what the broker has just done, ahead of the picture.
    pub(super) fn observe(&mut self, events: &[Event]) {
        for event in events {
            match &event.what {
                EventKind::Enqueued { .. } => self.held += 1,
                EventKind::Removed { .. }
                | EventKind::Delivered { auto_ack: true, .. }
                | EventKind::Released {
                    why: Release::Settled(Settlement::Ack) | Release::QueueDeleted,
                    ..
                } => self.held -= 1,
                EventKind::Delivered { delivery, .. } => self.wake(&delivery.consumer.client),
                EventKind::Unbound(binding) => {
                    self.subscription_bindings.remove_where(|it| *it == **binding)
                }
                EventKind::Disconnected { client } => {
                    if let Some(actor) = self.actors.get_mut(client) {
                        actor.due = None;
                    }
                    self.wake(client);
                }
                _ => {}
            }
        }
    }

    /// The log hears of a trouble once, however often it recurs.
    pub(super) fn set_trouble(&mut self, name: &Name, trouble: Option<String>) {
        if self.actors[name].trouble != trouble {
            if let Some(trouble) = &trouble {
                self.log.note(self.broker.now(), Tone::Bad, format!("{name}: {trouble}"));
            }
            self.actors[name].trouble = trouble;
            self.shown.shape += 1;
        }
    }

    pub fn trouble(&self, client: &str) -> Option<&str> {
        self.actors.get(client)?.trouble.as_deref()
    }
}
