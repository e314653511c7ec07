//! A lesson is a document with steps, each of which the page can check.

use super::{Comments, Role, Vhost};
use crate::broker::Settlement;
use crate::topology::{Frame, Message, Name};
use std::ops::RangeInclusive;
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
    /// Those on its lines.
    pub comments: Comments,
}

impl Step {
    /// False if it offers answers of which none is right.
    pub fn has_right_choice(&self) -> bool {
        self.choices.is_empty() || self.choices.iter().any(|choice| choice.is_right)
    }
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

    /// The word that it starts with in the text form.
    pub fn keyword(&self) -> &'static str {
        match self {
            Goal::Ready(..) => "ready",
            Goal::Received(..) => "received",
            Goal::Published(..) => "published",
            Goal::Routes(..) => "routes",
            Goal::Saw(_) => "saw",
        }
    }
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
    /// Adds the one thing that this vhost has, in place of whatever has the same name.
    Declare(Rc<Vhost>),
    /// Adds to a client as the diagram declares it, and not as earlier steps left it.
    Extend(Name, Rc<Addition>),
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

/// What a `send` or a `subscribe` gives a client.
#[derive(Clone, Debug, PartialEq)]
pub enum Addition {
    /// The message that a producer sends from then on.
    Message(Message),
    /// The frame that a STOMP client sends from then on.
    Send(Frame),
    /// One more subscription of a STOMP client.
    Subscription(Frame),
}

impl Move {
    /// How often a client may be made to send.
    pub const TIMES: RangeInclusive<i64> = 1..=1000;

    /// The word that it starts with in the text form.
    pub fn keyword(&self) -> &'static str {
        match self {
            Move::Publish(_) => "publish",
            Move::Draft(_) => "draft",
            Move::Send(..) => "fire",
            Move::Settle(_, Settlement::Ack) => "ack",
            Move::Settle(_, Settlement::Reject) => "reject",
            Move::Settle(_, Settlement::Requeue) => "requeue",
            Move::Declare(more) => match more.nodes().next() {
                Some(node) => node.kind.as_str(),
                None => more.policies.first().map_or("bind", |policy| policy.id().keyword()),
            },
            Move::Extend(_, addition) => match **addition {
                Addition::Message(_) | Addition::Send(_) => "send",
                Addition::Subscription(_) => "subscribe",
            },
            Move::Select(_) => "select",
            Move::Skip => "skip",
            Move::Restart => "restart",
            Move::Reconnect => "reconnect",
            Move::Reset => "reset",
        }
    }
}

impl Vhost {
    /// A vhost with only that client, and the addition made. `None` if it has no such client.
    pub fn extended(&self, client: &str, addition: &Addition) -> Option<Vhost> {
        let mut client = (**self.client(client)?).clone();
        match (&mut client.role, addition.clone()) {
            (Role::Producer(producer), Addition::Message(message)) => {
                producer.messages = vec![message];
            }
            (Role::Stomp(stomp), Addition::Send(frame)) => stomp.send = frame,
            (Role::Stomp(stomp), Addition::Subscription(frame)) => stomp.subscriptions.push(frame),
            _ => return None,
        }
        let mut more = Vhost::default();
        more.clients.push(client);
        Some(more)
    }

    /// The step as it plays on this diagram, where an addition to a client declares that client anew.
    pub fn playable(&self, step: &Step) -> Step {
        let mut step = step.clone();
        let of_buttons = step.buttons.iter_mut().map(|(_, action)| action);
        for action in step.setup.iter_mut().chain(&mut step.solution).chain(of_buttons) {
            if let Move::Extend(client, addition) = action
                && let Some(more) = self.extended(client, addition)
            {
                *action = Move::Declare(Rc::new(more));
            }
        }
        step
    }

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
        self.policies.merge(&other.policies, |a, b| a.id() == b.id());
        self.order_policies();
        self.clients.merge(&other.clients, |a, b| a.name == b.name);
        self.bindings.merge(&other.bindings, |a, b| a == b);
        // A client may have been replaced by one of another kind.
        self.replace_in_annotations(&|node| match other.client(&node.name) {
            Some(client) if node.kind.is_client() => client.id(),
            _ => node.clone(),
        });
        for group in other.groups.iter() {
            self.put_group((**group).clone());
        }
        self.notes.merge(&other.notes, |a, b| a.name == b.name);
    }
}
