//! "Why not here?" with no message in hand: what feeds a queue, and what drains it.

use crate::broker::queue::Overflow;
use crate::broker::{Act, Envelope, LiveQueue};
use crate::document::{Client, Consumer};
use crate::editor::{Context, Msg};
use crate::form::{Content, Row, Section};
use crate::onward::{exchanges_before, feeders, shovel_may_feed};
use crate::routing::Router;
use crate::scene::binding_text;
use crate::topology::{
    Destination, End, Exchange, Kind, Map, Message, Name, NodeId, Set, duration, listed, plural,
};
use std::rc::Rc;

/// How many lines a section has of each kind.
const LISTED: usize = 8;

pub(super) fn sections(queue: &LiveQueue, cx: Context) -> [Section<Msg>; 2] {
    let name = &queue.declared.name;
    let section = |title, lines: Vec<String>| {
        Section::open(title, lines.into_iter().map(|line| Content::Text(line).into()).collect())
    };
    let by_name = Row::note(format!("The default exchange reaches it with the key {name}."));
    [
        section(format!("What feeds {name}"), feeds(name, cx)).with(by_name),
        section("What drains it".into(), drains(queue, cx)),
    ]
}

fn cut(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > LISTED {
        let more = lines.split_off(LISTED - 1).len();
        lines.push(format!("…and {more} more like these."));
    }
    lines
}

fn feeds(queue: &Name, cx: Context) -> Vec<String> {
    let broker = cx.playback().broker();
    let mut lines = cut(ways_in(queue, broker.router()));
    let mut later = feeders(broker, cx.vhost(), queue);
    // Shovels are told of below, with those that come from elsewhere.
    later.retain(|feeder| !matches!(feeder.consumer, Some((_, Act::Shovel))));
    let later = later.into_iter().map(|feeder| {
        let (from, exchange) = (feeder.queue, Exchange::title(&feeder.exchange));
        let what = match feeder.consumer {
            None => "Dead letters".into(),
            Some((by, Act::Forward | Act::Shovel)) => format!("What {by} publishes on"),
            Some((by, Act::Reply)) => format!("The replies of {by} to requests"),
            Some((by, Act::Park(_))) => format!("What {by} gives up on"),
        };
        match feeder.key {
            Some(key) => {
                format!("{what} from {from}, through {exchange} with the key “{key}”.")
            }
            None => {
                format!("{what} from {from}, through {exchange} if their own keys match.")
            }
        }
    });
    lines.extend(cut(later.collect()));
    let is_source = |client: &&Rc<Client>| sends_to(client, queue, broker.router());
    let producers: Vec<_> =
        cx.vhost().clients.iter().filter(is_source).map(|it| &it.name).collect();
    if !producers.is_empty() {
        lines.push(format!("The messages of {} reach it.", listed(&producers)));
    }
    lines.extend(cut(links_into(queue, cx)));
    if lines.is_empty() {
        lines.push("It has no bindings, and gets no dead letters.".into());
    }
    lines
}

/// The shovels and upstreams that publish to the queue, or to an exchange that leads to it.
fn links_into(queue: &Name, cx: Context) -> Vec<String> {
    let broker = cx.playback().broker();
    let before = exchanges_before(broker, queue);
    let leads_here = |node: &NodeId| match node.kind {
        Kind::Queue => node.name == *queue,
        _ => before.contains(&node.name),
    };
    let mut lines = Vec::new();
    for client in cx.vhost().clients.iter() {
        let Some(shovel) = client.shovel().filter(|it| shovel_may_feed(broker, it, queue)) else {
            continue;
        };
        let (name, source) = (&client.name, shovel.describe(End::Source));
        let way = match shovel.address() {
            (Some(exchange), Some(key)) if !exchange.is_empty() => {
                format!(", through {exchange} with the key “{key}”")
            }
            (Some(exchange), None) => format!(", through {exchange} if their own keys match"),
            _ => String::new(),
        };
        lines.push(format!("The shovel {name} brings messages from {source}{way}."));
    }
    for link in cx.vhost().federation_links(broker).iter().filter(|link| leads_here(&link.to)) {
        lines.push(format!(
            "Federation brings messages from {} to {}.",
            link.from.name, link.to.name
        ));
    }
    lines
}

fn sends_to(client: &Client, queue: &Name, router: &Router) -> bool {
    let Some(producer) = client.producer() else { return false };
    match &producer.target {
        Some(Destination::Queue(target)) => target == queue,
        Some(Destination::Exchange(exchange)) => {
            producer.messages.iter().any(|message: &Message| {
                // It counts wherever a delay lets it go on to.
                let envelope = Envelope::new(0, Rc::new(message.clone())).after_delay(exchange);
                router.route(exchange, envelope.address()).queues.contains(queue)
            })
        }
        None => false,
    }
}

/// A line for each pair of nodes on the ways to the queue, nearest first.
fn ways_in(queue: &Name, router: &Router) -> Vec<String> {
    let mut lines = Vec::new();
    let mut nodes = Set::from_iter([Destination::Queue(queue.clone())]);
    for next in 0..=LISTED {
        let Some(node) = nodes.get_index(next).cloned() else { break };
        let mut keys = Map::<Name, Vec<String>>::default();
        for binding in router.bindings_to(&node) {
            let Some(source) = router.exchange(&binding.source) else { continue };
            keys.entry(source.name.clone())
                .or_default()
                .push(binding_text(binding, &source.routing_type()));
        }
        let to = node.name();
        for (source, keys) in keys {
            lines.push(match next {
                0 => format!("It is bound to {source}, with {}.", listed(&keys)),
                _ => format!("{source} feeds {to}, with {}.", listed(&keys)),
            });
            nodes.insert(Destination::Exchange(source));
        }
        for exchange in router.exchanges().filter(|_| next > 0) {
            if router.alternate(&exchange.name) == Some(to) {
                lines.push(format!("{} feeds {to} with what it cannot route.", exchange.name));
                nodes.insert(Destination::Exchange(exchange.name.clone()));
            }
        }
    }
    lines
}

fn drains(queue: &LiveQueue, cx: Context) -> Vec<String> {
    let (name, settings) = (&queue.declared.name, &queue.settings);
    let (mut consumers, mut shovels) = (Vec::new(), Vec::new());
    let node = Some(Destination::Queue(name.clone()));
    for client in cx.vhost().clients.iter() {
        let mut frames = client.stomp().into_iter().flat_map(|stomp| &stomp.subscriptions);
        // A subscription to an exchange makes a queue, whose name only the broker knows.
        let shown = cx.playback().shown().client(&client.name);
        let reads_it = shown.is_some_and(|it| it.consuming.values().any(|queue| queue == name));
        if let Some(shovel) = client.shovel() {
            if reads_it || shovel.local_node(End::Source) == node {
                let (by, to) = (&client.name, shovel.describe(End::Target));
                shovels.push(format!("The shovel {by} takes its messages to {to}."));
            }
        } else if reads_it
            || frames.any(|frame| frame.target() == node)
            || client.consumer().is_some_and(|consumer| consumer.queue.as_ref() == Some(name))
        {
            consumers.push(&client.name);
        }
    }
    let mut lines = cut(shovels);
    if !consumers.is_empty() {
        lines.push(format!("It is consumed by {}.", listed(&consumers)));
    } else if lines.is_empty() {
        lines.push("No consumer is drawn for it.".into());
    }
    for (by, Consumer { acts, .. }) in cx.vhost().consumers_of(name).take(LISTED) {
        for act in acts.all() {
            let to = acts.destination(act).map_or("", |to| to.name());
            lines.push(match act {
                Act::Forward | Act::Shovel => format!("{by} publishes each message on to {to}."),
                Act::Reply => format!("{by} replies to each message's reply-to."),
                Act::Park(attempts) => {
                    format!(
                        "After {} {by} parks a message in {to}.",
                        plural(attempts.into(), "attempt")
                    )
                }
            });
        }
    }
    if let Some(ttl) = settings.ttl {
        lines.push(format!("A message expires after {}.", duration(ttl)));
    }
    let overflow = match settings.overflow {
        Overflow::DropHead => "the oldest are pushed out",
        Overflow::RejectPublish | Overflow::RejectPublishDlx => "new ones are refused",
    };
    for (limit, unit) in [(settings.max_length, "message"), (settings.max_bytes, "byte")] {
        if let Some(limit) = limit {
            let ending = if limit == 1 { "" } else { "s" };
            lines.push(format!("Beyond {limit} {unit}{ending}, {overflow}."));
        }
    }
    if let Some(limit) = settings.delivery_limit {
        lines.push(format!(
            "A message is given up after {}.",
            plural(limit as usize + 1, "delivery")
        ));
    }
    if let Some(time) = settings.expires {
        lines.push(format!("The queue is deleted once it is unused for {}.", duration(time)));
    }
    lines.push(match (&settings.dead_letter_exchange, &settings.dead_letter_key) {
        (None, _) => "It has no dead-letter exchange, so what it gives up is dropped.".into(),
        (Some(exchange), None) => {
            format!("Dead letters go to {}, with their own keys.", Exchange::title(exchange))
        }
        (Some(exchange), Some(key)) => {
            format!("Dead letters go to {}, with the key “{key}”.", Exchange::title(exchange))
        }
    });
    lines
}
