//! SUBSCRIBE, UNSUBSCRIBE, ACK and NACK.

use super::{Endpoint, Fault, HeaderFormat, Subscribed};
use crate::broker::queue::QueueType;
use crate::broker::reason::Reason;
use crate::broker::{Broker, ConsumerId, Refusal, ReplyCode, Settlement, Subscription};
use crate::topology::{Binding, Destination, Frame, Name};
use std::rc::Rc;

pub(super) fn id_tag(id: &str) -> Name {
    format!("T_{id}").into()
}

/// The consumer tag of a subscription: from its `id` or, with none, its destination.
pub(crate) fn subscription_tag(frame: &Frame) -> Result<Name, Fault> {
    match (frame.header("id"), frame.header("destination")) {
        (Some(id), _) if id.starts_with("/temp-queue/") => Err(Fault::ReservedId),
        (Some(id), _) => Ok(id_tag(id)),
        (None, Some(destination)) => Ok(format!("Q_{destination}").into()),
        (None, None) => Err(Fault::NoSubscriptionId),
    }
}

fn check_durable_has_id(frame: &Frame) -> Result<(), Fault> {
    let is_durable =
        ["durable", "persistent"].iter().any(|name| frame.header(name) == Some("true"));
    if is_durable && frame.header("id").is_none() {
        return Err(Fault::DurableWithoutId);
    }
    Ok(())
}

/// A header that the plugin hands on as an argument for reading a stream. It drops values that it
/// does not know.
fn stream_header(frame: &Frame) -> Result<Option<&'static str>, Fault> {
    const OFFSET: &str = "x-stream-offset";
    const FILTER: &str = "x-stream-filter";
    const UNFILTERED: &str = "x-stream-match-unfiltered";
    let offset = frame.header(OFFSET).unwrap_or_default();
    let number = offset.strip_prefix("offset=").or(offset.strip_prefix("timestamp="));
    // Erlang's integers have no limit.
    let digits = number.map(|number| number.strip_prefix(['+', '-']).unwrap_or(number));
    if digits.is_some_and(|it| it.is_empty() || !it.bytes().all(|byte| byte.is_ascii_digit())) {
        return Err(Fault::unreadable(OFFSET, HeaderFormat::StreamOffset));
    }
    Ok(if number.is_some() || ["first", "last", "next"].contains(&offset) {
        Some(OFFSET)
    } else if frame.header(FILTER).is_some() {
        Some(FILTER)
    } else {
        frame.flag(UNFILTERED).map(|_| UNFILTERED)
    })
}

impl Broker {
    pub(super) fn stomp_subscribe(&mut self, client: &Name, frame: &Frame) -> Result<(), Fault> {
        check_durable_has_id(frame)?;
        let (endpoint, prefetch) = (frame.endpoint()?, frame.integer("prefetch-count")?);
        let (auto_ack, is_cumulative) = match frame.header("ack").unwrap_or("auto") {
            "auto" => (true, false),
            "client" => (false, true),
            "client-individual" => (false, false),
            _ => return Err(Fault::unreadable("ack", HeaderFormat::AckMode)),
        };
        frame.queue_arguments()?;
        let (exchange, key) = endpoint.route(&self.config.stomp_topic_exchange)?;
        let queue = match &endpoint {
            Endpoint::Queue(name) => {
                self.declare_once(client, name, frame).map(|()| name.clone())?
            }
            Endpoint::ExistingQueue(name) => name.clone(),
            _ => self.declare_subscription(client, &endpoint, &key, frame)?,
        };
        let tag = subscription_tag(frame)
            .map_err(|_| Fault::unreadable("id", HeaderFormat::UnreservedId))?;
        let session = self.session(client);
        session.prefetch =
            prefetch.map_or(session.prefetch, |it| it.clamp(0, u16::MAX.into()) as u16);
        if session.subscriptions.contains_key(&tag) {
            return Err(Fault::DuplicateId);
        }
        let stream_header = stream_header(frame)?;
        let subscription = Subscription {
            consumer: ConsumerId { client: client.clone(), tag: tag.clone() },
            queue: queue.clone(),
            prefetch: session.prefetch,
            auto_ack,
            priority: frame.integer("x-priority")?.unwrap_or(0).into(),
            exclusive: false,
        };
        if matches!(endpoint, Endpoint::Queue(_)) {
            session.declared.insert(queue.clone());
        }
        session.subscriptions.insert(tag, Subscribed { endpoint, is_cumulative });
        let binding = Binding::new(&exchange, Destination::Queue(queue.clone()), &key);
        let started = self.start_subscription(subscription, stream_header, binding);
        // The plugin deletes a queue that it made for a subscription that failed.
        let has_failed = started.as_ref().is_err_and(|it| it.code != ReplyCode::NotImplemented);
        if has_failed && !exchange.is_empty() {
            self.session(client).subscriptions.clear();
            self.delete_queue(client, &queue, false, false).ok();
        }
        Ok(started?)
    }

    /// A binding from the default exchange is there already.
    fn start_subscription(
        &mut self,
        subscription: Subscription,
        stream_header: Option<&'static str>,
        binding: Binding,
    ) -> Result<(), Refusal> {
        let client = subscription.consumer.client.clone();
        if let Some(header) = stream_header
            && self.accessible_queue(&client, &subscription.queue)?.settings.kind
                != QueueType::Stream
        {
            return Err(Reason::StreamHeader(header).over_amqp());
        }
        self.consume(subscription)?;
        if binding.source.is_empty() {
            return Ok(());
        }
        self.bind(&client, Rc::new(binding))
    }

    pub(super) fn stomp_unsubscribe(&mut self, client: &Name, frame: &Frame) -> Result<(), Fault> {
        check_durable_has_id(frame)?;
        let tag = subscription_tag(frame)?;
        let Some(subscribed) = self.session(client).subscriptions.shift_remove(&tag) else {
            return Err(Fault::UnknownSubscription);
        };
        self.cancel(&ConsumerId { client: client.clone(), tag });
        if let Endpoint::Topic(key) = subscribed.endpoint
            && frame.is_durable()
            && let Some(queue) = self.known_queue(&key, frame)?
        {
            self.delete_queue(client, &queue, false, false)?;
        }
        Ok(())
    }

    pub(super) fn stomp_settle(&mut self, client: &Name, frame: &Frame) -> Result<(), Fault> {
        let id = frame.header("id").ok_or(Fault::NoAckId)?;
        let [tag, _, number] = id.split("@@").collect::<Vec<_>>()[..] else {
            return Err(Fault::BadAckId);
        };
        let number = number.parse().map_err(|_| Fault::BadAckNumber)?;
        let Some(subscribed) = self.session(client).subscriptions.get(tag) else {
            return Err(Fault::SubscriptionEnded);
        };
        let multiple = subscribed.is_cumulative;
        frame.check_no_transaction()?;
        let settlement = match (&*frame.command, frame.flag("requeue")) {
            ("ACK", _) => Settlement::Ack,
            (_, Some(false)) => Settlement::Reject,
            _ => Settlement::Requeue,
        };
        Ok(self.settle(client, number, multiple, settlement)?)
    }
}
