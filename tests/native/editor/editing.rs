use hoplab::document::Document;
use hoplab::editor::{Editor, Item, Pointer, actions};
use hoplab::formats::read_document;
use hoplab::playback::Tone;
use hoplab::topology::{Kind, Message, NodeId};
use kurbo::Point;
use std::rc::Rc;

const SHOP: &str = "exchange orders topic\nqueue audit\nqueue spare\nbind orders -> audit order.#";

fn open(text: &str) -> Editor {
    Editor::new(read_document(text).unwrap())
}

fn exchange(name: &str) -> NodeId {
    NodeId::new(Kind::Exchange, name)
}

fn queue(name: &str) -> NodeId {
    NodeId::new(Kind::Queue, name)
}

fn centre(editor: &Editor, node: &NodeId) -> Point {
    editor.viewport.to_screen(editor.scene().nodes[node].area.center())
}

fn handle(editor: &Editor, node: &NodeId) -> Point {
    editor
        .viewport
        .to_screen(editor.scene().nodes[node].handle(hoplab::editor::Way::Onward).unwrap())
}

fn mouse(at: Point) -> Pointer {
    Pointer { at, ..Pointer::default() }
}

fn drag(editor: &mut Editor, from: Point, to: Point) {
    editor.press(mouse(from));
    editor.drag(mouse(from.midpoint(to)));
    editor.release(mouse(to));
}

fn drag_handle(editor: &mut Editor, from: &NodeId, to: &NodeId) {
    drag(editor, handle(editor, from), centre(editor, to));
}

fn enter(editor: &mut Editor, text: &str) {
    let number = editor.inline().expect("a field is open").number;
    editor.finish_inline(number, text, true);
}

fn bindings(editor: &Editor) -> Vec<String> {
    let bindings = editor.vhost().bindings.iter();
    bindings.map(|it| format!("{} -> {} {}", it.source, it.destination.name(), it.key)).collect()
}

fn publish(editor: &mut Editor, exchange: &str, key: &str) {
    editor.publish(Rc::new(Message::new(exchange, key))).unwrap();
}

/// The counts once all dots have landed, by name.
fn settled(editor: &mut Editor) -> Vec<(&str, usize)> {
    (0..100).for_each(|_| _ = editor.tick(200.0));
    assert!(editor.playback.is_at_rest());
    let mut counts: Vec<_> = editor.counts().collect();
    counts.sort();
    counts
}

fn complaint(editor: &Editor) -> &str {
    let notice = editor.notice.as_ref().expect("the user is told");
    assert_eq!(notice.tone, Tone::Bad);
    &notice.text
}

#[test]
fn dragging_from_a_handle_binds_and_binding_with_its_key_is_one_step_to_undo() {
    let mut editor = open(SHOP);
    drag_handle(&mut editor, &exchange("orders"), &queue("spare"));
    enter(&mut editor, "*.paid");
    assert_eq!(bindings(&editor), ["orders -> audit order.#", "orders -> spare *.paid"]);
    editor.run(&actions::UNDO);
    assert_eq!(bindings(&editor), ["orders -> audit order.#"]);
    assert!(!editor.can(&actions::UNDO));
    publish(&mut editor, "orders", "order.paid");
    editor.run(&actions::REDO);
    publish(&mut editor, "orders", "order.paid");
    assert_eq!(settled(&mut editor), [("audit", 2), ("spare", 1)]);
}

#[test]
fn a_drop_on_empty_canvas_makes_the_queue_and_its_binding() {
    let mut editor = Editor::new(Document::default());
    editor.click_palette(Kind::Exchange);
    enter(&mut editor, "orders");
    for (pattern, y) in [("order.*.success", -120.0), ("order.#", 0.0), ("#.success", 120.0)] {
        let from = handle(&editor, &exchange("orders"));
        drag(&mut editor, from, from + (170.0, y));
        enter(&mut editor, pattern);
    }
    editor.change_draft(|draft| draft.routing_key = "order.pay.failed".into());
    assert_eq!(editor.forecast().1, "reaches 1 of 3 queues");
    editor.publish_draft();
    assert_eq!(settled(&mut editor), [("queue", 0), ("queue-2", 1), ("queue-3", 0)]);
}

#[test]
fn a_binding_can_be_made_by_keyboard() {
    let mut editor = open("exchange orders topic\nqueue audit\nbind orders -> audit a");
    for key in ["ArrowRight", "b", "Enter"] {
        assert!(editor.key(key, true));
    }
    enter(&mut editor, "b");
    for key in ["Escape", "ArrowRight", "b", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter"] {
        assert!(editor.key(key, true));
    }
    enter(&mut editor, "c");
    assert_eq!(bindings(&editor)[1..], ["orders -> queue b", "orders -> orders c"]);
}

#[test]
fn renaming_keeps_bindings_references_and_messages() {
    let mut editor = open(&format!("{SHOP}\nexchange front direct alternate-exchange=orders"));
    publish(&mut editor, "front", "order.landed");
    settled(&mut editor);
    publish(&mut editor, "front", "order.flying");
    editor.tick(100.0);
    editor.rename(&queue("audit"), "审计").unwrap();
    editor.rename(&exchange("orders"), "events").unwrap();
    assert_eq!(bindings(&editor), ["events -> 审计 order.#"]);
    publish(&mut editor, "front", "order.later");
    assert_eq!(settled(&mut editor), [("spare", 0), ("审计", 3)]);
    editor.undo();
    editor.undo();
    assert_eq!(settled(&mut editor), [("audit", 3), ("spare", 0)]);
}

#[test]
fn a_refused_connection_says_why_and_changes_nothing() {
    let mut editor = open(&format!("{SHOP}\npublish \"\" spare"));
    for (from, to, why) in [
        (queue("audit"), queue("spare"), "starts at an exchange"),
        (exchange("orders"), exchange(""), "default exchange"),
        (exchange(""), queue("audit"), "default exchange"),
    ] {
        editor.notice = None;
        drag_handle(&mut editor, &from, &to);
        assert!(complaint(&editor).contains(why), "{}", complaint(&editor));
    }
    assert!(!editor.can(&actions::UNDO));
}

#[test]
fn a_refused_name_says_why_and_keeps_the_field_open() {
    let mut editor = open(SHOP);
    editor.select([Item::Node(queue("audit"))]);
    editor.key("F2", true);
    for (name, why) in [
        ("spare", "Another queue"),
        (" ", "needs a name"),
        ("amq.mine", "belong to the broker"),
        (&"订".repeat(86), "258 bytes"),
    ] {
        enter(&mut editor, name);
        let error = editor.inline().unwrap().error.clone().unwrap();
        assert!(error.contains(why), "{error}");
    }
    assert!(!editor.can(&actions::UNDO));
}

#[test]
fn a_refused_publish_says_why() {
    let mut editor = open("exchange inner fanout internal");
    editor.send(Rc::new(Message::new("inner", "")));
    assert!(complaint(&editor).contains("is internal"), "{}", complaint(&editor));
}

#[test]
fn escape_abandons_a_move() {
    let mut editor = open(SHOP);
    let from = centre(&editor, &queue("audit"));
    editor.press(mouse(from));
    editor.drag(mouse(from + (0.0, 90.0)));
    assert_ne!(centre(&editor, &queue("audit")), from);
    editor.key("Escape", true);
    editor.release(mouse(from + (0.0, 90.0)));
    assert_eq!(centre(&editor, &queue("audit")), from);
    assert!(!editor.can(&actions::UNDO));
}

#[test]
fn a_node_is_duplicated_and_deleted_with_its_bindings() {
    let mut editor = open(SHOP);
    editor.select([Item::Node(queue("audit"))]);
    editor.run(&actions::DUPLICATE);
    editor.select([Item::Node(queue("audit"))]);
    editor.run(&actions::DELETE);
    assert_eq!(bindings(&editor), ["orders -> audit-2 order.#"]);
    publish(&mut editor, "orders", "order");
    assert_eq!(settled(&mut editor), [("audit-2", 1), ("spare", 0)]);
}

#[test]
fn an_unreadable_file_leaves_the_document_and_undo_takes_back_new() {
    let mut editor = open(SHOP);
    let before = editor.document().clone();
    assert!(editor.load("queue").unwrap_err().starts_with("line 1"));
    assert_eq!(*editor.document(), before);
    editor.run(&actions::NEW);
    assert!(editor.scene().nodes.is_empty());
    editor.run(&actions::UNDO);
    assert_eq!(*editor.document(), before);
}

#[test]
fn the_example_starts_with_a_message_that_reaches_some_queues_and_not_others() {
    let mut editor = Editor::new(Editor::example());
    editor.demonstrate();
    assert_eq!(editor.playback.dots().count(), 1);
    let counts = settled(&mut editor);
    assert!(counts.iter().any(|it| it.1 == 1) && counts.iter().any(|it| it.1 == 0), "{counts:?}");
}

#[test]
fn a_new_client_says_how_it_is_connected() {
    for (kind, advice) in [(Kind::Producer, "to an exchange"), (Kind::Consumer, "Select a queue")] {
        let mut editor = Editor::new(Editor::example());
        assert_eq!(editor.next_step(), None);
        editor.add(kind, None);
        assert!(editor.next_step().unwrap().1.contains(advice));
    }
}

#[test]
fn going_to_a_node_at_the_edge_moves_the_view_no_more_than_it_must() {
    let mut editor = Editor::new(Editor::example());
    let id = hoplab::topology::NodeId::new(Kind::Exchange, "orders");
    let area = editor.scene().nodes[&id].area;
    editor.viewport.pan((-editor.viewport.to_screen(area.center()).x, 0.0).into());
    editor.go_to(hoplab::editor::Item::Node(id));
    assert!((editor.viewport.visible().x0 - area.x0).abs() < 1.0);
}
