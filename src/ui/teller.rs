//! Tells the page of events. A message crosses to JavaScript once, however many events are about it.

use super::Host;
use crate::broker::Envelope;
use crate::formats::fields::Object;
use crate::topology::{Map, Value};
use std::rc::Rc;

/// Numbers what the host has been given during one run of events. Each thing is known by its
/// address, and held so that nothing else gets that address.
pub struct Teller<'a> {
    host: &'a Host,
    envelopes: Map<*const u8, Rc<Envelope>>,
    /// A producer's messages share their body.
    bodies: Map<*const u8, Rc<Envelope>>,
}

impl<'a> Teller<'a> {
    /// One that has told of nothing yet.
    pub fn new(host: &'a Host) -> Teller<'a> {
        Teller { host, envelopes: Map::default(), bodies: Map::default() }
    }

    /// Dispatches an event whose detail is the JSON `detail` and the message's fields.
    pub fn tell(&mut self, name: &str, detail: &str, envelope: Rc<Envelope>) {
        let address = Rc::as_ptr(&envelope).cast();
        let (number, known) = self.envelopes.insert_full(address, envelope.clone());
        let number = number.to_string();
        if known.is_none() {
            let body = self.keep_body(&envelope);
            self.host.keep_message(&number, &fields(&envelope), &body);
        }
        self.host.tell(name, detail, &number);
    }

    /// Gives the number by which the host knows the body.
    fn keep_body(&mut self, envelope: &Rc<Envelope>) -> String {
        let body = &envelope.message.body;
        let (number, known) = self.bodies.insert_full(body.as_ptr(), envelope.clone());
        let number = number.to_string();
        if known.is_none() {
            self.host.keep_body(&number, body);
        }
        number
    }
}

fn fields(envelope: &Envelope) -> String {
    let fields = Object::default()
        .with("id", envelope.id.cast_signed())
        .with("exchange", &*envelope.exchange)
        .with("routing_key", &**envelope.routing_key())
        .with("headers", &envelope.headers);
    Value::from(fields).to_string()
}
