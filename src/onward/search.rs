//! The breadth-first search from queue to queue.

use super::exits::{Cause, causes};
use super::{Onward, Step, consumers};
use crate::broker::queue::{QueueType, Settings};
use crate::broker::{Act, Broker, Envelope};
use crate::document::Vhost;
use crate::exchange_types::Reads;
use crate::routing::{Route, Router};
use crate::topology::{Millis, Name, Set, sort_by};
use std::rc::Rc;

/// What a step costs before its hops are counted.
const STEP_COST: usize = 30;
/// The headers of a dead letter that depend on more than the queue that it has just left.
const HISTORY: [&str; 4] = [
    "x-first-death-queue",
    "x-first-death-reason",
    "x-first-death-exchange",
    "x-last-death-exchange",
];

/// The message in one queue, or at an exchange that holds it.
#[derive(Clone)]
struct Stay {
    queue: Name,
    /// How long it is held, if `queue` names an exchange.
    delay: Option<Millis>,
    envelope: Rc<Envelope>,
    /// The step that brought it.
    previous: Option<usize>,
    /// When it arrives if no client does anything.
    unaided: Option<Millis>,
}

struct Search<'a> {
    broker: &'a Broker,
    vhost: &'a Vhost,
    /// The queues that have a consumer which publishes or gives up.
    acted_on: Set<Name>,
    /// The queues that the publish reaches, sorted.
    first_queues: Vec<Name>,
    /// Whether a binding asks for a header of [`HISTORY`].
    reads_history: bool,
    stays: Vec<Stay>,
    /// A fingerprint of each stay, and of each step for each of its causes.
    seen: Set<Name>,
    /// The budget lasts for no more.
    max_stays: usize,
    budget: usize,
    onward: Onward,
}

pub(super) fn follow(
    broker: &Broker,
    vhost: &Vhost,
    envelope: &Rc<Envelope>,
    route: &Route,
    budget: usize,
) -> Onward {
    let queues = route.possible_queues();
    let mut acted_on = Set::default();
    for consumer in vhost.clients.iter().filter_map(|client| client.consumer()) {
        if consumer.acts != Default::default() {
            acted_on.extend(consumer.queue.clone());
        }
    }
    if acted_on.is_empty()
        && route.wait().is_none()
        && !queues.iter().any(|queue| can_leave(broker, queue))
    {
        return Onward::default();
    }
    let mut search = Search {
        broker,
        vhost,
        acted_on,
        first_queues: in_order(&route.queues),
        reads_history: reads_history(broker.router()),
        stays: Vec::new(),
        seen: Set::default(),
        max_stays: budget / STEP_COST,
        budget,
        onward: Onward::default(),
    };
    let envelope = Rc::new(envelope.unsent());
    for queue in queues {
        let unaided = (!route.by_chance.contains(&queue)).then_some(0);
        let envelope = envelope.clone();
        search.arrive(Stay { queue, delay: None, envelope, previous: None, unaided });
    }
    for stay in holds(route, &envelope, Some(0)) {
        search.arrive(stay);
    }
    let mut next = 0;
    while let Some(stay) = search.stays.get(next).cloned() {
        if search.budget == 0 {
            search.onward.is_cut_short = true;
            break;
        }
        search.leave(&stay);
        next += 1;
    }
    search.onward
}

/// The stays at the exchanges of a route that hold the message.
fn holds(route: &Route, envelope: &Rc<Envelope>, unaided: Option<Millis>) -> Vec<Stay> {
    let mut stays = Vec::new();
    for visit in route.visits.iter().filter(|visit| visit.delay.wait().is_some()) {
        stays.push(Stay {
            queue: visit.exchange.clone(),
            delay: visit.delay.wait(),
            envelope: envelope.clone(),
            previous: None,
            unaided: unaided.filter(|_| visit.is_sure),
        });
    }
    stays
}

fn can_leave(broker: &Broker, queue: &Name) -> bool {
    dead_letters(broker, queue) || broker.shovels().iter().any(|live| live.queue == *queue)
}

fn dead_letters(broker: &Broker, queue: &Name) -> bool {
    broker.queue(queue).is_some_and(|queue| {
        queue.settings.dead_letter_exchange.is_some() && queue.settings.kind != QueueType::Stream
    })
}

fn in_order(names: &[Name]) -> Vec<Name> {
    let mut names = names.to_vec();
    sort_by(&mut names, Name::cmp);
    names
}

fn reads_history(router: &Router) -> bool {
    router.exchanges().filter(|exchange| exchange.reads() == Reads::Headers).any(|exchange| {
        let mut bindings = router.bindings_from(&exchange.name);
        bindings.any(|binding| HISTORY.iter().any(|name| binding.arguments.get(name).is_some()))
    })
}

impl Search<'_> {
    /// Whether this is the first time that these words and names are met together.
    fn is_new(&mut self, words: &[&str], names: &[Name]) -> bool {
        let mut fingerprint = String::new();
        for part in words.iter().copied().chain(names.iter().map(|name| &**name)) {
            fingerprint.push_str(part);
            fingerprint.push('\0');
        }
        self.seen.insert(fingerprint.into())
    }

    /// Keeps a stay, unless one from which the message goes the same ways is known.
    fn arrive(&mut self, stay: Stay) {
        let is_acted_on = self.acted_on.contains(&stay.queue);
        if stay.delay.is_none() && !is_acted_on && !can_leave(self.broker, &stay.queue) {
            return;
        }
        if self.stays.len() >= self.max_stays {
            self.onward.is_cut_short = true;
            return;
        }
        let envelope = &stay.envelope;
        let own_ttl = if envelope.expiration().is_some() { "expires" } else { "" };
        let own_delay = if envelope.delay().is_some() { "waits" } else { "" };
        let kind = if stay.delay.is_some() { "hold" } else { "stay" };
        let mut words = vec![kind, &stay.queue, own_ttl, own_delay];
        if is_acted_on && envelope.rejections(&stay.queue) > 0 {
            words.push("retried");
        }
        if envelope.relay.as_ref().is_some_and(|relay| relay.act == Act::Reply) {
            words.push("reply");
        }
        // A shovel may publish it to the exchange that it came by.
        if self.reads_history || !self.broker.shovels().is_empty() {
            words.push(&envelope.exchange);
        }
        if self.reads_history {
            words.extend(HISTORY[..3].iter().map(|it| envelope.headers.text(it).unwrap_or("")));
        }
        if self.is_new(&words, &envelope.keys) {
            self.stays.push(stay);
        }
    }

    fn leave(&mut self, stay: &Stay) {
        if let Some(wait) = stay.delay {
            let due = Rc::new(stay.envelope.after_delay(&stay.queue));
            let step = self.step(stay, Cause::Delayed(wait), due);
            return self.keep(step, self.onward.steps.len());
        }
        let is_shovelled = self.leave_by_shovels(stay);
        let Some(queue) = self.broker.queue(&stay.queue) else { return };
        if self.acted_on.contains(&stay.queue) {
            self.leave_by_consumers(stay, &queue.settings);
        }
        let Some(exchange) = &queue.settings.dead_letter_exchange else { return };
        let first_own = self.onward.steps.len();
        for (position, cause) in causes(&queue.settings, &stay.envelope).into_iter().enumerate() {
            let key = queue.settings.dead_letter_key.clone();
            let dead = stay.envelope.dead(&stay.queue, cause.exit(), exchange.clone(), key);
            let mut step = self.step(stay, cause, Rc::new(dead));
            step.unaided = step.unaided.filter(|_| position == 0 && !is_shovelled);
            self.keep(step, first_own);
        }
    }

    fn leave_by_consumers(&mut self, stay: &Stay, settings: &Settings) {
        for (name, consumer) in self.vhost.consumers_of(&stay.queue) {
            for act in consumers::acts(consumer, &stay.envelope, &stay.queue, settings) {
                let sequel = Rc::new(consumer.acts.sequel(name, act, &stay.envelope));
                let mut step = self.step(stay, Cause::Consumer, sequel);
                step.obstacle = consumer.acts.obstacle(&step.envelope, self.broker);
                if step.obstacle.is_some() {
                    (step.route, step.queues) = Default::default();
                }
                self.keep(step, self.onward.steps.len());
            }
        }
    }

    /// True if a shovel takes the message, which then does not wait to die.
    fn leave_by_shovels(&mut self, stay: &Stay) -> bool {
        let mut is_taken = false;
        for live in self.broker.shovels().iter().filter(|live| live.queue == stay.queue) {
            let mut step = self.step(stay, Cause::Shovel, Rc::new(live.forwarded(&stay.envelope)));
            (step.shovel, step.is_kept) = (Some(live.clone()), false);
            if step.leaves() || self.broker.check_publish(&step.envelope.message).is_err() {
                (step.route, step.queues) = Default::default();
            }
            is_taken |= step.leaves() || !step.route.visits.is_empty();
            self.keep(step, self.onward.steps.len());
        }
        is_taken
    }

    fn step(&mut self, stay: &Stay, cause: Cause, envelope: Rc<Envelope>) -> Step {
        let route = self.broker.router().route(envelope.entrance(), envelope.address());
        let hops: usize = route.visits.iter().map(|visit| 1 + visit.hops.len()).sum();
        let cost = STEP_COST + hops + (1 + route.queues.len()) * envelope.deaths.len() / 8;
        self.budget = self.budget.saturating_sub(cost);
        let mut queues = in_order(&route.possible_queues());
        let mut cycle = queues.clone();
        let is_dead_letter =
            stay.delay.is_none() && !matches!(cause, Cause::Consumer | Cause::Shovel);
        cycle.retain(|queue| is_dead_letter && envelope.would_cycle_through(queue));
        // A rejection in any earlier queue lifts the rule for that one, but none can for this one.
        queues.retain(|queue| !is_dead_letter || cause == Cause::Rejected || *queue != stay.queue);
        Step {
            from: stay.queue.clone(),
            causes: vec![cause],
            shovel: None,
            envelope,
            route,
            queues,
            cycle,
            is_kept: is_dead_letter
                && self.broker.queue(&stay.queue).is_some_and(|it| it.settings.holds_dead_letters),
            obstacle: None,
            again: Vec::new(),
            retried: None,
            previous: stay.previous,
            unaided: stay.unaided.zip(cause.wait()).map(|(at, wait)| at.saturating_add(wait)),
        }
    }

    /// Lists a step that is new, and goes on from it. Those from `first_own` on are of its stay.
    fn keep(&mut self, mut step: Step, first_own: usize) {
        let cause = step.causes[0];
        let wait = cause.wait().unwrap_or(0).to_string();
        let by = step.relay().map_or("", |relay| &relay.by);
        let by = step.shovel.as_ref().map_or(by, |live| &live.name);
        let words = ["step", &step.from, cause.code(), by, &wait, step.envelope.routing_key()];
        let is_new = self.is_new(&words, &step.queues);
        let (envelope, queues) = (step.envelope.clone(), step.queues.clone());
        let (unaided, cycle) = (step.unaided, step.cycle.clone());
        let (holds, by_chance) =
            (holds(&step.route, &envelope, unaided), step.route.by_chance.clone());
        let steps = &mut self.onward.steps;
        let is_alike = |other: &Step| {
            other.from == step.from
                && other.relay().map(|it| &it.by) == step.relay().map(|it| &it.by)
                && other.shovel == step.shovel
                && other.queue() == step.queue()
                && other.queues == step.queues
        };
        let at = match steps[first_own..].iter().position(is_alike) {
            Some(own) => {
                steps[first_own + own].causes.extend(is_new.then_some(cause));
                Some(first_own + own)
            }
            None if is_new => {
                self.note_repeats(&mut step);
                self.onward.steps.push(step);
                Some(self.onward.steps.len() - 1)
            }
            // It may still carry other headers or CC keys than it did the first time.
            None => steps.iter().position(is_alike),
        };
        for queue in queues {
            let unaided =
                unaided.filter(|_| !cycle.contains(&queue) && !by_chance.contains(&queue));
            self.arrive(Stay {
                queue,
                delay: None,
                envelope: envelope.clone(),
                previous: at,
                unaided,
            });
        }
        for stay in holds {
            self.arrive(Stay { previous: at, ..stay });
        }
    }

    /// Finds the queues that this message, or a copy that set off with it, has been to before.
    fn note_repeats(&self, step: &mut Step) {
        let way = step.previous.map_or(Vec::new(), |previous| self.onward.way_to(previous));
        for queue in &step.queues {
            if step.queue() == Some(queue) || way.iter().any(|it| it.queue() == Some(queue)) {
                step.retried.get_or_insert_with(|| queue.clone());
            } else if self.first_queues.binary_search(queue).is_ok()
                || way.iter().any(|it| it.reaches(queue) && !it.route.by_chance.contains(queue))
            {
                step.again.push(queue.clone());
            }
        }
        if step.relay().is_some() {
            return;
        }
        // Back in a queue with the key that it had there, it takes the same steps again.
        let mut key = &step.envelope.message.routing_key;
        let mut is_repeated = false;
        for (position, earlier) in way.iter().enumerate() {
            is_repeated |= earlier.queue().is_some_and(|it| step.reaches(it))
                && key == step.envelope.routing_key();
            key = earlier.envelope.routing_key();
            let next = way.get(position + 1).map_or(&step.from, |next| &next.from);
            if is_repeated
                && earlier.route.by_chance.is_empty()
                && earlier.queues.len() > 1
                && step.again.is_empty()
            {
                step.again.extend(earlier.queues.iter().filter(|it| *it != next).cloned());
                step.retried = Some(step.from.clone());
            }
        }
    }
}
