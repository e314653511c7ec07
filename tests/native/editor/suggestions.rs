//! What the publish bar starts with, and the lists that open over it.

use crate::support::user::{User, open};
use hoplab::editor::{Editor, Tab};
use hoplab::playback::Tone;
use hoplab::player::{self, BarField, ComposerMsg, Mode, Model, Options, Player, SuggestionsMsg};

const KEYS: &str = "exchange orders topic\nexchange docs headers\nexchange hub fanout
queue paid\nqueue all\nqueue pdf\nbind orders -> paid order.*.paid\nbind orders -> all order.#
bind orders -> ghost refund\nbind docs -> pdf format=pdf\nbind hub -> orders";

fn imported(text: &str) -> Editor {
    let mut editor = open("");
    editor.open_file("file", text).unwrap();
    editor
}

fn lines(editor: &Editor, field: BarField) -> Vec<String> {
    let Some(list) = editor.player().suggestions().list(field) else { return Vec::new() };
    list.lines.iter().map(|line| format!("{} | {}", line.label, line.aside)).collect()
}

#[test]
fn an_import_and_a_large_diagram_start_on_a_message_that_goes_somewhere() {
    for (text, exchange) in [
        ("exchange idle topic\nexchange x direct\nqueue q\nbind x -> ghost a\nbind x -> q b", "x"),
        (
            "exchange dead fanout\nexchange x topic\nqueue q x-dead-letter-exchange=dead\nqueue p\nbind dead -> p\nbind x -> q a.*",
            "x",
        ),
        ("exchange docs headers\nqueue q\nbind docs -> q format=pdf", "docs"),
        (
            "exchange in direct\nexchange docs headers\nqueue q\nbind in -> docs k\nbind docs -> q a=1",
            "in",
        ),
        ("queue q\nbind amq.topic -> q a.b", "amq.topic"),
        ("queue q", ""),
    ] {
        let idle: String = (0..12).map(|at| format!("\nqueue idle{at}")).collect();
        let large = format!("{text}{idle}");
        let mut player = Player::new(Options { mode: Mode::Compact, ..Options::default() });
        player.update(player::Msg::Load(large.as_str().into()));
        for player in [&player, open(&large).player(), imported(text).player()] {
            assert_eq!((player.forecast().0, &*player.draft().exchange), (Tone::Good, exchange));
        }
    }
}

#[test]
fn nothing_is_red_until_a_key_is_tried() {
    let mut editor = open("exchange x topic\nqueue q\nbind x -> q a");
    assert_eq!(editor.player().forecast(), (Tone::Plain, "type a key".into()));
    assert_eq!(editor.player().why().in_brief().0, Tone::Plain);
    assert_eq!(editor.sections(Tab::Why).len(), 1);
    editor.send(ComposerMsg::PublishDraft);
    assert_eq!(editor.player().forecast(), (Tone::Warning, "reaches no queue".into()));
}

#[test]
fn the_key_field_suggests_keys_that_reach_a_queue() {
    let mut editor = open(KEYS);
    for exchange in ["orders", "hub"] {
        editor.send(ComposerMsg::AimAt(exchange.into()));
        editor.send(SuggestionsMsg::Type(BarField::Key, String::new()));
        assert_eq!(lines(&editor, BarField::Key), ["order.x.paid | 2 queues", "order.x | all"]);
    }
    editor.send(SuggestionsMsg::Type(BarField::Key, "PAID".into()));
    assert_eq!(editor.player().suggestions().list(BarField::Key).unwrap().active, None);
    editor.send(SuggestionsMsg::Choose(0));
    assert_eq!(&*editor.player().draft().routing_key, "order.x.paid");
    editor.send(SuggestionsMsg::Type(BarField::Key, "mine".into()));
    assert!(lines(&editor, BarField::Key).is_empty());
}

#[test]
fn the_headers_of_a_suggestion_go_with_it_and_the_users_own_stay() {
    let mut editor = imported(KEYS);
    assert_eq!(editor.player().draft().headers.text("format"), Some("pdf"));
    let mut draft = (**editor.player().draft()).clone();
    draft.headers.insert("mine", "1");
    editor.send(ComposerMsg::SetDraft(draft));
    editor.send(ComposerMsg::AimAt("orders".into()));
    editor.send(SuggestionsMsg::Move { field: BarField::Key, is_down: true });
    editor.send(SuggestionsMsg::Choose(0));
    let names: Vec<_> = editor.player().draft().headers.iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["mine"]);
}

#[test]
fn an_exchange_is_found_by_typing_and_a_name_that_fits_none_changes_nothing() {
    let many: String = (0..30).rev().map(|at| format!("exchange eu.x{at} topic\n")).collect();
    let mut editor = open(&many);
    let field = BarField::Exchange;
    editor.send(SuggestionsMsg::Type(field, "EU.x2".into()));
    assert_eq!(lines(&editor, field)[..2], ["eu.x2 | topic", "eu.x29 | topic"]);
    assert_eq!(lines(&editor, field).len(), 11);
    editor.send(SuggestionsMsg::Leave(field));
    assert_eq!(&*editor.player().draft().exchange, "eu.x2");
    editor.send(SuggestionsMsg::Type(field, "nothing".into()));
    editor.send(SuggestionsMsg::Leave(field));
    assert_eq!(&*editor.player().draft().exchange, "eu.x2");
    editor.send(SuggestionsMsg::Type(field, "default".into()));
    editor.send(SuggestionsMsg::Choose(0));
    assert_eq!(&*editor.player().draft().exchange, "");
}
