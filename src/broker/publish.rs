//! Taking a message in and sending it along its route.

use super::{Broker, Cause, Code, Envelope, Refusal, What, rules};
use crate::routing::Route;
use crate::topology::{Destination, Message, Name};
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Broker {
    /// Where a message would go if it were published now. Nothing changes.
    pub fn preview(&self, message: &Rc<Message>) -> Result<Route, Refusal> {
        self.check_publish(message)?;
        Ok(self.router.route(&message.exchange, Envelope::new(0, message.clone()).address()))
    }

    fn check_publish(&self, message: &Message) -> Result<(), Refusal> {
        let name = &message.exchange;
        let exchange =
            self.router.exchange(name).ok_or_else(|| Refusal::missing("exchange", name))?;
        if exchange.internal {
            return Err(Code::AccessRefused.because(format!(
                "“{name}” is internal, so only other exchanges can send to it. Publish to one \
                 that is bound to it."
            )));
        }
        rules::check_message(message)
    }

    pub(super) fn publish(&mut self, message: Rc<Message>) -> Result<(), Refusal> {
        self.check_publish(&message)?;
        self.messages_published += 1;
        let envelope = Rc::new(Envelope::new(self.messages_published, message));
        let route = Rc::new(self.router.route(&envelope.exchange, envelope.address()));
        let published =
            self.record(None, What::Published { envelope: envelope.clone(), route: route.clone() });
        let arrivals = self.travel(&envelope, &route, published, envelope.message.mandatory);
        for (queue, hopped) in arrivals {
            self.enqueue(&queue, envelope.clone(), hopped);
        }
        Ok(())
    }

    /// Records a route hop by hop, and returns the hop into each queue.
    pub(super) fn travel(
        &mut self,
        envelope: &Rc<Envelope>,
        route: &Route,
        start: Cause,
        mandatory: bool,
    ) -> Vec<(Name, Cause)> {
        let is_lost = route.queues.is_empty() && route.is_certain();
        let mut entered = FxHashMap::<Name, Cause>::default();
        let mut arrivals = Vec::new();
        for (index, visit) in route.visits.iter().enumerate() {
            let exchange = visit.exchange.clone();
            let cause = entered.get(&exchange).copied().unwrap_or(start);
            let mut last = cause;
            for hop in &visit.hops {
                let (envelope, from) = (envelope.clone(), exchange.clone());
                last = self.record(cause, What::Hopped { envelope, from, hop: hop.clone() });
                match &hop.to {
                    Destination::Queue(name) if hop.first => arrivals.push((name.clone(), last)),
                    Destination::Exchange(name) if hop.first => {
                        entered.insert(name.clone(), last);
                    }
                    _ => {}
                }
            }
            let envelope = envelope.clone();
            if is_lost && index + 1 == route.visits.len() {
                self.record(last, What::Unroutable { envelope, exchange, returned: mandatory });
            } else if visit.hops.is_empty() {
                self.record(
                    cause,
                    What::DeadEnd { envelope, exchange, simulated: visit.simulated },
                );
            }
        }
        arrivals
    }
}
