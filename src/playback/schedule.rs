//! Decides when each event is shown: after its cause, and after the previous event on its queue.

use super::cues::{Cue, Cues};
use super::load::Meter;
use super::{Clients, Dot, Fate, Moment, Path};
use crate::broker::{CopyId, Delivery, Event, EventId, EventKind, Exit};
use crate::document::{List, Vhost};
use crate::topology::{Binding, Destination, Map, Millis, Name};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

/// The picture trails the broker by less than this: dots hurry as they near it.
const MAX_LAG: Millis = 12_000;
/// The broker's clock is held while the picture trails it by more than this.
pub const HOLD_AT_LAG: Millis = 6000;
/// Under a stream, a wait is cut short rather than be shown to end later than this. Otherwise each
/// round of a retry loop would add its travel to the lag, until the clock and the stream stalled.
const STREAM_LAG: Millis = 3500;
/// Beyond this many, dots are left out. Events never are.
const MAX_DOTS: usize = 4500;
/// Long enough to keep hops in order and for Step to stop between them, too short to see.
const INSTANT: Millis = 1;
/// A delivery travels while its consumer works, so that the picture keeps up. But not this fast,
/// unless deliveries follow each other faster still.
const QUICKEST_DELIVERY: Millis = 120;

/// What the events of one command are scheduled against.
pub struct Setting<'a> {
    pub vhost: &'a Rc<Vhost>,
    pub subscriptions: &'a List<Binding>,
    pub clients: &'a Clients,
    pub reduced_motion: bool,
    /// Time brought the events about, so the wait that led to them is shown in full.
    pub is_timed: bool,
    /// A producer sends at a rate, so the clock should keep its pace.
    pub has_stream: bool,
    /// Of the queues that a stream has fed.
    pub meters: &'a Map<Name, Meter>,
    /// Spreads a burst out.
    pub delay: Millis,
}

/// When a copy's latest move was shown to start and end, and when the broker made it.
struct Anchor {
    starts: Millis,
    lands: Millis,
    happened: Millis,
}

impl Anchor {
    /// When the copy can be shown to move on, after a wait of this long. `now` is picture time.
    fn ends(&self, wait: Millis, now: Millis, has_stream: bool) -> Millis {
        let latest = if has_stream { now + STREAM_LAG } else { Millis::MAX };
        self.lands.max(latest.min(self.starts + wait))
    }
}

#[derive(Default)]
pub struct Schedule {
    /// Picture time.
    pub now: Millis,
    cues: Cues,
    /// When the last cue is due.
    horizon: Millis,
    /// When the latest event on each queue is shown.
    lanes: FxHashMap<Name, Millis>,
    /// When each queue's latest delivery sets off.
    deliveries: FxHashMap<Name, Millis>,
    anchors: FxHashMap<CopyId, Anchor>,
    dots: Vec<Dot>,
    /// When finished dots and lanes were last cleared away.
    swept: Millis,
    /// The deliveries that needed no ack, and that their consumers have yet to pass on, each with
    /// when its dot lands. They are in the broker's order.
    pub taken: VecDeque<(Rc<Delivery>, Millis)>,
}

impl Schedule {
    /// Schedules the events of one command, and returns when the last of them is over.
    pub fn add(&mut self, events: Vec<Event>, setting: &Setting) -> Millis {
        let mut landings = FxHashMap::<EventId, Millis>::default();
        let mut last = self.now;
        for event in events {
            let after_cause = event.cause.and_then(|cause| landings.get(&cause));
            let mut starts = after_cause.copied().unwrap_or(self.now + setting.delay);
            starts = starts.max(self.release_anchor(&event, setting));
            if let Some(queue) = event.what.queue() {
                starts = starts.max(self.lane(queue));
                self.lanes.insert(queue.clone(), starts);
            }
            let lands = self.launch(&event.what, starts, setting);
            landings.insert(event.id, lands);
            last = last.max(lands);
            let anchor = Anchor { starts, lands, happened: event.time };
            let mut arrival = None;
            match &event.what {
                EventKind::Replied { delivery } => {
                    arrival = Some(Cue::Arrived { delivery: delivery.clone(), auto_ack: true })
                }
                EventKind::Enqueued { copy, .. }
                | EventKind::Requeued { copy, .. }
                | EventKind::Delayed { copy, .. }
                | EventKind::Held { copy, .. } => _ = self.anchors.insert(copy.id, anchor),
                EventKind::Delivered { delivery, auto_ack } => {
                    let acts =
                        setting.clients.get(&delivery.consumer.client).and_then(|it| it.acts());
                    if !auto_ack {
                        self.anchors.insert(delivery.copy.id, anchor);
                    } else if acts.is_some_and(|acts| !acts.on_success().is_empty()) {
                        self.taken.push_back((delivery.clone(), lands));
                    }
                    arrival =
                        Some(Cue::Arrived { delivery: delivery.clone(), auto_ack: *auto_ack });
                }
                _ => {}
            }
            self.cue(
                starts,
                Cue::Event(Moment {
                    event,
                    vhost: setting.vhost.clone(),
                    subscriptions: setting.subscriptions.clone(),
                }),
            );
            if let Some(cue) = arrival {
                self.cue(lands, cue);
            }
        }
        last
    }

    /// The earliest that an event which moves a copy on can be shown.
    fn release_anchor(&mut self, event: &Event, setting: &Setting) -> Millis {
        let (copy, has_waited) = match &event.what {
            EventKind::Removed { copy, why, .. } => (copy, *why == Exit::Expired),
            EventKind::Unheld { copy, .. } => (copy, false),
            EventKind::DelayEnded { copy, .. } => (copy, true),
            EventKind::Released { delivery, .. } => (&delivery.copy, true),
            EventKind::Delivered { delivery, .. } => (&delivery.copy, false),
            _ => return 0,
        };
        self.anchors.remove(&copy.id).map_or(0, |anchor| {
            let wait =
                if setting.is_timed && has_waited { event.time - anchor.happened } else { 0 };
            anchor.ends(wait, self.now, setting.has_stream)
        })
    }

    /// When a consumer is shown to finish the work that it finishes at the broker's `time`.
    pub fn work_ends(&self, delivery: &Delivery, time: Millis, has_stream: bool) -> Millis {
        let ends = |anchor: &Anchor| anchor.ends(time - anchor.happened, self.now, has_stream);
        self.anchors.get(&delivery.copy.id).map_or(0, ends).max(self.lane(&delivery.queue))
    }

    fn lane(&self, queue: &Name) -> Millis {
        self.lanes.get(queue).copied().unwrap_or(self.now)
    }

    /// Sends off the event's dot, if it has one, and returns when its effects may follow.
    fn launch(&mut self, what: &EventKind, starts: Millis, setting: &Setting) -> Millis {
        let (Some(path), Some(envelope)) = (Path::of(what, setting.clients), what.envelope())
        else {
            return starts;
        };
        let is_end = matches!(path, Path::End(..));
        // Under a quick stream the mark would never fade, and so would hide the figures behind it.
        if matches!(path, Path::End(_, Fate::Acked))
            && let Some(meter) = what.queue().and_then(|queue| setting.meters.get(queue))
            && meter.is_quicker_than(path.duration())
        {
            return starts;
        }
        let max_lag = if setting.has_stream { HOLD_AT_LAG } else { MAX_LAG };
        let slack = (self.now + max_lag).saturating_sub(starts);
        let travel = if is_end {
            path.duration()
        } else if setting.reduced_motion {
            INSTANT.min(slack)
        } else {
            path.duration().min(slack / 4)
        };
        let mut lands = starts + travel;
        match what {
            // A dot slows down rather than arrive before its queue is ready to count it.
            EventKind::Hopped { hop, .. } if matches!(hop.to, Destination::Queue(_)) => {
                lands = lands.max(self.lane(hop.to.name()));
            }
            EventKind::Delivered { delivery, .. } => {
                let consumer =
                    setting.clients.get(&delivery.consumer.client).and_then(|it| it.consumer());
                let previous = self.deliveries.insert(delivery.queue.clone(), starts);
                let room = previous.map_or(Millis::MAX, |it| starts.saturating_sub(it) / 2);
                let work = consumer
                    .filter(|it| it.is_worker())
                    .map(|it| it.work_on(&delivery.copy).max(QUICKEST_DELIVERY.min(room)));
                lands = work.map_or(lands, |work| lands.min(starts + work));
            }
            _ => {}
        }
        if self.dots.len() < MAX_DOTS {
            self.dots.push(Dot { message: envelope.id, path, starts, lands });
        }
        if is_end { starts } else { lands }
    }

    /// Sends the dots of past events off again, with nothing else happening.
    pub fn replay<'a>(&mut self, events: impl Iterator<Item = &'a Event>, clients: &Clients) {
        const PAUSE: Millis = 300;
        let (mut landings, mut last) = (FxHashMap::<EventId, Millis>::default(), self.now);
        for event in events.take(MAX_DOTS.saturating_sub(self.dots.len())) {
            let starts = event.cause.and_then(|cause| landings.get(&cause).copied());
            let starts = starts.unwrap_or(if landings.is_empty() { last } else { last + PAUSE });
            let mut lands = starts;
            if let (Some(path), Some(envelope)) =
                (Path::of(&event.what, clients), event.what.envelope())
            {
                lands += if matches!(path, Path::End(..)) { 0 } else { path.duration() };
                self.dots.push(Dot {
                    message: envelope.id,
                    lands: starts + path.duration(),
                    path,
                    starts,
                });
            }
            landings.insert(event.id, lands);
            last = last.max(lands);
        }
    }

    pub fn cue(&mut self, time: Millis, cue: Cue) {
        self.cues.push(time, cue);
        self.horizon = self.horizon.max(time);
    }

    /// How long until the next cue.
    pub fn time_to_next(&self) -> Option<Millis> {
        self.cues.next_time().map(|time| time.saturating_sub(self.now))
    }

    /// Takes the next cue before its time, while more work waits than `backlog`.
    pub fn pop_beyond(&mut self, backlog: u64) -> Option<Cue> {
        if self.backlog() > backlog { self.cues.pop() } else { None }
    }

    pub fn pop_due(&mut self) -> Option<Cue> {
        if self.time_to_next() == Some(0) {
            return self.cues.pop();
        }
        let now = self.now;
        if std::mem::replace(&mut self.swept, now) != now {
            self.dots.retain(|dot| dot.lands > now);
            self.lanes.retain(|_, time| *time > now);
            self.deliveries.retain(|_, time| *time + 2 * QUICKEST_DELIVERY > now);
        }
        None
    }

    /// How long until the next dot or mark is over.
    pub fn time_to_fade(&self) -> Option<Millis> {
        self.dots.iter().map(|dot| dot.lands.saturating_sub(self.now)).min()
    }

    /// How far the picture trails the broker.
    pub fn lag(&self) -> Millis {
        self.horizon.saturating_sub(self.now)
    }

    /// How much work waits to be shown.
    pub fn backlog(&self) -> u64 {
        self.cues.work()
    }

    /// How many copies it keeps a time for.
    pub fn copies(&self) -> usize {
        self.anchors.len()
    }

    pub fn is_empty(&self) -> bool {
        self.backlog() == 0 && self.dots.is_empty()
    }

    pub fn dots(&self) -> impl Iterator<Item = (&Dot, f64)> {
        self.dots.iter().filter(|dot| dot.starts <= self.now).map(|dot| {
            (
                dot,
                ((self.now - dot.starts) as f64 / (dot.lands - dot.starts).max(1) as f64).min(1.0),
            )
        })
    }
}
