//! What the reader sees of a lesson, and the list of lessons.

use super::goals::{WRONG_KEY, reach};
use super::{LESSONS, Lesson};
use crate::document::{Goal, Step};
use crate::editor::form::{Button, Look, Row, Section};
use crate::editor::{Editor, Mode, Request};
use crate::playback::Tone;

/// In its texts, backticks mark names and keys.
pub struct LessonCard {
    pub text: String,
    pub buttons: Vec<Button>,
    pub reply: (Tone, String),
    /// Room is kept for this, so that nothing moves when a reply comes.
    pub longest_reply: String,
    /// The buttons that leave the step.
    pub ways: Vec<Button>,
}

fn opener(label: String, name: &'static str) -> Button {
    Button::new(label, move |editor| editor.requests.push(Request::OpenLesson(name)))
}

impl Editor {
    pub(in crate::editor) fn lessons_dialog(&self) -> Vec<Section> {
        let links = LESSONS.iter().zip(1..).map(|((name, title), number)| {
            let tick =
                if self.dialogs.finished_lessons.iter().any(|it| it == name) { " ✓" } else { "" };
            opener(format!("{number}. {title}{tick}"), name)
        });
        vec![Section::open(
            "",
            vec![
                Row::note("Each takes a few minutes. Your own diagram stays as it is."),
                Row::Links(links.collect()),
            ],
        )]
    }

    pub fn lesson_card(&self, lesson: &Lesson) -> LessonCard {
        let at = lesson.at;
        let return_to = |label: &str, at: usize| {
            Button::new(label, move |editor| {
                editor.return_to_step(at);
                editor.requests.push(Request::FocusLesson);
            })
        };
        let mut ways: Vec<Button> =
            at.checked_sub(1).map(|it| return_to("Back", it)).into_iter().collect();
        let Some(step) = lesson.steps.get(at) else {
            let (keep, next) = self.ways_on();
            ways.extend(next);
            let done = lesson.done.iter().filter(|it| **it).count();
            return LessonCard {
                text: format!(
                    "That is the end: you did {done} of {at} steps. The diagram is yours to play with."
                ),
                buttons: keep.into_iter().chain([return_to("Start again", 0)]).collect(),
                reply: (Tone::Plain, String::new()),
                longest_reply: String::new(),
                ways,
            };
        };
        if !step.solution.is_empty() {
            ways.push(Button::new("Show me", Editor::show_solution));
        }
        let asks = step.prediction.is_some() || !step.choices.is_empty();
        if asks {
            // Beside the answers, these would be taken for more of them.
            ways.extend(moves(step));
        }
        let has_task = asks || !step.goals.is_empty();
        let check = (step.prediction.is_some() && !lesson.is_solved)
            .then(|| Button::new("Publish and check", Editor::check_prediction).primary());
        ways.push(match check.is_none() && (lesson.done[at] || lesson.is_solved || !has_task) {
            true => Button::new("Next", move |editor| {
                editor.lesson.iter_mut().for_each(|it| it.done[at] |= !has_task);
                editor.next_step_of_lesson();
            })
            .primary(),
            false => Button::new("Skip", Editor::next_step_of_lesson),
        });
        ways.extend(check);
        let hint = if step.prediction.is_some() { "Pick one, several or none." } else { "" };
        LessonCard {
            text: step.text.clone(),
            buttons: self.step_buttons(lesson, step),
            reply: lesson.reply.clone().unwrap_or((Tone::Plain, hint.into())),
            longest_reply: self.longest_reply(step),
            ways,
        }
    }

    fn longest_reply(&self, step: &Step) -> String {
        let all: Vec<_> = self.vhost().queues.iter().map(|it| it.name.clone()).collect();
        let mut longest = match step.prediction {
            Some(_) => format!("Not quite: it reaches {}. {}", reach(&all), step.moral),
            None => format!("Right. {}", step.moral),
        };
        let mut consider = |reply: String| {
            if reply.len() > longest.len() {
                longest = reply;
            }
        };
        for it in &step.choices {
            consider(format!("Right. {} {}", it.reply, if it.is_right { &step.moral } else { "" }));
        }
        if step.goals.iter().any(|it| matches!(it, Goal::Published(..))) {
            consider(format!(
                "Not yet: that one reaches {}{WRONG_KEY}.",
                reach(&all[..all.len().min(1)])
            ));
        }
        longest
    }

    fn step_buttons(&self, lesson: &Lesson, step: &Step) -> Vec<Button> {
        let mut buttons = Vec::new();
        if step.prediction.is_some() {
            buttons.extend(self.vhost().queues.iter().map(|queue| {
                let (name, look) =
                    (queue.name.clone(), Look::Switch(lesson.picked.contains(&queue.name)));
                let toggle = move |editor: &mut Editor| {
                    editor.lesson.iter_mut().for_each(|it| {
                        _ = it.picked.swap_remove(&name) || it.picked.insert(name.clone());
                        (it.reply, it.is_solved) = (None, false);
                    })
                };
                Button { look, ..Button::new(&*queue.name, toggle) }
            }));
        }
        buttons.extend(step.choices.iter().cloned().map(|it| {
            let look = Look::Switch(lesson.picked.contains(&*it.text));
            let button = Button::new(it.text.clone(), move |editor| {
                if let Some(lesson) = &mut editor.lesson {
                    lesson.picked.clear();
                    lesson.picked.insert(it.text.as_str().into());
                }
                match it.is_right {
                    true => editor.answer(true, Tone::Good, &format!("Right. {}", it.reply)),
                    false => editor.answer(false, Tone::Warning, &format!("No. {}", it.reply)),
                }
            });
            Button { look, ..button }
        }));
        if buttons.is_empty() {
            buttons.extend(moves(step).map(|it| if lesson.is_solved { it } else { it.primary() }));
        }
        buttons
    }

    /// Keeping the diagram, and the next lesson. Only the site has either.
    fn ways_on(&self) -> (Option<Button>, Option<Button>) {
        if self.mode != Mode::Site {
            return (None, None);
        }
        let keep = Button::new("Keep this diagram", |editor| {
            (editor.lesson, editor.visit) = (None, None);
            editor.fit();
        });
        let next = self.lesson_number().and_then(|number| LESSONS.get(number + 1));
        (Some(keep), next.map(|(name, title)| opener(format!("Next: {title}"), name).primary()))
    }
}

fn moves(step: &Step) -> impl Iterator<Item = Button> {
    let buttons = step.buttons.iter().cloned();
    buttons.map(|(label, it)| Button::new(label, move |editor| editor.make_move(&it)))
}
