//! Later steps in plain words.

use super::{Cause, Detour, Onward, Step};
use crate::broker::Envelope;
use crate::explain::WhyNot;
use crate::topology::{Name, duration, listed, plural};

/// A longer way is told by its first and last steps.
const LONGEST_WAY: usize = 4;
/// A longer key is not repeated at each step that keeps it.
const LONG_KEY: usize = 40;
/// How many ends of long ways are told.
const MAX_ENDINGS: usize = 3;

impl Cause {
    /// What follows “if”.
    fn condition(self) -> String {
        match self {
            Cause::Expired(wait) | Cause::Delayed(wait) => {
                format!("it is still there after {}", duration(wait))
            }
            Cause::NeverFits | Cause::PushedOut => "it is pushed out by newer messages".into(),
            Cause::TurnedAway => "it finds the queue full".into(),
            Cause::DeliveryLimit(limit) => {
                format!("it is requeued more than {}", plural(limit as usize, "time"))
            }
            Cause::Rejected => "it is rejected".into(),
            Cause::Consumer => "it is consumed".into(),
            Cause::Shovel => "a shovel takes it".into(),
        }
    }
}

/// “a”, “a or b”, “a, b or c”, with a rejection first, as the commonest.
fn conditions(causes: &[Cause]) -> String {
    let mut text = String::new();
    for (position, cause) in causes.iter().rev().enumerate() {
        let condition = cause.condition();
        if position == 0 {
            text = condition;
        } else {
            text += if position + 1 == causes.len() { " or " } else { ", " };
            text += condition.trim_start_matches("it ");
        }
    }
    text
}

/// Which trip an answer is about, as a sentence to append. Empty for the publish.
pub fn occasion(envelope: &Envelope) -> String {
    match (&envelope.delayed_at, envelope.deaths.first()) {
        (Some(exchange), _) => format!(" That is after its wait at {exchange}."),
        (None, Some(death)) => format!(" That is as a dead letter from {}.", death.queue),
        (None, None) => match &envelope.relay {
            Some(relay) => format!(" That is as {} publishes it.", relay.by),
            None => String::new(),
        },
    }
}

impl Step {
    /// When the message leaves, where it goes, and what is odd about that.
    pub fn sentence(&self) -> String {
        let (from, outcome) = (&self.from, self.outcome());
        let mut text = match self.causes[0] {
            _ if let Some(relay) = self.relay() => self.relay_sentence(relay, &outcome),
            _ if let Some(live) = &self.shovel => self.shovel_sentence(live, &outcome),
            Cause::Expired(0) => format!("Expires at once in {from}, then {outcome}."),
            Cause::Expired(wait) => format!("Waits {} in {from}, then {outcome}.", duration(wait)),
            Cause::Delayed(wait) => format!("Waits {} at {from}, then {outcome}.", duration(wait)),
            Cause::NeverFits => format!("Is pushed out of {from} at once, then {outcome}."),
            _ => format!("In {from}, if {}, it {outcome}.", conditions(&self.causes)),
        };
        if self.causes[0].wait().is_some() && self.causes.len() > 1 {
            text += &format!(" It leaves the same way if {}.", conditions(&self.causes[1..]));
        }
        if !self.cycle.is_empty() && !self.is_all_cycle() {
            text += &format!(
                " The broker drops it as a cycle at {}{}.",
                listed(&self.cycle),
                self.way_round_cycle()
            );
        }
        if self.is_kept && self.loses_it() {
            text += &format!(" It takes up room in {from}, which tries again every 3 min.");
        }
        if self.is_kept && self.route.wait().is_some() && self.route.queues.is_empty() {
            text += &format!(" {from} holds it all the same, and sends another copy every 3 min.");
        }
        if !self.again.is_empty() {
            let cause = match &self.retried {
                Some(queue) => format!("A retry of {queue}"),
                None => "That".into(),
            };
            text += &format!(" {cause} gives {} another copy.", listed(&self.again));
        }
        text
    }

    /// Whether every queue of its route drops it, as things stand.
    fn is_all_cycle(&self) -> bool {
        !self.cycle.is_empty() && self.loses_it()
    }

    /// There is none where it comes straight back.
    fn way_round_cycle(&self) -> &'static str {
        let has_way = self.cycle.iter().any(|queue| self.reaches(queue));
        if has_way { ", unless it was rejected on the way" } else { "" }
    }

    fn outcome(&self) -> String {
        let exchange = self.envelope.entrance();
        let mut sure = self.queues.clone();
        sure.retain(|queue| !self.route.by_chance.contains(queue));
        let key = match &**self.envelope.routing_key() {
            "" => "the empty key".into(),
            key if key.len() > LONG_KEY && key == &*self.envelope.message.routing_key => {
                "its original key".into()
            }
            key => format!("the key {key}"),
        };
        let fate = if self.is_kept { "is held" } else { "is dropped" };
        if let Some(outcome) = self.shovel_outcome() {
            outcome
        } else if self.route.visits.is_empty() {
            format!("{fate}, since the dead-letter exchange {exchange} does not exist")
        } else if self.is_all_cycle() {
            let unless = self.way_round_cycle();
            format!("{fate} as a cycle when it comes back to {}{unless}", listed(&self.cycle))
        } else if let Some(reach) = self.route.reach_with(&sure) {
            let more = if self.route.is_certain() { "" } else { ", and perhaps more" };
            format!("{reach} with {key}{more}")
        } else if self.route.is_certain() {
            let exchange = if exchange.is_empty() { "the default exchange" } else { exchange };
            let held = if self.is_kept { "is held, since it " } else { "" };
            format!("{held}reaches no queue from {exchange} with {key}")
        } else {
            format!("takes an unknown route from {exchange} with {key}")
        }
    }
}

impl Onward {
    /// Where and when the message ends up by itself, for each way of several steps.
    pub fn endings(&self) -> Vec<String> {
        let mut goes_on = vec![false; self.steps.len()];
        for step in self.steps.iter().filter(|step| step.unaided.is_some()) {
            if let Some(previous) = step.previous {
                goes_on[previous] = true;
            }
        }
        let mut endings = Vec::new();
        for (position, step) in self.steps.iter().enumerate() {
            let is_end = step.previous.is_some()
                && !goes_on[position]
                && !step.is_endless()
                && !self.is_cut_short;
            if let Some(time) = step.unaided.filter(|_| is_end && endings.len() < MAX_ENDINGS) {
                endings.push(format!(
                    "Left alone, after {} and {} it {}.",
                    plural(self.way_to(position).len(), "step"),
                    duration(time),
                    step.outcome()
                ));
            }
        }
        endings
    }

    /// Says so if there are more steps than were followed.
    pub fn shortfall(&self) -> Option<String> {
        let followed = plural(self.steps.len(), "later step");
        self.is_cut_short.then(|| format!("It can go on beyond the {followed} that were followed."))
    }

    /// The answer to "why not here?", a line at a time. `direct` is that for the publish to `exchange`.
    pub fn tell(&self, detour: &Detour, direct: &WhyNot, exchange: &Name) -> Vec<String> {
        let queue = &direct.queue;
        match detour {
            Detour::Arrives(last) => {
                let step = &self.steps[*last];
                let mut lines = vec![match step.unaided {
                    _ if step.route.by_chance.contains(queue) => {
                        format!("It may reach {queue} later, by chance.")
                    }
                    _ if let Some(relay) = step.relay() => {
                        format!("It can reach {queue} later, by way of {}.", relay.by)
                    }
                    _ if let Some(live) = &step.shovel => {
                        let verb = if step.unaided.is_some() { "does" } else { "can" };
                        format!("It {verb} reach {queue}, by the shovel {}.", live.name)
                    }
                    None if step.queue().is_none() => format!("It can reach {queue} later."),
                    Some(0) => format!("It does reach {queue}, as a dead letter."),
                    Some(time) => format!("It does reach {queue}, after {}.", duration(time)),
                    None => format!("It can reach {queue} later, as a dead letter."),
                }];
                lines.extend(self.way_in_words(*last));
                lines
            }
            Detour::Breaks(last, answer) => {
                let step = &self.steps[*last];
                let sentence = answer.sentence(step.envelope.entrance());
                let mut lines = vec![sentence + &occasion(&step.envelope)];
                lines.extend(self.way_in_words(*last));
                lines
            }
            Detour::MissesFeeder(answer, is_consumed) => vec![format!(
                "{queue} gets {} by way of {}, which this message does not reach. {}",
                if *is_consumed { "messages" } else { "dead letters" },
                answer.queue,
                answer.sentence(exchange)
            )],
            Detour::OnlyFrom(feeders) => {
                let mut text = direct.sentence(exchange);
                let (mut queues, mut consumers) = (Vec::new(), Vec::new());
                for feeder in feeders {
                    match &feeder.consumer {
                        Some((name, _)) if consumers.contains(name) => {}
                        Some((name, _)) => consumers.push(name.clone()),
                        None => queues.push(feeder.queue.clone()),
                    }
                }
                if !queues.is_empty() {
                    text += &format!(" It can get the dead letters of {}.", listed(&queues));
                }
                if !consumers.is_empty() {
                    text += &format!(" It can get what is published by {}.", listed(&consumers));
                }
                vec![text]
            }
        }
    }

    fn way_in_words(&self, last: usize) -> Vec<String> {
        let way = self.way_to(last);
        if way.len() <= LONGEST_WAY {
            return way.into_iter().map(Step::sentence).collect();
        }
        let between = format!("It goes on through {}.", plural(way.len() - 2, "more queue"));
        vec![way[0].sentence(), between, way[way.len() - 1].sentence()]
    }
}
