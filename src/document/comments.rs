//! What the author wrote after `//`. Comments are kept beside the things that they are about, and
//! not in them, so they play no part in what a binding or a queue is.

use super::{Client, Role, Vhost};
use crate::topology::{Binding, Map, Name, NodeId, PolicyId, Set};
use std::rc::Rc;

/// The comments of one statement. Each is one line, and starts with `//`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comment {
    /// The lines above it.
    pub above: Vec<String>,
    /// What stands at the end of its own line.
    pub beside: Option<String>,
}

/// The statement that a comment belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    /// No statement: the top of the document.
    Top,
    /// No statement: the end of a vhost.
    End,
    /// The one that declares an exchange, a queue, a client, a group or a note.
    Node(NodeId),
    /// A `bind`.
    Binding(Rc<Binding>),
    /// The `policy` of this name.
    Policy(PolicyId),
    /// A client's `send` at this position.
    Send(Name, usize),
    /// A client's `subscribe` at this position.
    Subscribe(Name, usize),
    /// One that has no name, by its keyword and its position among those with that keyword.
    Nth(&'static str, usize),
}

impl Anchor {
    /// The keywords of [`Anchor::Nth`].
    pub const KEYWORDS: [&str; 15] = [
        "title",
        "vhost",
        "exported-by",
        "omitted",
        "set",
        "publish",
        "expect",
        "step",
        "first",
        "predict",
        "choice",
        "button",
        "goal",
        "solution",
        "moral",
    ];
}

/// The comments of a document, of a vhost or of a step. Copies share them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comments(Option<Rc<Map<Anchor, Comment>>>);

impl Comments {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Those of one statement.
    pub fn get(&self, anchor: &Anchor) -> Option<&Comment> {
        self.0.as_ref()?.get(anchor)
    }

    /// All of them, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = (&Anchor, &Comment)> {
        self.0.iter().flat_map(|comments| comments.iter())
    }

    /// Adds to what the statement has, so that two statements which become one lose nothing.
    pub fn add(&mut self, anchor: Anchor, comment: Comment) {
        if comment == Comment::default() {
            return;
        }
        let kept = Rc::make_mut(self.0.get_or_insert_default()).entry(anchor).or_default();
        kept.above.extend(comment.above);
        if kept.beside.is_none() {
            kept.beside = comment.beside;
        } else {
            kept.above.extend(comment.beside);
        }
    }

    /// Gives each comment the anchor that `successor` names, and drops those that get none.
    pub(crate) fn reanchor(&mut self, successor: &dyn Fn(&Anchor) -> Option<Anchor>) {
        let mut moved = Comments::default();
        for (anchor, comment) in self.iter() {
            if let Some(anchor) = successor(anchor) {
                moved.add(anchor, comment.clone());
            }
        }
        if moved != *self {
            *self = moved;
        }
    }
}

impl Vhost {
    /// Brings the comments up to date after any edit of `before`. Those of a statement that changed
    /// follow it, and those of one that is gone go too. A rename has moved its own already.
    pub(crate) fn settle_comments(&mut self, before: &Vhost) {
        if self.comments.is_empty() {
            return;
        }
        let old_nodes: Set<NodeId> = before.nodes().chain(before.annotations()).collect();
        let nodes: Set<NodeId> = self.nodes().chain(self.annotations()).collect();
        let rebound = rebound(before, self);
        let mut comments = self.comments.clone();
        comments.reanchor(&|anchor| match anchor {
            Anchor::Node(id) if old_nodes.contains(id) && !nodes.contains(id) => None,
            Anchor::Binding(old) => match rebound.get(old) {
                Some(successor) => successor.clone().map(Anchor::Binding),
                None => Some(anchor.clone()),
            },
            Anchor::Policy(id) => {
                self.policies.iter().any(|policy| policy.id() == *id).then(|| anchor.clone())
            }
            Anchor::Nth("publish", at) => {
                Some(Anchor::Nth("publish", new_position(*at, &before.messages, &self.messages)?))
            }
            Anchor::Nth("expect", at) => {
                let at = new_position(*at, &before.expectations, &self.expectations)?;
                Some(Anchor::Nth("expect", at))
            }
            Anchor::Nth("set", _) => self.stomp_topic_exchange.as_ref().map(|_| anchor.clone()),
            Anchor::Send(name, _) | Anchor::Subscribe(name, _) => {
                let client = self.client(name)?;
                follow_in_client(anchor, before.client(name).unwrap_or(client), client)
            }
            _ => Some(anchor.clone()),
        });
        self.comments = comments;
    }
}

/// Each binding that is gone, and the one that took its place, if one did.
fn rebound(before: &Vhost, after: &Vhost) -> Map<Rc<Binding>, Option<Rc<Binding>>> {
    let changes = after.bindings.changes_since(&before.bindings);
    let mut by_ends = Map::default();
    for added in changes.added.iter().rev() {
        by_ends.insert((&added.source, &added.destination), added);
    }
    let is_one_for_one = changes.added.len() == changes.removed.len();
    let mut successors = Map::default();
    for (position, removed) in changes.removed.iter().enumerate() {
        let successor = if is_one_for_one {
            changes.added.get(position)
        } else {
            by_ends.get(&(&removed.source, &removed.destination)).copied()
        };
        successors.insert(removed.clone(), successor.cloned());
    }
    successors
}

fn follow_in_client(anchor: &Anchor, old: &Client, new: &Client) -> Option<Anchor> {
    Some(match (anchor, &old.role, &new.role) {
        (Anchor::Send(name, at), Role::Producer(old), Role::Producer(new)) => {
            Anchor::Send(name.clone(), new_position(*at, &old.messages, &new.messages)?)
        }
        (Anchor::Subscribe(name, at), Role::Stomp(old), Role::Stomp(new)) => {
            let at = new_position(*at, &old.subscriptions, &new.subscriptions)?;
            Anchor::Subscribe(name.clone(), at)
        }
        _ => anchor.clone(),
    })
}

/// Where an item is after an edit, which changes items in place, adds some at the end or removes some.
fn new_position<T: PartialEq>(position: usize, old: &[T], new: &[T]) -> Option<usize> {
    if new.len() >= old.len() {
        return Some(position);
    }
    let mut kept = 0;
    for item in old.iter().take(position) {
        if new.get(kept) == Some(item) {
            kept += 1;
        }
    }
    (new.get(kept)? == old.get(position)?).then_some(kept)
}
