//! A lesson is a document with steps, each of which the page can check.

use super::Vhost;
use crate::broker::Settlement;
use crate::topology::{Message, Name};
use std::rc::Rc;

/// One step of a lesson: what it says, and what the reader has to do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    /// The task or the question.
    pub text: String,
    /// It starts with empty queues.
    pub is_fresh: bool,
    /// Made as it begins.
    pub setup: Vec<Move>,
    /// The reader says which queues this reaches.
    pub prediction: Option<Rc<Message>>,
    /// The answers, if it asks a multiple-choice question.
    pub choices: Vec<Choice>,
    /// All must hold.
    pub goals: Vec<Goal>,
    /// Labels, and what each button does.
    pub buttons: Vec<(String, Move)>,
    /// One way to reach the goals.
    pub solution: Vec<Move>,
    /// Said once it is done.
    pub moral: String,
}

/// One answer to a step's question.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// The answer, as it is offered.
    pub text: String,
    /// Picking it answers the question.
    pub is_right: bool,
    /// Why it is wrong.
    pub reply: String,
}

/// Something that must hold for a step to be done.
#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// A queue shows exactly this many ready messages.
    Ready(Name, usize),
    /// A client has received at least this many.
    Received(Name, usize),
    /// A message whose key fits this topic pattern was published, and reached just these queues.
    Published(Name, Vec<Name>),
    /// This message would reach just these queues.
    Routes(Rc<Message>, Vec<Name>),
    /// One of `Goal::EVENTS` happened during the step.
    Saw(&'static str),
}

impl Goal {
    /// The events that a goal can wait for, as the text form spells them.
    pub const EVENTS: [&str; 8] =
        ["ack", "reject", "redelivery", "expiry", "dead-letter", "return", "restart", "error"];
}

/// Something that a reader could do by hand.
#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    /// Publishes a message.
    Publish(Rc<Message>),
    /// Fills the publish bar in.
    Draft(Rc<Message>),
    /// A producer or a STOMP client sends, this many times.
    Send(Name, u16),
    /// A client settles its oldest delivery.
    Settle(Name, Settlement),
    /// Adds what this vhost has, in place of whatever has the same name.
    Declare(Rc<Vhost>),
    /// Opens a node's inspector.
    Select(Name),
    /// Lets time pass until the next thing happens.
    Skip,
    /// Restarts the broker.
    Restart,
    /// Connects the clients again.
    Reconnect,
    /// Starts the simulation anew, with empty queues.
    Reset,
}

impl Vhost {
    /// Makes those of the moves that declare something.
    pub fn declare(&mut self, moves: &[Move]) {
        for next_move in moves {
            if let Move::Declare(more) = next_move {
                self.merge(more);
            }
        }
    }

    /// Adds what the other has, in place of whatever has the same name.
    pub fn merge(&mut self, other: &Vhost) {
        self.exchanges.merge(&other.exchanges, |a, b| a.name == b.name);
        self.queues.merge(&other.queues, |a, b| a.name == b.name);
        self.policies.merge(&other.policies, |a, b| a.name == b.name);
        self.clients.merge(&other.clients, |a, b| a.name == b.name);
        self.bindings.merge(&other.bindings, |a, b| a == b);
    }
}
