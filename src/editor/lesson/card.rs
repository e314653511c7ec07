//! What the reader sees of a lesson.

use super::goals::{wrong_key, wrong_prediction};
use super::{LESSONS, LessonRun, asks_question, has_task};
use crate::document::{Goal, Step};
use crate::editor::{Context, DialogMsg, DocumentMsg, Effect, LessonMsg, Msg};
use crate::form::{Button, Look};
use crate::playback::Tone;
use crate::player::{ChromeMsg, FocusTarget, Mode};

/// In its texts, backticks mark names and keys.
pub struct LessonCard {
    pub text: String,
    pub buttons: Vec<Button<Msg>>,
    pub reply: (Tone, String),
    /// Room is kept for this, so that nothing moves when a reply comes.
    pub longest_reply: String,
    /// The buttons that leave the step.
    pub ways: Vec<Button<Msg>>,
}

impl LessonRun {
    /// That of the step, or of the end.
    pub fn card(&self, cx: Context) -> LessonCard {
        let mut ways = Vec::new();
        if self.at > 0 {
            ways.push(return_to("Back", self.at - 1));
        }
        let Some(step) = self.step() else { return self.last_card(ways, cx) };
        if !step.solution.is_empty() {
            ways.push(Button::new("Show me", LessonMsg::ShowSolution));
        }
        if asks_question(step) {
            // Beside the answers, these would be taken for more of them.
            ways.extend(move_buttons(step));
        }
        let awaits_prediction = step.prediction.is_some() && !self.attempt.is_solved;
        let is_over = self.done[self.at] || self.attempt.is_solved || !has_task(step);
        if is_over && !awaits_prediction {
            ways.push(Button::new("Next", LessonMsg::Next).primary());
        } else {
            ways.push(Button::new("Skip", LessonMsg::Next));
        }
        if awaits_prediction {
            ways.push(Button::new("Publish and check", LessonMsg::CheckPrediction).primary());
        }
        let hint = if step.prediction.is_some() { "Pick one, several or none." } else { "" };
        LessonCard {
            text: step.text.clone(),
            buttons: self.step_buttons(step, cx),
            reply: self.attempt.reply.clone().unwrap_or((Tone::Plain, hint.into())),
            longest_reply: longest_reply(step, cx),
            ways,
        }
    }

    /// A narrow screen gives the publish bar's room to the diagram unless this holds.
    pub fn needs_publish_bar(&self) -> bool {
        self.step().is_none_or(|step| {
            let has_controls = asks_question(step) || !step.buttons.is_empty();
            !has_controls || asks_for_publish(step)
        })
    }

    fn last_card(&self, mut ways: Vec<Button<Msg>>, cx: Context) -> LessonCard {
        let mut buttons = Vec::new();
        // Only the site can keep a diagram, or has a next lesson.
        if cx.player.embed().mode() == Mode::Site {
            buttons.push(Button::new("Keep this diagram", DocumentMsg::KeepLesson));
            if self.id.is_none() {
                buttons.push(Button::new("Edit this lesson", DocumentMsg::EditLesson));
            }
            let mut later = LESSONS.iter().skip_while(|(id, _)| Some(*id) != self.id);
            if let Some((id, title)) = later.nth(1) {
                let open = DialogMsg::Ask(Effect::OpenLesson(id));
                ways.push(Button::new(format!("Next: {title}"), open).primary());
            }
        }
        if let Some(missed) = self.done.iter().position(|is_done| !is_done) {
            buttons.push(return_to(&format!("Try step {} again", missed + 1), missed));
        }
        buttons.push(return_to("Start again", 0));
        let done = self.done.iter().filter(|is_done| **is_done).count();
        LessonCard {
            text: format!(
                "That is the end: you did {done} of {} steps. The diagram is yours to play with.",
                self.steps.len()
            ),
            buttons,
            reply: (Tone::Plain, String::new()),
            longest_reply: String::new(),
            ways,
        }
    }

    fn step_buttons(&self, step: &Step, cx: Context) -> Vec<Button<Msg>> {
        let mut buttons = Vec::new();
        if step.prediction.is_some() {
            for name in cx.vhost().queues.iter().map(|queue| &queue.name) {
                let look = Look::Switch(self.attempt.picked.contains(name));
                buttons
                    .push(Button { look, ..Button::new(&**name, LessonMsg::Pick(name.clone())) });
            }
        }
        for (position, choice) in step.choices.iter().enumerate() {
            let look = Look::Switch(self.attempt.chosen == Some(position));
            buttons.push(Button { look, ..Button::new(&choice.text, LessonMsg::Choose(position)) });
        }
        if buttons.is_empty() {
            let look = if self.attempt.is_solved { Look::Plain } else { Look::Primary };
            buttons.extend(move_buttons(step).map(|button| Button { look, ..button }));
        }
        buttons
    }
}

fn return_to(label: &str, at: usize) -> Button<Msg> {
    Button::new(
        label,
        Msg::from(LessonMsg::ReturnTo(at)).then(ChromeMsg::Focus(FocusTarget::Lesson)),
    )
}

fn move_buttons(step: &Step) -> impl Iterator<Item = Button<Msg>> {
    step.buttons
        .iter()
        .map(|(label, action)| Button::new(label, LessonMsg::Make(action.clone())).repeating())
}

fn asks_for_publish(step: &Step) -> bool {
    step.goals.iter().any(|goal| matches!(goal, Goal::Published(..)))
}

fn longest_reply(step: &Step, cx: Context) -> String {
    let queues: Vec<_> = cx.vhost().queues.iter().map(|queue| queue.name.clone()).collect();
    let mut replies = vec![format!("Right. {}", step.moral)];
    if step.prediction.is_some() {
        replies.push(wrong_prediction(&queues, &step.moral));
    }
    for choice in &step.choices {
        let moral = if choice.is_right { &step.moral } else { "" };
        replies.push(format!("Right. {} {moral}", choice.reply));
    }
    if asks_for_publish(step) {
        replies.push(wrong_key(&queues[..queues.len().min(1)]));
    }
    replies.into_iter().max_by_key(String::len).unwrap_or_default()
}
