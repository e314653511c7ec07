//! The queues that frames declare.

use super::{Endpoint, Fault, HeaderFormat};
use crate::broker::Broker;
use crate::topology::{Frame, Name, Queue, Table, Value};
use std::rc::Rc;

const TEXT_ARGUMENTS: [&str; 4] =
    ["x-dead-letter-exchange", "x-dead-letter-routing-key", "x-max-age", "x-queue-type"];
const NUMBER_ARGUMENTS: [&str; 7] = [
    "x-expires",
    "x-max-length",
    "x-max-length-bytes",
    "x-max-priority",
    "x-message-ttl",
    "x-stream-filter-size-bytes",
    "x-stream-max-segment-size-bytes",
];

impl Frame {
    pub(super) fn queue_arguments(&self) -> Result<Table, Fault> {
        let mut arguments = Table::default();
        for name in TEXT_ARGUMENTS {
            arguments.set(name, self.header(name).map(|text| text.trim_matches(' ').into()));
        }
        for name in NUMBER_ARGUMENTS {
            arguments.set(name, self.integer(name)?.map(Value::Int));
        }
        Ok(arguments)
    }

    /// The queue that this frame describes, as yet unnamed.
    pub(crate) fn queue_for(&self, endpoint: &Endpoint) -> Result<Queue, Fault> {
        let said = self.headers.iter().rfind(|(name, _)| name == "durable" || name == "persistent");
        let durable = match said {
            Some((name, _)) => {
                self.flag(name).ok_or_else(|| Fault::unreadable(name, HeaderFormat::Flag))?
            }
            None => matches!(endpoint, Endpoint::Queue(_)),
        };
        let (exclusive, auto_delete) = match endpoint {
            Endpoint::Exchange(..) => (true, true),
            Endpoint::Topic(_) => (false, true),
            _ => (!durable, !durable),
        };
        // A value that is no boolean cancels the destination's default.
        let flag = |name, default| {
            self.header(name).map_or(default, |_| self.flag(name).unwrap_or(!durable))
        };
        Ok(Queue {
            durable,
            exclusive: flag("exclusive", exclusive),
            auto_delete: flag("auto-delete", auto_delete),
            arguments: self.queue_arguments()?,
            ..Queue::new("")
        })
    }

    pub(super) fn is_durable(&self) -> bool {
        self.flag("durable") == Some(true) || self.flag("persistent") == Some(true)
    }

    /// What picks a durable subscription's queue.
    fn durable_key(&self, key: &str) -> Result<Option<(String, String)>, Fault> {
        if !self.is_durable() {
            return Ok(None);
        }
        let id = self.header("id").ok_or_else(|| Fault::unreadable("id", HeaderFormat::Present))?;
        Ok(Some((key.into(), id.into())))
    }
}

impl Broker {
    pub(super) fn declare_once(
        &mut self,
        client: &Name,
        name: &Name,
        frame: &Frame,
    ) -> Result<(), Fault> {
        if !self.session(client).declared.contains(name) {
            let queue = frame.queue_for(&Endpoint::Queue(name.clone()))?;
            self.declare_queue(client, Rc::new(Queue { name: name.clone(), ..queue }))?;
        }
        Ok(())
    }

    /// The name that a frame gives its subscription's queue, or that an earlier one gave it.
    pub(super) fn known_queue(&self, key: &str, frame: &Frame) -> Result<Option<Name>, Fault> {
        let earlier = frame.durable_key(key)?.and_then(|it| self.durable_subscriptions.get(&it));
        let earlier = earlier.filter(|name| self.queues.contains_key(*name)).cloned();
        Ok(frame.header("x-queue-name").map(Name::from).or(earlier))
    }

    /// Declares the queue of a subscription to a topic or an exchange.
    pub(super) fn declare_subscription(
        &mut self,
        client: &Name,
        endpoint: &Endpoint,
        key: &str,
        frame: &Frame,
    ) -> Result<Name, Fault> {
        let queue = frame.queue_for(endpoint)?;
        let name = match self.known_queue(key, frame)? {
            Some(name) => name,
            None => {
                let name = self.generate_name("stomp-subscription");
                if let Some(durable_key) = frame.durable_key(key)? {
                    self.durable_subscriptions.insert(durable_key, name.clone());
                }
                name
            }
        };
        Ok(self.declare_queue(client, Rc::new(Queue { name, ..queue }))?)
    }
}
