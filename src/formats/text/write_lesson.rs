//! Prints the steps of a lesson.

use super::clients::usual_id;
use super::write::Text;
use crate::document::{Addition, Anchor, Goal, Move, Step, Vhost};
use crate::topology::{Name, Value};

impl Text {
    /// `vhost` is the one that the lesson plays on, which has just been printed.
    pub(super) fn step(&mut self, step: &Step, vhost: &Vhost) {
        let outer = self.enter(&step.comments);
        self.paragraph().nth("step", 0).prose(&step.text).flag(step.is_fresh, "fresh");
        for (at, action) in step.setup.iter().enumerate() {
            self.move_line("first", at, action, vhost).action(action, vhost);
        }
        if let Some(message) = &step.prediction {
            self.nth("predict", 0).name(&message.exchange).message(message);
        }
        for (at, choice) in step.choices.iter().enumerate() {
            self.nth("choice", at).prose(&choice.text).flag(choice.is_right, "right");
            if !choice.reply.is_empty() {
                self.prose(&choice.reply);
            }
        }
        for (at, (label, action)) in step.buttons.iter().enumerate() {
            self.move_line("button", at, action, vhost).prose(label).action(action, vhost);
        }
        for (at, goal) in step.goals.iter().enumerate() {
            self.nth("goal", at).goal(goal);
        }
        for (at, action) in step.solution.iter().enumerate() {
            self.move_line("solution", at, action, vhost).action(action, vhost);
        }
        if !step.moral.is_empty() || self.has_comment(&Anchor::Nth("moral", 0)) {
            self.nth("moral", 0).prose(&step.moral);
        }
        self.leave(outer);
    }

    fn prose(&mut self, text: &str) -> &mut Text {
        self.flag(true, &Value::from(text).to_string())
    }

    /// A move for a client that has been deleted would not read back, so it becomes a comment.
    fn move_line(
        &mut self,
        keyword: &'static str,
        position: usize,
        action: &Move,
        vhost: &Vhost,
    ) -> &mut Text {
        match action {
            Move::Extend(client, addition) if vhost.extended(client, addition).is_none() => {
                self.line(&format!("// {keyword}"), &Anchor::Nth(keyword, position))
            }
            _ => self.nth(keyword, position),
        }
    }

    fn action(&mut self, action: &Move, vhost: &Vhost) {
        self.keyword(action.keyword());
        match action {
            Move::Publish(message) | Move::Draft(message) => {
                self.name(&message.exchange).message(message);
            }
            Move::Send(client, times) => {
                self.name(client).number("times", (*times).into(), 1);
            }
            Move::Settle(name, _) | Move::Select(name) => {
                self.name(name);
            }
            Move::Declare(more) => self.declaration(more),
            Move::Extend(client, addition) => {
                self.name(client).addition(client, addition, vhost);
            }
            Move::Skip | Move::Restart | Move::Reconnect | Move::Reset => {}
        }
    }

    fn declaration(&mut self, more: &Vhost) {
        if let Some(exchange) = more.exchanges.first() {
            self.exchange(exchange);
        } else if let Some(queue) = more.queues.first() {
            self.queue(queue);
        } else if let Some(binding) = more.bindings.first() {
            self.binding(binding);
        } else if let Some(policy) = more.policies.first() {
            self.policy(policy);
        } else if let Some(client) = more.clients.first() {
            self.client(client);
        }
    }

    fn addition(&mut self, client: &Name, addition: &Addition, vhost: &Vhost) {
        match addition {
            Addition::Message(message) => self.message(message),
            Addition::Send(frame) => self.frame(frame, None),
            Addition::Subscription(frame) => {
                let stomp = vhost.client(client).and_then(|client| client.stomp());
                let position = stomp.map_or(0, |stomp| stomp.subscriptions.len());
                self.frame(frame, Some(usual_id(position)));
            }
        }
    }

    fn goal(&mut self, goal: &Goal) {
        self.keyword(goal.keyword());
        match goal {
            Goal::Ready(name, count) | Goal::Received(name, count) => {
                self.name(name).keyword(&count.to_string());
            }
            Goal::Published(pattern, queues) => self.name(pattern).reached(queues),
            Goal::Routes(message, queues) => {
                self.name(&message.exchange).message(message);
                self.reached(queues);
            }
            Goal::Saw(event) => {
                self.keyword(event);
            }
        }
    }

    pub(super) fn reached(&mut self, queues: &[Name]) {
        self.keyword("->");
        for queue in queues {
            // Without quotes, these would be flags of the message before the arrow.
            if ["mandatory", "persistent"].iter().any(|flag| flag.eq_ignore_ascii_case(queue)) {
                self.prose(queue);
            } else {
                self.name(queue);
            }
        }
    }
}
