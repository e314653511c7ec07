//! What a STOMP frame's destination will do, in a sentence.

use crate::broker::Broker;
use crate::broker::stomp::{Endpoint, Fault, message_of};
use crate::topology::{Exchange, Frame};
use std::rc::Rc;

/// For a SEND or a SUBSCRIBE.
pub fn forecast(frame: &Frame, broker: &Broker) -> String {
    let Some(destination) = frame.header("destination").filter(|it| !it.is_empty()) else {
        return "Starts with /topic/, /queue/, /exchange/ or /amq/queue/.".into();
    };
    let sentence = Endpoint::parse(destination).and_then(|endpoint| match &*frame.command {
        "SEND" => sending(frame, &endpoint, broker),
        _ => subscribing(frame, &endpoint, broker),
    });
    sentence.unwrap_or_else(|fault| fault.to_string())
}

fn missing(kind: &str, name: &str) -> String {
    format!(
        "There is no {kind} “{name}”, so the broker answers with an error and closes the connection."
    )
}

fn sending(frame: &Frame, endpoint: &Endpoint, broker: &Broker) -> Result<String, Fault> {
    let message = Rc::new(message_of(frame, &broker.config().stomp_topic_exchange)?);
    let (exchange, key) = (&message.exchange, &message.routing_key);
    Ok(match (endpoint, broker.preview(&message)) {
        _ if broker.router().exchange(exchange).is_none() => missing("exchange", exchange),
        (_, Err(refusal)) => format!("The broker will refuse it. {refusal}"),
        (Endpoint::Queue(_), _) if broker.queue(key).is_none() => {
            format!("Declares the queue “{key}”, and sends to it through the default exchange.")
        }
        (Endpoint::ExistingQueue(_), _) if broker.queue(key).is_none() => {
            format!("There is no queue “{key}”, so the message is lost, with no error.")
        }
        (_, Ok(route)) => {
            let reach = match route.reach_in_words() {
                _ if !route.is_certain() => "takes a route that is not simulated".into(),
                reach => reach.unwrap_or_else(|| "reaches no queue".into()),
            };
            format!(
                "Publishes to {} with the key “{key}”, which {reach}.",
                Exchange::title(exchange)
            )
        }
    })
}

fn subscribing(frame: &Frame, endpoint: &Endpoint, broker: &Broker) -> Result<String, Fault> {
    let (exchange, key) = endpoint.route(&broker.config().stomp_topic_exchange)?;
    Ok(match endpoint {
        Endpoint::ExistingQueue(_) if broker.queue(&key).is_none() => missing("queue", &key),
        Endpoint::ExistingQueue(_) => {
            format!("Consumes from the queue “{key}” as it is. Subscribers share its messages.")
        }
        Endpoint::Queue(_) => format!(
            "Declares the queue “{key}” if need be, and consumes from it. Subscribers share its messages."
        ),
        _ if broker.router().exchange(&exchange).is_none() => missing("exchange", &exchange),
        _ => {
            let queue = frame.queue_for(endpoint)?;
            let life = match (queue.auto_delete, queue.exclusive) {
                (true, _) => "goes with the subscription",
                (_, true) => "goes with the connection",
                _ => "outlasts the connection",
            };
            format!(
                "Makes a queue of its own, bound to {exchange} with the key “{key}”. The queue {life}."
            )
        }
    })
}
