//! Messages that wait at an `x-delayed-message` exchange.
//!
//! The plugin stores them apart from the exchange, so they outlast a restart and its deletion.

use super::{Broker, Cause, Envelope, EventKind, Stored};
use crate::exchange_types::delayed::X_DELAY;
use crate::topology::{Millis, Name, Value};
use std::rc::Rc;

impl Broker {
    pub(super) fn start_delay(
        &mut self,
        at: &Name,
        envelope: &Rc<Envelope>,
        wait: Millis,
        cause: Cause,
    ) {
        let due = self.now().saturating_add(wait);
        self.copies_made += 1;
        let copy = Stored {
            id: self.copies_made,
            envelope: envelope.clone(),
            place: (0, 0),
            deadline: Some(due),
            since: self.now(),
            returns: 0,
            redelivered: false,
        };
        self.timers.start_delay(due, at, copy.clone());
        self.record(cause, EventKind::Delayed { exchange: at.clone(), copy, wait });
    }

    /// Routes it by the bindings of this moment. The plugin does not look for dead-letter cycles.
    pub(super) fn end_delay(&mut self, exchange: Name, copy: Stored) {
        let envelope = Rc::new(copy.envelope.after_delay(&exchange));
        let route = Rc::new(self.router.route(&exchange, envelope.address()));
        let ended = EventKind::DelayEnded {
            exchange,
            copy,
            envelope: envelope.clone(),
            route: route.clone(),
        };
        let ended = self.record(None, ended);
        let arrivals = self.travel(&envelope, &route, ended, false);
        self.mail.extend(arrivals);
    }
}

impl Envelope {
    /// This message once it has waited at `exchange`. Its `x-delay` is negated, so it never waits again.
    pub fn after_delay(&self, exchange: &Name) -> Envelope {
        let mut due =
            Envelope { delayed_at: Some(exchange.clone()), is_kept: false, ..self.clone() };
        if let Some(wait) = self.delay() {
            due.headers.insert(X_DELAY, Value::Int(-(wait as i64)));
        }
        due
    }
}
