//! What the reader sees of a lesson, and the list of lessons.

use super::{LESSONS, Lesson};
use crate::document::Step;
use crate::editor::form::{Button, Look, Row, Section};
use crate::editor::{Editor, Mode, Request};
use crate::playback::Tone;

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

    /// What the step says and offers, and then the buttons that leave it.
    pub fn lesson_card(&self, lesson: &Lesson) -> (Vec<Row>, Vec<Button>) {
        let at = lesson.at;
        let back = Button::new("Back", move |editor| {
            editor.go_to_step(at.saturating_sub(1));
            editor.requests.push(Request::FocusLesson);
        });
        let mut ways: Vec<Button> = (at > 0).then_some(back).into_iter().collect();
        let Some(step) = lesson.steps.get(at) else {
            ways.extend(self.ways_on());
            let done = lesson.done.iter().filter(|it| **it).count();
            return (
                vec![Row::Text(format!(
                    "That is the end: you did {done} of {} steps. The diagram is yours to play with.",
                    lesson.steps.len()
                ))],
                ways,
            );
        };
        let mut rows =
            vec![Row::Text(step.text.clone()), Row::Buttons(self.step_buttons(lesson, step))];
        rows.extend(lesson.reply.clone().map(|(tone, text)| Row::Note(tone, text)));
        let has_task =
            step.prediction.is_some() || !step.choices.is_empty() || !step.goals.is_empty();
        if !lesson.done[at] && !step.solution.is_empty() {
            let solution = step.solution.clone();
            ways.push(Button::new("Show me", move |editor| {
                solution.iter().for_each(|it| editor.make_move(it))
            }));
        }
        ways.push(match lesson.done[at] || !has_task {
            true => Button::new("Next", move |editor| {
                editor.lesson.iter_mut().for_each(|it| it.done[at] = true);
                editor.next_step_of_lesson();
            })
            .primary(),
            false => Button::new("Skip", Editor::next_step_of_lesson),
        });
        (rows, ways)
    }

    fn step_buttons(&self, lesson: &Lesson, step: &Step) -> Vec<Button> {
        let mut buttons = Vec::new();
        if step.prediction.is_some() {
            buttons.extend(self.vhost().queues.iter().map(|queue| {
                let (name, look) =
                    (queue.name.clone(), Look::Switch(lesson.picked.contains(&queue.name)));
                let toggle = move |editor: &mut Editor| {
                    editor.lesson.iter_mut().for_each(|it| {
                        _ = it.picked.swap_remove(&name) || it.picked.insert(name.clone())
                    })
                };
                Button { look, ..Button::new(&*queue.name, toggle) }
            }));
            buttons.push(Button::new("Publish and check", Editor::check_prediction).primary());
        }
        buttons.extend(step.choices.iter().cloned().map(|it| {
            Button::new(it.text.clone(), move |editor| match it.is_right {
                true => editor.answer(true, Tone::Good, &format!("Right. {}", it.reply)),
                false => editor.answer(false, Tone::Warning, &format!("No. {}", it.reply)),
            })
        }));
        buttons.extend(
            step.buttons
                .iter()
                .cloned()
                .map(|(label, it)| Button::new(label, move |editor| editor.make_move(&it))),
        );
        buttons
    }

    fn ways_on(&self) -> Vec<Button> {
        if self.mode != Mode::Site {
            return Vec::new();
        }
        let keep = Button::new("Keep this diagram", |editor| {
            (editor.lesson, editor.visit) = (None, None);
            editor.fit();
        });
        let next = self.lesson_number().and_then(|number| LESSONS.get(number + 1));
        [keep]
            .into_iter()
            .chain(next.map(|(name, title)| opener(format!("Next: {title}"), name).primary()))
            .collect()
    }
}
