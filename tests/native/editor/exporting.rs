//! Exports that a job writes, outside the editor.

use crate::support::exported;
use crate::support::user::User;
use hoplab::editor::{Action, DialogMsg, Editor, Effect};
use hoplab::export::Format;
use hoplab::form::{Content, Row};
use hoplab::formats::{code, read_document};
use hoplab::jobs::{Job, JobError, Task};
use hoplab::scene::{Room, Scene};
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
            let by_job = |format: Format| {
                exported(format.write(&document, vhost, &|| Scene::of(vhost, Room::PICTURE)))
            };
            assert_eq!(by_job(Format::Java), code::java(vhost));
            assert_eq!(by_job(Format::Python), code::python(vhost));
        }
    }
}

#[test]
fn a_job_of_another_release_is_refused() {
    assert!(matches!(Job::from_json(r#"{"task": "cobol"}"#), Err(JobError::Unknown)));
    assert!(matches!(Job { task: Task::Java, inputs: Vec::new() }.run(), Err(JobError::Unknown)));
}
