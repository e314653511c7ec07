//! A user who does anything at any moment, even in the middle of a drag.

use crate::playback::properties::{come_to_rest, system};
use crate::support::{self, for_seeds, pick};
use fastrand::Rng;
use hoplab::document::Document;
use hoplab::editor::Tab;
use hoplab::editor::form::{Button, Control, Field, Row};
use hoplab::editor::{Editor, Pointer, actions};
use hoplab::formats::text;
use hoplab::formats::{definitions, read_document};
use hoplab::topology::Value;
use hoplab::topology::{ExchangeType, Kind};
use kurbo::Point;
use std::rc::Rc;

const TYPED: [&str; 9] = ["", "#", "a=1", "audit", "orders", "订单", "amq.topic", "amq.x", "a\nb"];

fn pointer(rng: &mut Rng, editor: &Editor) -> Pointer {
    let scene = editor.scene();
    let nodes = scene.nodes.values().flat_map(|node| {
        [node.area.center(), node.handle(hoplab::editor::Way::Onward).unwrap_or_default()]
    });
    let labels = scene.edges.values().flat_map(|edge| &edge.labels).map(|it| it.area.center());
    let targets: Vec<_> = nodes.chain(labels).map(|it| editor.viewport.to_screen(it)).collect();
    let anywhere = Point::new(rng.f64() * 1100.0 - 50.0, rng.f64() * 700.0 - 30.0);
    let at = rng.choice(targets).filter(|_| rng.usize(..4) > 0).unwrap_or(anywhere);
    let is_touch = rng.usize(..5) == 0;
    let id = if is_touch { rng.i32(1..3) } else { 0 };
    Pointer { id, at, is_touch, extends: rng.usize(..6) == 0, time: rng.f64() * 1000.0 }
}

fn value_for(rng: &mut Rng, field: &Field) -> Value {
    match &field.control {
        Control::Number(_, range) => pick(
            rng,
            &[
                Value::Null,
                (*range.start()).into(),
                (*range.end()).into(),
                3.clamp(*range.start(), *range.end()).into(),
            ],
        ),
        Control::Toggle => rng.bool().into(),
        Control::Choice(choices) => rng.choice(choices).map_or("", |it| &it.0).into(),
        Control::Table => (&support::table(rng)).into(),
        Control::Text(_) | Control::Lines | Control::Code => pick(rng, &TYPED).into(),
    }
}

/// Presses a button or fills a field of the open dialog, or else of a tab.
fn use_panel(rng: &mut Rng, editor: &mut Editor) {
    let tab = pick(rng, &[Tab::Inspect, Tab::Inspect, Tab::Inspect, Tab::Why, Tab::Problems]);
    editor.abandon_gesture();
    (0..50).take_while(|_| editor.analyse()).count();
    let sections = match (editor.dialog(), tab) {
        (Some((_, sections)), _) => sections,
        (_, Tab::Why) => editor.why(),
        (_, Tab::Problems) => editor.problem_sections(),
        _ => editor.inspector(),
    };
    let (mut fields, mut buttons) = (Vec::new(), Vec::<Button>::new());
    for row in sections.into_iter().flat_map(|it| it.rows) {
        match row {
            Row::Field(field) => fields.push(field),
            Row::Buttons(more) | Row::Links(more) => buttons.extend(more),
            Row::Card(card) => buttons.extend(card.buttons),
            Row::Messages(cards) => buttons.extend(cards.into_iter().flat_map(|it| it.buttons)),
            _ => {}
        }
    }
    match (rng.choice(&fields), rng.choice(&buttons)) {
        (Some(field), _) if rng.bool() => editor.set_field(field, value_for(rng, field)),
        (_, Some(button)) => (button.deed)(editor),
        _ => editor.popup = None,
    }
}

/// Opens a file of either form, now and then one that is cut off.
fn import(rng: &mut Rng, editor: &mut Editor) {
    let document = Document { vhosts: vec![Rc::new(system(rng))], ..Document::default() };
    let source =
        if rng.bool() { definitions::write(&document).to_string() } else { text::write(&document) };
    let length = if rng.usize(..4) == 0 { rng.usize(..=source.len()) } else { source.len() };
    let before = editor.document().clone();
    if editor.open_file("monkey", &source[..source.floor_char_boundary(length)]).is_err() {
        assert_eq!(editor.document(), &before);
    }
}

fn act(rng: &mut Rng, editor: &mut Editor) {
    // Nothing else can be reached without the field losing the focus.
    if let Some(number) = editor.inline().map(|inline| inline.number) {
        match rng.usize(..6) {
            0 => editor.cancel_inline(),
            1 => editor.set_inline_type(pick(rng, &ExchangeType::BUILT_IN)),
            _ => editor.finish_inline(number, pick(rng, &TYPED), rng.bool()),
        }
        return;
    }
    let (first, second) = (pointer(rng, editor), pointer(rng, editor));
    match rng.usize(..27) {
        0..5 => {
            editor.press(first);
            editor.release(Pointer { at: pick(rng, &[first.at, second.at]), ..first });
        }
        5 => {
            editor.press(first);
            editor.drag(Pointer { at: second.at, ..first });
        }
        6 => editor.release(first),
        7 => editor.press_palette(pick(rng, &[Kind::Exchange, Kind::Queue]), first),
        8..11 => {
            let modifier = pick(rng, &["", "", "Shift+", "Alt+"]);
            let arrow = pick(rng, &["Left", "Right", "Up", "Down"]);
            editor.key(&format!("{modifier}Arrow{arrow}"), true);
        }
        11 => _ = editor.key(pick(rng, &["Enter", "Escape", "Delete", "b"]), true),
        12 => _ = editor.tick(rng.f64() * 250.0),
        13 => {
            editor.aim_at(&pick(rng, &editor.exchange_choices()).0);
            editor.change_draft(|draft| draft.routing_key = pick(rng, &TYPED).into());
            editor.publish_draft();
        }
        14 if rng.usize(..4) == 0 => {
            editor.run(pick(
                rng,
                &[&actions::NEW, &actions::EXAMPLE, &actions::RESET, &actions::RESTART],
            ));
        }
        15 if rng.usize(..4) == 0 => import(rng, editor),
        16..22 => use_panel(rng, editor),
        _ => _ = editor.key(actions::ACTIONS[rng.usize(..actions::ACTIONS.len())].keys[0], true),
    }
}

fn check(editor: &Editor) {
    let scene = editor.scene();
    let undrawn = editor.vhost().nodes().filter(|node| !scene.nodes.contains_key(node));
    assert!(undrawn.count() <= editor.focus().map_or(0, |(_, hidden)| hidden));
    assert!(scene.nodes.values().all(|node| node.area.is_finite()));
    for edge in scene.edges.values() {
        assert!(edge.curve.parts.iter().all(|part| part.is_finite()), "{edge:?}");
        assert!([&edge.id.from, &edge.id.to].iter().all(|end| scene.nodes.contains_key(*end)));
    }
    assert!(editor.selection().iter().all(|item| scene.area_of(item).is_some()));
}

/// A built-in exchange gets a place when it first appears, which is no step to undo.
fn without_built_in_places(document: &Document) -> Document {
    let mut document = document.clone();
    for vhost in document.vhosts.iter_mut().map(Rc::make_mut) {
        Rc::make_mut(&mut vhost.places).retain(|node, _| !node.is_predeclared());
    }
    document
}

#[test]
fn whatever_is_done_can_be_saved_undone_and_redone() {
    for_seeds(100, romp);
}

#[test]
fn a_redo_puts_a_node_that_was_a_ghost_back_in_its_place() {
    romp(&mut Rng::with_seed(1475));
}

fn romp(rng: &mut Rng) {
    let mut editor = Editor::new(Editor::example());
    let first = without_built_in_places(editor.document());
    for _ in 0..200 {
        act(rng, &mut editor);
        editor.catch_up();
        check(&editor);
    }
    // A node that is added during a focus gets its position when that ends.
    editor.run(&actions::SHOW_ALL);
    let last = editor.document().clone();
    assert_eq!(read_document(&definitions::write(&last).to_string()).as_ref(), Ok(&*last));

    let running = editor.vhost().clone();
    come_to_rest(&mut editor.playback);
    for (queue, shown) in editor.counts() {
        assert_eq!(shown, editor.playback.broker().queue(queue).unwrap().ready.len());
    }
    editor.playback.sync(running);

    let mut steps = 0;
    while editor.can(&actions::UNDO) {
        editor.run(&actions::UNDO);
        steps += 1;
    }
    assert_eq!(without_built_in_places(editor.document()), first);
    (0..steps).for_each(|_| editor.run(&actions::REDO));
    assert_eq!(without_built_in_places(editor.document()), without_built_in_places(&last));
}
