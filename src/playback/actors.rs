//! What producers and consumers do by themselves, and what stops them.

use super::holdings::Limit;
use super::{Playback, Timing, Tone, WORK_PER_FRAME};
use crate::broker::{Event, EventKind};
use crate::document::Role;
use crate::topology::{Millis, Name};

/// A client's own state.
#[derive(Default)]
pub(super) struct Actor {
    /// When it next sends, or finishes the message that it works on.
    pub due: Option<Millis>,
    /// The rest of a burst that was too much for one frame. It is sent before time passes.
    pub unsent: usize,
    /// Messages sent or, for a consumer, considered for rejection.
    count: usize,
    /// What the broker last refused it, or why it is offline.
    pub trouble: Option<String>,
    /// A restart or a fatal error ended its connection, and it waits to be reconnected.
    pub is_cut_off: bool,
    pub meter: super::load::Meter,
}

impl Playback {
    pub(super) fn next_act(&self) -> Option<(Millis, &Name)> {
        let due = self.actors.iter().filter_map(|(name, actor)| {
            let time = if actor.unsent > 0 { self.broker.now() } else { actor.due? };
            Some((time, name))
        });
        due.min_by_key(|(time, _)| *time)
    }

    /// Lets one client do what is due, and pauses if that meets a limit.
    pub(super) fn act(&mut self) {
        let now = self.broker.now();
        let Some((_, name)) = self.next_act().filter(|(time, _)| *time <= now) else { return };
        let name = name.clone();
        let acted = match self.clients[&name].role {
            Role::Producer(_) => self.send_due(&name),
            _ => self.finish_work(&name),
        };
        self.wake(&name);
        if let Err(limit) = acted {
            self.stop_at(&limit);
        }
    }

    fn send_due(&mut self, name: &Name) -> Result<(), Limit> {
        // A limit ends a burst.
        let unsent = std::mem::take(&mut self.actors[name].unsent);
        self.check_room()?;
        if unsent > 0 {
            self.actors[name].unsent = unsent - 1;
            self.is_clocks_doing = false;
        } else {
            self.actors[name].due = None;
        }
        self.produce(name, Timing::ByClock);
        Ok(())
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
                self.broker.unacked(name).next().map(|it| consumer.work_on(&it.copy))
            }
            _ => None,
        };
        let starts = actor.due.is_none() && wait.is_some();
        actor.due = wait.map(|wait| actor.due.unwrap_or(self.broker.now() + wait));
        let first = self.broker.unacked(name).next().filter(|_| starts).cloned();
        if let Some(delivery) = first {
            self.count_start(&delivery.queue, name, &delivery.copy);
        }
    }

    /// Sends a producer's next messages, with no time passing in the broker. Later frames send
    /// those that are too much for one.
    pub fn send_from(&mut self, name: &Name, count: u16) -> Result<(), String> {
        let gap = (2000 / Millis::from(count.max(1))).min(150);
        let frame_ends = self.work() + WORK_PER_FRAME;
        let stops = self.stops;
        for index in 0..count {
            self.check_room().map_err(|limit| limit.to_string())?;
            if self.work() >= frame_ends || self.stops != stops {
                self.actors[name].unsent += usize::from(count - index);
                break;
            }
            self.produce(name, Timing::After(gap * Millis::from(index)));
        }
        self.actors.get(name).and_then(|it| it.trouble.clone()).map_or(Ok(()), Err)
    }

    fn produce(&mut self, name: &Name, timing: Timing) {
        let producer = self.clients.get(name).and_then(|it| it.producer());
        let Some(message) = producer.and_then(|it| it.message(self.actors[name].count)) else {
            return;
        };
        let refusal = self.publish_as(name, message, timing).err();
        self.actors[name].count += 1;
        self.set_trouble(name, refusal.map(String::from));
    }

    fn finish_work(&mut self, name: &Name) -> Result<(), Limit> {
        let (actor, oldest) = (&mut self.actors[name], self.broker.unacked(name).next().cloned());
        actor.due = None;
        let (Some(consumer), Some(delivery)) = (self.clients[name].consumer(), oldest) else {
            return Ok(());
        };
        let verdict = consumer.settlement(&delivery.copy.envelope, &mut actor.count);
        // It is busy until it has settled, even if what it publishes comes straight back to it.
        actor.due = Some(self.broker.now());
        let concluded = self.conclude(&delivery, verdict, Timing::ByClock);
        self.actors[name].due = None;
        concluded
    }

    /// Follows what the broker has just done, ahead of the picture.
    pub(super) fn observe(&mut self, events: &[Event]) {
        for event in events {
            self.holdings.follow(&event.what);
            if let Some(losses) = &mut self.losses {
                losses.follow(&event.what);
            }
            match &event.what {
                EventKind::Delivered { delivery, auto_ack: false } => {
                    self.wake(&delivery.consumer.client)
                }
                EventKind::ShovelStopped { shovel, refusal } => self.note_stopped(shovel, refusal),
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
