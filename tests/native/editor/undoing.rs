//! What Undo and Redo bring back besides the document.

use crate::support::user::{User, open};
use hoplab::editor::{Action, Edit};
use hoplab::player::{ComposerMsg, DiagramMsg, Model};
use hoplab::topology::{ExchangeType, Kind};

#[test]
fn undoing_arrange_keeps_the_diagram_in_sight() {
    let mut editor = open("exchange x topic\nqueue q\nbind x -> q #");
    let far =
        editor.scene().nodes.values().map(|it| (it.id.clone(), it.area.center() + (5e3, 4e3)));
    editor.send(Edit::Place(far.collect()));
    editor.send(DiagramMsg::Fit);
    for action in [Action::Arrange, Action::Undo, Action::Redo] {
        editor.send(action);
        assert!(editor.player().diagram().is_in_sight(), "{action:?}");
    }
}

#[test]
fn to_and_again_follow_a_rename_both_ways() {
    let mut editor = open("exchange first topic\nexchange old topic\nqueue q\nbind old -> q #");
    editor.send(ComposerMsg::AimAt("old".into()));
    editor.send(ComposerMsg::PublishDraft);
    editor.rename(&Kind::Exchange.named(&"old".into()), "new");
    for (action, name) in [(Action::Undo, "old"), (Action::Redo, "new")] {
        editor.send(action);
        let again = editor.player().composer().ready_made(editor.vhost());
        assert_eq!((&*editor.player().draft().exchange, &*again[0].exchange), (name, name));
    }
}

#[test]
fn again_offers_nothing_for_an_exchange_that_undo_has_removed() {
    let mut editor = open("exchange first topic");
    editor.send(Edit::AddNode(Kind::Exchange.named(&"new".into()), ExchangeType::Topic));
    editor.send(ComposerMsg::AimAt("new".into()));
    editor.send(ComposerMsg::PublishDraft);
    editor.undo();
    assert!(editor.player().composer().ready_made(editor.vhost()).is_empty());
    assert_eq!(&*editor.player().draft().exchange, "first");
}
