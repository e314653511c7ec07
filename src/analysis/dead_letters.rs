//! Follows dead letters with the keys that they will really carry.

use super::bindings::sample_message;
use super::patterns::{Coverage, Patterns};
use super::{Analysis, Code, Subject};
use crate::broker::queue::{Overflow, Settings};
use crate::explain::sample_key;
use crate::topology::{Destination, Exchange, ExchangeType, Kind, Message, Name, Set};

/// A way for a message to get into a queue.
struct Arrival {
    message: Message,
    /// The binding fixes its key, or limits it to a pattern. Otherwise the key is anyone's guess.
    is_key_known: bool,
}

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
    pub(super) fn find_named_queues(&mut self) {
        let by_dead_letters = self
            .built
            .broker
            .queues()
            .map(|it| &it.settings)
            .filter(|it| it.dead_letter_exchange.as_deref() == Some(""));
        let targets = self.vhost.clients.iter().filter_map(|it| it.producer()?.target.as_ref());
        let by_producers =
            targets.filter(|it| matches!(it, Destination::Queue(_))).map(|it| it.name().clone());
        self.named_queues = by_dead_letters
            .filter_map(|it| it.dead_letter_key.clone())
            .chain(by_producers)
            .collect();
    }

    pub(super) fn check_dead_letters(&mut self, queue: &Name) {
        let Some(settings) = self.settings(queue) else { return };
        let Some(name) = &settings.dead_letter_exchange else { return };
        let Some(exchange) = self.router().exchange(name).cloned() else {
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
            }
            return;
        };
        if self.budget == 0 {
            return self.undecided.push(Subject::queue(queue));
        }
        let arrivals = self.arrivals(queue, &settings, &exchange);
        if let Some(lost) = arrivals.iter().find(|it| self.is_lost(it, &settings)) {
            let to = Exchange::title(name);
            let message = match (&settings.dead_letter_key, &lost.message.routing_key) {
                _ if !name.is_empty() && !self.fruitful.contains(name) => format!(
                    "Its dead letters are dropped, because nothing leads from {to} to a queue. Bind one."
                ),
                (Some(key), _) if name.is_empty() => format!(
                    "Its dead letters are dropped, because no queue is named “{key}”. Declare it, or change the dead-letter key."
                ),
                (Some(key), _) => format!(
                    "Its dead letters go to {to} with the key “{key}”, which reaches no queue. Bind that key, or change it."
                ),
                (None, key) => format!(
                    "Its dead letters keep their keys, and from {to} the key “{key}” reaches no queue. Bind it there, or set a dead-letter key."
                ),
            };
            self.report(
                Code::DeadLetterUnroutable,
                Subject::queue(queue),
                message,
                Some(doomed(&lost.message)),
            );
        }
        if settings.sheds() && !self.in_cycles.contains(queue) {
            arrivals.iter().any(|it| self.check_cycle(queue, &it.message));
        }
    }

    fn settings(&self, queue: &str) -> Option<Settings> {
        self.built.broker.queue(queue).map(|it| it.settings.clone())
    }

    /// For each binding into the queue, the keys that are the likeliest to be lost.
    fn arrivals(
        &mut self,
        queue: &Name,
        settings: &Settings,
        dead_letters: &Exchange,
    ) -> Vec<Arrival> {
        let bindings: Vec<_> =
            self.router().bindings_to(&Destination::Queue(queue.clone())).cloned().collect();
        let (mut arrivals, mut onward) = (Vec::new(), None);
        for binding in &bindings {
            let Some(source) = self
                .router()
                .exchange(&binding.source)
                .cloned()
                .filter(|it| !matches!(it.kind, ExchangeType::Other(_)))
            else {
                continue;
            };
            let message = sample_message(&source.kind, binding);
            let is_pattern =
                source.kind == ExchangeType::Topic && message.routing_key != binding.key;
            // What reaches an internal exchange is narrowed upstream.
            let is_key_known = matches!(source.kind, ExchangeType::Direct | ExchangeType::Topic)
                && !(is_pattern && source.internal);
            let mut keys = vec![message.routing_key.to_string()];
            if is_pattern && settings.dead_letter_key.is_none() {
                keys.extend([0, 2, 3].map(|per_hash| sample_key(&binding.key, per_hash)));
                if dead_letters.kind == ExchangeType::Topic {
                    let patterns =
                        onward.get_or_insert_with(|| self.fruitful_patterns(&dead_letters.name));
                    if let Coverage::Gap(key) =
                        self.gap(patterns, &binding.key, &|_| true, Subject::queue(queue))
                    {
                        keys.push(key);
                    }
                }
                keys.retain(|key| crate::routing::topic::matches(&binding.key, key));
                keys.dedup();
            }
            arrivals.extend(keys.into_iter().map(|key| Arrival {
                message: Message { routing_key: key.into(), ..message.clone() },
                is_key_known,
            }));
        }
        if bindings.is_empty()
            || self.named_queues.contains(queue)
            || settings.dead_letter_key.is_some()
        {
            arrivals.push(Arrival { message: Message::new("", queue), is_key_known: true });
        }
        arrivals
    }

    fn fruitful_patterns(&mut self, exchange: &str) -> Patterns {
        let keys: Vec<&str> = self
            .router()
            .bindings_from(exchange)
            .filter(|it| self.is_fruitful(&it.destination))
            .map(|it| &*it.key)
            .collect();
        let (patterns, work) = (Patterns::new(&keys), 10 * keys.len());
        self.spend(work);
        patterns
    }

    fn is_lost(&mut self, arrival: &Arrival, settings: &Settings) -> bool {
        let Some(letter) = settings.dead_letter(&arrival.message) else { return false };
        let route = self.route(&letter);
        // Past a headers exchange it depends on headers, which only the publisher knows.
        let may_pass = |name: &Name| {
            self.fruitful.contains(name)
                && self.router().exchange(name).is_some_and(|it| it.kind == ExchangeType::Headers)
        };
        let is_hopeless = !letter.exchange.is_empty() && !self.fruitful.contains(&letter.exchange);
        let is_certain =
            route.is_certain() && !route.visits.iter().any(|visit| may_pass(&visit.exchange));
        route.queues.is_empty()
            && (is_hopeless
                || is_certain && (arrival.is_key_known || settings.dead_letter_key.is_some()))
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
                    self.report(
                        Code::DeadLetterCycle,
                        Subject::queue(start),
                        message,
                        Some(doomed(first)),
                    );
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
