//! The vhost on show, running on a broker.

use super::DiagramMsg;
use super::{ComposerMsg, Effect, EmbedMsg, Handled, Out};
use super::{Signal, SimulationMsg, Ticket, TraceMsg};
use crate::broker::{Envelope, MessageId};
use crate::document::{Role, Vhost};
use crate::playback::{Playback, Receipt, Tone, time_of_day};
use crate::topology::{Frame, Message, Name, Set};
use std::rc::Rc;

/// A playback, and the scripts that wait for it.
#[derive(Default)]
pub struct Simulation {
    vhost: Rc<Vhost>,
    playback: Playback,
    /// Raised when the vhost is edited.
    edits: u64,
    /// Raised when the broker starts anew, or gets a node that no edit gave it.
    rebuilds: u64,
    /// The messages of scripts whose dots have not landed.
    tickets: Vec<(Rc<Envelope>, Ticket)>,
    last_published: MessageId,
    /// Landed in a playback that has been replaced since.
    abandoned: Vec<Receipt>,
}

impl Simulation {
    pub(super) fn new(reduced_motion: bool) -> Simulation {
        let mut simulation = Simulation::default();
        simulation.playback.clock.reduced_motion = reduced_motion;
        simulation
    }

    /// What is being run.
    pub fn vhost(&self) -> &Rc<Vhost> {
        &self.vhost
    }

    /// The broker, its clients and what is shown of them.
    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    /// Changes when the vhost is edited.
    pub fn edits(&self) -> u64 {
        self.edits
    }

    /// Changes when the canvas may need other nodes or edges.
    pub(super) fn revision(&self) -> (u64, u64, u64) {
        (self.edits, self.rebuilds, self.playback.shown().shape)
    }

    /// The latest message that the user or a script published.
    pub fn last_published(&self) -> MessageId {
        self.last_published
    }

    /// Whether a producer sends by itself.
    pub fn has_streams(&self) -> bool {
        self.vhost.clients.iter().any(|client| client.pace().is_some())
    }

    /// The ready messages of each queue, as shown.
    pub fn counts(&self) -> impl Iterator<Item = (&str, usize)> {
        self.playback.shown().queues().map(|queue| (&*queue.declared.name, queue.ready.len()))
    }

    /// The message that has a client send once, or send its burst.
    pub fn sending(&self, client: &Name, is_burst: bool) -> SimulationMsg {
        let producer = self.vhost.client(client).and_then(|client| client.producer());
        let count = producer.filter(|_| is_burst).map_or(1, |producer| producer.burst);
        SimulationMsg::SendFrom(client.clone(), count)
    }

    /// Runs a vhost from the start, on `prepared` if that has most of it declared already.
    pub(super) fn start(&mut self, vhost: Rc<Vhost>, prepared: Option<Playback>) {
        let clock = self.playback.clock.clone();
        let fresh = match prepared {
            Some(mut playback) => {
                playback.clock = clock;
                playback.sync(vhost.clone());
                playback
            }
            None => Playback::new(vhost.clone(), clock),
        };
        let old = std::mem::replace(&mut self.playback, fresh);
        self.abandoned.extend(old.abandon());
        self.playback.take_news();
        self.vhost = vhost;
        self.rebuilds += 1;
    }

    /// Makes the broker follow an edit.
    pub(super) fn follow(&mut self, vhost: Rc<Vhost>) {
        self.playback.sync(vhost.clone());
        self.vhost = vhost;
        self.edits += 1;
    }

    /// Takes a vhost that differs only in its positions.
    pub(super) fn follow_positions(&mut self, vhost: Rc<Vhost>) {
        self.vhost = vhost;
    }

    /// True if more than dots changed.
    pub(super) fn tick(&mut self, elapsed: f64) -> bool {
        self.playback.tick(elapsed)
    }

    pub(super) fn set_paused(&mut self, is_paused: bool) {
        if is_paused {
            self.playback.pause();
        } else {
            self.playback.resume();
        }
    }

    pub(super) fn land_all_dots(&mut self) {
        self.playback.catch_up_at_once();
    }

    /// What the user should be told at once.
    pub(super) fn take_alarm(&mut self) -> Option<(Tone, String)> {
        self.playback.take_alarm()
    }

    /// The messages that an edit has cost, in words.
    pub(super) fn take_loss(&mut self) -> Option<String> {
        self.playback.take_loss()
    }

    pub(super) fn take_news(&mut self) -> Vec<crate::broker::Event> {
        self.playback.take_news()
    }

    /// Answers the scripts whose dots have landed, and gives the receipts to tell the user of.
    pub(super) fn take_landed(&mut self, out: &mut Out) -> Vec<Receipt> {
        let landed = self.playback.take_landed();
        for receipt in std::mem::take(&mut self.abandoned).iter().chain(&landed) {
            let mut envelopes = self.tickets.iter().map(|(envelope, _)| envelope);
            if let Some(at) = envelopes.position(|it| Rc::ptr_eq(it, &receipt.envelope)) {
                let (_, ticket) = self.tickets.remove(at);
                out.effect(Effect::Landed(ticket, receipt.clone()));
            }
        }
        landed
    }

    pub(super) fn update(&mut self, msg: SimulationMsg, out: &mut Out) -> Handled {
        match msg {
            SimulationMsg::Publish(message, ticket) => self.publish(message, ticket, out)?,
            SimulationMsg::SendFrom(name, count) => self.send_from(&name, count, out)?,
            SimulationMsg::SendFrame(name, frame) => self.send_frame(&name, frame)?,
            SimulationMsg::Settle(client, tag, verdict) => {
                // It may have been settled since it was shown.
                let held = self.playback.broker().unacked(&client).find(|it| it.tag == tag);
                if let Some(delivery) = held.cloned() {
                    self.playback.settle(&delivery, verdict);
                }
            }
            SimulationMsg::Purge(queue) => {
                self.playback.purge(&queue)?;
                out.announce(format!("Purged {queue}."));
            }
            SimulationMsg::Redeclare(node) => {
                self.playback.declare_nodes(&Set::from_iter([node]));
                self.playback.connect_clients();
                self.rebuilds += 1;
            }
            SimulationMsg::Reconnect(only) => self.playback.reconnect(only.as_ref()),
            SimulationMsg::Restart => {
                out.notify(Tone::Warning, self.playback.restart());
            }
            SimulationMsg::Reset => {
                self.start(self.vhost.clone(), None);
                out.send(TraceMsg::Clear);
            }
            SimulationMsg::SetPaused(is_paused) => self.set_paused(is_paused),
            SimulationMsg::TogglePause => {
                let is_paused = !self.playback.clock.is_paused();
                self.set_paused(is_paused);
                out.announce(if is_paused { "Paused." } else { "Playing." });
            }
            SimulationMsg::SetSpeed(speed) => self.playback.clock.speed = speed,
            SimulationMsg::SetReducedMotion(is_on) => self.playback.clock.reduced_motion = is_on,
            SimulationMsg::Step => self.playback.step(),
            SimulationMsg::Skip => {
                self.playback.skip();
                out.announce(match self.playback.skipping_to() {
                    Some(time) => format!("Skipping to {}.", time_of_day(time)),
                    None => format!("The time is {}.", time_of_day(self.playback.broker().now())),
                });
            }
            SimulationMsg::Replay(message) => self.playback.replay(message),
            SimulationMsg::ClearLog => self.playback.log.clear(),
        }
        Ok(())
    }

    fn publish(&mut self, message: Rc<Message>, ticket: Option<Ticket>, out: &mut Out) -> Handled {
        let receipt = self.playback.publish(message.clone())?;
        self.last_published = receipt.envelope.id;
        if let Some(ticket) = ticket {
            self.tickets.push((receipt.envelope.clone(), ticket));
        }
        out.send(EmbedMsg::TakeOver);
        out.send(ComposerMsg::Remember(message));
        out.send(DiagramMsg::RevealRoute(receipt.route.clone()));
        out.send(TraceMsg::LightRoute(receipt.envelope, receipt.route));
        Ok(())
    }

    fn send_from(&mut self, name: &Name, count: u16, out: &mut Out) -> Handled {
        let Some(client) = self.vhost.client(name).cloned() else { return Ok(()) };
        match &client.role {
            Role::Producer(producer) if producer.target.is_none() => {
                let cause = "has nowhere to send. Drag from its handle to an exchange or a queue.";
                return Err(format!("{name} {cause}").into());
            }
            Role::Producer(_) => self.playback.send_from(name, count)?,
            Role::Stomp(stomp) if stomp.send.header("destination").is_none() => {
                out.effect(Signal::LacksDestination(client.id()));
                let cause = "has nowhere to send. Type a destination under “Send to”.";
                return Err(format!("{name} {cause}").into());
            }
            Role::Stomp(stomp) => {
                for _ in 0..count {
                    self.send_frame(name, stomp.send.clone())?;
                }
            }
            Role::Consumer(_) | Role::Shovel(_) | Role::Upstream(_) => {}
        }
        out.send(EmbedMsg::TakeOver);
        out.send(TraceMsg::Dim);
        Ok(())
    }

    fn send_frame(&mut self, name: &Name, frame: Frame) -> Handled {
        if !self.playback.is_online(name) {
            return Err(format!("{name} is not connected.").into());
        }
        self.playback.send_frame(name, frame);
        Ok(())
    }
}

impl SimulationMsg {
    /// Whether a notice from before it would tell of a state that has passed.
    pub(super) fn outdates_notice(&self) -> bool {
        use SimulationMsg::{Reset, SendFrame, SendFrom, Step, TogglePause};
        matches!(self, SendFrom(..) | SendFrame(..) | Reset | TogglePause | Step)
    }
}
