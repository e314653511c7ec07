//! The frames that the broker sends.

use super::{Fault, destination};
use crate::broker::{Broker, Cause, ConsumerId, Delivery, EventKind};
use crate::topology::{Frame, Name, Value};
use std::rc::Rc;

const DESTINATION_PREFIXES: [&str; 5] =
    ["/exchange", "/topic", "/queue", "/amq/queue", "/reply-queue/"];

pub(super) fn error(fault: &Fault) -> Frame {
    Frame { body: fault.advice().into(), ..Frame::new("ERROR").with("message", &fault.message()) }
}

impl Delivery {
    /// What an ACK or NACK frame names this delivery by.
    pub fn stomp_id(&self) -> String {
        format!("{}@@session@@{}", self.consumer.tag, self.tag)
    }

    fn frame(&self, auto_ack: bool) -> Frame {
        let (envelope, message) = (&self.copy.envelope, &self.copy.envelope.message);
        let texts = [
            ("subscription", self.consumer.tag.strip_prefix("T_").map(String::from)),
            ("destination", Some(destination::written(&envelope.exchange, envelope.routing_key()))),
            ("message-id", Some(self.stomp_id())),
            ("redelivered", Some(self.copy.redelivered.to_string())),
            ("ack", (!auto_ack).then(|| self.stomp_id())),
            ("persistent", message.persistent.then(|| "true".into())),
            ("priority", message.priority.map(|it| it.to_string())),
            ("expiration", envelope.expiration().map(|it| it.to_string())),
        ];
        let own =
            envelope.headers.iter().chain(message.properties.iter()).map(
                |(name, value)| match value {
                    Value::Text(text) if name == "reply-to" => {
                        (name, Some(reply_destination(text)))
                    }
                    Value::Text(text) => (name, Some(text.clone())),
                    other => (name, other.as_int().map(|number| number.to_string())),
                },
            );
        let headers =
            texts.into_iter().chain(own).filter_map(|(name, text)| Some((name.into(), text?)));
        Frame { command: "MESSAGE".into(), headers: headers.collect(), body: message.body.clone() }
    }
}

fn reply_destination(text: &str) -> String {
    let is_destination = DESTINATION_PREFIXES.iter().any(|prefix| text.starts_with(prefix));
    if is_destination { text.into() } else { format!("/reply-queue/{text}") }
}

impl Broker {
    pub(super) fn send_frame(&mut self, client: &Name, frame: Frame, cause: Cause) -> Cause {
        self.record(cause, EventKind::FrameSent { client: client.clone(), frame: Rc::new(frame) })
    }

    pub(in crate::broker) fn send_stomp_message(
        &mut self,
        delivery: &Delivery,
        auto_ack: bool,
        cause: Cause,
    ) {
        let ConsumerId { client, tag } = &delivery.consumer;
        if self.session(client).subscriptions.contains_key(tag) {
            self.send_frame(client, delivery.frame(auto_ack), cause);
        }
    }

    pub(in crate::broker) fn tell_stomp_cancelled(&mut self, consumer: &ConsumerId, cause: Cause) {
        if self.session(&consumer.client).subscriptions.shift_remove(&consumer.tag).is_some() {
            let id = consumer.tag.split_once('_').map_or("", |(_, id)| id);
            self.send_frame(
                &consumer.client,
                error(&Fault::QueueDeleted).with("subscription", id),
                cause,
            );
        }
    }
}
