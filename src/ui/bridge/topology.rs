//! Routing with no element. Messages and answers are JSON.

use crate::broker::Envelope;
use crate::document::{Document, Provisioned};
use crate::formats::{self, keys, reports};
use crate::player::Failure;
use crate::topology::{Map, Message, Name, Value};
use std::rc::Rc;

/// A document, with a broker for each of its vhosts.
pub struct Topology {
    document: Document,
    /// The one that was asked for.
    vhost: Option<String>,
    built: Map<Name, Provisioned>,
}

impl Topology {
    /// Reads a document in either form.
    pub fn new(source: &str, vhost: Option<String>) -> Result<Topology, Failure> {
        let document = formats::read_document(source)?;
        let vhosts = match &vhost {
            Some(name) => std::slice::from_ref(document.vhost(name)?),
            None => &document.vhosts,
        };
        let built = vhosts.iter().map(|vhost| (vhost.name.clone(), vhost.provision())).collect();
        Ok(Topology { document, vhost, built })
    }

    fn broker_for(&self, message: &Message) -> Result<&Provisioned, Failure> {
        let built = if self.built.len() == 1 {
            &self.built[0]
        } else {
            let vhost =
                self.document.vhost_with_exchange(self.vhost.as_deref(), &message.exchange)?;
            &self.built[&vhost.name]
        };
        built.check_publish(message)?;
        Ok(built)
    }

    /// Where one message goes, and why.
    pub fn route(&self, message: &str) -> Result<String, Failure> {
        let envelope = Envelope::new(0, Rc::new(formats::read_message(message)?));
        let built = self.broker_for(&envelope.message)?;
        Ok(Value::from(reports::route(built, &Rc::new(envelope))).to_string())
    }

    /// The totals of many keys, which come one a line, as UTF-8.
    pub fn route_keys(&self, exchange: &str, text: &[u8]) -> Result<String, Failure> {
        let text = str::from_utf8(text).map_err(|_| "the keys are not UTF-8")?;
        let message = Message::new(exchange, "");
        let built = self.broker_for(&message)?;
        let tally = built.broker.router().tally(
            exchange,
            &keys::read(text)?,
            &message.headers,
            &message.properties,
        );
        let caveats = built.declared().caveats_of_tally(&tally, &built.absent);
        Ok(Value::from(reports::tally(&tally, &caveats)).to_string())
    }
}
