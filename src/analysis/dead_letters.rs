//! Follows dead letters with the keys that they will really carry.

use super::arrivals::Arrival;
use super::{Analysis, Code, Subject};
use crate::broker::queue::{Overflow, Settings};
use crate::routing::Route;
use crate::topology::{Exchange, ExchangeType, Kind, Message, Name, Set};

impl Settings {
    /// Whether it dead-letters with no consumer's doing.
    fn sheds(&self) -> bool {
        self.ttl.is_some()
            || self.max_length.or(self.max_bytes).is_some()
                && self.overflow != Overflow::RejectPublish
    }

    fn dead_letter(&self, message: &Message) -> Option<Message> {
        let routing_key = self.dead_letter_key.clone().unwrap_or(message.routing_key.clone());
        Some(Message {
            exchange: self.dead_letter_exchange.clone()?,
            routing_key,
            ..message.clone()
        })
    }
}

impl Analysis {
    pub(super) fn check_dead_letters(&mut self, queue: &Name) {
        let Some(settings) = self.settings(queue) else { return };
        let Some(name) = &settings.dead_letter_exchange else { return };
        if self.router().exchange(name).is_none() {
            if let Some(cause) = self.absence(&Kind::Exchange.named(name)) {
                let message = format!(
                    "Its dead letters are dropped, because its dead-letter exchange is missing. {cause}"
                );
                self.report(
                    Code::MissingExchange,
                    Subject::queue(queue),
                    message,
                    Some(doomed(&Message::new("", queue))),
                );
                self.blame(Kind::Exchange.named(name));
            }
            return;
        }
        if self.budget == 0 {
            return self.undecided.push(Subject::queue(queue));
        }
        let arrivals = self.arrivals(queue, &settings);
        if settings.sheds() && !self.in_cycles.contains(queue) {
            arrivals.iter().any(|it| self.check_cycle(queue, &it.message));
        }
        let mut pending: Vec<_> =
            arrivals.into_iter().rev().map(|it| (queue.clone(), it)).collect();
        while let Some((queue, arrival)) = pending.pop() {
            if self.budget == 0 {
                return self.undecided.push(Subject::queue(&queue));
            }
            pending.extend(self.follow(&queue, &arrival).unwrap_or_default());
        }
    }

    fn settings(&self, queue: &str) -> Option<Settings> {
        self.built.broker.queue(queue).map(|it| it.settings.clone())
    }

    /// Dead-letters a message, and gives the queues that it gets to with a key that is known.
    fn follow(&mut self, queue: &Name, arrival: &Arrival) -> Option<Vec<(Name, Arrival)>> {
        let settings = self.settings(queue)?;
        let letter = settings.dead_letter(&arrival.message)?;
        self.router().exchange(&letter.exchange)?;
        let is_key_known = arrival.is_key_known || settings.dead_letter_key.is_some();
        if is_key_known && !self.followed.insert(format!("{queue}\0{}", letter.routing_key).into())
        {
            return None;
        }
        let route = self.route(&letter);
        let is_hopeless = !letter.exchange.is_empty() && !self.fruitful.contains(&letter.exchange);
        if (is_hopeless || is_key_known && self.is_lost(&route))
            && self.losing.insert(queue.clone())
        {
            let (to, key) = (Exchange::title(&letter.exchange), &letter.routing_key);
            let message = match settings.dead_letter_key {
                _ if is_hopeless => format!(
                    "Its dead letters are dropped, because nothing leads from {to} to a queue. Bind one."
                ),
                Some(_) if letter.exchange.is_empty() => format!(
                    "Its dead letters are dropped, because no queue is named “{key}”. Declare it, or change the dead-letter key."
                ),
                Some(_) => format!(
                    "Its dead letters go to {to} with the key “{key}”, which reaches no queue. Bind that key, or change it."
                ),
                None => format!(
                    "Its dead letters keep their keys, and from {to} the key “{key}” reaches no queue. Bind it there, or set a dead-letter key."
                ),
            };
            let example = Some(doomed(&arrival.message));
            self.report(Code::DeadLetterUnroutable, Subject::queue(queue), message, example);
        }
        let onward = |queue| (queue, Arrival { message: letter.clone(), is_key_known });
        is_key_known.then(|| route.queues.into_iter().map(onward).collect())
    }

    fn is_lost(&self, route: &Route) -> bool {
        // Past a headers exchange it depends on headers, which only the publisher knows.
        let may_pass = |name: &Name| {
            self.fruitful.contains(name)
                && self.router().exchange(name).is_some_and(|it| it.kind == ExchangeType::Headers)
        };
        route.queues.is_empty()
            && route.is_certain()
            && !route.visits.iter().any(|visit| may_pass(&visit.exchange))
    }

    /// Looks for a way back to `start` through queues that shed messages by themselves.
    fn check_cycle(&mut self, start: &Name, first: &Message) -> bool {
        // Each stay is a queue, the message as it arrived there, and the stay before.
        let mut stays = vec![(start.clone(), first.clone(), 0)];
        let mut seen = Set::<Name>::default();
        for at in 0.. {
            let Some((queue, message, _)) = stays.get(at).cloned() else { break };
            if self.budget == 0 {
                self.undecided.push(Subject::queue(start));
                break;
            }
            let Some(letter) = self
                .settings(&queue)
                .filter(Settings::sheds)
                .and_then(|it| it.dead_letter(&message))
            else {
                continue;
            };
            for next in self.route(&letter).queues {
                if next == *start {
                    let mut names: Vec<&str> =
                        std::iter::successors(Some(at), |&at| (at > 0).then(|| stays[at].2))
                            .map(|at| &*stays[at].0)
                            .collect();
                    names.reverse();
                    self.in_cycles.extend(names.iter().map(|&name| Name::from(name)));
                    let message = format!(
                        "Dead letters go round {} → {start} with no rejection on the way, so the broker drops them on their return. Break the loop, or have a consumer reject them.",
                        names.join(" → "),
                    );
                    // One message alone goes all the way round only if every later queue expires it.
                    let expires =
                        |name: &&str| self.settings(name).is_some_and(|it| it.ttl.is_some());
                    let example = names[1..].iter().all(expires).then(|| doomed(first));
                    self.report(Code::DeadLetterCycle, Subject::queue(start), message, example);
                    return true;
                } else if seen.insert(format!("{next}\0{}", letter.routing_key).into()) {
                    stays.push((next, letter.clone(), at));
                }
            }
        }
        false
    }
}

/// A message that expires soon, so that publishing it shows what becomes of a dead letter.
fn doomed(message: &Message) -> Message {
    Message { expiration: Some("1000".into()), ..message.clone() }
}
