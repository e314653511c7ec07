//! What an exchange does with the keys that its bindings leave over, and where those bindings lead.

use super::bindings::{Siblings, can_match};
use super::headers::least_headers;
use super::patterns::{Coverage, Patterns};
use super::{Analysis, Catcher, Cause, Dropped, Fault, Finding, Subject, Task};
use crate::exchange_types::{Matching, Reads};
use crate::topology::{Binding, Destination, Exchange, Kind, Map, Message, Name, Set, Table};
use std::rc::Rc;

impl Analysis {
    pub(super) fn check_exchange(&mut self, exchange: &Exchange) {
        let Some(bindings) = self.bindings_worth_checking(exchange) else { return };
        self.check_alternate(exchange, &bindings);
        self.check_exchange_arguments(exchange);
        if exchange.delays() {
            self.add(Finding::of(Fault::DelayedExchange, Subject::exchange(&exchange.name)));
        }
        if !exchange.routing_type().is_simulated() {
            let fault = Fault::PluginExchange(exchange.routing_type());
            return self.add(Finding::of(fault, Subject::exchange(&exchange.name)));
        }
        self.check_stray_mode(exchange, &bindings);
        self.check_dead_end(exchange, &bindings);

        let mut by_destination = Map::<Destination, Vec<Rc<Binding>>>::default();
        for binding in bindings {
            by_destination.entry(binding.destination.clone()).or_default().push(binding);
        }
        let pairs: Vec<Vec<Rc<Binding>>> = by_destination.into_values().collect();
        if exchange.rules().matching() == Matching::Everything {
            self.check_ignored_keys(exchange, &pairs);
        }
        for pair in pairs.into_iter().rev() {
            self.tasks.push(Task::Bindings(Siblings::new(&exchange.routing_type(), pair)));
        }
    }

    /// `None` for a built-in exchange that is not in use, and for one that is only presumed.
    fn bindings_worth_checking(&self, exchange: &Exchange) -> Option<Vec<Rc<Binding>>> {
        let name = &exchange.name;
        let bindings: Vec<Rc<Binding>> = self.router().bindings_from(name).cloned().collect();
        let is_idle = Exchange::is_predeclared(name) && bindings.is_empty();
        (!is_idle && !self.presumed.contains(&Kind::Exchange.named(name))).then_some(bindings)
    }

    fn check_alternate(&mut self, exchange: &Exchange, bindings: &[Rc<Binding>]) {
        let name = &exchange.name;
        let Some(alternate) = self.router().alternate(name).cloned() else { return };
        if self.router().is_alternate_unknown(name) {
            return;
        }
        let Some(missing) = self.absent_exchange(&alternate) else { return };
        let example = self.unmatched_message(exchange, bindings);
        let finding = Finding::of(Fault::MissingAlternate(missing), Subject::exchange(name));
        self.add(finding.shown_by(example));
    }

    /// Notes what an exchange with no alternate drops.
    pub(super) fn check_unmatched(&mut self, exchange: &Exchange) {
        let name = &exchange.name;
        let Some(bindings) = self.bindings_worth_checking(exchange) else { return };
        let may_pass_on = self.router().alternate(name).is_some()
            || self.router().is_alternate_unknown(name)
            || self.survey.shovelled.contains(name);
        // Where all of its bindings dangle, their own findings say more.
        let is_cut_off = bindings.is_empty() && self.survey.cut_off_from.contains_key(name);
        if may_pass_on || is_cut_off || self.trails.all_route_from(name) {
            return;
        }
        let Some(example) = self.unmatched_message(exchange, &bindings) else { return };
        let (fault, cause) = if bindings.is_empty() {
            let feeder = self.survey.feeders(name, self.router()).into_iter().next();
            (Fault::Unbound { feeder }, Some(Cause::NoBindings))
        } else {
            let dropped = match exchange.reads() {
                Reads::Headers => Dropped::NoHeaders,
                Reads::Key | Reads::Nothing | Reads::Unknown => {
                    Dropped::Key(example.routing_key.clone())
                }
            };
            let catcher = self.catcher_for(name);
            let cause = (!matches!(catcher, Catcher::ItselfFor(_))).then_some(Cause::NoAlternate);
            (Fault::Unmatched { dropped, catcher }, cause)
        };
        self.add(Finding::of(fault, Subject::exchange(name)).shown_by(example).caused_by(cause));
    }

    fn catcher_for(&self, exchange: &Name) -> Catcher {
        match self.survey.alternate_of.get(exchange) {
            Some(others) => Catcher::ItselfFor(others[0].clone()),
            None if Exchange::is_predeclared(exchange) => Catcher::AlternateByPolicy,
            None => Catcher::Alternate,
        }
    }

    fn unmatched_message(
        &mut self,
        exchange: &Exchange,
        bindings: &[Rc<Binding>],
    ) -> Option<Message> {
        let keyed = bindings.iter().filter(|binding| !exchange.is_keyless(binding));
        let keys: Vec<&str> = keyed.map(|binding| &*binding.key).collect();
        let matches_all =
            |binding: &Rc<Binding>| least_headers(binding).iter().any(Table::is_empty);
        let key = match exchange.rules().matching() {
            Matching::Opaque if !exchange.routing_type().is_simulated() => return None,
            Matching::Opaque | Matching::Chance | Matching::Everything if !bindings.is_empty() => {
                return None;
            }
            Matching::Conditions if bindings.iter().any(matches_all) => return None,
            Matching::Pattern => {
                let subject = Subject::exchange(&exchange.name);
                match self.gap(&Patterns::new(&keys), "#", &|_| true, subject) {
                    Coverage::Gap(key) => key,
                    Coverage::Covered | Coverage::Unknown => return None,
                }
            }
            Matching::EqualKey
            | Matching::Everything
            | Matching::Conditions
            | Matching::Chance
            | Matching::Opaque => {
                (1..).map(|length| "x".repeat(length)).find(|key| !keys.contains(&&**key))?
            }
        };
        Some(Message::new(&exchange.name, &key))
    }

    fn check_dead_end(&mut self, exchange: &Exchange, bindings: &[Rc<Binding>]) {
        let name = &exchange.name;
        if bindings.is_empty()
            || self.survey.shovelled.contains(name)
            || bindings.iter().any(|binding| self.survey.may_reach_queue(&binding.destination))
        {
            return;
        }
        let ends: Set<Name> = bindings.iter().map(|it| it.destination.name().clone()).collect();
        // A binding that can match nothing would leave its sample to the alternate exchange.
        let live = bindings.iter().find(|binding| can_match(&exchange.routing_type(), binding));
        let fault = Fault::DeadEnd { ends: ends.into_iter().collect() };
        let finding = Finding::of(fault, Subject::exchange(name))
            .shown_by(live.map(|binding| exchange.routing_type().sample_message(binding)))
            .caused_by(self.survey.cut_off_from.get(name).cloned().map(Cause::Node));
        self.add(finding);
    }
}
