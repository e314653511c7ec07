//! A large document is opened in steps, to the same effect as at once.

use hoplab::editor::Editor;
use hoplab::topology::Message;
use std::rc::Rc;

fn large() -> String {
    let bindings = (0..9000).map(|at| format!("bind x -> q{} key.{at}\n", at % 3));
    "exchange x topic\nqueue q0\nqueue q1\nqueue q2\nconsumer c q1\n".to_string()
        + &bindings.collect::<String>()
}

#[test]
fn steps_make_progress_and_leave_the_open_document_alone() {
    let (mut stepwise, mut direct) =
        (Editor::new(Editor::example()), Editor::new(Editor::example()));
    stepwise.prepare(large());
    let mut shares = vec![stepwise.prepare_more()];
    while shares.last() != Some(&1.0) {
        shares.push(stepwise.prepare_more());
    }
    assert!(shares.len() > 2 && shares.is_sorted_by(|a, b| a < b), "{shares:?}");
    assert_eq!(stepwise.document(), direct.document());

    for editor in [&mut stepwise, &mut direct] {
        editor.load(&large()).unwrap();
        assert_eq!(editor.playback.broker().router().bindings_from("x").count(), 9000);
        let receipt = editor.publish(Rc::new(Message::new("x", "key.8999"))).unwrap();
        assert_eq!(receipt.route.queues, ["q2".into()]);
    }
    assert_eq!(stepwise.document(), direct.document());
    assert_eq!(stepwise.scene().nodes, direct.scene().nodes);
}

#[test]
fn what_was_prepared_stands_in_only_for_the_same_text() {
    let mut editor = Editor::new(Editor::example());
    editor.prepare("queue a".into());
    editor.load("queue b").unwrap();
    assert_eq!(editor.counts().collect::<Vec<_>>(), [("b", 0)]);

    editor.prepare("{\"queues\": [".into());
    assert_eq!(editor.prepare_more(), 1.0);
    assert!(editor.load("{\"queues\": [").unwrap_err().starts_with("line 1"));
}
