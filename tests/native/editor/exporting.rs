//! Exports that a job writes, outside the editor.

use crate::support::exported;
use crate::support::manual::read;
use crate::support::user::User;
use hoplab::editor::{Action, DialogMsg, Editor, Effect};
use hoplab::export::{Format, read_view, write_view};
use hoplab::form::{Content, Row};
use hoplab::formats::{code, read_document};
use hoplab::jobs::{Job, JobError, Task};
use hoplab::player::{DiagramMsg, Model};
use hoplab::scene::{Room, Scene, View, mermaid, svg};
use hoplab::topology::{Kind, Link, Message, NodeId};
use std::fs;

fn ask_for(editor: &mut Editor, format: Format) -> (u32, Job) {
    match editor.send(DialogMsg::SetFormat(format)).pop() {
        Some(Effect::RunJob { ticket, job }) => (ticket, job),
        other => panic!("{other:?} is no job"),
    }
}

fn preview(editor: &Editor) -> String {
    let mut rows = editor.dialog().unwrap().1.into_iter().flat_map(|section| section.rows);
    let shown = rows.find_map(|row| match row {
        Row::Content(Content::Output(_, text)) => Some(text),
        _ => None,
    });
    shown.unwrap()
}

#[test]
fn an_answer_that_is_overtaken_is_dropped() {
    let mut editor = Editor::with_document(read_document("queue billing").unwrap());
    editor.send(Action::Export);
    let java = ask_for(&mut editor, Format::Java);
    let python = ask_for(&mut editor, Format::Python);
    assert_eq!(preview(&editor), "Writing it…");
    for (ticket, job) in [python, java] {
        editor.send(DialogMsg::TakeAnswer(ticket, Ok(job.run().unwrap())));
        assert!(preview(&editor).contains("import pika"));
    }
}

#[test]
fn a_job_writes_the_same_program_as_the_command_line() {
    let mut sources = vec!["queue a\nvhost shop\nqueue b x-message-ttl=5".to_string()];
    for lesson in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/lessons")).unwrap() {
        sources.push(fs::read_to_string(lesson.unwrap().path()).unwrap());
    }
    for source in sources {
        let document = read_document(&source).unwrap();
        for vhost in &document.vhosts {
            let by_job =
                |format: Format| exported(format.write(&document, vhost, &View::default()));
            assert_eq!(by_job(Format::Java), code::java(vhost));
            assert_eq!(by_job(Format::Python), code::python(vhost));
        }
    }
}

/// Of the editor as it is, by way of the engine.
fn picture(editor: &Editor, format: Format) -> String {
    exported(format.write(editor.document(), editor.vhost(), &editor.player().view()))
}

#[test]
fn a_job_draws_the_same_pictures_as_the_command_line() {
    let placed = r#"{"queues": [{"name": "a", "vhost": "/"}], "hoplab": {"format": 1,
        "positions": [{"vhost": "/", "kind": "queue", "name": "a", "x": 900, "y": 700}]}}"#;
    for source in [read("tests/layouts/shop.hoplab"), read("docs/demo.hoplab"), placed] {
        let editor = Editor::with_document(read_document(source).unwrap());
        let scene = Scene::of(editor.vhost(), Room::PICTURE);
        assert_eq!(picture(&editor, Format::Svg), svg::write(&scene, editor.document().name()));
        assert_eq!(picture(&editor, Format::Mermaid), mermaid::write(&scene));
    }
}

#[test]
fn a_picture_has_the_focus_and_the_edges_that_messages_revealed() {
    let source = "exchange x direct\nqueue mine\nqueue theirs\nbind x -> mine a\nbind x -> theirs b
stomp away\nsubscribe away /topic/hidden.key";
    let mut editor = Editor::with_document(read_document(source).unwrap());
    assert!(!picture(&editor, Format::Svg).contains("by name"));
    editor.publish_and_wait(Message::new("", "mine"));
    let whole = picture(&editor, Format::Svg);
    assert!(["by name", "theirs", "hidden.key"].iter().all(|it| whole.contains(it)));
    editor.send(DiagramMsg::Focus(NodeId::new(Kind::Queue, "mine")));
    for format in [Format::Svg, Format::Mermaid] {
        let part = picture(&editor, format);
        assert!(part.contains("mine") && part.contains("by name"));
        assert!(!["theirs", "hidden", "subscription", "away"].iter().any(|it| part.contains(it)));
    }
}

#[test]
fn a_view_passes_to_the_engine_whole() {
    let [queue, default] = [NodeId::new(Kind::Queue, "a b"), NodeId::new(Kind::Exchange, "")];
    let view = View {
        messages: vec![Message::new("amq.topic", "k").into()],
        used_edges: vec![
            Link::QueueName.between(default.clone(), queue.clone()),
            Link::Publish.between(NodeId::new(Kind::Stomp, "s"), default),
        ],
        in_focus: vec![queue, NodeId::new(Kind::Note, "1"), NodeId::new(Kind::Group, "g")],
        closed_groups: [("open".into(), false), ("shut".into(), true)].into_iter().collect(),
    };
    assert_eq!(read_view(&write_view(&view)).unwrap(), view);
}

#[test]
fn a_job_of_another_release_is_refused() {
    assert!(matches!(Job::from_json(r#"{"task": "cobol"}"#), Err(JobError::Unknown)));
    assert!(matches!(Job { task: Task::Java, inputs: Vec::new() }.run(), Err(JobError::Unknown)));
}
