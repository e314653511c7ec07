//! Keeps a lesson's steps true when a node of its diagram is renamed.

use super::edits::{Renames, rename_in_message};
use super::references::{Renamer, rename_in_frame};
use super::{Addition, Document, Goal, Move, Step};
use crate::topology::{Kind, Name, NodeId};
use std::rc::Rc;

impl Document {
    /// Follows, in the steps, a rename that has been made in the vhost at this position.
    pub(crate) fn rename_in_steps(&mut self, vhost: usize, node: &NodeId, name: &Name) {
        if self.steps.is_empty() || vhost != self.main_vhost() {
            return;
        }
        let vhost = &self.vhosts[vhost];
        let has_namesake = vhost.nodes().any(|other| other.name == node.name);
        let is_also_key = vhost.bindings.iter().any(|binding| binding.key == node.name);
        let renames = Renames::from_iter([(node.clone(), name.clone())]);
        let new: Renamer = &|kind, name| renames.get(&NodeId::new(kind, name)).cloned();
        self.steps.update_all(&|step| {
            if let Some(message) = &mut step.prediction {
                rename_in_message(Rc::make_mut(message), new);
            }
            for goal in &mut step.goals {
                rename_in_goal(goal, new);
            }
            let of_buttons = step.buttons.iter_mut().map(|(_, action)| action);
            for action in step.setup.iter_mut().chain(&mut step.solution).chain(of_buttons) {
                match action {
                    Move::Select(old) if *old == node.name && !has_namesake => *old = name.clone(),
                    Move::Declare(more) => Rc::make_mut(more).rename_all(&renames),
                    _ => rename_in_move(action, new),
                }
            }
            // Backticks mark keys as well as names, so a word that could be either is left alone.
            if !has_namesake && !is_also_key {
                replace_in_prose(step, &format!("`{}`", node.name), &format!("`{name}`"));
            }
        });
    }
}

fn rename_as(kinds: &[Kind], name: &mut Name, new: Renamer) {
    if let Some(renamed) = kinds.iter().find_map(|kind| new(*kind, name)) {
        *name = renamed;
    }
}

fn rename_client(name: &mut Name, new: Renamer) {
    rename_as(&[Kind::Producer, Kind::Consumer, Kind::Stomp, Kind::Shovel], name, new);
}

fn rename_queues(names: &mut [Name], new: Renamer) {
    for name in names {
        rename_as(&[Kind::Queue], name, new);
    }
}

fn rename_in_goal(goal: &mut Goal, new: Renamer) {
    match goal {
        Goal::Ready(queue, _) => rename_as(&[Kind::Queue], queue, new),
        Goal::Received(client, _) => rename_client(client, new),
        Goal::Published(_, queues) => rename_queues(queues, new),
        Goal::Routes(message, queues) => {
            rename_in_message(Rc::make_mut(message), new);
            rename_queues(queues, new);
        }
        Goal::Saw(_) => {}
    }
}

fn rename_in_move(action: &mut Move, new: Renamer) {
    match action {
        Move::Publish(message) | Move::Draft(message) => {
            rename_in_message(Rc::make_mut(message), new);
        }
        Move::Send(client, _) | Move::Settle(client, _) => rename_client(client, new),
        Move::Extend(client, addition) => {
            rename_client(client, new);
            if let Addition::Send(frame) | Addition::Subscription(frame) = Rc::make_mut(addition) {
                rename_in_frame(frame, new);
            }
        }
        _ => {}
    }
}

fn replace_in_prose(step: &mut Step, old: &str, new: &str) {
    let mut texts = vec![&mut step.text, &mut step.moral];
    texts.extend(step.buttons.iter_mut().map(|(label, _)| label));
    for choice in &mut step.choices {
        texts.extend([&mut choice.text, &mut choice.reply]);
    }
    for text in texts {
        *text = text.replace(old, new);
    }
}
