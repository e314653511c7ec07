//! Counts what passes through the queues that a stream feeds, and through their consumers.
//!
//! It follows the broker and not the picture, so speed changes no figure.

use crate::broker::{Envelope, Event, EventKind, Exit, Release, Stored};
use crate::playback::Playback;
use crate::topology::{Millis, Name};

/// Readings are taken as messages arrive, so that a steady stream gives its exact rate. They are
/// at least this far apart.
const READING_GAP: Millis = 250;
/// Figures reach this far back, or further if that would leave too few readings.
const WINDOW: Millis = 20_000;
const FEWEST_KEPT: usize = 12;
/// It takes this long, and this many readings, to call arrivals a stream.
const SHORTEST_WINDOW: Millis = 3000;
const FEWEST_READINGS: usize = 4;

/// Running totals, or their growth over a window.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub time: Millis,
    /// A queue's new messages, but for those sent by hand. For a consumer, all deliveries.
    pub arrived: u64,
    /// Requeued, or back from a dead-letter loop.
    pub returned: u64,
    /// Taken up by a consumer: for one that works, when it starts to.
    pub taken: u64,
    /// Acked or rejected.
    pub settled: u64,
    /// Expired, pushed out or refused.
    pub dropped: u64,
    /// By all that were taken or dropped.
    pub waited: Millis,
    /// Milliseconds of work. Below 0 in a reading, if work began before the meter did.
    pub worked: i64,
    /// Ready or unacked at the time. This is no total.
    pub held: u64,
}

/// One queue's or one consumer's.
#[derive(Default)]
pub(in crate::playback) struct Meter {
    totals: Totals,
    /// Oldest first.
    pub readings: Vec<Totals>,
    /// The stream has ended if no reading is taken for this long.
    patience: Millis,
    last_read: Millis,
    /// It stays in sight while it measures anew.
    was_stream: bool,
}

impl Meter {
    fn read(&mut self, time: Millis, held: u64) {
        let readings = &mut self.readings;
        readings.push(Totals { time, held, ..self.totals });
        while readings.len() > FEWEST_KEPT && readings[1].time + WINDOW <= time {
            readings.remove(0);
        }
        let gaps = readings.windows(2).map(|pair| pair[1].time - pair[0].time);
        self.patience = gaps.max().map_or(self.patience, |longest| 2 * longest + 1000);
        self.last_read = time;
        self.was_stream |= self.window().is_some();
    }

    /// Work is counted in full as it starts, so a reading leaves out what is still to do.
    fn leave_out(&mut self, work_ahead: Millis) {
        if let Some(reading) = self.readings.last_mut() {
            reading.worked -= work_ahead.cast_signed();
        }
    }

    /// Whether it has figures, of a stream that lately left no gap this long.
    pub fn is_quicker_than(&self, gap: Millis) -> bool {
        let is_short = |pair: &[Totals]| pair[1].time - pair[0].time < gap;
        self.window().is_some() && self.readings.windows(2).rev().take(3).all(is_short)
    }

    pub fn is_streaming(&self, now: Millis) -> bool {
        self.was_stream && now <= self.last_read + self.patience
    }

    /// How much each total grew from the first reading to the last, once that says something.
    pub fn window(&self) -> Option<Totals> {
        let (first, last) = (self.readings.first()?, self.readings.last()?);
        let time = last.time - first.time;
        (time >= SHORTEST_WINDOW && self.readings.len() >= FEWEST_READINGS).then(|| Totals {
            time,
            arrived: last.arrived - first.arrived,
            returned: last.returned - first.returned,
            taken: last.taken - first.taken,
            settled: last.settled - first.settled,
            dropped: last.dropped - first.dropped,
            waited: last.waited - first.waited,
            worked: last.worked - first.worked,
            held: last.held,
        })
    }
}

impl Playback {
    /// After an edit, what was measured before it would mislead.
    pub(in crate::playback) fn measure_anew(&mut self) {
        let has_stream = self.has_stream();
        self.meters.retain(|name, meter| {
            meter.readings.clear();
            has_stream && self.broker.queue(name).is_some()
        });
        for actor in self.actors.values_mut() {
            actor.meter.readings.clear();
        }
    }

    /// Counts the events of one command. What the user sends by hand is no part of a stream.
    pub(in crate::playback) fn measure(&mut self, events: &[Event]) {
        for event in events {
            match &event.what {
                EventKind::Enqueued { queue, copy } if self.is_clocks_doing => {
                    self.count_arrival(queue, &copy.envelope)
                }
                EventKind::Nacked { queue, envelope } if self.is_clocks_doing => {
                    self.count_arrival(queue, envelope);
                    self.count(queue, None, &|it| it.dropped += 1);
                }
                EventKind::Requeued { queue, .. } => {
                    self.count(queue, None, &|it| it.returned += 1)
                }
                EventKind::Removed { queue, copy, why: Exit::Expired | Exit::Overflow } => self
                    .count(queue, None, &|it| {
                        it.dropped += 1;
                        it.waited += event.time - copy.since;
                    }),
                EventKind::Delivered { delivery, .. } => {
                    let name = &delivery.consumer.client;
                    if let Some(meter) = self.meter_of(name) {
                        meter.totals.arrived += 1;
                    }
                    let consumer = self.clients.get(name).and_then(|it| it.consumer());
                    if !consumer.is_some_and(|it| it.is_worker()) {
                        self.count_start(&delivery.queue, name, &delivery.copy);
                    }
                }
                EventKind::Released { delivery, why: Release::Settled(_) } => {
                    self.count(&delivery.queue, None, &|it| it.settled += 1)
                }
                EventKind::Subscribed { queue, .. }
                | EventKind::Unsubscribed { queue, .. }
                | EventKind::Removed { queue, why: Exit::Purged, .. } => {
                    if let Some(meter) = self.meters.get_mut(queue) {
                        meter.readings.clear();
                    }
                }
                _ => {}
            }
        }
    }

    /// A message's wait ends when work on it starts, since with a large prefetch it does its
    /// waiting in the consumer.
    pub(in crate::playback) fn count_start(
        &mut self,
        queue: &Name,
        connection: &Name,
        copy: &Stored,
    ) {
        let now = self.broker.now();
        let work = self.actors.get(connection).and_then(|it| it.due).map_or(0, |due| due - now);
        self.count(queue, Some(connection), &|it| {
            it.taken += 1;
            it.waited += now - copy.since;
            it.worked += work.cast_signed();
        });
    }

    fn count(&mut self, queue: &Name, connection: Option<&Name>, add: &dyn Fn(&mut Totals)) {
        if let Some(meter) = self.meters.get_mut(queue) {
            add(&mut meter.totals);
        }
        if let Some(meter) = connection.and_then(|name| self.meter_of(name)) {
            add(&mut meter.totals);
        }
    }

    /// A crew shares the meter of its first connection.
    fn meter_of(&mut self, connection: &Name) -> Option<&mut Meter> {
        Some(&mut self.actors.get_mut(&self.clients.get(connection)?.name)?.meter)
    }

    fn count_arrival(&mut self, queue: &Name, envelope: &Envelope) {
        if envelope.deaths.iter().any(|death| death.queue == *queue) {
            return self.count(queue, None, &|it| it.returned += 1);
        }
        let last = self.meters.entry(queue.clone()).or_default().readings.last();
        if last.is_none_or(|it| it.time + READING_GAP <= self.broker.now()) {
            self.take_readings(queue);
        }
        self.count(queue, None, &|it| it.arrived += 1);
    }

    /// Reads the meters of a queue and of its consumers.
    fn take_readings(&mut self, name: &Name) {
        let (Some(queue), now) = (self.broker.queue(name), self.broker.now()) else { return };
        let is_first = self.meters[name].readings.is_empty();
        let (mut held, mut all_ahead) = (queue.ready.len() as u64, 0);
        for (subscription, unacked) in queue.consumers() {
            held += unacked;
            let connection = &subscription.consumer.client;
            let Some(client) = self.clients.get(connection) else { continue };
            let work_ahead = self.actors[connection].due.map_or(0, |due| due.saturating_sub(now));
            let meter = &mut self.actors[&client.name].meter;
            if meter.readings.last().is_none_or(|it| it.time < now) {
                if is_first {
                    meter.readings.clear();
                }
                meter.read(now, 0);
            }
            meter.leave_out(work_ahead);
            all_ahead += work_ahead;
        }
        self.meters[name].read(now, held);
        self.meters[name].leave_out(all_ahead);
    }
}
