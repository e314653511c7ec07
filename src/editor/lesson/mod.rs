//! Plays a lesson: one step at a time, each with something to predict or do.

mod card;
mod goals;
mod narrow;

pub use card::LessonCard;
pub(super) use narrow::fold_clients;

use super::{Editor, Errand, Item, Request};
use crate::document::{Move, Step, Version, Vhost};
use crate::playback::Tone;
use crate::topology::{Name, Set};
use std::rc::Rc;

/// The names and titles of those in `www/lessons/`, in order.
pub const LESSONS: [(&str, &str); 12] = [
    ("queue", "One queue"),
    ("work-queue", "A work queue"),
    ("fanout", "Fanout exchanges"),
    ("direct", "Direct exchanges"),
    ("topic", "Topic exchanges"),
    ("headers", "Headers exchanges"),
    ("choosing", "Choosing a type"),
    ("unroutable", "Unroutable messages"),
    ("dead-letters", "Dead letters and retries"),
    ("restart", "Surviving a restart"),
    ("stomp", "STOMP destinations"),
    ("myths", "Myths"),
];

pub struct Lesson {
    pub steps: Rc<[Step]>,
    /// One past the last step is the end.
    pub at: usize,
    pub done: Vec<bool>,
    /// The queues that the reader has picked for a prediction, or the answer that they chose.
    picked: Set<Name>,
    /// For each goal of this step, whether it is met.
    met: Vec<bool>,
    reply: Option<(Tone, String)>,
    /// The step was done since it last began, so the diagram has what it asked for.
    is_solved: bool,
    /// How many steps there were to undo when this one began.
    undo_depth: usize,
    /// The diagram before the first step.
    start: Rc<Vhost>,
    /// What was open before.
    pub(super) home: Version,
}

impl Editor {
    pub fn lesson(&self) -> Option<&Lesson> {
        self.lesson.as_ref()
    }

    pub(super) fn begin_lesson(&mut self, steps: Vec<Step>, home: Version) {
        let done = vec![false; steps.len()];
        self.lesson = Some(Lesson {
            steps: steps.into(),
            at: 0,
            done,
            picked: Set::default(),
            met: Vec::new(),
            reply: None,
            is_solved: false,
            undo_depth: 0,
            start: self.vhost().clone(),
            home,
        });
        self.go_to_step(0);
    }

    /// Its position among Hoplab's own lessons, if it is one.
    fn lesson_number(&self) -> Option<usize> {
        LESSONS.iter().position(|(_, title)| *title == self.document().title)
    }

    /// Whether saying where messages go would give an answer away.
    pub(super) fn awaits_answer(&self) -> bool {
        self.lesson.as_ref().is_some_and(|it| {
            let step = it.steps.get(it.at).filter(|_| it.reply.is_none());
            step.is_some_and(|step| step.prediction.is_some() || !step.choices.is_empty())
        })
    }

    /// What a step sets up is not the reader's to undo: its words describe it.
    pub(super) fn is_at_start_of_step(&self) -> bool {
        self.lesson.as_ref().is_some_and(|it| it.undo_depth == self.history.depth())
    }

    fn go_to_step(&mut self, at: usize) {
        let Some(lesson) = &mut self.lesson else { return };
        let step = lesson.steps.get(at).cloned().unwrap_or_default();
        // With no goals to meet yet, what the setup does is not taken for the reader's doing.
        (lesson.at, lesson.reply, lesson.picked, lesson.met, lesson.is_solved) =
            (at, None, Set::default(), Vec::new(), false);
        if at == lesson.steps.len() && !lesson.done.contains(&false) {
            self.requests.extend(
                self.lesson_number()
                    .map(|number| Request::Library(Errand::FinishLesson(LESSONS[number].0))),
            );
        }
        let declarations = step.setup.iter().take_while(|it| matches!(it, Move::Declare(_)));
        let (declarations, others) = step.setup.split_at(declarations.count());
        let before = self.vhost().clone();
        self.edit(|vhost| {
            vhost.declare(declarations);
            if *vhost != *before {
                // A place would keep a built-in exchange on show that only an earlier step used.
                Rc::make_mut(&mut vhost.places).retain(|id, _| !id.is_predeclared());
            }
        });
        if step.is_fresh {
            self.reset();
        }
        if *self.vhost() != before || at == 0 && self.is_narrow_lesson() {
            self.arrange();
        }
        self.select(None);
        // What was opened for the last step would cover this one's diagram on a phone.
        (self.tab, self.panel_open) = (super::Tab::Why, false);
        others.iter().for_each(|it| self.make_move(it));
        // Why is about the publish bar's message, which is not what a button sends.
        if !step.buttons.is_empty() && !self.panel_open {
            self.tab = super::Tab::Log;
        }
        (self.notice, self.spotlight, self.followed) = (None, None, None);
        if let Some(lesson) = &mut self.lesson {
            (lesson.met, lesson.undo_depth) = (vec![false; step.goals.len()], self.history.depth());
        }
        self.fit();
        self.announce(step.text.replace('`', ""));
    }

    /// Later steps may build on what this one has the reader draw, so skipping it draws that.
    pub fn next_step_of_lesson(&mut self) {
        let Some(Lesson { steps, at, is_solved, .. }) = &self.lesson else { return };
        let (at, Some(step)) = (*at, steps.get(*at).cloned()) else { return };
        if !is_solved {
            let owed = step.solution.iter().filter(|it| matches!(it, Move::Declare(_)));
            owed.for_each(|it| self.make_move(it));
        }
        self.go_to_step(at + 1);
        self.requests.push(Request::FocusLesson);
    }

    /// Begins a step with the diagram that its words describe, whatever was done to it since.
    fn return_to_step(&mut self, at: usize) {
        let Some(lesson) = &mut self.lesson else { return };
        lesson.met.clear();
        let mut wanted = (*lesson.start).clone();
        for step in &lesson.steps[..at] {
            wanted.declare(&step.setup);
            wanted.declare(&step.solution);
        }
        let nodes = self.scene.nodes.len();
        self.edit(|vhost| *vhost = Vhost { places: vhost.places.clone(), ..wanted });
        self.reset();
        self.go_to_step(at);
        if self.scene.nodes.len() != nodes {
            self.arrange();
        }
    }

    fn show_solution(&mut self) {
        let Some(Lesson { steps, at, .. }) = &self.lesson else { return };
        let (steps, at) = (steps.clone(), *at);
        self.return_to_step(at);
        self.playback.clock.set_paused(false);
        steps[at].solution.iter().for_each(|it| self.make_move(it));
    }

    pub fn leave_lesson(&mut self) {
        if let Some(lesson) = self.lesson.take() {
            self.history.commit(lesson.home);
            self.show_afresh();
        }
    }

    pub fn make_move(&mut self, it: &Move) {
        match it {
            Move::Publish(message) => {
                self.compose((**message).clone());
                self.publish_draft();
            }
            Move::Draft(message) => {
                self.compose((**message).clone());
                self.spotlight = None;
            }
            Move::Send(name, times) => self.attempt(|editor| {
                match editor.vhost().client(name).and_then(|it| it.producer()) {
                    Some(_) => editor.playback.send_from(name, *times),
                    None => (0..*times).try_for_each(|_| editor.send_from(name, false)),
                }
            }),
            Move::Settle(name, verdict) => match self.oldest_unacked(name) {
                Some(delivery) => self.playback.settle(&delivery, *verdict),
                None => self.notify(Tone::Plain, format!("{name} holds no message.")),
            },
            Move::Declare(more) => self.declare_for_lesson(more),
            Move::Select(name) => {
                self.select(
                    self.scene.nodes.keys().find(|id| id.name == *name).cloned().map(Item::Node),
                );
                self.inspect();
            }
            Move::Skip => self.playback.skip(),
            Move::Restart => self.run(&super::actions::RESTART),
            Move::Reconnect => self.run(&super::actions::RECONNECT),
            Move::Reset => self.reset(),
        }
        self.catch_up();
    }

    fn oldest_unacked(&self, client: &str) -> Option<Rc<crate::broker::Delivery>> {
        self.playback.broker().unacked(client).next().cloned()
    }

    fn declare_for_lesson(&mut self, more: &Vhost) {
        let size = |editor: &Editor| editor.scene.nodes.len() + editor.scene.edges.len();
        let before = size(self);
        self.edit(|vhost| vhost.merge(more));
        if size(self) != before {
            self.arrange();
        }
    }
}
