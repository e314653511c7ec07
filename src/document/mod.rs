//! What the user drew. It says what they want; the broker says what exists.
//!
//! A document is a tree of shared, immutable parts, so a snapshot for undo costs little and two
//! versions compare quickly.

mod acts;
mod annotations;
mod caveats;
mod choosing;
mod clients;
mod comments;
mod edits;
mod error;
mod expectation;
mod flow;
mod grouping;
mod lesson;
mod links;
mod list;
mod mend;
mod naming;
mod observed;
mod origin;
mod presumed;
mod provision;
mod references;
mod renaming;
mod vhost;
pub mod wording;

pub use acts::Acts;
pub use annotations::{Colour, Density, Group, Note};
pub use caveats::{Caveat, Declared};
pub use clients::{Behaviour, Client, Consumer, Producer, Role, Stomp};
pub use comments::{Anchor, Comment, Comments};
pub use error::{NodeError, PublishError, VhostError};
pub use expectation::{Claim, Expectation};
pub use flow::Flow;
pub use lesson::{Addition, Choice, Goal, Move, Step};
pub(crate) use list::Changes;
pub use list::List;
pub use mend::{Change, Mend};
pub use observed::Observed;
pub use origin::{Omitted, Origin};
pub use provision::Provisioned;
pub(crate) use references::entrance;
pub use vhost::Vhost;

use crate::topology::Kind;
use std::rc::Rc;

/// A topology of one or more vhosts, with its clients and the positions of its nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// Empty if it has none. See [`Document::name`].
    pub title: String,
    /// Never empty.
    pub vhosts: Vec<Rc<Vhost>>,
    /// Those at its top and on its title. Each vhost and each step has its own.
    pub comments: Comments,
    /// Empty unless it is a lesson. They play on the vhost that is shown first.
    pub steps: List<Step>,
}

impl Default for Document {
    fn default() -> Document {
        Document {
            title: String::new(),
            vhosts: vec![Rc::new(Vhost::new(Vhost::DEFAULT))],
            comments: Comments::default(),
            steps: List::default(),
        }
    }
}

impl Document {
    /// "2 exchanges, 5 queues, 1 binding".
    pub fn inventory(&self) -> String {
        let total =
            |count: fn(&Vhost) -> usize| self.vhosts.iter().map(|it| count(it)).sum::<usize>();
        let clients = |is_counted: &dyn Fn(Kind) -> bool| {
            let all = self.vhosts.iter().flat_map(|it| it.clients.iter());
            all.filter(|it| is_counted(it.id().kind)).count()
        };
        let parts = [
            (self.vhosts.len(), "vhost", 2),
            (total(|it| it.exchanges.len()), "exchange", 0),
            (total(|it| it.queues.len()), "queue", 0),
            (total(|it| it.bindings.len()), "binding", 0),
            (total(|it| it.policies.len()), "policy", 1),
            (clients(&|kind| !kind.is_link()), "client", 1),
            (clients(&|kind| kind == Kind::Shovel), "shovel", 1),
            (clients(&|kind| kind == Kind::Upstream), "upstream", 1),
        ];
        let worth_saying = parts.into_iter().filter(|(count, _, least)| count >= least);
        worth_saying
            .map(|(count, noun, _)| crate::topology::plural(count, noun))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Whether it says the same as another, wherever their nodes stand.
    pub(crate) fn equals_but_for_places(&self, other: &Document) -> bool {
        let mut pairs = self.vhosts.iter().zip(&other.vhosts);
        self.title == other.title
            && self.comments == other.comments
            && self.steps == other.steps
            && self.vhosts.len() == other.vhosts.len()
            && pairs.all(|(mine, theirs)| mine.equals_but_for_places(theirs))
    }

    /// The part that is about one of its vhosts. The comments at the top may speak of the others,
    /// so they are left out with them.
    pub fn only(&self, vhost: &Rc<Vhost>) -> Document {
        if self.vhosts.len() == 1 {
            return self.clone();
        }
        let has_steps = self.vhosts[self.main_vhost()].name == vhost.name;
        Document {
            title: self.title.clone(),
            vhosts: vec![vhost.clone()],
            comments: Comments::default(),
            steps: if has_steps { self.steps.clone() } else { List::default() },
        }
    }

    /// Whether it, a vhost or a step has a comment.
    pub fn has_comments(&self) -> bool {
        !self.comments.is_empty()
            || self.vhosts.iter().any(|vhost| !vhost.comments.is_empty())
            || self.steps.iter().any(|step| !step.comments.is_empty())
    }

    /// The title, or what stands in for it.
    pub fn name(&self) -> &str {
        if self.title.is_empty() { "Untitled" } else { &self.title }
    }
}
