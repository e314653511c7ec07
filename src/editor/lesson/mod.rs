//! Plays a lesson: one step at a time, each with something to predict or do.

mod card;
mod goals;
mod moves;

pub use card::LessonCard;

use crate::broker::Event;
use crate::document::{Move, Step, Vhost};
use crate::editor::workspace::Revision;
use crate::editor::{CanvasMsg, Context, Edit, LessonMsg, Msg, Out, PanelMsg, StorageMsg, Tab};
use crate::playback::Tone;
use crate::player::{ChromeMsg, DiagramMsg, FocusTarget, SimulationMsg, TraceMsg};
use crate::topology::{Name, Set};
use std::rc::Rc;

/// The ids and titles of those in `www/lessons/`, in order.
pub const LESSONS: [(&str, &str); 15] = [
    ("queue", "One queue"),
    ("work-queue", "A work queue"),
    ("fanout", "Fanout exchanges"),
    ("direct", "Direct exchanges"),
    ("topic", "Topic exchanges"),
    ("headers", "Headers exchanges"),
    ("choosing", "Choosing a type"),
    ("unroutable", "Unroutable messages"),
    ("dead-letters", "Dead letters and retries"),
    ("retry-limit", "Retry with a limit"),
    ("request-reply", "Request and reply"),
    ("sharding", "Sharding by key"),
    ("restart", "Surviving a restart"),
    ("stomp", "STOMP destinations"),
    ("myths", "Myths"),
];

/// A lesson, and how far the reader has got.
pub struct LessonRun {
    /// Only Hoplab's own have one.
    id: Option<&'static str>,
    steps: Rc<[Step]>,
    /// One past the last step is the end.
    at: usize,
    done: Vec<bool>,
    attempt: Attempt,
    /// The diagram before the first step.
    start: Rc<Vhost>,
}

/// What the reader has done since the step began.
#[derive(Default)]
struct Attempt {
    /// The queues that they have picked for a prediction.
    picked: Set<Name>,
    /// The position of the answer that they chose.
    chosen: Option<usize>,
    /// For each goal, whether it is met. Empty while the step is being set up.
    met: Vec<bool>,
    reply: Option<(Tone, String)>,
    /// The diagram has what the step asked for.
    is_solved: bool,
    /// The document's revision when the step was set up.
    began_at: Option<Revision>,
}

impl LessonRun {
    pub(super) fn begin(
        steps: Rc<[Step]>,
        id: Option<&'static str>,
        cx: Context,
        out: &mut Out,
    ) -> LessonRun {
        out.send(LessonMsg::SetUp(0));
        LessonRun {
            id,
            at: 0,
            done: vec![false; steps.len()],
            steps,
            attempt: Attempt::default(),
            start: cx.vhost().clone(),
        }
    }

    /// All of them.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The position of the step. One past the last is the end.
    pub fn at(&self) -> usize {
        self.at
    }

    /// For each step, whether the reader did it.
    pub fn done(&self) -> &[bool] {
        &self.done
    }

    fn step(&self) -> Option<&Step> {
        self.steps.get(self.at)
    }

    /// Whether the document is at the revision with which the step began.
    pub(super) fn began_at(&self, revision: Revision) -> bool {
        self.attempt.began_at == Some(revision)
    }

    /// Whether saying where messages go would give an answer away.
    pub(super) fn awaits_answer(&self) -> bool {
        self.attempt.reply.is_none() && self.step().is_some_and(asks_question)
    }

    pub(super) fn refresh(&mut self, news: &[Event], cx: Context, out: &mut Out) {
        self.check_goals(news, cx, out);
    }

    pub(super) fn update(&mut self, msg: LessonMsg, cx: Context, out: &mut Out) {
        match msg {
            LessonMsg::Begin(steps, id) => *self = LessonRun::begin(steps, id, cx, out),
            LessonMsg::SetUp(at) => self.set_up(at.min(self.steps.len()), cx, out),
            LessonMsg::Ready => self.ready(cx, out),
            LessonMsg::Next => self.next(out),
            LessonMsg::ReturnTo(at) => self.return_to(at.min(self.steps.len()), cx, out),
            LessonMsg::Resume { at, done } => {
                // The lesson may have been rewritten since.
                if done.len() == self.done.len() {
                    self.done = done;
                    out.send(LessonMsg::ReturnTo(at));
                }
            }
            LessonMsg::ShowSolution => {
                out.send(LessonMsg::ReturnTo(self.at));
                out.send(SimulationMsg::SetPaused(false));
                make_all(self.step().iter().flat_map(|step| &step.solution), out);
            }
            LessonMsg::Pick(queue) => {
                if !self.attempt.picked.swap_remove(&queue) {
                    self.attempt.picked.insert(queue);
                }
                self.attempt.reply = None;
                self.attempt.is_solved = false;
            }
            LessonMsg::Choose(position) => self.choose(position, out),
            LessonMsg::CheckPrediction => self.check_prediction(cx, out),
            LessonMsg::Make(step) => out.send(Msg::Attempt(Box::new(moves::message(step, cx)))),
            LessonMsg::ArrangeUnless { nodes, edges } => {
                let scene = cx.scene();
                if scene.nodes.len() != nodes || edges.is_some_and(|old| old != scene.edges.len()) {
                    out.send(CanvasMsg::Arrange);
                }
            }
        }
    }

    fn set_up(&mut self, at: usize, cx: Context, out: &mut Out) {
        self.at = at;
        self.attempt = Attempt::default();
        self.note_if_finished(out);
        let step = self.step().cloned().unwrap_or_default();
        let declarations =
            step.setup.iter().take_while(|it| matches!(it, Move::Declare(_))).count();
        let (declarations, others) = step.setup.split_at(declarations);
        let mut vhost = (**cx.vhost()).clone();
        vhost.declare(declarations);
        let is_changed = vhost != **cx.vhost();
        if is_changed {
            // A place would keep a built-in exchange on show that only an earlier step used.
            Rc::make_mut(&mut vhost.places).retain(|id, _| !id.is_predeclared());
            out.send(Edit::SetVhost(Rc::new(vhost)));
        }
        if step.is_fresh {
            out.send(SimulationMsg::Reset);
        }
        if is_changed {
            out.send(CanvasMsg::Arrange);
        }
        out.send(CanvasMsg::Select(Vec::new()));
        // What was opened for the last step would cover this one's diagram on a phone.
        out.send(PanelMsg::TurnTo(Tab::Why));
        out.send(ChromeMsg::SetPanelOpen(false));
        make_all(others, out);
        out.send(LessonMsg::Ready);
    }

    fn note_if_finished(&self, out: &mut Out) {
        if let Some(id) = self.id.filter(|_| !self.done.contains(&false)) {
            out.send(StorageMsg::FinishLesson(id));
        }
    }

    fn ready(&mut self, cx: Context, out: &mut Out) {
        let step = self.step().cloned().unwrap_or_default();
        self.attempt.met = vec![false; step.goals.len()];
        self.attempt.began_at = Some(cx.workspace.revision());
        // Why is about the publish bar's message, which is not what a button sends.
        if !step.buttons.is_empty() && !cx.player.chrome().is_panel_open() {
            out.send(PanelMsg::TurnTo(Tab::Log));
        }
        out.send(ChromeMsg::DismissNotice);
        out.send(TraceMsg::Clear);
        out.send(DiagramMsg::Fit);
        out.announce(step.text.replace('`', ""));
    }

    fn next(&mut self, out: &mut Out) {
        let Some(step) = self.steps.get(self.at) else { return };
        if !has_task(step) {
            self.done[self.at] = true;
        }
        // Later steps may build on what this one has the reader draw, so skipping it draws that.
        if !self.attempt.is_solved {
            self.attempt.met.clear();
            make_all(step.solution.iter().filter(|it| matches!(it, Move::Declare(_))), out);
        }
        out.send(LessonMsg::SetUp(self.at + 1));
        out.focus(FocusTarget::Lesson);
    }

    fn return_to(&mut self, at: usize, cx: Context, out: &mut Out) {
        self.attempt.met.clear();
        let (places, density) = (cx.vhost().places.clone(), cx.vhost().density);
        let mut vhost = Vhost { places, density, ..(*self.start).clone() };
        for step in &self.steps[..at] {
            vhost.declare(&step.setup);
            vhost.declare(&step.solution);
        }
        out.send(Edit::SetVhost(Rc::new(vhost)));
        out.send(SimulationMsg::Reset);
        out.send(LessonMsg::SetUp(at));
        out.send(LessonMsg::ArrangeUnless { nodes: cx.scene().nodes.len(), edges: None });
    }
}

fn asks_question(step: &Step) -> bool {
    step.prediction.is_some() || !step.choices.is_empty()
}

fn has_task(step: &Step) -> bool {
    asks_question(step) || !step.goals.is_empty()
}

fn make_all<'a>(moves: impl IntoIterator<Item = &'a Move>, out: &mut Out) {
    for step in moves {
        out.send(LessonMsg::Make(step.clone()));
    }
}
