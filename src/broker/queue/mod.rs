//! A queue that exists: its messages, its consumers and its limits.

mod arguments;
mod gate;
mod held;
mod intake;
mod lifecycle;
mod line;
mod ready;
mod settings;

pub(super) use arguments::{arguments_of, check_arguments};
pub use held::Held;
pub use ready::Ready;
pub use settings::{Origin, Overflow, QueueType, Settings, effective};

use super::policy::Applied;
use super::timers::TimerId;
use super::{ConsumerId, Envelope, Release, Stored, Subscription};
use crate::topology::{BrokerVersion, Name, Queue};
use gate::Gate;
use line::Line;
use std::rc::Rc;

/// A quorum queue's lanes. A classic queue has one for each priority.
const RETURNED: u8 = 0;
const URGENT: u8 = 1;
const NORMAL: u8 = 2;

/// A queue that exists on a broker, with its messages.
#[derive(Clone)]
pub struct LiveQueue {
    /// The declaration that made it.
    pub declared: Rc<Queue>,
    /// The connection that an exclusive queue belongs to.
    pub owner: Option<Name>,
    /// The policy and the operator policy that apply to it.
    pub policies: Applied,
    /// What its arguments and its policies add up to.
    pub settings: Settings,
    /// The messages that wait for a consumer.
    pub ready: Ready,
    /// The dead letters that it could not hand over, if it dead-letters at least once.
    pub held: Held,
    pub(super) line: Line,
    pub(super) head_timer: Option<TimerId>,
    pub(super) lease_timer: Option<TimerId>,
    turns_given: u64,
    /// How many messages a quorum queue has taken from its urgent and normal lanes.
    taken: u64,
    gate: Gate,
}

impl LiveQueue {
    fn new(
        declared: Rc<Queue>,
        owner: Option<Name>,
        policies: Applied,
        release: BrokerVersion,
    ) -> LiveQueue {
        let settings = Settings::in_release(&declared, &policies, release);
        LiveQueue {
            line: Line::new(&settings),
            declared,
            owner,
            policies,
            settings,
            ready: Ready::default(),
            held: Held::default(),
            head_timer: None,
            lease_timer: None,
            turns_given: 0,
            taken: 0,
            gate: Gate::default(),
        }
    }

    /// Its consumers, each with how many messages it holds unacked.
    pub fn consumers(&self) -> impl Iterator<Item = (&Subscription, u64)> {
        self.line.subscriptions()
    }

    /// Whether another consumer is its single active one.
    pub fn is_standing_by(&self, consumer: &ConsumerId) -> bool {
        self.line.is_standing_by(consumer)
    }

    /// At the back of a lane.
    fn last_place(&mut self, lane: u8) -> (u8, u64) {
        self.turns_given += 1;
        (lane, self.turns_given)
    }

    fn place_for(&mut self, envelope: &Envelope) -> (u8, u64) {
        let priority = envelope.message.priority.unwrap_or(0);
        self.last_place(match self.settings.kind {
            QueueType::Quorum if priority > 4 => URGENT,
            QueueType::Quorum => NORMAL,
            _ => u8::MAX - priority.min(self.settings.max_priority),
        })
    }

    /// A classic queue gives a copy its old place. A quorum queue puts it behind the other returns
    /// or, if it has no delivery limit to end a loop, behind everything.
    pub(super) fn put_back(&mut self, copy: &mut Stored, why: Release) {
        if self.settings.kind == QueueType::Quorum {
            copy.place = match (self.settings.delivery_limit, why) {
                (None, Release::Settled(_)) => self.last_place(NORMAL),
                _ => self.last_place(RETURNED),
            };
        }
        self.ready.insert(copy.clone());
    }

    /// The message to be delivered next. A quorum queue gives every third turn to the oldest.
    pub fn head(&self) -> Option<&Stored> {
        let first = self.ready.iter().next()?;
        let is_fair_turn = self.settings.kind == QueueType::Quorum
            && first.place.0 == URGENT
            && self.taken % 3 == 2;
        let older = || self.ready.first_in_lane(NORMAL).filter(|it| it.place.1 < first.place.1);
        is_fair_turn.then(older).flatten().or(Some(first))
    }

    pub(super) fn take_head(&mut self) -> Option<Stored> {
        let head = self.remove_head();
        self.review_gate();
        head
    }

    /// One that is about to be held makes no room.
    pub(super) fn take_expired(&mut self) -> Option<Stored> {
        if self.settings.holds_dead_letters { self.remove_head() } else { self.take_head() }
    }

    fn remove_head(&mut self) -> Option<Stored> {
        let head = self.head()?.clone();
        self.taken += u64::from(head.place.0 != RETURNED);
        self.ready.remove(&head)
    }

    /// The ready messages, in the order in which a consumer would get them.
    pub fn in_delivery_order(&self) -> impl Iterator<Item = Stored> + use<> {
        let mut rest = self.clone();
        std::iter::from_fn(move || rest.take_head())
    }

    /// Whether the ready and the held messages, with some more, would be over this share of a limit.
    fn exceeds(&self, share: f64, messages: u64, bytes: u64) -> bool {
        let over = |amount: u64, limit: Option<u64>| {
            limit.is_some_and(|it| amount as f64 > it as f64 * share)
        };
        over(
            (self.ready.len() + self.held.copies().len()) as u64 + messages,
            self.settings.max_length,
        ) || over(self.ready.bytes() + self.held.bytes + bytes, self.settings.max_bytes)
    }
}
