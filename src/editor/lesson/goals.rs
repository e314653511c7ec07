//! Checks what the reader did against the broker, never against a stored answer.

use super::LessonRun;
use crate::broker::{Event, EventKind, Exit, Release, Settlement};
use crate::document::{Goal, Move};
use crate::editor::{Context, LessonMsg, Out};
use crate::exchange_types::topic;
use crate::playback::Tone;
use crate::topology::{Name, listed};

impl LessonRun {
    pub(super) fn check_goals(&mut self, news: &[Event], cx: Context, out: &mut Out) {
        let Some(step) = self.steps.get(self.at) else { return };
        if !self.attempt.met.contains(&false) {
            return;
        }
        let goals = step.goals.iter().zip(&self.attempt.met);
        let met: Vec<bool> =
            goals.map(|(goal, was_met)| is_met(goal, *was_met, news, cx)).collect();
        let count = met.iter().filter(|is_met| **is_met).count();
        let is_changed = met != self.attempt.met;
        let miss = if is_changed { None } else { missed_publish(&step.goals, news) };
        self.attempt.met = met;
        if count == step.goals.len() {
            self.finish_step("Done.", out);
        } else if let Some(miss) = miss {
            self.reply(Tone::Warning, miss, out);
        } else if is_changed && count > 0 {
            self.reply(Tone::Good, format!("{count} of {} done.", step.goals.len()), out);
        }
    }

    /// Publishes the message, and compares where it goes with what the reader picked.
    pub(super) fn check_prediction(&mut self, cx: Context, out: &mut Out) {
        let Some(step) = self.steps.get(self.at) else { return };
        let Some(message) = step.prediction.clone() else { return };
        let picked: Vec<Name> = self.attempt.picked.iter().cloned().collect();
        let queues =
            cx.playback().broker().preview(&message).map(|it| it.queues).unwrap_or_default();
        out.send(LessonMsg::Make(Move::Publish(message)));
        if are_the_same(&picked, &queues) {
            self.finish_step(&format!("Right: it reaches {}.", reach(&queues)), out);
        } else {
            // The step is not done, but its answer is out, so the reader gets the moral and may go on.
            self.attempt.is_solved = true;
            self.reply(Tone::Warning, wrong_prediction(&queues, &step.moral), out);
        }
    }

    pub(super) fn choose(&mut self, position: usize, out: &mut Out) {
        let Some(choice) = self.step().and_then(|step| step.choices.get(position)).cloned() else {
            return;
        };
        self.attempt.chosen = Some(position);
        if choice.is_right {
            self.finish_step(&format!("Right. {}", choice.reply), out);
        } else {
            self.reply(Tone::Warning, format!("No. {}", choice.reply), out);
        }
    }

    fn finish_step(&mut self, praise: &str, out: &mut Out) {
        self.done[self.at] = true;
        self.attempt.is_solved = true;
        self.note_if_finished(out);
        self.reply(Tone::Good, format!("{} {}", praise.trim_end(), self.steps[self.at].moral), out);
    }

    fn reply(&mut self, tone: Tone, text: String, out: &mut Out) {
        out.announce(text.replace('`', ""));
        self.attempt.reply = Some((tone, text));
    }
}

fn is_met(goal: &Goal, was_met: bool, news: &[Event], cx: Context) -> bool {
    let shown = cx.playback().shown();
    match goal {
        Goal::Ready(queue, count) => shown.queue(queue).is_some_and(|it| it.ready.len() == *count),
        Goal::Received(client, count) => {
            shown.client(client).is_some_and(|client| client.received_count >= *count)
        }
        Goal::Routes(message, queues) => {
            let route = cx.playback().broker().preview(message);
            route.is_ok_and(|route| are_the_same(&route.queues, queues))
        }
        Goal::Saw(name) => was_met || news.iter().any(|event| name_of(&event.what) == Some(name)),
        Goal::Published(pattern, queues) => {
            was_met
                || news.iter().any(|event| {
                    matches!(&event.what, EventKind::Published { envelope, route, .. }
                        if topic::matches(pattern, envelope.routing_key())
                            && are_the_same(&route.queues, queues))
                })
        }
    }
}

/// As `Goal::EVENTS` names it.
fn name_of(what: &EventKind) -> Option<&'static str> {
    Some(match what {
        EventKind::Released { why: Release::Settled(Settlement::Ack), .. } => "ack",
        EventKind::Released { why: Release::Settled(Settlement::Reject), .. } => "reject",
        EventKind::Delivered { delivery, .. } if delivery.copy.redelivered => "redelivery",
        EventKind::Removed { why: Exit::Expired, .. } => "expiry",
        EventKind::DeadLettered { .. } => "dead-letter",
        EventKind::Unroutable { returned: true, .. } => "return",
        EventKind::Restarted => "restart",
        EventKind::FrameSent { frame, .. } if frame.command == "ERROR" => "error",
        _ => return None,
    })
}

/// What to say of the latest publish, where the step asks for one and that met no goal.
fn missed_publish(goals: &[Goal], news: &[Event]) -> Option<String> {
    let wanted = goals.iter().find_map(|goal| match goal {
        Goal::Published(_, queues) => Some(queues),
        _ => None,
    })?;
    let route = news.iter().rev().find_map(|event| match &event.what {
        EventKind::Published { route, .. } => Some(route),
        _ => None,
    })?;
    if are_the_same(&route.queues, wanted) {
        Some(wrong_key(&route.queues))
    } else {
        Some(format!("Not yet: that one reaches {}.", reach(&route.queues)))
    }
}

pub(super) fn wrong_key(queues: &[Name]) -> String {
    format!("Not yet: that one reaches {}, but not with such a key.", reach(queues))
}

pub(super) fn wrong_prediction(queues: &[Name], moral: &str) -> String {
    format!("Not quite: it reaches {}. Change your pick to try again. {moral}", reach(queues))
}

fn reach(queues: &[Name]) -> String {
    if queues.is_empty() { "no queue".into() } else { listed(queues) }
}

fn are_the_same(these: &[Name], those: &[Name]) -> bool {
    these.len() == those.len() && these.iter().all(|name| those.contains(name))
}
