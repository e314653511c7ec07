//! Editing among compact nodes, which stand close together.

use super::groups::{group, node, queue, teams};
use crate::support::user::{User, open};
use hoplab::editor::{CanvasMsg, Editor, Msg};
use hoplab::player::{Model, Pointer, PointerMsg};
use hoplab::scene::{Item, Port};
use hoplab::topology::{Kind, Link, NodeId};
use kurbo::{Point, Rect};
use std::fmt::Write;

/// Three exchanges with six queues each, whose dead letters go to a fourth.
fn rows() -> Editor {
    let mut text = String::from("exchange dead fanout\nqueue spare\n");
    for exchange in ["a", "b", "c"] {
        writeln!(text, "exchange {exchange} topic").unwrap();
        for job in 0..6 {
            writeln!(text, "queue {exchange}{job} x-dead-letter-exchange=dead").unwrap();
            writeln!(text, "bind {exchange} -> {exchange}{job} key.{job}").unwrap();
        }
    }
    let editor = open(&text);
    assert!(editor.scene().is_compact() && !editor.player().diagram().overflows());
    editor
}

fn area(editor: &Editor, item: &Item) -> Rect {
    editor.scene().area_of(item).unwrap()
}

fn chip(queue: &str) -> Item {
    Item::Edge(
        Link::DeadLetter
            .between(NodeId::new(Kind::Queue, queue), NodeId::new(Kind::Exchange, "dead")),
    )
}

fn touch(editor: &mut Editor, from: Point, to: Point) {
    let [start, end] = [from, to].map(|at| Pointer {
        at: editor.viewport().to_screen(at),
        is_touch: true,
        ..Pointer::default()
    });
    editor.send(Msg::from(PointerMsg::Press(start)).then(PointerMsg::Release(end)));
}

#[test]
fn a_finger_selects_the_row_or_the_chip_that_it_is_on_and_no_handle_beside_it() {
    let mut editor = rows();
    for job in 0..6 {
        let name = format!("a{job}");
        let row = area(&editor, &queue(&name)).center();
        let start_of_chip = area(&editor, &chip(&name)).origin() + (6.0, 8.0);
        for (at, item) in [(row, queue(&name)), (start_of_chip, chip(&name))] {
            touch(&mut editor, at, at);
            assert_eq!(editor.canvas().selection().only(), Some(&item));
        }
    }
}

#[test]
fn a_finger_draws_a_wire_from_a_row_only_once_its_handle_shows() {
    for (selected, consumers) in [(None, 0), (Some(queue("spare")), 1)] {
        let mut editor = rows();
        editor.select(selected);
        let row = area(&editor, &queue("spare"));
        let beside = Point::new(row.x1 + 4.0, row.center().y);
        let empty = editor.scene().room_near(row.inset(30.0));
        touch(&mut editor, beside, empty);
        assert_eq!(editor.vhost().clients.len(), consumers);
    }
}

#[test]
fn arrows_go_from_a_row_to_its_chip_and_reach_everything() {
    let mut editor = rows();
    editor.select([queue("a2")]);
    editor.key("ArrowRight");
    assert_eq!(editor.canvas().selection().only(), Some(&chip("a2")));

    for mut editor in [editor, open(&teams(6))] {
        let mut reached: Vec<Item> = editor.scene().items().take(1).collect();
        let mut done = 0;
        while let Some(item) = reached.get(done).cloned() {
            for arrow in ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"] {
                editor.select([item.clone()]);
                editor.key(arrow);
                let next = editor.canvas().selection().only().unwrap();
                if !reached.contains(next) {
                    reached.push(next.clone());
                }
            }
            done += 1;
        }
        assert_eq!(editor.scene().items().find(|item| !reached.contains(item)), None);
    }
}

#[test]
fn undo_puts_a_renamed_or_deleted_node_back_where_it_stood() {
    let mut editor = rows();
    let before = area(&editor, &queue("b3"));
    editor.rename(&NodeId::new(Kind::Queue, "b3"), "b9");
    editor.undo();
    assert_eq!(area(&editor, &queue("b3")), before);
    editor.select([queue("b3")]);
    editor.key("Delete");
    editor.undo();
    assert_eq!(area(&editor, &queue("b3")), before);
}

#[test]
fn a_new_binding_leaves_a_diagram_whole_on_screen() {
    for exchange in ["a", "b", "c"] {
        let mut editor = rows();
        let (from, to) = (NodeId::new(Kind::Exchange, exchange), NodeId::new(Kind::Queue, "spare"));
        editor.send(CanvasMsg::Connect { from, to, port: Port::Onward });
        editor.enter("a.key.that.needs.some.room");
        assert!(!editor.player().diagram().overflows());
        assert!(editor.scene().contains(&node(Kind::Exchange, exchange)));
    }
}

#[test]
fn among_placed_groups_one_opens_where_it_stood_and_covers_no_other() {
    let mut editor = open(&teams(6));
    editor.select([group("team1.*")]);
    editor.key("Shift+ArrowDown");
    let before = editor.document().clone();
    let closed = area(&editor, &group("team1.*"));
    editor.key("z");

    let frame = editor.scene().nodes[&NodeId::new(Kind::Group, "team1.*")].frame.unwrap();
    assert!((frame.y0 - closed.y0).abs() < 2.0, "{frame:?} {closed:?}");
    for other in editor.scene().groups.iter().filter(|it| it.is_closed) {
        assert!(!frame.overlaps(area(&editor, &group(&other.name))));
    }
    // It is taller than the view, which shows its start.
    assert!(editor.viewport().visible().contains(area(&editor, &group("team1.*")).center()));
    editor.undo();
    assert_eq!(*editor.document(), before);
    assert_eq!(area(&editor, &group("team1.*")), closed);
}
