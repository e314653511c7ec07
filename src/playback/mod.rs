//! Runs a document on a broker, and turns the broker's instant events into a picture over time.
//!
//! The picture never changes a result. It trails the broker by a bounded time, and equals it
//! whenever nothing is in flight.

mod acting;
mod actors;
mod answers;
mod clock;
mod connections;
mod crews;
mod cues;
pub mod destinations;
mod dots;
mod holdings;
mod journeys;
mod load;
mod log;
mod losses;
pub mod samples;
mod schedule;
mod shown;
mod sync;
mod time;
pub mod wording;

pub use crate::topology::duration;
pub use clock::{Clock, SPEEDS, time_of_day};
pub use crews::MAX_EXTRA_CONNECTIONS;
pub use dots::{Dot, Fate, Path};
pub use holdings::{MAX_HELD, MAX_HELD_BYTES};
pub use journeys::{Journey, Journeys, Moment};
pub use load::{Load, Need, Totals, Trend};
pub use log::{Entry, Log, Tone};
pub use shown::{Shown, ShownClient, ShownQueue};
pub use time::{WORK_PER_FRAME, WORK_PER_SKIP};

use crate::broker::{Broker, Command, Envelope, Event, EventKind, MessageId, Refusal, WorkLimits};
use crate::document::{Client, Declared, List, Vhost};
use crate::routing::Route;
use crate::topology::{Binding, Frame, Map, Message, Millis, Name, NodeId, Set};
use cues::Cue;
use holdings::{Holdings, Limit};
use schedule::{Schedule, Setting};
use std::rc::Rc;

/// With more work than this waiting to be shown, events are shown ahead of their dots. So no frame
/// and no pause has more than this to catch up with.
pub const MAX_BACKLOG: u64 = 20_000;
/// Lower than a script's, since a page must draw between commands.
pub const WORK_LIMITS: WorkLimits = WorkLimits { instant: 12_000, command: 400_000 };

/// The document's clients, by the name of each connection: a consumer that stands for several is
/// here that often. The user is the client with no name.
pub type Clients = Map<Name, Rc<Client>>;

/// A message that the user published, and where the broker sent it.
#[derive(Clone, Debug, PartialEq)]
pub struct Receipt {
    pub envelope: Rc<Envelope>,
    pub route: Rc<Route>,
    /// The queues on its route that were too full to take it.
    pub nacked_by: Vec<Name>,
}

/// What brought a command about.
#[derive(Clone, Copy, PartialEq)]
enum Timing {
    Now,
    /// One of a burst, to be shown this much later.
    After(Millis),
    ByClock,
}

#[derive(Default)]
pub struct Playback {
    broker: Broker,
    /// The document as the broker last heard of it.
    vhost: Rc<Vhost>,
    /// That, with the nodes that an export implies.
    declared: Rc<Vhost>,
    presumed: Set<NodeId>,
    /// What the document declares and the broker would not.
    refused: Map<NodeId, Refusal>,
    clients: Clients,
    actors: Map<Name, actors::Actor>,
    /// The SUBSCRIBE frames that each STOMP connection has sent.
    subscribed: Map<Name, Vec<Frame>>,
    subscription_bindings: List<Binding>,
    holdings: Holdings,
    /// Of the queues that a stream has fed.
    meters: Map<Name, load::Meter>,
    /// What happens now comes of time passing, and not of the user's hand.
    is_clocks_doing: bool,
    /// Counted while the broker follows an edit.
    losses: Option<losses::Losses>,
    /// Those, in words, until somebody takes them.
    loss: Option<String>,
    /// An instant, and how often each message was rejected in it, or came back to a consumer.
    rounds: (Millis, Map<MessageId, usize>),
    schedule: Schedule,
    shown: Shown,
    played: u64,
    /// The work that is not the broker's.
    own_work: u64,
    /// How often a limit has paused the clock.
    stops: u64,
    skip: Option<time::Skip>,
    /// The broker's time when the picture last caught up with it.
    caught_up_to: Millis,
    landed: Vec<Receipt>,
    alarm: Option<(Tone, String)>,
    /// The events shown since they were last taken. None are kept until somebody takes them.
    news: Option<Vec<Event>>,
    pub log: Log,
    pub journeys: Journeys,
    pub clock: Clock,
}

impl Playback {
    pub fn new(vhost: Rc<Vhost>, clock: Clock) -> Playback {
        let mut broker = Broker::new(vhost.config());
        broker.set_work_limits(WORK_LIMITS);
        let mut playback = Playback { broker, clock, ..Playback::default() };
        playback.sync(vhost);
        playback
    }

    pub fn broker(&self) -> &Broker {
        &self.broker
    }

    pub fn vhost(&self) -> &Rc<Vhost> {
        &self.vhost
    }

    pub fn clients(&self) -> &Clients {
        &self.clients
    }

    pub fn shown(&self) -> &Shown {
        &self.shown
    }

    pub fn refusal(&self, node: &NodeId) -> Option<&Refusal> {
        self.refused.get(node)
    }

    /// For asking what an answer rests on.
    pub fn declared(&self) -> Declared<'_> {
        Declared {
            vhost: &self.vhost,
            broker: &self.broker,
            refused: &self.refused,
            presumed: &self.presumed,
        }
    }

    pub fn publish(&mut self, message: Rc<Message>) -> Result<Receipt, String> {
        self.check_room().map_err(|limit| limit.to_string())?;
        self.listen_for_reply(&Name::default(), &message);
        let outcome = self.broker.apply_as(&Name::default(), Command::Publish(message));
        let mut happened = outcome.events.iter().map(|event| &event.what);
        let Some(EventKind::Published { envelope, route, .. }) = happened.next() else {
            let refusal = outcome.refusal.expect("a publish is either made or refused");
            self.log.note(self.broker.now(), Tone::Bad, format!("Publish refused. {refusal}"));
            self.show(outcome.events, Timing::ByClock);
            return Err(refusal.into());
        };
        let nacked_by = happened.filter_map(|what| match what {
            EventKind::Nacked { queue, envelope: nacked } if Rc::ptr_eq(envelope, nacked) => {
                Some(queue.clone())
            }
            _ => None,
        });
        let receipt = Receipt {
            envelope: envelope.clone(),
            route: route.clone(),
            nacked_by: nacked_by.collect(),
        };
        let lands = self.show(outcome.events, Timing::Now);
        self.schedule.cue(lands, Cue::Landed(receipt.clone()));
        self.play_due();
        Ok(receipt)
    }

    pub fn purge(&mut self, queue: &Name) -> Result<(), Refusal> {
        self.apply(Command::Purge(queue.clone()))
    }

    /// Shows a message's journey again.
    pub fn replay(&mut self, message: MessageId) {
        let moments = self.journeys.of(message).into_iter().flat_map(|it| &it.moments);
        self.schedule.replay(moments.map(|it| &it.event), &self.clients);
        self.resume();
    }

    /// The published messages whose dots have all landed since this was last called.
    pub fn take_landed(&mut self) -> Vec<Receipt> {
        std::mem::take(&mut self.landed)
    }

    pub fn take_news(&mut self) -> Vec<Event> {
        self.news.replace(Vec::new()).unwrap_or_default()
    }

    /// What the user should be told at once.
    pub fn take_alarm(&mut self) -> Option<(Tone, String)> {
        self.alarm.take()
    }

    fn raise(&mut self, tone: Tone, text: String) {
        self.log.note(self.broker.now(), tone, text.clone());
        self.alarm = Some((tone, text));
    }

    /// Ends the playback, and returns the messages that somebody may still be waiting for.
    pub fn abandon(mut self) -> Vec<Receipt> {
        self.catch_up_at_once();
        self.landed
    }

    /// The dots that are under way, each with how far it has come, from 0 to 1.
    pub fn dots(&self) -> impl Iterator<Item = (&Dot, f64)> {
        self.schedule.dots()
    }

    /// Applies a command for the user, who may do what any client may.
    fn apply(&mut self, command: Command) -> Result<(), Refusal> {
        self.perform(&self.acting_client(&command), command, Timing::Now)
    }

    fn acting_client(&self, command: &Command) -> Name {
        let owner = |queue: &Name| self.broker.queue(queue)?.owner.clone();
        let client = match command {
            Command::DeclareQueue(queue) if queue.exclusive => owner(&queue.name).or_else(|| {
                let reads_it = |client: &&Rc<Client>| {
                    client
                        .subscription()
                        .is_some_and(|subscription| subscription.queue == queue.name)
                };
                self.clients.values().find(reads_it).map(|it| it.name.clone())
            }),
            Command::DeleteQueue { name, .. } | Command::Purge(name) => owner(name),
            Command::Bind(binding) | Command::Unbind(binding) => owner(binding.destination.name()),
            _ => None,
        };
        client.unwrap_or_default()
    }

    fn perform(&mut self, client: &Name, command: Command, timing: Timing) -> Result<(), Refusal> {
        let outcome = self.broker.apply_as(client, command);
        self.show(outcome.events, timing);
        outcome.refusal.map_or(Ok(()), Err)
    }

    /// Returns when the last of the events is over.
    fn show(&mut self, events: Vec<Event>, timing: Timing) -> Millis {
        if events.is_empty() {
            return self.schedule.now;
        }
        let has_stream = self.has_stream();
        if has_stream {
            self.measure(&events);
        }
        self.observe(&events);
        let multiplying = events.iter().find_map(|event| match &event.what {
            EventKind::Halted { queue, .. } => Some(Limit::Multiplying(queue.clone())),
            EventKind::ShovelStopped { shovel, refusal: None } => {
                Some(Limit::Shovelling(shovel.clone()))
            }
            _ => None,
        });
        let is_publish = events.iter().any(|it| matches!(it.what, EventKind::Published { .. }));
        let setting = Setting {
            vhost: &self.vhost,
            subscriptions: &self.subscription_bindings,
            clients: &self.clients,
            reduced_motion: self.clock.reduced_motion,
            is_timed: timing == Timing::ByClock,
            has_stream,
            meters: &self.meters,
            delay: if let Timing::After(delay) = timing { delay } else { 0 },
        };
        let lands = self.schedule.add(events, &setting);
        debug_assert_eq!(self.schedule.copies(), self.held(), "a copy was left behind");
        while let Some(cue) = self.schedule.pop_beyond(MAX_BACKLOG) {
            self.play(cue);
        }
        if let Some(limit) = multiplying {
            self.stop_at(&limit);
        } else if timing == Timing::Now && self.clock.is_paused() && !is_publish {
            // Only a message that is sent during a pause waits, for Step to take it hop by hop.
            self.catch_up_at_once();
        } else if timing == Timing::Now || timing == Timing::After(0) {
            self.play_due();
        }
        lands
    }

    /// Whether some producer sends at a rate.
    fn has_stream(&self) -> bool {
        self.clients.values().any(|it| it.pace().is_some())
    }

    fn play_due(&mut self) {
        while let Some(cue) = self.schedule.pop_due() {
            self.play(cue);
        }
    }

    fn play(&mut self, cue: Cue) {
        self.played += 1;
        self.own_work += cue.work();
        match cue {
            Cue::Event(moment) => {
                self.shown.apply(&moment.event, self.schedule.now, &self.clients);
                self.journeys.record(&moment);
                if let Some(news) = &mut self.news {
                    news.push(moment.event.clone());
                }
                self.log.record(moment.event);
            }
            Cue::Arrived { delivery, auto_ack } => self.shown.arrive(delivery, auto_ack),
            Cue::Landed(receipt) => self.landed.push(receipt),
        }
    }
}
