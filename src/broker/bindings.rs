//! Binding and unbinding, and the auto-delete exchanges that go with their last binding.

use super::{Broker, Cause, Deletion, EventKind, Refusal, plugins, rules};
use crate::topology::{Binding, Destination, Name};
use std::collections::VecDeque;
use std::rc::Rc;

impl Broker {
    /// Why the broker would refuse this binding now, whoever asked for it.
    pub fn check_binding(&self, binding: &Binding) -> Result<(), Refusal> {
        rules::check_binding_ends(binding)?;
        let source = self.router.exchange(&binding.source);
        let source = source.ok_or_else(|| Refusal::missing_exchange(&binding.source))?;
        let destination = &binding.destination;
        if !self.router.contains(destination) {
            return Err(match destination {
                Destination::Exchange(name) => Refusal::missing_exchange(name),
                Destination::Queue(name) => Refusal::missing_queue(name),
            });
        }
        rules::check_binding(binding, &source.routing_type())?;
        if self.config.exported_by.is_some() || source.kind.is_built_in() {
            return Ok(());
        }
        let queue_type = match destination {
            Destination::Queue(name) => self.queue(name).map(|queue| queue.settings.kind),
            Destination::Exchange(_) => None,
        };
        plugins::check_binding(binding, source, queue_type)
    }

    pub(super) fn bind(&mut self, client: &Name, binding: Rc<Binding>) -> Result<(), Refusal> {
        let binding = stripped(binding);
        self.check_binding(&binding)?;
        self.check_access(client, &binding.destination)?;
        if self.router.bind(&binding) {
            self.record(None, EventKind::Bound(binding));
        }
        Ok(())
    }

    pub(super) fn unbind(&mut self, client: &Name, binding: Rc<Binding>) -> Result<(), Refusal> {
        let binding = stripped(binding);
        rules::check_binding_ends(&binding)?;
        if self.router.is_bound(&binding) {
            self.check_access(client, &binding.destination)?;
            self.router.unbind(&binding);
            self.after_unbinding(vec![binding], None);
        }
        Ok(())
    }

    /// Deals out an exchange's slots as if these had been its first bindings, in this order.
    pub(crate) fn order_ring(&mut self, exchange: &str, first: &[Rc<Binding>]) {
        let Some(ring) = self.router.ring(exchange) else { return };
        let mut order = Vec::new();
        for binding in first {
            let has_lost_queue = !self.router.contains(&binding.destination);
            if self.router.is_bound(binding) || has_lost_queue && ring.has(&binding.destination) {
                order.push(binding.clone());
            }
        }
        order.extend(ring.bindings().into_iter().filter(|it| self.router.is_bound(it)));
        self.router.deal_slots(exchange, &order);
    }

    fn check_access(&mut self, client: &Name, destination: &Destination) -> Result<(), Refusal> {
        match destination {
            Destination::Queue(name) => self.accessible_queue(client, name).map(drop),
            Destination::Exchange(_) => Ok(()),
        }
    }

    /// Reports bindings that are gone, and deletes upstream the exchanges that they leave unused.
    pub(super) fn after_unbinding(&mut self, gone: Vec<Rc<Binding>>, cause: Cause) {
        let mut pending: VecDeque<_> = gone.into_iter().map(|binding| (binding, cause)).collect();
        while let Some((binding, cause)) = pending.pop_front() {
            let name = binding.source.clone();
            let unbound = self.record(cause, EventKind::Unbound(binding));
            let auto_delete = self.router.exchange(&name).is_some_and(|it| it.auto_delete);
            if auto_delete && self.router.bindings_from(&name).next().is_none() {
                let gone = self.router.remove(&Destination::Exchange(name.clone()));
                let why = Deletion::AutoDelete;
                let deleted = self.record(unbound, EventKind::ExchangeDeleted { name, why });
                pending.extend(gone.into_iter().map(|binding| (binding, deleted)));
            }
        }
    }
}

fn stripped(mut binding: Rc<Binding>) -> Rc<Binding> {
    let source = rules::stripped(&binding.source);
    let destination = binding.destination.with_name(rules::stripped(binding.destination.name()));
    if source != binding.source || destination != binding.destination {
        let changed = Rc::make_mut(&mut binding);
        changed.source = source;
        changed.destination = destination;
    }
    binding
}
