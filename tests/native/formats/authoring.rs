//! Comments and a lesson's steps are part of a document, in both of its forms.

use super::text_form::{document, message, text};
use crate::support::{exported, for_seeds, pick};
use fastrand::Rng;
use hoplab::document::{Anchor, Document, Goal, Move, Step};
use hoplab::editor::lesson::LESSONS;
use hoplab::export::{Excerpt, Format, Owner, Scope, Snippets};
use hoplab::formats::text::write;
use hoplab::formats::{definitions, import, read_document};
use hoplab::scene::View;
use std::rc::Rc;

const SAMPLE: &str = include_str!("../../formats/2/lesson.hoplab");

fn through_json(document: &Document) -> Document {
    let opened = import(&definitions::write(document).to_string()).unwrap();
    assert_eq!(opened.left_out, []);
    opened.document
}

fn reprinted(source: &str) -> String {
    write(&read_document(source).unwrap())
}

/// A step with awkward words in every place, which declares parts of the document again.
fn step(rng: &mut Rng, document: &Document) -> Step {
    let name = |rng: &mut Rng| text(rng).into();
    let sent = |rng: &mut Rng| Rc::new(message(rng, "e".into()));
    let mut step = Step {
        text: text(rng),
        is_fresh: rng.bool(),
        setup: vec![Move::Draft(sent(rng)), Move::Send(name(rng), rng.u16(1..4))],
        prediction: rng.bool().then(|| sent(rng)),
        goals: vec![
            Goal::Routes(sent(rng), vec![name(rng), name(rng)]),
            Goal::Published(name(rng), vec![name(rng)]),
            Goal::Ready(name(rng), rng.usize(..9)),
        ],
        buttons: vec![(text(rng), Move::Select(name(rng))), (text(rng), Move::Publish(sent(rng)))],
        moral: text(rng),
        ..Step::default()
    };
    let declarations = ["exchange ", "queue ", "bind ", "policy ", "producer ", "consumer "];
    for line in write(document).lines() {
        if declarations.iter().any(|keyword| line.starts_with(keyword)) && rng.bool() {
            let lesson = read_document(&format!("step x\nsolution {line}")).unwrap();
            step.solution.extend(lesson.steps[0].solution.clone());
        }
    }
    step
}

#[test]
fn text_keeps_every_comment_and_step_through_json() {
    for_seeds(200, |rng| {
        let mut plain = document(rng);
        plain.steps = (0..rng.usize(..3)).map(|_| step(rng, &plain)).collect();
        assert_eq!(read_document(&write(&plain)).unwrap().steps, plain.steps, "{}", write(&plain));
        // JSON settles some things, such as a queue's type, that this test is not about.
        let plain = through_json(&plain);

        let mut source = "// top\n\n".to_string();
        for (number, line) in write(&plain).lines().enumerate() {
            if !line.is_empty() && rng.bool() {
                source += &format!("// above {number} {}\n", pick(rng, &["\"", "订 //", "a=1"]));
            }
            source += line;
            if !line.is_empty() && rng.bool() {
                source += &format!("  //beside {number}");
            }
            source += "\n";
        }
        source += "\n// end\n";
        assert_eq!(write(&through_json(&read_document(&source).unwrap())), source);
    });
}

#[test]
fn the_built_in_lessons_and_the_crib_survive_both_forms() {
    let mut sources = vec![format!(
        "{}{}",
        include_str!("../../../www/examples/crib.hoplab"),
        include_str!("../../../www/examples/lesson-crib.hoplab")
    )];
    for (name, _) in LESSONS {
        sources.push(std::fs::read_to_string(format!("www/lessons/{name}.hoplab")).unwrap());
    }
    for source in sources {
        let lesson = read_document(&source).unwrap();
        assert!(!lesson.steps.is_empty());
        assert_eq!(read_document(&write(&through_json(&lesson))).unwrap(), lesson);
    }
}

#[test]
fn a_comment_goes_where_its_statement_is_printed() {
    let typed = "// all\n\n// b\n\nbind e -> f // late\r\nbind e -> f // twice\n\
                 // q\n\nqueue q\nexchange f fanout\n// end";
    let printed = "// all\n// b\n\nexchange f fanout\n// q\nqueue q\n\n\
                   // twice\nbind e -> f  // late\n\n// end\n";
    assert_eq!(reprinted(typed), printed);
    assert_eq!(reprinted("// nothing else"), "// nothing else\n");
    for usual in ["vhost /  // c\n", "title \"\"  // c\n", "producer p\nsend p  // c\n"] {
        assert_eq!(reprinted(usual), usual);
    }
}

#[test]
fn a_comment_in_json_cannot_become_a_statement_or_get_lost() {
    let json = r#"{"queues": [{"name": "q"}], "hoplab": {"comments": [
        {"on": "queue", "name": "q", "above": ["one\rqueue evil"], "beside": "// a\nqueue worse"},
        {"on": "queue", "name": "gone", "beside": "// orphan"}]}}"#;
    assert_eq!(
        reprinted(json),
        "// one\n// queue evil\n// a\nqueue q  // queue worse\n\n// orphan\n"
    );
}

#[test]
fn a_wrong_step_in_json_is_refused_with_its_place() {
    for (step, cause) in [
        (r#"{"text": "t", "morale": "m"}"#, "morale"),
        (r#"{"text": "t", "first": [{"kind": "fly"}]}"#, "fly"),
        (r#"{"text": "t", "goals": [{"kind": "ready", "name": "q"}]}"#, "count"),
        (r#"{"text": "t", "choices": [{"text": "a"}]}"#, "right"),
    ] {
        let json = format!(r#"{{"hoplab": {{"lesson_steps": [{step}]}}}}"#);
        let error = read_document(&json).unwrap_err().to_string();
        assert!(error.contains("hoplab.lesson_steps[0]") && error.contains(cause), "{error}");
    }
}

#[test]
fn an_export_for_a_broker_or_as_code_holds_no_comment_or_step() {
    let document = read_document(SAMPLE).unwrap();
    let vhost = &document.vhosts[0];
    for (format, ..) in Format::ALL {
        let text = exported(format.write(&document, vhost, &View::default()));
        for private in ["paid orders only", "Who gets"] {
            assert_eq!(text.contains(private), format == Format::Text, "{format:?}");
        }
    }
}

#[test]
fn a_link_to_one_vhost_holds_nothing_that_was_written_about_another() {
    let document = read_document(SAMPLE).unwrap();
    let shared = |shown, scope| Excerpt::of(&document, shown, scope, None);
    let [first, other] = [0, 1].map(|shown| shared(shown, Scope::Shown));
    for own in ["paid orders only", "Who gets", "end of the first vhost"] {
        assert!(first.json.contains(own) && !other.json.contains(own), "{own}");
    }
    for own in ["in the other vhost", "end of the file"] {
        assert!(other.json.contains(own) && !first.json.contains(own), "{own}");
    }
    assert!(!first.json.contains("frozen sample") && !other.json.contains("frozen sample"));
    assert_eq!(read_document(&shared(1, Scope::All).json).unwrap(), document);
    let snippets = Snippets::of(&first, "https://example.org/").unwrap();
    assert!(snippets.html.contains("paid orders only") && snippets.markdown.contains("step \"Who"));
}

#[test]
fn a_link_leaves_credentials_out_of_comments_and_steps() {
    let source = "queue q // amqp://ann:hunter2@host\nbind e -> q token=hunter3 // why\n\
                  step \"Go\"\nfirst publish e k token=hunter3";
    let source = format!("{source}\n{}", r#"// publish e k body="{\"token\": \"a hunter4\"}""#);
    let excerpt = Excerpt::of(&read_document(&source).unwrap(), 0, Scope::Shown, None);
    assert!(!excerpt.json.contains("hunter"), "{}", excerpt.json);
    let owners: Vec<_> = excerpt.credentials.iter().map(|found| found.owner.clone()).collect();
    let binding = Owner::Binding("e".into(), "q".into());
    assert_eq!(owners, [binding, Owner::Comment, Owner::Step]);
    let vhost = &read_document(&excerpt.json).unwrap().vhosts[0];
    assert!(vhost.comments.get(&Anchor::Binding(vhost.bindings[0].clone())).is_some());
}

#[test]
fn the_frozen_samples_of_comments_and_steps_open_whole() {
    let saved = include_str!("../../formats/2/lesson.json");
    for source in [SAMPLE, saved] {
        let opened = import(source).unwrap();
        assert_eq!(opened.left_out, []);
        assert_eq!(write(&opened.document), SAMPLE);
    }
}

#[test]
fn the_command_line_converts_comments_and_steps_both_ways() {
    let (_, json, _) = crate::cli::call(&["convert", "-", "--to", "definitions"], SAMPLE);
    let (_, text, warnings) = crate::cli::call(&["convert", "-", "--to", "text"], &json);
    assert_eq!((&*text, &*warnings), (SAMPLE, ""));
    let (_, part, _) =
        crate::cli::call(&["convert", "-", "--to", "text", "--vhost", "other"], SAMPLE);
    assert!(part.contains("in the other vhost") && !part.contains("step"), "{part}");
}
