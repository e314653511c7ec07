//! What a queue's own settings do to its messages.

use super::wording::Remedy;
use super::{Analysis, Cause, Code, Fault, Finding, Severity, Subject};
use crate::broker::Command;
use crate::broker::queue::{QueueType, Settings, effective};
use crate::document::{Change, Mend};
use crate::exchange_types::headers::X_MATCH;
use crate::topology::{Destination, Kind, Message, Name, Queue};
use std::rc::Rc;

const EXPIRES: &str = "x-expires";

impl Analysis {
    pub(super) fn check_queue(&mut self, queue: &Queue) {
        let subject = || Subject::queue(&queue.name);
        if queue.name.starts_with("amq.gen-") {
            let finding = Finding::of(Fault::GeneratedName, subject());
            self.add(Finding { severity: Severity::Note, ..finding });
        }
        if QueueType::of(queue) == QueueType::Stream {
            self.add(Finding::of(Fault::Stream, subject()));
        }
        if !queue.durable && !queue.exclusive {
            self.add(Finding::of(Fault::TransientQueue, subject()));
        }
        if queue.arguments.get(X_MATCH).is_some() {
            self.add(Finding::of(Fault::ModeOnQueue, subject()));
        }
        self.check_queue_arguments(queue);
        if let Some(settings) = self.settings(&queue.name) {
            self.check_expiry(queue, &settings);
            self.check_discards(queue, &settings);
            self.check_strategy(&queue.name, &settings);
            self.check_dead_letters(&queue.name, &settings);
        }
    }

    /// `None` unless the queue exists, and its arguments and its policy are known.
    pub(super) fn settings(&self, queue: &Name) -> Option<Settings> {
        let broker = &self.built.broker;
        let live = broker.queue(queue)?;
        let is_known = !self.presumed.contains(&Kind::Queue.named(queue))
            && broker.undecided_for_queue(&live.declared).is_empty();
        is_known.then(|| live.settings.clone())
    }

    /// Only a consumer keeps a queue with `x-expires` alive, however long its messages may wait.
    fn check_expiry(&mut self, queue: &Queue, settings: &Settings) {
        let name = &queue.name;
        let Some(expires) = settings.expires else { return };
        let holds_messages = match settings.ttl {
            Some(ttl) => ttl > 0,
            None => self.survey.get_expiring.contains(name),
        };
        if !holds_messages
            || settings.dead_letter_exchange.is_none()
            || self.survey.consumed.contains(name)
        {
            return;
        }
        // Even where the argument is the shorter, the policy would take over from it.
        let policy = self.built.broker.queue(name).and_then(|live| live.policies.get("expires"));
        let policy = policy.map(|(_, policy)| policy.id());
        let cause = policy.clone().map(|policy| Cause::Policy(Code::ExpiresBeforeTtl, policy));
        let mend = policy.is_none().then(|| {
            let mut mended = queue.clone();
            mended.arguments.remove(EXPIRES);
            Remedy::RemoveArgument(EXPIRES).by(vec![Change::PutQueue(mended.into())])
        });
        let fault = Fault::ExpiresWhileWaiting { expires, ttl: settings.ttl, policy };
        self.add(Finding::of(fault, Subject::queue(name)).caused_by(cause).mended_by(mend));
    }

    fn check_strategy(&mut self, name: &Name, settings: &Settings) {
        let Some(live) = self.built.broker.queue(name) else { return };
        let strategy = effective(&live.declared, &live.policies, "dead-letter-strategy");
        if strategy.is_some_and(|(value, _)| value.as_text() == Some("at-least-once"))
            && settings.kind == QueueType::Quorum
            && settings.dead_letter_exchange.is_some()
            && !settings.holds_dead_letters
        {
            let finding = Finding::of(Fault::StrategyIgnored, Subject::queue(name));
            self.add(Finding { severity: Severity::Note, ..finding });
        }
    }

    fn check_discards(&mut self, queue: &Queue, settings: &Settings) {
        let name = &queue.name;
        let Some(limit) = settings.delivery_limit else { return };
        let Some(consumer) = self.survey.requeuers.get(name).cloned() else { return };
        if settings.dead_letter_exchange.is_some() {
            return;
        }
        let policy = self.policy_behind(name, "delivery-limit");
        let finding = Finding::of(
            Fault::SilentDiscard { consumer, deliveries: limit + 1 },
            Subject::queue(name),
        )
        .shown_by(Message::new("", name))
        .caused_by(policy.map(|policy| Cause::Policy(Code::SilentDiscard, policy)))
        .mended_by(self.dead_letter_queue_for(queue));
        self.add(finding);
    }

    fn dead_letter_queue_for(&self, queue: &Queue) -> Option<Mend> {
        let name = Name::from(format!("{}.dead", queue.name));
        let is_taken = self.router().queues().contains(&name)
            || self.survey.refused.contains(&Kind::Queue.named(&name));
        let parking = Rc::new(Queue::new(&name));
        if is_taken || !self.accepts(Command::DeclareQueue(parking.clone())) {
            return None;
        }
        let mut mended = queue.clone();
        mended.dead_letter_to(Some(&Destination::Queue(name)));
        let changes = vec![Change::PutQueue(parking), Change::PutQueue(mended.into())];
        Some(Remedy::AddDeadLetterQueue.by(changes))
    }
}
