//! SEND.

use super::subscribing::id_tag;
use super::{Endpoint, Fault, HeaderFormat, Subscribed};
use crate::broker::{Broker, ConsumerId, Subscription};
use crate::topology::{Frame, Message, Name, Queue};
use std::rc::Rc;

/// These become properties, which a headers exchange cannot see.
const PROPERTIES: [&str; 9] = [
    "amqp-message-id",
    "app-id",
    "content-encoding",
    "content-type",
    "correlation-id",
    "reply-to",
    "timestamp",
    "type",
    "user-id",
];

/// The message that a SEND frame publishes.
pub fn message_of(frame: &Frame, topic_exchange: &Name) -> Result<Message, Fault> {
    let (exchange, routing_key) = frame.endpoint()?.route(topic_exchange)?;
    frame.integer("timestamp")?;
    let mut message = Message {
        exchange,
        routing_key,
        body: frame.body.clone(),
        persistent: frame.flag("persistent") == Some(true),
        priority: frame.integer("priority")?.map(|it| it.clamp(0, 255) as u8),
        expiration: frame.header("expiration").map(String::from),
        ..Message::default()
    };
    for (name, value) in frame.headers.iter().rev() {
        match &**name {
            "destination" | "persistent" | "priority" | "expiration" => {}
            _ if PROPERTIES.contains(&&**name) => message.properties.insert(name, &**value),
            _ => message.headers.insert(name, &**value),
        }
    }
    Ok(message)
}

impl Broker {
    pub(super) fn stomp_send(&mut self, client: &Name, frame: &Frame) -> Result<(), Fault> {
        if frame.header("message-id").is_some() {
            return Err(Fault::MessageIdGiven);
        }
        let endpoint = frame.endpoint()?;
        frame.queue_arguments()?;
        endpoint.route(&self.config.stomp_topic_exchange)?;
        let queue = if let Endpoint::Queue(name) = endpoint { Some(name) } else { None };
        if let Some(name) = &queue {
            self.declare_once(client, name, frame)?;
        }
        let reply_queue = match frame.header("reply-to").map(Endpoint::parse) {
            Some(Ok(Endpoint::Temporary(name))) => Some(self.reply_queue(client, &name)?),
            Some(Err(_)) => return Err(Fault::unreadable("reply-to", HeaderFormat::Destination)),
            _ => None,
        };
        let mut message = message_of(frame, &self.config.stomp_topic_exchange)?;
        if let Some(name) = reply_queue {
            message.properties.insert("reply-to", &*name);
        }
        if let Some(name) = queue {
            self.session(client).declared.insert(name);
        }
        frame.check_no_transaction()?;
        self.session(client).has_confirms |= frame.header("receipt").is_some();
        Ok(self.publish(client, Rc::new(message))?)
    }

    /// The first mention of a `/temp-queue/` makes a private queue and subscribes to it.
    fn reply_queue(&mut self, client: &Name, name: &Name) -> Result<Name, Fault> {
        if let Some(queue) = self.session(client).reply_queues.get(&**name) {
            return Ok(queue.clone());
        }
        let private =
            Queue { durable: false, exclusive: true, auto_delete: true, ..Queue::new("") };
        let queue = self.declare_queue(client, Rc::new(private))?;
        let tag = id_tag(&format!("/temp-queue/{name}"));
        let session = self.session(client);
        session.reply_queues.insert(name.to_string(), queue.clone());
        let endpoint = Endpoint::Temporary(name.clone());
        session.subscriptions.insert(tag.clone(), Subscribed { endpoint, is_cumulative: false });
        self.consume(Subscription {
            consumer: ConsumerId { client: client.clone(), tag },
            queue: queue.clone(),
            prefetch: 0,
            auto_ack: true,
            priority: 0.into(),
            exclusive: false,
        })?;
        Ok(queue)
    }
}
