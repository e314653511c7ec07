//! Shovels and federation upstreams, without their addresses.

use super::{Destination, Name, Queue, Table, Value};

/// A dynamic shovel. It consumes at its source, and publishes anew at its destination.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shovel {
    /// Those of [`Shovel::NAMES`] and [`Shovel::OPTIONS`].
    pub settings: Table,
}

/// One side of a shovel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Where it takes messages.
    Source,
    /// Where it publishes them.
    Target,
}

/// Where federation fetches messages. Policies say for which exchanges and queues.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Upstream {
    /// Those of [`Upstream::NAMES`] and [`Upstream::OPTIONS`].
    pub settings: Table,
}

impl End {
    /// The source first.
    pub const BOTH: [End; 2] = [End::Source, End::Target];

    /// The name of one of its settings, such as `src-queue`.
    pub fn key(self, setting: &str) -> String {
        format!("{}-{setting}", if self == End::Source { "src" } else { "dest" })
    }
}

impl Shovel {
    /// The settings that hold a name. They are RabbitMQ's, but that `-vhost` and `-elsewhere` stand
    /// in for an address.
    pub const NAMES: [&str; 8] = [
        "src-queue",
        "src-exchange",
        "src-exchange-key",
        "src-vhost",
        "dest-queue",
        "dest-exchange",
        "dest-exchange-key",
        "dest-vhost",
    ];
    /// The other settings that are kept. None holds an address or a user.
    pub const OPTIONS: [&str; 14] = [
        "src-elsewhere",
        "dest-elsewhere",
        "ack-mode",
        "reconnect-delay",
        "src-prefetch-count",
        "src-delete-after",
        "src-predeclared",
        "src-queue-args",
        "src-consumer-args",
        "dest-predeclared",
        "dest-queue-args",
        "dest-publish-properties",
        "dest-add-forward-headers",
        "dest-add-timestamp-header",
    ];
    /// A broker gives a shovel's own queue a random name. A diagram's has this before the shovel's.
    pub const OWN_QUEUE: &str = "amq.gen-shovel-";

    /// The queue or the exchange that an end names, wherever that is.
    pub fn node(&self, end: End) -> Option<Destination> {
        match self.settings.text(&end.key("queue")) {
            Some("") => None,
            Some(queue) => Some(Destination::Queue(queue.into())),
            None => Some(Destination::Exchange(self.settings.text(&end.key("exchange"))?.into())),
        }
    }

    /// The same, if it is in this vhost.
    pub fn local_node(&self, end: End) -> Option<Destination> {
        self.node(end).filter(|_| self.is_here(end))
    }

    /// `None` leaves an empty `-queue`, which stands for a choice that is yet to be made.
    pub fn set_node(&mut self, end: End, node: Option<&Destination>) {
        let kind = node.map_or("queue", Destination::type_name);
        self.settings.remove(&end.key("queue"));
        if kind == "queue" {
            self.settings.remove(&end.key("exchange"));
            self.settings.remove(&end.key("exchange-key"));
        }
        self.settings.insert(&end.key(kind), node.map_or("", |node| node.name()));
    }

    /// The binding key at a source exchange, or the key that messages get at the destination.
    pub fn key(&self, end: End) -> Option<&str> {
        self.settings.text(&end.key("exchange-key"))
    }

    /// Whether an end is in this vhost.
    pub fn is_here(&self, end: End) -> bool {
        !self.has(end, "elsewhere") && self.settings.get(&end.key("vhost")).is_none()
    }

    /// Whether a setting of this end is true.
    pub fn has(&self, end: End, flag: &str) -> bool {
        self.settings.get(&end.key(flag)) == Some(&Value::Bool(true))
    }

    /// Whether it has a source, and no destination that is yet to be chosen.
    pub fn is_complete(&self) -> bool {
        self.node(End::Source).is_some() && self.settings.text("dest-queue") != Some("")
    }

    /// The exchange and the key that it publishes with. `None` is each message's own.
    pub fn address(&self) -> (Option<Name>, Option<Name>) {
        let key = self.key(End::Target).map(Name::from);
        match self.node(End::Target) {
            Some(Destination::Queue(queue)) => (Some(Name::default()), Some(queue)),
            Some(Destination::Exchange(exchange)) => (Some(exchange), key),
            None => (None, key),
        }
    }

    /// The settings within one that holds a table.
    pub fn table(&self, setting: &str) -> Table {
        match self.settings.get(setting) {
            Some(Value::Nested(fields)) => Table::from_fields(fields.clone()),
            _ => Table::default(),
        }
    }

    /// The queue at an end, as the shovel declares it if it is missing.
    pub fn queue_to_declare(&self, end: End) -> Option<Queue> {
        let Destination::Queue(name) = self.local_node(end)? else { return None };
        let queue = Queue { arguments: self.table(&end.key("queue-args")), ..Queue::new(&name) };
        (!self.has(end, "predeclared")).then_some(queue)
    }

    /// One of its settings that would change what it does, and is not simulated.
    pub fn unsimulated_setting(&self) -> Option<&'static str> {
        let is_set = |key: &&str| {
            self.settings.get(key).is_some_and(|it| *it != false.into() && *it != "never".into())
        };
        ["src-delete-after", "dest-add-forward-headers", "dest-add-timestamp-header"]
            .into_iter()
            .find(is_set)
    }

    /// An end in words, as in "orders" or "orders in the vhost eu".
    pub fn describe(&self, end: End) -> String {
        let name = match self.node(end) {
            Some(node) => super::Exchange::title(node.name()).to_string(),
            None if end == End::Source => "a source".into(),
            None => "each message's own exchange".into(),
        };
        match self.settings.text(&end.key("vhost")) {
            Some(vhost) => format!("{name} in the vhost {vhost}"),
            None if self.is_here(end) => name,
            None => format!("{name} elsewhere"),
        }
    }
}

impl Upstream {
    /// The settings that hold a name. `vhost` stands in for an address on this broker.
    pub const NAMES: [&str; 3] = ["exchange", "queue", "vhost"];
    /// The other settings that are kept. `sets` lists the upstream sets that it is in.
    pub const OPTIONS: [&str; 2] = ["max-hops", "sets"];

    /// Whether `federation-upstream-set` with this name includes it.
    pub fn is_in_set(&self, set: &str) -> bool {
        let Some(Value::List(sets)) = self.settings.get("sets") else { return set == "all" };
        set == "all" || sets.contains(&set.into())
    }

    /// Where it is, as in "elsewhere".
    pub fn place(&self) -> String {
        let vhost = self.settings.text("vhost");
        vhost.map_or("elsewhere".into(), |vhost| format!("in the vhost {vhost}"))
    }
}
