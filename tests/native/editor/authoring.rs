//! Comments and steps under edits, and the Text tab.

use crate::support::user::{User, buttons, fields, open};
use crate::support::{for_seeds, pick};
use hoplab::document::{Change, Mend, Role};
use hoplab::editor::{
    Action, DocumentMsg, Edit, Editor, Effect, LessonMsg, PanelMsg, Tab, TextMsg,
};
use hoplab::formats::{read_document, text::write};
use hoplab::library::MemoryStore;
use hoplab::player::Options;
use hoplab::scene::Item;
use hoplab::topology::{Binding, Kind, Message, Policy};
use std::rc::Rc;

const SAMPLE: &str = include_str!("../../formats/2/lesson.hoplab");
const LESSON: &str = "queue q\n\nstep \"Fill `q`.\"\nfirst queue extra\ngoal ready q 1\n";

fn printed(editor: &Editor) -> String {
    write(editor.document())
}

fn field_text(editor: &mut Editor) -> String {
    editor.send(PanelMsg::Show(Tab::Text));
    fields(editor.sections(Tab::Text))[0].value.text().to_string()
}

/// Types, and pauses without leaving the field.
fn type_text(editor: &mut Editor, text: &str) {
    editor.send(PanelMsg::Show(Tab::Text));
    editor.send(TextMsg::Type(text.into()));
    editor.send(TextMsg::Read);
}

fn remove(editor: &mut Editor, kind: Kind, name: &str) {
    editor.send(Edit::Remove([Item::Node(kind.named(&name.into()))].into_iter().collect()));
}

fn to_queue(name: &str) -> Message {
    Message { routing_key: name.into(), ..Message::default() }
}

#[test]
fn renames_keep_comments_on_their_statements_and_steps_on_their_nodes() {
    // No name of a node is part of a comment or of another word here.
    let source = SAMPLE.replace("paid orders only", "paid only").replace("Paid orders", "Paid up");
    let source = source.replace("^billing$", "^b");
    for_seeds(30, |rng| {
        let mut editor = open(&source);
        let mut expected = source.clone();
        for round in 0..6 {
            let node = pick(rng, &editor.vhost().nodes().collect::<Vec<_>>());
            let name = format!("n{round}x");
            editor.rename(&node, &name);
            expected = expected.replace(&*node.name, &name);
            assert_eq!(printed(&editor), expected);
        }
    });
}

#[test]
fn a_word_in_a_step_that_is_also_a_key_is_not_renamed() {
    let mut editor =
        open("queue error\nbind e -> error error\nstep \"`error`\"\ngoal ready error 1");
    editor.rename(&Kind::Queue.named(&"error".into()), "faults");
    assert!(printed(&editor).ends_with("step \"`error`\"\ngoal ready faults 1\n"));
}

#[test]
fn comments_go_with_what_is_deleted_and_come_back_with_undo() {
    let mut editor = open(SAMPLE);
    remove(&mut editor, Kind::Exchange, "orders");
    remove(&mut editor, Kind::Producer, "shop");
    let text = printed(&editor);
    for gone in ["the exchange", "the binding", "the message", "the producer", "its message"] {
        assert!(!text.contains(&format!("// on {gone}")), "{gone}\n{text}");
    }
    assert!(text.contains("queue billing  // paid orders only"));
    assert!(text.contains("\n// first send shop order.us.paid\n"), "{text}");
    assert_eq!(read_document(&text).unwrap().steps.len(), 3);
    editor.undo();
    editor.undo();
    assert_eq!(printed(&editor), SAMPLE);
}

#[test]
fn comments_follow_a_changed_binding_policy_and_list_of_messages() {
    let mut editor = open(
        "exchange e topic\nqueue q\nbind e -> q a // bound\npolicy p . max-length=1 // capped\n\
         producer s -> e\nsend s one // 1\nsend s two // 2\npublish e k // gone\npublish \"\" q // kept",
    );
    let keyed = |editor: &Editor, key: &str| {
        let old = editor.vhost().bindings[0].clone();
        (old.clone(), Binding { key: key.into(), ..(*old).clone() })
    };
    let (old, new) = keyed(&editor, "b");
    editor.send(Edit::ReplaceBinding(old, new));
    let (old, new) = keyed(&editor, "c");
    let changes = vec![Change::RemoveBinding(old), Change::AddBinding(Rc::new(new))];
    editor.send(Edit::Mend(Rc::new(Mend { label: String::new(), changes })));
    let old = editor.vhost().policies[0].clone();
    editor.send(Edit::ReplacePolicy(old.clone(), Policy { name: "r".into(), ..(*old).clone() }));
    let mut client = (*editor.vhost().clients[0]).clone();
    let Role::Producer(producer) = &mut client.role else { unreachable!() };
    producer.messages.remove(0);
    editor.send(Edit::SetClient(client));
    let text = printed(&editor);
    for line in ["q c  // bound", "r . max-length=1  // capped", "e\nsend s two  // 2\n\n"] {
        assert!(text.contains(line), "{line}\n{text}");
    }
    remove(&mut editor, Kind::Exchange, "e");
    assert!(printed(&editor).ends_with("\n\npublish \"\" q  // kept\n"));
}

#[test]
fn typing_only_a_comment_or_a_description_is_a_change_that_loses_no_message() {
    let mut editor = open("queue q");
    editor.publish_and_wait(to_queue("q"));
    for text in ["queue q  // why\n", "queue q @description=d  // why\n"] {
        type_text(&mut editor, text);
        assert_eq!(printed(&editor), text);
        assert_eq!(editor.playback().held_in(&"q".into()), 1);
    }
    editor.undo();
    assert_eq!(field_text(&mut editor), "queue q\n");
}

#[test]
fn an_author_plays_a_lesson_and_returns_to_it() {
    let mut editor = open("queue q");
    type_text(&mut editor, LESSON);
    let slot = editor.workspace().slot();
    editor.press(Tab::Text, "Play the lesson (1 step)");
    assert!(editor.lesson().is_some() && editor.vhost().queue("extra").is_some());
    editor.press(Tab::Text, "Edit this lesson");
    assert_eq!((editor.workspace().slot(), editor.lesson().is_none()), (slot, true));
    assert_eq!(field_text(&mut editor), LESSON);
}

#[test]
fn a_lesson_that_is_played_is_saved_and_edited_as_it_was_written() {
    let mut editor = open("queue mine");
    editor.load(LESSON).unwrap();
    editor.send(LessonMsg::Next);
    let saved = editor.send(Action::Download).into_iter().find_map(|effect| match effect {
        Effect::Download { text, .. } => Some(text),
        _ => None,
    });
    let saved = saved.unwrap();
    assert_eq!(write(&read_document(&saved).unwrap()), LESSON);
    editor.open_file("", &saved).unwrap();
    assert!(editor.lesson().is_some());
    editor.send(DocumentMsg::EditLesson);
    assert_eq!(field_text(&mut editor), LESSON);
    assert!(editor.lesson().is_none());
}

#[test]
fn only_the_examples_own_message_holds_no_change_back() {
    for has_published in [false, true] {
        let mut editor = Editor::with_store(Options::default(), Box::new(MemoryStore::default()));
        editor.settle();
        assert_eq!(editor.playback().held_in(&"audit".into()), 1);
        if has_published {
            editor.publish_and_wait(to_queue("audit"));
        }
        type_text(&mut editor, "queue mine");
        assert_eq!(editor.vhost().queue("mine").is_none(), has_published);
    }
}

#[test]
fn a_line_at_the_end_goes_to_the_vhost_on_show() {
    let mut editor = open("queue a\nvhost b\nqueue b");
    for (shown, added) in [("/", "one"), ("b", "two")] {
        editor.send(DocumentMsg::ShowVhost(Some(shown.into())));
        let text = field_text(&mut editor);
        type_text(&mut editor, &format!("{text}queue {added}"));
        assert_eq!(&*editor.vhost().name, shown);
    }
    assert_eq!(
        printed(&editor),
        "vhost /\n\nqueue a\nqueue one\n\nvhost b\n\nqueue b\nqueue two\n"
    );

    type_text(&mut editor, "vhost b\nqueue b\nvhost c\nqueue c");
    editor.press(Tab::Text, "Show “c”");
    assert_eq!(&*editor.vhost().name, "c");
    assert!(buttons(editor.sections(Tab::Text)).is_empty());
}
