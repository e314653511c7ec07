//! Checks what the reader did against the broker, never against a stored answer.

use crate::broker::{Event, Exit, Release, Verdict, What};
use crate::document::Goal;
use crate::editor::Editor;
use crate::playback::Tone;
use crate::routing::topic;
use crate::topology::{Name, listed};

pub(super) const WRONG_KEY: &str = ", but not with such a key";

fn are_the_same(a: &[Name], b: &[Name]) -> bool {
    a.len() == b.len() && a.iter().all(|name| b.contains(name))
}

/// As `Goal::EVENTS` names it.
fn name_of(what: &What) -> &'static str {
    match what {
        What::Released { why: Release::Settled(Verdict::Ack), .. } => "ack",
        What::Released { why: Release::Settled(_), .. } => "reject",
        What::Delivered { delivery, .. } if delivery.copy.redelivered => "redelivery",
        What::Removed { why: Exit::Expired, .. } => "expiry",
        What::DeadLettered { .. } => "dead-letter",
        What::Unroutable { returned: true, .. } => "return",
        What::Restarted => "restart",
        What::FrameSent { frame, .. } if frame.command == "ERROR" => "error",
        _ => "",
    }
}

impl Editor {
    pub(in crate::editor) fn check_goals(&mut self, news: &[Event]) {
        let Some(lesson) = &self.lesson else { return };
        let Some(step) = lesson
            .steps
            .get(lesson.at)
            .filter(|it| !it.goals.is_empty() && lesson.met.contains(&false))
        else {
            return;
        };
        let met: Vec<bool> = step
            .goals
            .iter()
            .zip(&lesson.met)
            .map(|(goal, was_met)| self.is_met(goal, *was_met, news))
            .collect();
        let wanted = step.goals.iter().find_map(|it| match it {
            Goal::Published(_, queues) if met == lesson.met => Some(queues),
            _ => None,
        });
        let attempt = news.iter().rev().find_map(|event| match (&event.what, wanted?) {
            (What::Published { route, .. }, wanted) => Some(
                reach(&route.queues)
                    + match are_the_same(&route.queues, wanted) {
                        true => WRONG_KEY,
                        false => "",
                    },
            ),
            _ => None,
        });
        let (is_done, is_nearer) = (!met.contains(&false), met != lesson.met);
        self.lesson.iter_mut().for_each(|it| it.met = met.clone());
        match attempt {
            _ if is_done => self.answer(true, Tone::Good, "Done."),
            Some(reach) => {
                self.answer(false, Tone::Warning, &format!("Not yet: that one reaches {reach}."))
            }
            None if is_nearer && met.contains(&true) => self.answer(
                false,
                Tone::Good,
                &format!("{} of {} done.", met.iter().filter(|it| **it).count(), met.len()),
            ),
            None => {}
        }
    }

    fn is_met(&self, goal: &Goal, was_met: bool, news: &[Event]) -> bool {
        let (shown, happened) = (self.playback.shown(), |is_it: &dyn Fn(&What) -> bool| {
            was_met || news.iter().any(|event| is_it(&event.what))
        });
        match goal {
            Goal::Ready(queue, count) => {
                shown.queue(queue).is_some_and(|it| it.ready.len() == *count)
            }
            Goal::Received(client, count) => {
                shown.client(client).is_some_and(|it| it.received_count >= *count)
            }
            Goal::Routes(message, queues) => self
                .playback
                .broker()
                .preview(message)
                .is_ok_and(|it| are_the_same(&it.queues, queues)),
            Goal::Saw(name) => happened(&|what| name_of(what) == *name),
            Goal::Published(pattern, queues) => happened(
                &|what| matches!(what, What::Published { envelope, route, .. } if topic::matches(pattern, envelope.routing_key()) && are_the_same(&route.queues, queues)),
            ),
        }
    }

    /// Publishes the message, and compares where it went with what the reader picked.
    pub(super) fn check_prediction(&mut self) {
        let Some(lesson) = &self.lesson else { return };
        let Some(message) = lesson.steps.get(lesson.at).and_then(|it| it.prediction.clone()) else {
            return;
        };
        let picked: Vec<Name> = lesson.picked.iter().cloned().collect();
        let queues =
            self.playback.broker().preview(&message).map(|it| it.queues).unwrap_or_default();
        self.make_move(&crate::document::Move::Publish(message));
        let reach = reach(&queues);
        if are_the_same(&picked, &queues) {
            return self.answer(true, Tone::Good, &format!("Right: it reaches {reach}."));
        }
        // The step is not done, but its answer is out, so the reader gets the moral and may go on.
        let Some(lesson) = &mut self.lesson else { return };
        lesson.is_solved = true;
        let text = format!("Not quite: it reaches {reach}. {}", lesson.steps[lesson.at].moral);
        self.answer(false, Tone::Warning, &text);
    }

    pub(super) fn answer(&mut self, finishes_step: bool, tone: Tone, text: &str) {
        let Some(lesson) = &mut self.lesson else { return };
        let moral = if finishes_step { &lesson.steps[lesson.at].moral } else { "" };
        let text = format!("{} {moral}", text.trim_end());
        lesson.done[lesson.at] |= finishes_step;
        lesson.is_solved |= finishes_step;
        lesson.reply = Some((tone, text.clone()));
        self.announce(text.replace('`', ""));
    }
}

pub(super) fn reach(queues: &[Name]) -> String {
    if queues.is_empty() { "no queue".into() } else { listed(queues) }
}
