use crate::support::user::{User, open};
use hoplab::document::Document;
use hoplab::editor::{Action, CanvasMsg, DocumentMsg, Editor, Msg, example};
use hoplab::playback::Tone;
use hoplab::player::{ChromeMsg, ComposerMsg, DiagramMsg, Model, Pointer, PointerMsg};
use hoplab::scene::{Item, Port};
use hoplab::topology::{Kind, Message, NodeId};
use kurbo::Point;
use std::rc::Rc;

const SHOP: &str = "exchange orders topic\nqueue audit\nqueue spare\nbind orders -> audit order.#";

fn exchange(name: &str) -> NodeId {
    NodeId::new(Kind::Exchange, name)
}

fn queue(name: &str) -> NodeId {
    NodeId::new(Kind::Queue, name)
}

fn centre(editor: &Editor, node: &NodeId) -> Point {
    editor.viewport().to_screen(editor.scene().nodes[node].area.center())
}

fn handle(editor: &Editor, node: &NodeId) -> Point {
    editor.viewport().to_screen(editor.scene().nodes[node].handle(Port::Onward).unwrap())
}

fn mouse(at: Point) -> Pointer {
    Pointer { at, ..Pointer::default() }
}

fn drag(editor: &mut Editor, from: Point, to: Point) {
    editor.send(PointerMsg::Press(mouse(from)));
    editor.send(PointerMsg::Move(mouse(from.midpoint(to))));
    editor.update(PointerMsg::Release(mouse(to)).into());
}

fn drag_handle(editor: &mut Editor, from: &NodeId, to: &NodeId) {
    drag(editor, handle(editor, from), centre(editor, to));
}

fn bindings(editor: &Editor) -> Vec<String> {
    let bindings = editor.vhost().bindings.iter();
    bindings.map(|it| format!("{} -> {} {}", it.source, it.destination.name(), it.key)).collect()
}

fn publish(editor: &mut Editor, exchange: &str, key: &str) {
    editor.publish(Message::new(exchange, key));
}

/// The counts once all dots have landed, by name.
fn settled(editor: &mut Editor) -> Vec<(&str, usize)> {
    editor.settle();
    assert!(editor.playback().is_at_rest());
    let mut counts: Vec<_> = editor.player().simulation().counts().collect();
    counts.sort();
    counts
}

fn complaint(editor: &Editor) -> &str {
    let notice = editor.notice().expect("the user is told");
    assert_eq!(notice.tone, Tone::Bad);
    &notice.text
}

#[test]
fn dragging_from_a_handle_binds_and_binding_with_its_key_is_one_step_to_undo() {
    let mut editor = open(SHOP);
    drag_handle(&mut editor, &exchange("orders"), &queue("spare"));
    editor.enter("*.paid");
    assert_eq!(bindings(&editor), ["orders -> audit order.#", "orders -> spare *.paid"]);
    editor.send(Action::Undo);
    assert_eq!(bindings(&editor), ["orders -> audit order.#"]);
    assert!(!editor.can(Action::Undo));
    publish(&mut editor, "orders", "order.paid");
    editor.send(Action::Redo);
    publish(&mut editor, "orders", "order.paid");
    assert_eq!(settled(&mut editor), [("audit", 2), ("spare", 1)]);
}

#[test]
fn a_drop_on_empty_canvas_makes_the_queue_and_its_binding() {
    let mut editor = Editor::with_document(Document::default());
    editor.send(CanvasMsg::ClickPalette(Kind::Exchange));
    editor.enter("orders");
    for (pattern, y) in [("order.*.success", -120.0), ("order.#", 0.0), ("#.success", 120.0)] {
        let from = handle(&editor, &exchange("orders"));
        drag(&mut editor, from, from + (170.0, y));
        editor.enter(pattern);
    }
    editor.type_key("order.pay.failed");
    assert_eq!(editor.player().forecast().1, "reaches 1 of 3 queues");
    editor.send(ComposerMsg::PublishDraft);
    assert_eq!(settled(&mut editor), [("queue", 0), ("queue-2", 1), ("queue-3", 0)]);
}

#[test]
fn a_binding_can_be_made_by_keyboard() {
    let mut editor = open("exchange orders topic\nqueue audit\nbind orders -> audit a");
    for key in ["ArrowRight", "b", "Enter"] {
        editor.key(key);
    }
    editor.enter("b");
    for key in ["Escape", "ArrowRight", "b", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter"] {
        editor.key(key);
    }
    editor.enter("c");
    assert_eq!(bindings(&editor)[1..], ["orders -> queue b", "orders -> orders c"]);
}

#[test]
fn renaming_keeps_bindings_references_and_messages() {
    let mut editor = open(&format!("{SHOP}\nexchange front direct alternate-exchange=orders"));
    publish(&mut editor, "front", "order.landed");
    settled(&mut editor);
    publish(&mut editor, "front", "order.flying");
    editor.tick(100.0);
    editor.rename(&queue("audit"), "审计");
    editor.rename(&exchange("orders"), "events");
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
        editor.send(ChromeMsg::DismissNotice);
        drag_handle(&mut editor, &from, &to);
        assert!(complaint(&editor).contains(why), "{}", complaint(&editor));
    }
    assert!(!editor.can(Action::Undo));
}

#[test]
fn a_refused_name_says_why_and_keeps_the_field_open() {
    let mut editor = open(SHOP);
    editor.select([Item::Node(queue("audit"))]);
    editor.key("F2");
    for (name, why) in [
        ("spare", "Another queue"),
        (" ", "needs a name"),
        ("amq.mine", "belong to the broker"),
        (&"订".repeat(86), "258 bytes"),
    ] {
        editor.enter(name);
        let error = editor.canvas().inline().unwrap().error.clone().unwrap();
        assert!(error.contains(why), "{error}");
    }
    assert!(!editor.can(Action::Undo));
}

#[test]
fn a_refused_publish_says_why() {
    let mut editor = open("exchange inner fanout internal");
    editor.update(ComposerMsg::Send(Rc::new(Message::new("inner", ""))).into());
    assert!(complaint(&editor).contains("is internal"), "{}", complaint(&editor));
}

#[test]
fn escape_abandons_a_move() {
    let mut editor = open(SHOP);
    let from = centre(&editor, &queue("audit"));
    editor.send(PointerMsg::Press(mouse(from)));
    editor.send(PointerMsg::Move(mouse(from + (0.0, 90.0))));
    assert_ne!(centre(&editor, &queue("audit")), from);
    editor.key("Escape");
    editor.send(PointerMsg::Release(mouse(from + (0.0, 90.0))));
    assert_eq!(centre(&editor, &queue("audit")), from);
    assert!(!editor.can(Action::Undo));
}

#[test]
fn a_node_is_duplicated_and_deleted_with_its_bindings() {
    let mut editor = open(SHOP);
    editor.select([Item::Node(queue("audit"))]);
    editor.send(Action::Duplicate);
    editor.select([Item::Node(queue("audit"))]);
    editor.send(Action::Delete);
    assert_eq!(bindings(&editor), ["orders -> audit-2 order.#"]);
    publish(&mut editor, "orders", "order");
    assert_eq!(settled(&mut editor), [("audit-2", 1), ("spare", 0)]);
}

#[test]
fn an_unreadable_file_leaves_the_document_and_new_has_a_way_back() {
    let mut editor = open(SHOP);
    let before = editor.document().clone();
    assert!(editor.load("queue").unwrap_err().starts_with("line 1"));
    assert_eq!(*editor.document(), before);
    editor.send(Action::New);
    assert!(editor.scene().nodes.is_empty() && !editor.can(Action::Undo));
    editor.send(Action::Back);
    assert_eq!(*editor.document(), before);
}

#[test]
fn the_example_starts_with_a_message_that_reaches_some_queues_and_not_others() {
    let mut editor = Editor::with_document(example());
    editor.send(DocumentMsg::Demonstrate);
    assert_eq!(editor.playback().dots().count(), 1);
    let counts = settled(&mut editor);
    assert!(counts.iter().any(|it| it.1 == 1) && counts.iter().any(|it| it.1 == 0), "{counts:?}");
}

#[test]
fn a_new_client_says_how_it_is_connected() {
    for (kind, advice) in [(Kind::Producer, "to an exchange"), (Kind::Consumer, "Select a queue")] {
        let mut editor = Editor::with_document(example());
        assert_eq!(editor.canvas().hint(editor.context()), None);
        editor.send(CanvasMsg::Add(kind, None));
        assert!(editor.canvas().hint(editor.context()).unwrap().1.contains(advice));
    }
}

#[test]
fn going_to_a_node_at_the_edge_moves_the_view_no_more_than_it_must() {
    let mut editor = Editor::with_document(example());
    let id = NodeId::new(Kind::Exchange, "orders");
    let area = editor.scene().nodes[&id].area;
    editor.send(DiagramMsg::Pan((-editor.viewport().to_screen(area.center()).x, 0.0).into()));
    editor.send(Msg::go_to(Item::Node(id)));
    assert!((editor.viewport().visible().x0 - area.x0).abs() < 1.0);
}
