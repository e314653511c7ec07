//! Declaring and deleting exchanges.

use super::equivalence::exchange_difference;
use super::{Broker, Cause, Deletion, EventKind, Reason, Refusal, ReplyCode, rules};
use crate::topology::{Destination, Exchange, Name};
use std::rc::Rc;

impl Broker {
    pub(super) fn declare_exchange(&mut self, mut exchange: Rc<Exchange>) -> Result<(), Refusal> {
        let name = rules::stripped(&exchange.name);
        if name != exchange.name {
            Rc::make_mut(&mut exchange).name = name.clone();
        }
        if let Some(existing) = self.router.exchange(&name) {
            rules::check_type(&exchange.kind, &self.config)?;
            rules::check_not_default(&name)?;
            return match exchange_difference(existing, &exchange) {
                Some(difference) => Err(difference.refusal(&name)),
                None => Ok(()),
            };
        }
        rules::check_exchange(&exchange, &self.config)?;
        self.router.add_exchange(exchange.clone());
        self.choose_alternate(&exchange);
        self.record(None, EventKind::ExchangeDeclared(exchange));
        Ok(())
    }

    pub(super) fn delete_exchange(&mut self, name: &Name, if_unused: bool) -> Result<(), Refusal> {
        let name = rules::stripped(name);
        rules::check_not_default(&name)?;
        if name.starts_with("amq.") {
            return Err(
                ReplyCode::AccessRefused.with(Reason::PredeclaredExchange(name.to_string()))
            );
        }
        if if_unused && self.router.bindings_from(&name).next().is_some() {
            return Err(ReplyCode::PreconditionFailed.with(Reason::ExchangeInUse(name.to_string())));
        }
        if self.router.exchange(&name).is_some() {
            self.remove_exchange(name, Deletion::Requested, None);
        }
        Ok(())
    }

    fn remove_exchange(&mut self, name: Name, why: Deletion, cause: Cause) {
        let unbound = self.router.remove(&Destination::Exchange(name.clone()));
        let deleted = self.record(cause, EventKind::ExchangeDeleted { name, why });
        self.after_unbinding(unbound, deleted);
    }
}
