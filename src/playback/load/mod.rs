//! Does a queue keep up? Sets what its meter read against what its consumers can take.

mod capacity;
mod meters;
mod wording;

pub(super) use meters::Meter;
pub use meters::Totals;

use super::Playback;
use crate::broker::queue::LiveQueue;
use crate::document::Client;
use crate::topology::percent;
use capacity::Capacity;
use std::rc::Rc;

/// Keeps a sum of rates that is exactly enough from seeming a hair too small.
const ROUNDING: f64 = 1.0 - 1e-9;
/// Beyond this share of what its consumers can take, a queue is at its limit.
const NEARLY_ALL: f64 = 0.98;

/// What a stream does to a queue.
#[derive(Clone, Debug, PartialEq)]
pub struct Load {
    /// What happened lately.
    pub totals: Totals,
    /// The share of that time in which its workers worked, if it has any.
    pub busy: Option<String>,
    pub trend: Trend,
}

/// Where a queue is heading.
#[derive(Clone, Debug, PartialEq)]
pub enum Trend {
    /// It has no consumers, and a TTL or a length limit lets its messages go.
    Limited,
    KeepsUp,
    /// Its consumers have nothing to spare.
    AtItsLimit,
    /// A backlog is draining.
    CatchesUp,
    /// More comes in than its consumers can take.
    Behind {
        /// False if a TTL or a length limit will drop the rest.
        grows: bool,
        need: Need,
    },
}

/// What a queue that is behind lacks.
#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    /// It has no consumer.
    Consumer,
    /// It waits for a consumer that the user acks for.
    Acks,
    /// All that its consumers take comes back.
    Success,
    /// The work of this many, though it lets only one work.
    Shards(usize),
    Workers {
        has: usize,
        needs: usize,
        /// The one to have more of.
        like: Rc<Client>,
        /// Those that it has would do, if each got what it can take.
        is_uneven: bool,
    },
}

impl Playback {
    /// Whether a stream feeds this queue. After an edit it takes a moment to have figures again.
    pub fn is_streaming(&self, queue: &str) -> bool {
        self.meters.get(queue).is_some_and(|meter| meter.is_streaming(self.broker.now()))
    }

    /// `None` unless a stream has fed the queue for a while.
    pub fn load(&self, name: &str) -> Option<Load> {
        let meter = self.meters.get(name).filter(|_| self.is_streaming(name))?;
        let (totals, queue) = (meter.window()?, self.broker.queue(name)?);
        let capacity = self.capacity(queue);
        let busy = busy(totals, capacity.workers);
        Some(Load { totals, busy, trend: trend(meter, totals, queue, &capacity) })
    }

    /// What a consumer of such a queue did lately, and how busy that kept it if it is a worker.
    pub fn consumer_load(&self, name: &str) -> Option<(Totals, Option<String>)> {
        let consumer = self.clients.get(name)?.consumer()?;
        let queue = consumer.queue.as_ref().filter(|queue| self.is_streaming(queue))?;
        let meter = &self.actors[name].meter;
        let totals = meter.window().filter(|_| meter.is_streaming(self.broker.now()))?;
        self.meters[queue].window()?;
        let running = self.shortfall(name).map_or(consumer.count.into(), |it| it.0);
        Some((totals, busy(totals, if consumer.is_worker() { running } else { 0 })))
    }
}

fn busy(totals: Totals, workers: usize) -> Option<String> {
    let time = totals.time * workers as u64;
    (time > 0).then(|| percent((totals.worked.max(0) as u64).min(time), time))
}

fn trend(meter: &Meter, totals: Totals, queue: &LiveQueue, capacity: &Capacity) -> Trend {
    let settings = &queue.settings;
    let has_limit = settings.ttl.or(settings.max_length).or(settings.max_bytes).is_some()
        || queue.head().is_some_and(|copy| copy.deadline.is_some());
    if has_limit && capacity.consumers == 0 {
        return Trend::Limited;
    }
    let readings = &meter.readings;
    let (first, middle, held) = (readings[0].held, readings[readings.len() / 2].held, totals.held);
    let (is_steady, excess) = shape(readings);
    let is_even = is_steady && totals.returned == 0;
    // An uneven stream may have been cut one message too late, which must not cost a consumer.
    let doubt = excess.max((!is_even).into());
    // A message that comes back is worked on again.
    let attempts = match totals.settled.saturating_sub(totals.returned) {
        _ if totals.returned == 0 || totals.settled == 0 => 1.0,
        0 => f64::INFINITY,
        finished => totals.settled as f64 / finished as f64,
    };
    // Under a backlog few messages finish, which makes that far too high.
    let attempts =
        if capacity.consumers > 0 { attempts.min(capacity.most_attempts) } else { attempts };
    let demand = (totals.arrived - doubt) as f64 / totals.time as f64 * attempts * ROUNDING;

    let in_hand = capacity.consumers as u64;
    let peak = readings.iter().map(|it| it.held).max().unwrap_or(0);
    let is_draining = peak > held + in_hand + 1 && totals.dropped == 0;
    // For an even stream the arithmetic is sure. Otherwise the backlog must bear it out, in both
    // halves of the window, which one burst does not.
    let has_piled_up = in_hand < held && (is_even || first.max(in_hand) < middle && middle < held);
    if demand > capacity.rate && (has_piled_up || totals.dropped > 0) && !is_draining {
        Trend::Behind { grows: !has_limit || capacity.is_unlimited, need: need(demand, capacity) }
    } else if demand > NEARLY_ALL * capacity.rate && capacity.rate > 0.0 && !is_draining {
        Trend::AtItsLimit
    } else if held > 2 * in_hand + 1 {
        Trend::CatchesUp
    } else {
        Trend::KeepsUp
    }
}

/// Whether all readings are as far apart, in time and in arrivals. And by how much the largest
/// step in arrivals exceeds all others, which is a burst that came through a delay or a consumer.
fn shape(readings: &[Totals]) -> (bool, u64) {
    let step = |pair: &[Totals]| (pair[1].time - pair[0].time, pair[1].arrived - pair[0].arrived);
    let (mut is_steady, mut largest, mut second) = (true, 0, 0);
    for (time, arrived) in readings.windows(2).map(step) {
        is_steady &= (time, arrived) == step(readings);
        second = second.max(arrived.min(largest));
        largest = largest.max(arrived);
    }
    (is_steady, largest - second)
}

fn need(demand: f64, capacity: &Capacity) -> Need {
    let has = capacity.consumers;
    let Some((like, rate)) = capacity.best else {
        return if has == 0 { Need::Consumer } else { Need::Acks };
    };
    let needs = has.saturating_add(((demand - capacity.rate) / rate).ceil() as usize);
    if demand.is_infinite() {
        Need::Success
    } else if capacity.is_exclusive {
        Need::Shards(needs)
    } else {
        Need::Workers { has, needs, like: like.clone(), is_uneven: demand <= capacity.ideal_rate }
    }
}
