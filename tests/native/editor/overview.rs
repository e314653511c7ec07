//! The Overview tab.

use crate::support::user::{self, User, open};
use crate::support::{self, for_seeds};
use hoplab::document::Document;
use hoplab::editor::{Action, Editor, Msg, OverviewMsg, PanelMsg, Tab};
use hoplab::form::Button;
use hoplab::player::{BarField, ComposerMsg, DiagramMsg, Model, SuggestionsMsg};
use hoplab::scene::Item;
use hoplab::topology::{Kind, NodeId};
use kurbo::Size;
use std::rc::Rc;

const TICKETS: &str = "exchange venues direct\nexchange payments topic alternate-exchange=dead
exchange dead fanout\nqueue seats x-dead-letter-exchange=dead\nqueue mail x-dead-letter-exchange=dead
queue tickets\nqueue parked\nqueue jobs\nbind venues -> seats opened\nbind dead -> parked
bind payments -> tickets payment.taken\nbind payments -> mail payment.*";

fn imported(text: &str) -> Editor {
    let mut editor = open("");
    editor.open_file("file", text).unwrap();
    editor.analyse();
    editor
}

fn links(editor: &Editor, title: &str) -> Vec<Button<Msg>> {
    let mut sections = editor.sections(Tab::Overview);
    sections.retain(|section| section.title == title);
    user::buttons(sections)
}

fn lines(editor: &Editor, title: &str) -> Vec<String> {
    let line = |link: &Button<Msg>| format!("{} | {}", link.label, link.aside);
    links(editor, title).iter().map(line).collect()
}

#[test]
fn only_an_import_or_a_large_diagram_has_the_tab_and_opens_on_it() {
    let small = open(TICKETS);
    assert_eq!((small.tab(), small.tabs().len()), (Tab::Why, 5));
    assert!(!small.can(Action::Overview));
    let large: String = (0..13).map(|at| format!("queue q{at}\n")).collect();
    for mut editor in [imported("queue a"), open(&large)] {
        assert_eq!((editor.tab(), editor.tabs()[0]), (Tab::Overview, Tab::Overview));
        editor.send(Action::New);
        assert_eq!((editor.tab(), editor.tabs().len()), (Tab::Why, 5));
    }
}

#[test]
fn on_a_phone_the_notice_leads_to_it() {
    let mut editor = open("");
    editor.send(DiagramMsg::Resize(Size::new(390.0, 600.0)));
    editor.open_file("file", TICKETS).unwrap();
    assert!(editor.offers().contains(&Action::Overview));
    editor.send(Action::Overview);
    assert!(editor.player().chrome().is_panel_open() && editor.notice().is_none());
}

#[test]
fn it_says_where_messages_enter_and_fail_into_and_what_to_try() {
    let mut editor = imported(TICKETS);
    assert_eq!(editor.sections(Tab::Overview)[0].title, "3 exchanges, 5 queues, 4 bindings");
    assert_eq!(
        lines(&editor, "Messages enter at"),
        ["payments | 3 queues", "venues | 1 queue", "(default) | 1 queue"]
    );
    assert_eq!(lines(&editor, "And fail into"), ["dead | from 2 queues and 1 exchange"]);
    assert_eq!(
        lines(&editor, "Try a key"),
        [
            "payment.taken | payments → 2 queues",
            "opened | venues → seats",
            "payment.x | payments → mail",
            "(empty key) | payments → parked",
            "More keys | "
        ]
    );
    editor.press(Tab::Overview, "More keys");
    assert_eq!(lines(&editor, "Try a key")[4..], ["jobs | to the queue of that name"]);
}

#[test]
fn one_press_publishes_a_key_and_the_tab_stays() {
    let mut editor = imported(TICKETS);
    editor.send(DiagramMsg::Focus(NodeId::new(Kind::Queue, "tickets")));
    editor.press(Tab::Overview, "opened");
    editor.settle();
    assert_eq!((editor.playback().shown().ready("seats"), editor.tab()), (1, Tab::Overview));
    assert_eq!(editor.player().diagram().focus(), None, "it hid the message's way");
    editor.press(Tab::Overview, "payments");
    assert_eq!(editor.player().forecast().1, "reaches 2 of 5 queues");
}

#[test]
fn every_key_to_try_reaches_a_queue() {
    let tried = std::cell::Cell::new(0);
    for_seeds(40, |rng| {
        let vhosts = vec![Rc::new(support::topology(rng))];
        let document = Document { vhosts, ..Document::default() };
        let editor = imported(&hoplab::formats::definitions::write(&document).to_string());
        for link in links(&editor, "Try a key") {
            if let Msg::Overview(OverviewMsg::Try(message)) = link.msg {
                assert!(!editor.playback().broker().preview(&message).unwrap().queues.is_empty());
                tried.set(tried.get() + 1);
            }
        }
    });
    assert!(tried.get() > 40);
}

#[test]
fn it_names_the_problems_and_follows_an_edit() {
    let mut editor = imported("exchange x direct\nqueue billing\nbind x -> biling k");
    assert_eq!(lines(&editor, "Look at"), ["dangling-binding | 1 error"]);
    editor.rename(&NodeId::new(Kind::Queue, "billing"), "biling");
    assert_eq!(lines(&editor, "Try a key")[0], "billing | to the queue of that name", "not yet");
    editor.analyse();
    assert!(links(&editor, "Look at").is_empty());
    assert_eq!(lines(&editor, "Try a key"), ["k | x → biling"]);
}

#[test]
fn the_outline_stays_short_and_finds_by_name_or_key() {
    let queues = (0..2000).map(|at| format!("\nqueue q{at}\nbind hub -> q{at} key.{at}.*"));
    let mut editor = imported(&format!("exchange hub topic{}", queues.collect::<String>()));
    assert!(user::buttons(editor.sections(Tab::Overview)).len() < 60);

    editor.send(OverviewMsg::Filter("Q1999".into()));
    assert_eq!(lines(&editor, "1 result"), ["q1999 | queue"]);
    let subject = editor.panel_subject();
    editor.press(Tab::Overview, "q1999");
    assert_eq!(editor.canvas().selection().node(), Some(&NodeId::new(Kind::Queue, "q1999")));
    assert_eq!((editor.tab(), editor.panel_subject()), (Tab::Overview, subject));

    editor.send(OverviewMsg::Filter("key.7.late".into()));
    assert_eq!(lines(&editor, "1 result"), ["key.7.* | hub → q7"]);
    editor.send(OverviewMsg::Filter("q1".into()));
    editor.press(Tab::Overview, "Show more (1081 left)");
    assert_eq!(links(&editor, "1111 results").len(), 121);
}

#[test]
fn it_has_the_notes_of_the_import_and_the_notice_is_one_line() {
    let mut editor = imported(
        r#"{"rabbit_version": "4.2.5", "global_parameters": [{"name": "a", "value": 1}],
        "vhosts": [{"name": "/"}], "queues": [{"name": "q", "vhost": "/", "durable": true, "auto_delete": false}]}"#,
    );
    assert_eq!(editor.notice().unwrap().text, "Opened file: 0 exchanges, 1 queue, 0 bindings.");
    editor.send(Msg::from(Action::New).then(Action::Back).then(PanelMsg::Show(Tab::Overview)));
    let notes = user::notes(editor.sections(Tab::Overview));
    assert!(notes.contains(&"Left out: 1 global parameter.".into()), "{notes:?}");
}

/// Twenty teams, each with an exchange and five queues.
fn teams() -> Editor {
    let mut text = String::new();
    for team in 'a'..='t' {
        text += &format!("exchange team-{team}.in direct\n");
        for at in 0..5 {
            let queue = format!("team-{team}.q{at}");
            text += &format!("queue {queue}\nbind team-{team}.in -> {queue} {team}{at}\n");
        }
    }
    imported(&text)
}

#[test]
fn the_outline_opens_and_closes_groups_with_the_canvas() {
    let mut editor = teams();
    let queue = Item::Node(NodeId::new(Kind::Queue, "team-b.q0"));
    assert_eq!(lines(&editor, "Outline")[..2], ["team-a.* | 6", "team-b.* | 6"]);
    assert!(!editor.player().scene().contains(&queue));
    editor.press(Tab::Overview, "team-b.*");
    assert_eq!(lines(&editor, "Outline")[2..4], ["team-b.in | direct", "team-b.q0 | queue"]);
    assert!(editor.player().scene().contains(&queue));
    editor.press(Tab::Overview, "Open all groups");
    assert_eq!(links(&editor, "Outline").len(), 20 * 7);
    editor.press(Tab::Overview, "Close all");
    assert_eq!(links(&editor, "Outline").len(), 20);
}

#[test]
fn a_node_in_a_closed_group_can_be_jumped_to_and_published_to() {
    let mut editor = teams();
    editor.send(SuggestionsMsg::Type(BarField::Exchange, "k.in".into()));
    editor.send(SuggestionsMsg::Choose(0));
    editor.send(ComposerMsg::PublishDraft);
    editor.settle();
    assert_eq!(editor.playback().shown().ready("team-k.q0"), 1);

    editor.send(Msg::from(Action::Overview).then(OverviewMsg::Filter("c.q3".into())));
    editor.press(Tab::Overview, "team-c.q3");
    let queue = Item::Node(NodeId::new(Kind::Queue, "team-c.q3"));
    assert!(editor.player().scene().contains(&queue));
    assert_eq!(editor.canvas().selection().only(), Some(&queue));
}

#[test]
fn the_outline_follows_an_edit_and_a_focus() {
    let mut editor = imported("exchange x fanout\nqueue a\nqueue b\nbind x -> b");
    editor.rename(&NodeId::new(Kind::Queue, "a"), "Z");
    editor.analyse();
    assert_eq!(lines(&editor, "Outline"), ["x | fanout", "b | queue", "Z | queue"]);
    editor.send(DiagramMsg::Focus(NodeId::new(Kind::Queue, "Z")));
    assert_eq!(lines(&editor, "Outline")[1..], ["Z | queue", "x | fanout", "b | queue"]);
}

#[test]
fn problems_are_offered_for_a_ghost_in_a_closed_group() {
    let editor = imported("exchange x fanout\nbind x -> ghost\ngroup All x ghost closed");
    assert!(editor.offers().contains(&Action::Problems));
}

#[test]
fn a_warning_leads_the_overview_and_is_in_the_notice_only_on_a_phone() {
    let file = include_str!("../../formats/definitions/hand-written.json");
    let mut editor = imported(file);
    assert_eq!(editor.sections(Tab::Overview)[1].title, "When the file was opened");
    assert_eq!(editor.notice().unwrap().text.lines().count(), 1);
    editor.send(DiagramMsg::Resize(Size::new(390.0, 600.0)));
    editor.open_file("again", file).unwrap();
    assert!(editor.notice().unwrap().text.lines().count() > 1);
}
