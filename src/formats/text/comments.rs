//! Decides which statement each comment belongs to.

use super::read::Reader;
use crate::document::{Anchor, Comment, Role};
use crate::topology::Kind;

/// The comment lines since the last statement.
#[derive(Default)]
pub(super) struct Waiting {
    lines: Vec<String>,
    /// So many of them have a blank line after them, and so stand apart from the next statement.
    apart: usize,
}

impl Waiting {
    /// Takes the comment of a line that has no statement. It is empty if the line is blank.
    pub fn push(&mut self, comment: &str) {
        if comment.is_empty() {
            self.apart = self.lines.len();
        } else {
            self.lines.push(comment.into());
        }
    }

    /// Those that stand apart from the next statement.
    pub fn take_apart(&mut self) -> Comment {
        let apart = std::mem::take(&mut self.apart);
        Comment { above: self.lines.drain(..apart).collect(), beside: None }
    }

    /// All of them, for a statement that has `beside` at the end of its line.
    pub fn take(&mut self, beside: &str) -> Comment {
        let beside = (!beside.is_empty()).then(|| beside.into());
        Comment { above: std::mem::take(self).lines, beside }
    }
}

impl Reader {
    /// Gives a comment to the statement that has just been read.
    pub(super) fn attach(&mut self, keyword: &'static str, comment: Comment) {
        if comment == Comment::default() {
            return;
        }
        if keyword == "title" {
            self.comments.add(Anchor::Nth(keyword, 0), comment);
        } else if keyword == "bind" {
            self.binding_comments.push((self.vhost.bindings.len() - 1, comment));
        } else if let Some(anchor) = self.latest_in_vhost(keyword) {
            self.vhost.comments.add(anchor, comment);
        } else if let Some(step) = self.steps.last_mut() {
            let count = match keyword {
                "first" => step.setup.len(),
                "choice" => step.choices.len(),
                "button" => step.buttons.len(),
                "goal" => step.goals.len(),
                "solution" => step.solution.len(),
                _ => 1,
            };
            step.comments.add(Anchor::Nth(keyword, count - 1), comment);
        }
    }

    /// The latest statement with this keyword. `None` for the keywords of a step.
    fn latest_in_vhost(&self, keyword: &'static str) -> Option<Anchor> {
        let vhost = &self.vhost;
        Some(match keyword {
            "exchange" => Anchor::Node(Kind::Exchange.named(&vhost.exchanges.last()?.name)),
            "queue" => Anchor::Node(Kind::Queue.named(&vhost.queues.last()?.name)),
            "producer" | "consumer" | "stomp" | "shovel" | "upstream" => {
                Anchor::Node(vhost.clients.last()?.id())
            }
            "group" => Anchor::Node(vhost.groups.last()?.id()),
            "note" => Anchor::Node(vhost.notes.last()?.id()),
            "policy" | "operator-policy" => Anchor::Policy(vhost.policies.last()?.id()),
            "publish" => Anchor::Nth(keyword, vhost.messages.len() - 1),
            "expect" | "expect-all" | "expect-none" => {
                Anchor::Nth("expect", vhost.expectations.len() - 1)
            }
            "omitted" => Anchor::Nth(keyword, vhost.origin.omitted.len() - 1),
            "vhost" | "exported-by" | "set" => Anchor::Nth(keyword, 0),
            "send" | "subscribe" => {
                let client = &vhost.clients[self.extended_client?];
                let name = client.name.clone();
                match &client.role {
                    Role::Producer(producer) => Anchor::Send(name, producer.messages.len() - 1),
                    Role::Stomp(stomp) if keyword == "subscribe" => {
                        Anchor::Subscribe(name, stomp.subscriptions.len() - 1)
                    }
                    _ => Anchor::Send(name, 0),
                }
            }
            _ => return None,
        })
    }
}
