//! What the editor says, and when it stops saying it.

use crate::support::user::{User, open};
use hoplab::editor::{Action, Editor, Effect, Tab};
use hoplab::form::Row;
use hoplab::player::{ComposerMsg, Model};
use hoplab::scene::Item;
use hoplab::topology::Kind;

const SHOP: &str = "exchange orders topic\nqueue q\nbind orders -> q order.#\npublish orders lost";

#[test]
fn a_notice_goes_with_its_cause() {
    let changes: [fn(&mut Editor); 3] = [
        |editor| editor.type_key("order.paid"),
        |editor| editor.rename(&Kind::Queue.named(&"q".into()), "other"),
        |editor| _ = editor.send(Action::Reset),
    ];
    for change in changes {
        let mut editor = open(SHOP);
        editor.send(ComposerMsg::PublishDraft);
        editor.settle();
        assert!(editor.notice().is_some());
        change(&mut editor);
        assert!(editor.notice().is_none());
    }
}

#[test]
fn a_pause_is_told_of_and_ends_with_its_diagram() {
    let mut editor = open(SHOP);
    editor.send(Action::Pause);
    editor.send(ComposerMsg::PublishDraft);
    assert_eq!(editor.notice().unwrap().text, "The clock is paused. Press Play or Step.");
    editor.send(Action::Step);
    assert!(editor.notice().is_none_or(|it| !it.text.contains("paused")));
    editor.send(Action::New);
    assert!(!editor.playback().clock.is_paused());
}

#[test]
fn a_pasted_link_is_opened_and_a_comment_in_json_is_named() {
    let mut editor = open(SHOP);
    for fragment in ["v=1&doc=abc", "example=retry"] {
        let effects = editor.open_file("Pasted text", &format!(" https://a.example/#{fragment}\n"));
        assert!(matches!(&effects.unwrap()[..], [Effect::OpenLink(asked)] if asked == fragment));
    }
    for json in ["{\n  // é\n}", "{\"a\": [\n  /* é */]}", "{}\n  # é"] {
        let error = editor.open_file("a.json", json).unwrap_err();
        assert!(error.contains("line 2, column 3: JSON allows no comments"), "{error}");
    }
}

#[test]
fn a_miss_that_shares_no_word_with_the_key_comes_last() {
    let mut editor =
        open("exchange x topic\nqueue q\nbind x -> q #.eu\nbind x -> q order.*.success");
    editor.type_key("order.success");
    let cards = editor.sections(Tab::Why).into_iter().flat_map(|it| it.rows);
    let titles =
        cards.filter_map(|row| if let Row::Card(it) = row { Some(it.title) } else { None });
    assert_eq!(titles.collect::<Vec<_>>(), ["order.*.success", "#.eu"]);
}

#[test]
fn inspect_leads_with_what_was_asked_for() {
    let mut editor = open(SHOP);
    let titles = |editor: &Editor| -> Vec<_> {
        editor.sections(Tab::Inspect).into_iter().map(|it| it.title).take(2).collect()
    };
    editor.select([Item::Node(Kind::Queue.named(&"q".into()))]);
    assert_eq!(titles(&editor), ["Queue", "Messages: 0 ready, 0 unacked"]);
    editor.send(Action::Policies);
    assert_eq!(titles(&editor), ["Policies", "Diagram"]);
    assert!(editor.player().chrome().is_panel_open());
}

#[test]
fn no_mark_covers_a_neighbour() {
    let workers: String = (0..12).map(|at| format!("consumer c{at} q\n")).collect();
    for text in [format!("queue q\n{workers}"), "queue q\nconsumer a q\nconsumer b q".into()] {
        let editor = open(&text);
        let (scene, zoom) = (editor.scene(), editor.viewport().zoom);
        for (node, progress) in scene.nodes.values().flat_map(|it| [(it, 0.0), (it, 1.0)]) {
            let mark = scene.mark_for(node, hoplab::playback::Fate::Acked, progress, zoom);
            let others = scene.nodes.values().filter(|other| other.id != node.id);
            for other in others {
                assert!(!other.extent().overlaps(mark.area(zoom)), "{mark:?} on {:?}", other.id);
            }
        }
    }
}
