//! Compare, with the engine's part run in place.

use crate::support::user::{User, open, rows};
use crate::support::{for_seeds, topology};
use hoplab::document::Document;
use hoplab::editor::actions::ACTIONS;
use hoplab::editor::{Action, CompareMsg, DocumentMsg, Editor, Effect, Tab};
use hoplab::form::{Content, Row};
use hoplab::formats::definitions;
use hoplab::player::Model;
use hoplab::scene::Item;
use hoplab::topology::{Kind, NodeId};
use std::rc::Rc;

const OLD: &str = "exchange orders topic\nqueue audit\nqueue stats\nqueue gone\n\
    bind orders -> audit order.#\nbind orders -> stats #\nbind orders -> gone refund";
const NEW: &str = "exchange orders topic\nqueue audit\nqueue stats x-max-length=5\nqueue fresh\n\
    bind orders -> audit order.*\nbind orders -> stats #\nbind orders -> fresh refund";

fn run_jobs(editor: &mut Editor, effects: Vec<Effect>) {
    for effect in effects {
        if let Effect::RunJob { ticket, job } = effect {
            editor
                .send(hoplab::editor::Msg::answer(ticket, job.run().map_err(|it| it.to_string())));
        }
    }
}

fn compare(editor: &mut Editor, old: &str) {
    editor.send(Action::Compare);
    let effects = editor.open_file("old.hoplab", old).unwrap();
    run_jobs(editor, effects);
}

fn catch_up(editor: &mut Editor) {
    assert!(editor.comparison().is_behind(editor.context()));
    let effects = editor.send(CompareMsg::Ask);
    run_jobs(editor, effects);
}

fn said(editor: &Editor) -> String {
    let lines = rows(editor.sections(Tab::Compare)).filter_map(|row| match row {
        Row::Card(card) => Some(format!("{} {}: {}", card.mark, card.title, card.text)),
        Row::Content(Content::Text(text)) => Some(text),
        _ => None,
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn marks(editor: &Editor) -> Vec<String> {
    let marks = editor.comparison().marks.iter().map(|(item, (_, sign, _))| {
        assert!(editor.scene().has(item), "{item:?} is not drawn");
        match item {
            Item::Binding(it) => format!("{sign} {} {}", it.destination.name(), it.key),
            _ => format!("{sign} {}", item.node().unwrap().name),
        }
    });
    marks.collect()
}

fn queue(name: &str) -> Item {
    Item::Node(NodeId::new(Kind::Queue, name))
}

#[test]
fn routes_come_first_and_each_part_is_marked() {
    let mut editor = open(NEW);
    let document = editor.document().clone();
    compare(&mut editor, OLD);
    let text = said(&editor);
    assert!(text.starts_with("2 routes lost, 1 gained."), "{text}");
    assert!(text.lines().nth(1).unwrap().starts_with("− orders → audit"), "{text}");
    assert!(text.contains("Before: audit and stats.\nNow: stats."), "{text}");
    let expected = [
        "+ fresh",
        "+ audit order.*",
        "+ fresh refund",
        "Δ stats",
        "− gone",
        "− audit order.#",
        "− gone refund",
    ];
    assert_eq!(marks(&editor), expected);

    editor.press(Tab::Compare, "Publish the example");
    editor.settle();
    assert_eq!(editor.tab(), Tab::Compare);
    assert_eq!(
        editor.playback().broker().queue("stats").map(|it| it.in_delivery_order().count()),
        Some(1)
    );

    let view = editor.player().view();
    let picture = hoplab::scene::Sketch::new(editor.vhost(), &view).finish();
    assert!(!picture.has(&queue("gone")), "an export has no removed part");
    editor.press(Tab::Compare, "Stop comparing");
    assert!(!editor.scene().has(&queue("gone")) && marks(&editor).is_empty());
    assert!(Rc::ptr_eq(editor.document(), &document) && !editor.tabs().contains(&Tab::Compare));
}

#[test]
fn it_follows_edits_and_a_deleted_node_keeps_its_place() {
    let mut editor = open(OLD);
    let effects = editor.send(CompareMsg::With("it".into(), None));
    run_jobs(&mut editor, effects);
    assert_eq!(said(&editor), "No difference.");

    let place = editor.scene().area_of(&queue("gone")).unwrap().center();
    editor.select([queue("gone")]);
    editor.send(Action::Delete);
    catch_up(&mut editor);
    assert_eq!(marks(&editor), ["− gone", "− gone refund"]);
    assert_eq!(editor.scene().area_of(&queue("gone")).unwrap().center(), place);

    editor.undo();
    catch_up(&mut editor);
    assert_eq!((said(&editor), marks(&editor)), ("No difference.".into(), vec![]));
}

#[test]
fn an_answer_that_is_overtaken_is_dropped_and_another_diagram_ends_it() {
    let mut editor = open(NEW);
    let late = editor.send(CompareMsg::With("a".into(), Some(OLD.into())));
    compare(&mut editor, NEW);
    run_jobs(&mut editor, late);
    assert_eq!(said(&editor), "No difference.");

    let late = editor.send(CompareMsg::With("a".into(), Some(OLD.into())));
    editor.send(DocumentMsg::OpenBlank);
    run_jobs(&mut editor, late);
    assert!(!editor.comparison().is_open() && editor.scene().nodes.is_empty());
    assert_eq!(editor.tab(), Tab::Why);
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let mut editor = open(NEW);
    editor.send(Action::Compare);
    let cause = editor.open_file("q.yaml", "apiVersion: v1").unwrap_err();
    assert!(cause.starts_with("q.yaml was not compared: this is a file for Kubernetes"), "{cause}");
    assert!(!editor.comparison().is_open());
}

#[test]
fn vhosts_are_matched_by_name_unless_each_has_but_one() {
    let mut editor = open(&format!("vhost shop\n{OLD}"));
    compare(&mut editor, OLD);
    assert_eq!(said(&editor), "No difference. Its vhost “/” is compared with “shop”.");
    compare(&mut editor, &format!("vhost shop\n{OLD}\nvhost other\nqueue q"));
    assert_eq!(said(&editor), "No difference. Other vhosts that differ: “other”.");
}

#[test]
fn any_two_diagrams_are_marked_whole() {
    for_seeds(40, |rng| {
        let [old, new] = [(); 2]
            .map(|()| Document { vhosts: vec![Rc::new(topology(rng))], ..Document::default() });
        let mut editor = open(&definitions::write(&new).to_string());
        compare(&mut editor, &definitions::write(&old).to_string());
        assert!(!marks(&editor).is_empty() && !said(&editor).contains("could not be compared"));
    });
}

#[test]
fn nothing_that_is_done_to_a_removed_part_breaks_the_editor() {
    let old = format!(
        "{OLD}\nexchange x headers\nbind x -> gone a=1\nproducer p -> orders\nconsumer c gone\nstomp s\n\
        shovel v src-queue=gone dest-queue=audit"
    );
    let mut first = open(NEW);
    compare(&mut first, &old);
    for item in first.scene().items() {
        let mut editor = open(NEW);
        for (action, ..) in ACTIONS {
            if !editor.comparison().is_open() || !editor.scene().contains(&item) {
                editor = open(NEW);
                compare(&mut editor, &old);
            }
            editor.select([item.clone()]);
            assert!(!editor.sections(Tab::Inspect).is_empty());
            _ = editor.try_send(action);
            editor.tick(50.0);
        }
    }
}
