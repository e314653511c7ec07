//! Typing names, keys and conditions, on the canvas and in Inspect.

use crate::support::user::{User, fields, open};
use hoplab::editor::{CanvasMsg, Editor, PanelMsg, Tab};
use hoplab::formats::text;
use hoplab::player::{Model, Pointer, PointerMsg};
use hoplab::scene::{Item, Port};
use hoplab::topology::{Kind, NodeId};

const SHOP: &str = "exchange orders topic\nqueue stats\nqueue mail\nbind orders -> stats #";

fn queue(name: &str) -> NodeId {
    Kind::Queue.named(&name.into())
}

fn written(editor: &Editor) -> String {
    text::write(editor.document())
}

fn clicked(name: &str) -> Editor {
    let mut editor = open(SHOP);
    let at = editor.viewport().to_screen(editor.scene().nodes[&queue(name)].area.center());
    let pointer = Pointer { at, ..Pointer::default() };
    editor.send(PointerMsg::Press(pointer));
    editor.send(PointerMsg::Release(pointer));
    editor
}

fn type_in_inspect(editor: &mut Editor, id: &str, typed: &str) -> Option<String> {
    let field = |editor: &Editor| {
        fields(editor.sections(Tab::Inspect)).into_iter().find(|it| it.id == id).unwrap()
    };
    editor.set_field(&field(editor), typed);
    field(editor).error
}

#[test]
fn a_new_queue_is_asked_for_its_key_and_then_its_name_in_one_step() {
    let mut editor = open(SHOP);
    let from = Kind::Exchange.named(&"orders".into());
    editor.send(CanvasMsg::ConnectToNew { from, port: Port::Onward, at: None });
    assert_eq!(editor.canvas().inline().unwrap().label, "Binding key");
    editor.enter("order.paid");
    assert_eq!(editor.canvas().inline().unwrap().label, "Name");
    editor.enter("billing");
    assert!(editor.canvas().inline().is_none());
    assert!(written(&editor).contains("bind orders -> billing order.paid"));
    editor.undo();
    assert_eq!(written(&editor), written(&open(SHOP)));
}

#[test]
fn a_word_that_is_typed_after_a_click_is_a_name_whatever_its_letters() {
    let keys = || ('a'..='z').map(String::from);
    for (first, second) in keys().flat_map(|first| keys().map(move |it| (first.clone(), it))) {
        if first != second {
            let mut editor = clicked("mail");
            editor.key(&first);
            editor.key(&second);
            assert_eq!(editor.canvas().inline().unwrap().typed_ahead, first + &second);
            assert!(!editor.workspace().can_undo());
        }
    }
    let mut editor = clicked("mail");
    editor.key("Shift+q");
    editor.key(".");
    assert_eq!(editor.canvas().inline().unwrap().typed_ahead, "Q.");
}

#[test]
fn one_letter_after_a_click_is_still_a_shortcut() {
    let mut editor = clicked("mail");
    editor.key("p");
    editor.send(CanvasMsg::EndLetters);
    assert_eq!(editor.vhost().clients.len(), 1);

    let mut editor = clicked("mail");
    editor.key("b");
    editor.key("Enter");
    assert!(written(&editor).contains("consumer consumer mail"));
}

#[test]
fn spaces_around_a_typed_name_make_no_twin() {
    let mut editor = clicked("mail");
    let taken = Some("Another queue is named “stats”.".to_string());
    assert_eq!(type_in_inspect(&mut editor, "name", "stats "), taken);
    editor.key("Enter");
    editor.enter(" stats");
    assert_eq!(editor.canvas().inline().unwrap().error, taken);
}

#[test]
fn a_refused_value_is_told_of_when_its_field_goes() {
    let leave: [fn(&mut Editor); 3] = [
        |editor| _ = editor.send(CanvasMsg::Dismiss),
        |editor| editor.select([Item::Node(queue("stats"))]),
        |editor| _ = editor.send(PanelMsg::Show(Tab::Log)),
    ];
    for leave in leave {
        let mut editor = clicked("mail");
        type_in_inspect(&mut editor, "name", "stats");
        leave(&mut editor);
        let told = "“stats” was not kept. Another queue is named “stats”.";
        assert_eq!(editor.notice().unwrap().text, told);
    }
}

#[test]
fn a_high_limit_is_named_only_to_someone_who_exceeds_it() {
    let mut editor = clicked("mail");
    let mut error = |typed| type_in_inspect(&mut editor, "x-expires", typed).unwrap();
    assert_eq!(error("5s"), "Type a whole number from 1 up.");
    assert_eq!(error("999999999999"), "That is over ten years, which is the broker's limit.");
}

#[test]
fn conditions_are_typed_as_their_label_reads_and_with_any_comma() {
    for (typed, expected) in [
        ("type=log，level=error", "all: level=error type=log"),
        ("type=log,level=error", "all: level=error type=log"),
        ("a=\"x,b=1\"， c=[1,2], d=1,5", "all: a=\"x,b=1\" c=[1,2] d=1,5"),
        ("any: type=log", "any: type=log"),
        ("any-with-x：x-a=b:c", "any-with-x: x-a=b:c"),
    ] {
        let mut editor = open("exchange h headers\nqueue q\nbind h -> q x-match=all old=1");
        let item = Item::Binding(editor.vhost().bindings[0].clone());
        editor.send(CanvasMsg::EditInPlace { item, is_new: false });
        editor.enter(typed);
        let label = hoplab::scene::binding_text(&editor.vhost().bindings[0], &"headers".into());
        assert_eq!(label, expected);
        assert!(editor.player().chrome().notice().is_none());
    }
}
