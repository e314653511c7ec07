use super::{field, notice, open, play, received, select, set};
use crate::support::user::User;
use crate::support::{for_seeds, manual, pick};
use hoplab::document::{Client, Role};
use hoplab::editor::{Action, Editor, InspectorMsg};
use hoplab::formats::frames;
use hoplab::topology::{Frame, Kind, Link};

fn pair() -> Editor {
    let clients = ["ann", "bob"].map(|name| Client::new(name, Role::Stomp(Default::default())));
    open("exchange news topic\nqueue jobs", clients)
}

/// Pastes a frame into a client's console, and presses Send.
fn send_pasted(editor: &mut Editor, client: &str, text: &str) -> Result<(), String> {
    editor.send(InspectorMsg::SetFrame(text.into()));
    editor.try_send(InspectorMsg::SendFrame(client.into())).map(drop)
}

fn paste(editor: &mut Editor, client: &str, text: &str) {
    send_pasted(editor, client, text).unwrap();
    play(editor, 5);
}

fn temporary(editor: &Editor) -> usize {
    editor.scene().nodes.values().filter(|it| it.is_temporary).count()
}

#[test]
fn subscribers_of_a_topic_each_get_a_copy_and_those_of_a_queue_share() {
    for (destination, queues, got) in [("/topic/a", 2, [1, 1]), ("/amq/queue/jobs", 0, [1, 0])] {
        let mut editor = pair();
        for name in ["ann", "bob"] {
            paste(&mut editor, name, &format!("SUBSCRIBE\nid:1\ndestination:{destination}"));
        }
        paste(&mut editor, "ann", &format!("SEND\ndestination:{destination}\n\nhello"));
        assert_eq!(["ann", "bob"].map(|name| received(&editor, name).len()), got);
        assert_eq!(temporary(&editor), queues);
        paste(&mut editor, "ann", "UNSUBSCRIBE\nid:1");
        assert_eq!(temporary(&editor), queues / 2);
        editor.undo();
        play(&mut editor, 5);
        assert_eq!(temporary(&editor), queues);
    }
}

#[test]
fn the_manuals_frame_reaches_a_subscriber() {
    for frame in manual::examples("docs/clients.md", "text") {
        let mut editor = pair();
        paste(&mut editor, "bob", "SUBSCRIBE\nid:1\ndestination:/topic/news.*");
        paste(&mut editor, "ann", frame);
        let got = &editor.playback().shown().client("bob").unwrap().frames[0];
        assert_eq!((&*got.command, &*got.body), ("MESSAGE", "2:1"));
    }
}

#[test]
fn subscriptions_follow_the_default_topic_exchange() {
    let mut editor = pair();
    paste(&mut editor, "ann", "SUBSCRIBE\nid:1\ndestination:/topic/a");
    set(&mut editor, "Default topic exchange", "news");
    play(&mut editor, 5);
    let bindings = editor.scene().edges.keys().filter(|it| it.link == Link::Binding);
    assert_eq!(bindings.map(|it| &*it.from.name).collect::<Vec<_>>(), ["news"]);
}

#[test]
fn a_destination_is_explained_while_it_is_typed() {
    let mut editor = pair();
    select(&mut editor, Kind::Stomp, "ann");
    for (label, typed, sentence) in [
        ("Subscribe to", "/topic/a.*", "bound to amq.topic with the key “a.*”"),
        ("Subscribe to", "/queue/new", "Declares the queue “new”"),
        ("Subscribe to", "/amq/queue/none", "There is no queue “none”"),
        ("Send to", "/exchange/news/a", "reaches no queue"),
        ("Send to", "/amq/queue/jobs", "reaches jobs"),
        ("Send to", "/exchange/none/a", "There is no exchange “none”"),
    ] {
        let typed_into = field(&editor, label);
        editor.send(typed_into.on_type.unwrap()(typed.into()));
        assert!(field(&editor, label).help.contains(sentence), "{typed}");
    }
}

#[test]
fn a_new_destination_leaves_no_edge_to_the_old_one() {
    let mut editor = pair();
    select(&mut editor, Kind::Stomp, "ann");
    set(&mut editor, "Send to", "/topic/a");
    editor.send(Action::Send);
    play(&mut editor, 5);
    set(&mut editor, "Send to", "/exchange/news/a");
    assert_eq!(editor.scene().edges.keys().map(|it| &*it.to.name).collect::<Vec<_>>(), ["news"]);
}

#[test]
fn a_fatal_error_is_shown_and_ends_the_connection() {
    let mut editor = pair();
    paste(&mut editor, "ann", "SEND\ndestination:/exchange/none/a\n\nhello");
    assert!(notice(&editor).starts_with("ann: ERROR"));
    assert_eq!(editor.playback().shown().client("ann").unwrap().frames[0].command, "ERROR");
    assert_eq!(send_pasted(&mut editor, "ann", "SEND"), Err("ann is not connected.".into()));
}

#[test]
fn a_pasted_frame_may_have_any_line_end_and_any_terminator() {
    let frame = Frame::new("SEND").with("destination", "/queue/a:b").with("k:", "\\\n");
    let frame = Frame { body: "one\n\ntwo".into(), ..frame };
    let plain = "SEND\ndestination:/queue/a:b\nk\\c:\\\\\\n\n\none\n\ntwo";
    for start in ["", "\u{feff}", "\n \n"] {
        for end in ["", "\n", "\0", "\0\n", "^@", "\n^@\n"] {
            for line_end in ["\n", "\r\n"] {
                let text = format!("{start}{plain}{end}").replace('\n', line_end);
                assert_eq!(frames::read(&text).as_ref(), Ok(&frame), "{text:?}");
            }
        }
    }
}

#[test]
fn a_bad_frame_is_refused_with_its_line() {
    for (text, cause) in [
        (" \n", "there is no frame here"),
        ("\0", "there is no frame here"),
        ("\nSEND\nhello", "line 3, column 1: a header needs a colon"),
        ("SEND\na:b\\t", "line 2, column 1: a backslash"),
        ("SEND\na:b\\", "line 2, column 1: a backslash"),
        ("SEND\n\none\0\nSEND\n\ntwo\0", "line 4, column 1: a second frame"),
    ] {
        let error = frames::read(text).unwrap_err().to_string();
        assert!(error.starts_with(cause), "{text:?}: {error}");
    }
}

#[test]
fn any_paste_is_sent_or_refused_and_what_is_read_can_be_written() {
    let parts = [
        "SEND\n",
        "SUBSCRIBE\n",
        "ACK\n",
        "id:1\n",
        "destination:/topic/订\n",
        "a:",
        "\\",
        "\\c",
        "\r\n",
        "\n",
        "\0",
    ];
    for_seeds(200, |rng| {
        let text: String = (0..rng.usize(..7)).map(|_| pick(rng, &parts)).collect();
        let read = frames::read(&text);
        assert_eq!(send_pasted(&mut pair(), "ann", &text).is_ok(), read.is_ok(), "{text:?}");
        if let Ok(frame) = read {
            assert_eq!(frames::read(&frames::write(&frame)).unwrap().headers, frame.headers);
        }
    });
}
