//! STOMP 1.2, as RabbitMQ's plugin maps it onto queues, bindings and consumers.

mod declaring;
mod destination;
mod fault;
mod outbound;
mod sending;
mod subscribing;

pub use destination::{Endpoint, TOPIC_EXCHANGE};
pub use fault::{Fault, HeaderFormat};
pub use sending::message_of;
pub(crate) use subscribing::subscription_tag;

use super::{Broker, EventKind};
use crate::topology::{Frame, Map, Name, Set};
use std::rc::Rc;

/// The queue of each durable subscription, by its key and `id`, whoever the client is.
pub(super) type DurableNames = Map<(String, String), Name>;

/// What the plugin remembers of one connection.
#[derive(Default)]
pub(super) struct Session {
    /// By consumer tag.
    subscriptions: Map<Name, Subscribed>,
    /// Each `/queue/` is declared only the first time that it is used.
    declared: Set<Name>,
    /// The queue behind each `/temp-queue/`.
    reply_queues: Map<String, Name>,
    /// A `prefetch-count` holds for later subscriptions too.
    prefetch: u16,
    /// The first SEND with a `receipt` turns publisher confirms on for good.
    has_confirms: bool,
}

struct Subscribed {
    endpoint: Endpoint,
    /// `ack:client`, which settles all of the connection's older deliveries too.
    is_cumulative: bool,
}

impl Broker {
    pub(super) fn receive_frame(&mut self, client: &Name, frame: Rc<Frame>) {
        let received = self.record(
            None,
            EventKind::FrameReceived { client: client.clone(), frame: frame.clone() },
        );
        let handled = self.handle_frame(client, &frame);
        if self.session(client).has_confirms && frame.command == "SEND" && self.is_mail_refused() {
            // The plugin does not expect a nack: the connection crashes, without an ERROR frame.
            self.deliver_mail();
            return self.disconnect(client, received);
        }
        let reply = match &handled {
            Ok(()) => {
                frame.header("receipt").map(|id| Frame::new("RECEIPT").with("receipt-id", id))
            }
            Err(fault) => Some(outbound::error(fault)),
        };
        let replied = reply.map_or(received, |reply| self.send_frame(client, reply, received));
        if frame.command == "DISCONNECT" || handled.is_err_and(|fault| fault.is_fatal()) {
            self.disconnect(client, replied);
        }
    }

    fn handle_frame(&mut self, client: &Name, frame: &Frame) -> Result<(), Fault> {
        match &*frame.command {
            "SEND" => self.stomp_send(client, frame),
            "SUBSCRIBE" => self.stomp_subscribe(client, frame),
            "UNSUBSCRIBE" => self.stomp_unsubscribe(client, frame),
            "ACK" | "NACK" => self.stomp_settle(client, frame),
            "DISCONNECT" => Ok(()),
            "CONNECT" | "STOMP" => {
                self.send_frame(client, Frame::new("CONNECTED").with("version", "1.2"), None);
                Ok(())
            }
            "BEGIN" | "COMMIT" | "ABORT" => Err(Fault::TransactionCommand),
            other => Err(Fault::UnknownCommand(other.into())),
        }
    }

    fn session(&mut self, client: &Name) -> &mut Session {
        &mut self.client(client).stomp
    }
}

/// Reading headers as the plugin does.
impl Frame {
    fn flag(&self, name: &str) -> Option<bool> {
        match self.header(name)? {
            "true" | "True" => Some(true),
            "false" | "False" => Some(false),
            _ => None,
        }
    }

    fn integer(&self, name: &str) -> Result<Option<i64>, Fault> {
        let parsed = self.header(name).map(|text| text.trim_matches(' ').parse());
        parsed.transpose().map_err(|_| Fault::unreadable(name, HeaderFormat::Integer))
    }

    fn endpoint(&self) -> Result<Endpoint, Fault> {
        Endpoint::parse(self.header("destination").ok_or(Fault::NoDestination)?)
    }

    fn check_no_transaction(&self) -> Result<(), Fault> {
        match self.header("transaction") {
            Some(_) => Err(Fault::NoTransaction),
            None => Ok(()),
        }
    }
}
