//! Messages that are worth trying, made from the bindings that they would take.

use crate::broker::Broker;
use crate::document::Vhost;
use crate::explain::Amendment;
use crate::routing::Route;
use crate::topology::{Binding, Destination, Exchange, Message, Name, Set, Table, sorted};
use std::rc::Rc;

/// How many different messages a search routes before it gives up.
const MAX_TRIES: usize = 64;
/// How many bindings it looks at for them.
const MAX_BINDINGS: usize = 20_000;

/// A message, and where it would go.
#[derive(Clone, Debug)]
pub struct Sample {
    /// It has only an exchange, a key and headers.
    pub message: Rc<Message>,
    /// It reaches a queue, or goes on where its route is unknown.
    pub route: Route,
}

impl Sample {
    /// Its key, then its headers.
    pub fn label(&self) -> String {
        label_of(&self.message)
    }
}

fn label_of(message: &Message) -> String {
    match (message.routing_key.is_empty(), message.headers.is_empty()) {
        (true, true) => "(empty key)".into(),
        (false, true) => message.routing_key.to_string(),
        (true, false) => message.headers.to_string(),
        (false, false) => format!("{} {}", message.routing_key, message.headers),
    }
}

/// What to look for among the messages that an exchange has a way for.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// Where they are published.
    pub exchange: &'a Name,
    /// Their labels have this in them, in any case.
    pub text: &'a str,
    /// Whether a binding to there is worth a message.
    pub is_wanted: &'a dyn Fn(&Destination) -> bool,
    /// How many are enough.
    pub most: usize,
}

impl Search<'_> {
    /// Those for the exchange's own bindings come first, then those for the exchanges behind it.
    pub fn run(self, broker: &Broker) -> Vec<Sample> {
        let text = self.text.to_ascii_lowercase();
        let mut samples = Vec::new();
        let mut tried = Set::<Rc<Message>>::default();
        let mut try_out = |message: Message| {
            if label_of(&message).to_ascii_lowercase().contains(&text) {
                let message = Rc::new(message);
                if tried.insert(message.clone())
                    && let Ok(route) = broker.preview(&message)
                    && !route.is_lost()
                {
                    samples.push(Sample { message, route });
                }
            }
            samples.len() < self.most && tried.len() < self.most + MAX_TRIES
        };
        self.walk(broker, &mut try_out);
        samples
    }

    /// Goes on for as long as `try_out` says so.
    fn walk(self, broker: &Broker, try_out: &mut dyn FnMut(Message) -> bool) {
        let router = broker.router();
        if self.exchange.is_empty() {
            for queue in router.queues() {
                let is_wanted = (self.is_wanted)(&Destination::Queue(queue.clone()));
                if is_wanted && !try_out(Message::new("", queue)) {
                    return;
                }
            }
            return;
        }
        // Each exchange on the way, and at the same position a message that gets there.
        let mut exchanges = Set::from_iter([self.exchange.clone()]);
        let mut arrivals = vec![Message::new(self.exchange, "")];
        let mut looked_at = 0;
        let mut position = 0;
        while let Some(name) = exchanges.get_index(position).cloned() {
            let arrival = arrivals[position].clone();
            position += 1;
            let Some(exchange) = router.exchange(&name) else { continue };
            // A key that somebody wrote out says more than one that is made up from a pattern.
            let is_pattern = |binding: &Binding| {
                exchange.routing_type().has_patterns() && binding.key.contains(['*', '#'])
            };
            let mut bindings = [Vec::new(), Vec::new()];
            for binding in router.bindings_from(&name) {
                bindings[usize::from(is_pattern(binding))].push(binding);
            }
            for binding in bindings.concat() {
                if !(self.is_wanted)(&binding.destination) {
                    continue;
                }
                let mut message = taking(binding, exchange, &arrival);
                match router.ring(&name).and_then(|ring| ring.way_to(binding)) {
                    // A key that is not empty is what got the message here.
                    Some(Amendment::Key(key)) if arrival.routing_key.is_empty() => {
                        message.routing_key = key;
                    }
                    Some(Amendment::Headers(headers)) => add_headers(&mut message, &headers),
                    _ => {}
                }
                if let Destination::Exchange(next) = &binding.destination
                    && exchanges.insert(next.clone())
                {
                    arrivals.push(message.clone());
                }
                looked_at += 1;
                if !try_out(message) || (looked_at > MAX_BINDINGS && self.text.is_empty()) {
                    return;
                }
            }
            if let Some(alternate) = router.alternate(&name)
                && exchanges.insert(alternate.clone())
            {
                arrivals.push(arrival);
            }
        }
    }
}

/// `arrival`, changed so that it takes a binding of this exchange.
fn taking(binding: &Binding, exchange: &Exchange, arrival: &Message) -> Message {
    let sample = exchange.routing_type().sample_message(binding);
    let mut message = arrival.clone();
    if exchange.routing_type().compares_keys() || !exchange.routing_type().is_simulated() {
        message.routing_key = sample.routing_key;
    }
    add_headers(&mut message, &sample.headers);
    message
}

fn add_headers(message: &mut Message, headers: &Table) {
    for (name, value) in headers.iter() {
        message.headers.insert(name, value.clone());
    }
}

/// The exchanges that take publishes and have a way out. The first list has those that nothing in
/// the broker, and no consumer, sends to: that is where messages enter. The second has the
/// others. In each, those with more bindings come first.
pub fn entrances(vhost: &Vhost, broker: &Broker) -> [Vec<Name>; 2] {
    let router = broker.router();
    let mut fed = Set::<&Name>::default();
    for queue in broker.queues() {
        fed.extend(&queue.settings.dead_letter_exchange);
    }
    for exchange in router.exchanges() {
        fed.extend(router.alternate(&exchange.name));
    }
    for acts in vhost.clients.iter().filter_map(|client| client.acts()) {
        for act in acts.all() {
            if let Some(Destination::Exchange(name)) = acts.destination(act) {
                fed.insert(name);
            }
        }
    }
    let mut names: Set<Name> = vhost.exchanges.iter().map(|it| it.name.clone()).collect();
    names.extend(Exchange::predeclared().map(|exchange| exchange.name));
    let mut lists = [Vec::new(), Vec::new()];
    for name in sorted(names, |name| -(router.bindings_from(name).count() as f64)) {
        let is_open = router.exchange(&name).is_some_and(|exchange| !exchange.internal);
        if is_open && router.bindings_from(&name).next().is_some() {
            let is_bound =
                router.bindings_to(&Destination::Exchange(name.clone())).next().is_some();
            lists[usize::from(is_bound || fed.contains(&name))].push(name);
        }
    }
    lists
}
