//! A large document is opened in steps, to the same effect as at once.

use crate::support::user::User;
use hoplab::editor::{Editor, example};
use hoplab::player::{Model, OpeningMsg};
use hoplab::topology::Message;

fn large() -> String {
    let bindings = (0..9000).map(|at| format!("bind x -> q{} key.{at}\n", at % 3));
    "exchange x topic\nqueue q0\nqueue q1\nqueue q2\nconsumer c q1\n".to_string()
        + &bindings.collect::<String>()
}

/// Gives the share that is done.
fn prepare_more(editor: &mut Editor) -> f64 {
    editor.send(OpeningMsg::DeclareMore);
    editor.player().opening().progress()
}

#[test]
fn steps_make_progress_and_leave_the_open_document_alone() {
    let (mut stepwise, mut direct) =
        (Editor::with_document(example()), Editor::with_document(example()));
    stepwise.send(OpeningMsg::Read(large().into(), hoplab::formats::import));
    let mut shares = vec![prepare_more(&mut stepwise)];
    while shares.last() != Some(&1.0) {
        shares.push(prepare_more(&mut stepwise));
    }
    assert!(shares.len() > 2 && shares.is_sorted_by(|a, b| a < b), "{shares:?}");
    assert_eq!(stepwise.document(), direct.document());

    for editor in [&mut stepwise, &mut direct] {
        editor.load(&large()).unwrap();
        assert_eq!(editor.playback().broker().router().bindings_from("x").count(), 9000);
        let receipt = editor.publish_and_wait(Message::new("x", "key.8999"));
        assert_eq!(receipt.route.queues, ["q2".into()]);
    }
    assert_eq!(stepwise.document(), direct.document());
    assert_eq!(stepwise.scene().nodes, direct.scene().nodes);
}

#[test]
fn what_was_prepared_stands_in_only_for_the_same_text() {
    let mut editor = Editor::with_document(example());
    editor.send(OpeningMsg::Read("queue a".into(), hoplab::formats::import));
    editor.load("queue b").unwrap();
    assert_eq!(editor.player().simulation().counts().collect::<Vec<_>>(), [("b", 0)]);

    editor.send(OpeningMsg::Read("{\"queues\": [".into(), hoplab::formats::import));
    assert_eq!(prepare_more(&mut editor), 1.0);
    assert!(editor.load("{\"queues\": [").unwrap_err().starts_with("line 1"));
}
