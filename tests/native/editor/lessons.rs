//! Every lesson, played with the buttons of its card.

use crate::support::user::User;
use crate::support::{for_seeds, pick};
use hoplab::document::{Goal, Move, Step};
use hoplab::editor::lesson::{LESSONS, LessonCard};
use hoplab::editor::{Action, CanvasMsg, DocumentMsg, Editor, LessonMsg, Source, Tab, example};
use hoplab::library::MemoryStore;
use hoplab::playback::Tone;
use hoplab::player::{DiagramMsg, Model, Options};
use hoplab::topology::{Kind, Message};
use std::rc::Rc;

/// For each lesson, the queues that each of its predictions reaches.
const PREDICTIONS: [(&str, &[&str]); 9] = [
    ("queue", &[""]),
    ("fanout", &["warehouse notification", "warehouse notification points"]),
    ("direct", &["east", "east west", ""]),
    ("topic", &["billing audit stats", "audit", "hangzhou", ""]),
    ("headers", &["both either", "either", "both either"]),
    ("choosing", &["exact pattern all", "pattern all", "urgent all"]),
    ("unroutable", &["lost", "billing"]),
    ("sharding", &["shard-1", "shard-3"]),
    ("myths", &[""]),
];
const CHECK: &str = "Publish and check";

fn source(name: &str) -> String {
    std::fs::read_to_string(format!("{}/www/lessons/{name}.hoplab", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn begin(source: &str) -> Editor {
    let mut editor = Editor::with_document(example());
    editor.load(source).unwrap();
    editor
}

fn card(editor: &Editor) -> LessonCard {
    editor.lesson().unwrap().card(editor.context())
}

fn press(editor: &mut Editor, label: &str) {
    let card = card(editor);
    let button = card.buttons.iter().chain(&card.ways).find(|it| it.label == label);
    editor.update(button.unwrap_or_else(|| panic!("no “{label}” at: {}", card.text)).msg.clone());
}

fn wait(editor: &mut Editor) {
    for _ in 0..150 {
        editor.tick(100.0);
    }
}

fn is_done(editor: &Editor) -> bool {
    editor.lesson().is_some_and(|it| it.done()[it.at()])
}

/// Calls `play` at each step of each lesson, once its setup has played out.
fn at_every_step(play: impl Fn(&mut Editor, &Step, &str)) {
    for (name, _) in LESSONS {
        let mut editor = Editor::with_store(Options::default(), Box::new(MemoryStore::default()));
        let address =
            Source::Address { fragment: format!("lesson={name}"), message: None, focus: None };
        editor.send(DocumentMsg::Open(source(name).into(), address));
        let mut answers = PREDICTIONS.iter().filter(|it| it.0 == name).flat_map(|it| it.1);
        for step in editor.lesson().unwrap().steps().to_vec() {
            wait(&mut editor);
            assert!(!is_done(&editor), "done by itself: {}", step.text);
            let tells_of_loss = editor.notice().is_some_and(|it| it.text.contains(" lost "));
            assert!(!tells_of_loss, "its setup lost messages: {}", step.text);
            play(
                &mut editor,
                &step,
                step.prediction.as_ref().map_or("", |_| answers.next().unwrap()),
            );
            let has_error = editor.notice().is_some_and(|it| it.tone == Tone::Bad);
            assert!(!has_error || step.goals == [Goal::Saw("error")], "{}", step.text);
            let may_skip = card(&editor).ways.iter().any(|it| it.label == "Skip");
            press(&mut editor, if may_skip { "Skip" } else { "Next" });
        }
        assert_eq!(answers.next(), None);
        let is_whole = !editor.lesson().unwrap().done().contains(&false);
        editor.send(Action::Lessons);
        let finished = editor.storage().unwrap().finished_lessons();
        assert_eq!(finished == [name], is_whole, "{name}");
    }
}

fn solve(editor: &mut Editor, step: &Step, queues: &str) {
    if step.prediction.is_some() {
        queues.split_whitespace().chain([CHECK]).for_each(|it| press(editor, it));
    }
    step.choices.iter().filter(|it| it.is_right).for_each(|it| press(editor, &it.text));
    for it in &step.solution {
        editor.send(LessonMsg::Make(it.clone()));
        wait(editor);
    }
    assert_solved(editor, step);
}

fn assert_solved(editor: &Editor, step: &Step) {
    let (tone, reply) = card(editor).reply;
    assert!(is_done(editor) && tone == Tone::Good, "{}\n{reply}", step.text);
    assert!(reply.ends_with(&step.moral), "{reply}");
}

#[test]
fn the_list_has_every_lesson_under_its_title() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/lessons")).unwrap();
    assert_eq!(files.count(), LESSONS.len());
    for (name, title) in LESSONS {
        assert_eq!(begin(&source(name)).document().title, title);
    }
}

#[test]
fn right_answers_finish_every_lesson() {
    at_every_step(solve);
}

#[test]
fn wrong_answers_pass_no_step() {
    at_every_step(|editor, step, queues| {
        for it in step.choices.iter().filter(|it| !it.is_right) {
            press(editor, &it.text);
            assert!(!it.reply.is_empty() && card(editor).reply.1.contains(&it.reply));
        }
        if step.prediction.is_some() {
            let first = editor.vhost().queues[0].name.clone();
            queues.split_whitespace().chain([&*first, CHECK]).for_each(|it| press(editor, it));
            assert_eq!(card(editor).reply.0, Tone::Warning, "{}", step.text);
        }
        for it in &step.goals {
            if let (Goal::Published(_, wanted), Move::Publish(right)) = (it, &step.solution[0]) {
                let queue = editor.vhost().queues.iter().find(|it| [it.name.clone()] != wanted[..]);
                let key = queue.map_or("nowhere".into(), |it| it.name.clone());
                assert_ne!(key, right.routing_key);
                editor.send(LessonMsg::Make(Move::Publish(Rc::new(Message::new("", &key)))));
                wait(editor);
                assert!(card(editor).reply.1.starts_with("Not yet"), "{}", step.text);
            }
        }
        assert!(!is_done(editor), "{}", step.text);
    });
}

#[test]
fn a_wrong_prediction_can_be_put_right() {
    let mut editor = begin(&source("direct"));
    ["west", CHECK].into_iter().for_each(|it| press(&mut editor, it));
    assert!(!is_done(&editor));
    ["west", "east", CHECK].into_iter().for_each(|it| press(&mut editor, it));
    assert!(is_done(&editor));
}

#[test]
fn any_step_can_be_done_after_skipping_all_before_it() {
    for (name, _) in LESSONS {
        let mut answers = PREDICTIONS.iter().filter(|it| it.0 == name).flat_map(|it| it.1);
        for (at, step) in begin(&source(name)).lesson().unwrap().steps().iter().enumerate() {
            let mut editor = begin(&source(name));
            for _ in 0..at {
                press(&mut editor, "Skip");
            }
            wait(&mut editor);
            solve(
                &mut editor,
                step,
                step.prediction.as_ref().map_or("", |_| answers.next().unwrap()),
            );
        }
    }
}

#[test]
fn show_me_reaches_the_goals() {
    at_every_step(|editor, step, _| {
        if !step.goals.is_empty() {
            press(editor, "Show me");
            wait(editor);
            assert_solved(editor, step);
        }
    });
}

#[test]
fn no_forecast_gives_a_prediction_away() {
    at_every_step(|editor, step, _| {
        assert!(
            step.prediction.is_none() || editor.player().forecast().1.is_empty(),
            "{}",
            step.text
        );
    });
}

#[test]
fn a_step_shows_its_own_exchanges_and_the_log_of_what_its_button_sends() {
    let mut editor = begin(&source("stomp"));
    for exchange in ["", "amq.topic", "alerts"] {
        let exchanges = editor.scene().nodes.keys().filter(|it| it.kind == Kind::Exchange);
        assert_eq!(exchanges.map(|it| &*it.name).collect::<Vec<_>>(), [exchange]);
        assert_eq!(editor.tab(), Tab::Log);
        ["Send one", "Skip"].into_iter().for_each(|it| press(&mut editor, it));
    }
}

#[test]
fn leaving_after_any_presses_brings_the_readers_own_diagram_back() {
    for_seeds(24, |rng| {
        let mut editor = Editor::with_document(example());
        let own = editor.document().clone();
        editor.load(&source(pick(rng, &LESSONS).0)).unwrap();
        for _ in 0..30 {
            let card = card(&editor);
            let labels = card.buttons.iter().chain(&card.ways).map(|it| it.label.clone());
            let leaving = ["Keep this diagram", "Edit this lesson"];
            let labels: Vec<_> =
                labels.filter(|label| !leaving.contains(&label.as_str())).collect();
            press(&mut editor, &pick(rng, &labels));
            editor.tick(rng.f64() * 400.0);
        }
        editor.send(DocumentMsg::GoBack);
        assert_eq!(*editor.document(), own);
    });
}

#[test]
fn the_manuals_lesson_can_be_played() {
    let examples = crate::support::manual::examples("docs/text-form.md", "hoplab");
    let mut editor = begin(examples.iter().find(|it| it.contains("\nstep ")).unwrap());
    for step in editor.lesson().unwrap().steps().to_vec() {
        solve(&mut editor, &step, "errors");
        press(&mut editor, "Next");
    }
}

#[test]
fn undo_takes_back_the_readers_edits_and_not_a_steps_setup() {
    for (name, _) in LESSONS {
        let mut editor = begin(&source(name));
        for _ in 0..3 {
            let described = editor.vhost().clone();
            editor.send(CanvasMsg::Add(Kind::Queue, None));
            for _ in 0..5 {
                editor.send(Action::Undo);
            }
            assert_eq!(editor.vhost(), &described, "{name}");
            editor.send(LessonMsg::Next);
        }
    }
}

#[test]
fn on_a_phone_deliveries_leave_a_queue_downwards() {
    let mut editor = Editor::with_document(example());
    editor.send(DiagramMsg::Resize((390.0, 500.0).into()));
    editor.load(&source("work-queue")).unwrap();
    let scene = editor.scene();
    let deliveries = scene.edges.values().filter(|it| it.id.to.kind == Kind::Consumer);
    let starts: Vec<_> =
        deliveries.map(|it| it.curve.eval(0.0).y - scene.nodes[&it.id.from].area.y1).collect();
    assert_eq!(starts, [0.0, 0.0]);
}
