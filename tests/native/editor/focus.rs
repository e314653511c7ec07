//! Find, and editing while focused.

use crate::support::user::{User, open};
use hoplab::editor::dialogs::find;
use hoplab::editor::{Action, CanvasMsg, Edit, Editor, Msg, Tab};
use hoplab::player::{self, ComposerMsg, DiagramMsg, Mode, Model, Options, Player};
use hoplab::scene::Item;
use hoplab::topology::{Kind, NodeId};
use kurbo::{Point, Size};

const DEPOT: &str = "exchange scans topic\nexchange strays fanout\nexchange other direct
queue vans x-dead-letter-exchange=strays\nqueue vans.late\nqueue lost\nqueue apart
bind scans -> vans parcel.*\nbind scans -> vans.late late.#\nbind strays -> lost\nbind other -> apart k";

fn queue(name: &str) -> NodeId {
    NodeId::new(Kind::Queue, name)
}

fn focused() -> Editor {
    let mut editor = open(DEPOT);
    editor.select([Item::Node(queue("vans"))]);
    editor.send(Action::Focus);
    editor
}

/// The node in focus, and how many it hides.
fn focus(editor: &Editor) -> Option<(&NodeId, usize)> {
    Some((editor.player().diagram().focus()?, editor.scene().hidden.len()))
}

fn shown(editor: &Editor) -> Vec<&str> {
    editor.scene().nodes.keys().map(|id| &*id.name).collect()
}

#[test]
fn find_takes_words_of_a_name_a_binding_key_or_a_routing_key() {
    let editor = focused();
    let found = |query| -> Vec<String> {
        let name = |item| match item {
            Item::Node(id) => id.name.to_string(),
            Item::Binding(binding) => binding.key.to_string(),
            Item::Edge(_) => unreachable!("only nodes and bindings are found"),
        };
        find(query, editor.context()).into_iter().map(name).collect()
    };
    assert_eq!(found(" VANS "), ["vans", "vans.late"]);
    assert_eq!(found("late van"), ["vans.late"]);
    assert_eq!(found("late"), ["vans.late", "late.#"]);
    assert_eq!(found("parcel.big"), ["parcel.*"]);
    assert!(found("nothing").is_empty());
}

#[test]
fn focus_shows_both_streams_and_ends_at_what_is_found_outside() {
    let mut editor = focused();
    assert_eq!(shown(&editor), ["scans", "strays", "vans", "lost"]);
    assert_eq!(focus(&editor), Some((&queue("vans"), 3)));
    editor.send(Msg::go_to(Item::Node(queue("apart"))));
    assert_eq!((focus(&editor), shown(&editor).len()), (None, 7));
    editor.send(Action::Focus);
    assert_eq!(&*editor.player().draft().exchange, "other");
}

#[test]
fn edits_that_are_undone_while_focused_leave_every_position_alone() {
    let mut editor = focused();
    let before = editor.document().clone();
    editor.select([Item::Node(queue("lost"))]);
    editor.send(Action::Delete);
    editor.undo();
    editor.rename(&queue("lost"), "found");
    editor.undo();
    editor.send(Action::Arrange);
    assert!(focus(&editor).is_some());
    editor.send(DiagramMsg::Unfocus);
    assert_eq!(*editor.document(), before);
    assert_eq!(*editor.document(), *open(DEPOT).document());
}

#[test]
fn a_node_made_while_focused_gets_room_in_the_whole_diagram() {
    let taken: Point = open(DEPOT).scene().nodes[&queue("apart")].area.center();
    let mut editor = focused();
    editor.send(CanvasMsg::Add(Kind::Queue, Some(taken)));
    assert_eq!(editor.scene().nodes[&queue("queue")].area.center(), taken);
    assert!(!editor.vhost().places.contains_key(&queue("queue")));
    editor.send(DiagramMsg::Unfocus);
    let nodes = &editor.scene().nodes;
    assert_eq!(
        nodes.values().filter(|it| it.area.overlaps(nodes[&queue("queue")].area)).count(),
        1
    );
}

#[test]
fn focus_takes_in_what_an_edit_connects_and_ends_with_its_node() {
    let mut editor = focused();
    let mut vans = (**editor.vhost().queue("vans").unwrap()).clone();
    vans.arguments.insert("x-dead-letter-exchange", "other");
    editor.send(Edit::SetQueue(vans));
    assert_eq!(shown(&editor), ["scans", "strays", "other", "vans", "lost", "apart"]);
    editor.send(Action::Delete);
    assert_eq!(focus(&editor), None);
}

#[test]
fn find_puts_an_equal_key_before_names_and_keys_that_contain_it() {
    let text = "exchange x direct\nqueue k-12s\nbind x -> k-12s k-120\nbind x -> k-12s k-12";
    let found = find("k-12", open(text).context());
    assert!(matches!(&found[..], [Item::Binding(first), _, _] if &*first.key == "k-12"));
}

#[test]
fn the_draft_follows_an_import_and_a_focus_until_the_user_writes_it() {
    let mut editor = focused();
    editor.open_file("depot", DEPOT).unwrap();
    assert_eq!(editor.player().forecast().1, "reaches 1 of 4 queues");
    editor.send(DiagramMsg::Focus(queue("apart")));
    assert_eq!(
        (&*editor.player().draft().exchange, &*editor.player().draft().routing_key),
        ("other", "k")
    );
    editor.send(ComposerMsg::AimAt("scans".into()));
    assert_eq!(editor.player().forecast().1, "reaches 1 of 4 queues");
    editor.send(ComposerMsg::AimAt("other".into()));
    editor.type_key("mine");
    editor.send(DiagramMsg::Focus(queue("vans")));
    assert_eq!(
        (&*editor.player().draft().exchange, &*editor.player().draft().routing_key),
        ("scans", "mine")
    );
}

#[test]
fn a_focus_replaces_a_key_that_goes_only_to_hidden_queues() {
    let mut editor = open(DEPOT);
    editor.type_key("late.again");
    editor.send(DiagramMsg::Focus(queue("vans")));
    assert_eq!(&*editor.player().draft().routing_key, "parcel.x");
    editor.type_key("parcel.big");
    editor.send(DiagramMsg::Focus(queue("lost")));
    assert_eq!(&*editor.player().draft().routing_key, "parcel.big");
}

#[test]
fn a_diagram_of_three_nodes_has_the_button_too() {
    let mut editor = open("exchange x fanout\nqueue a\nqueue b\nbind x -> a\nbind x -> b");
    editor.select([Item::Node(queue("a"))]);
    editor.press(Tab::Inspect, "Focus on upstream and downstream");
    assert_eq!(shown(&editor), ["x", "a"]);
}

#[test]
fn a_retry_loop_on_a_phone_leaves_no_focus_that_hides_nothing() {
    let mut editor = open("exchange x fanout\nqueue a\nbind x -> a");
    editor.send(DiagramMsg::Resize(Size::new(390.0, 200.0)));
    editor.select([Item::Node(queue("a"))]);
    editor.press(Tab::Inspect, "Add a retry loop");
    editor.press(Tab::Inspect, "Build it");
    assert_eq!((focus(&editor), editor.vhost().queues.len()), (None, 3));
}

#[test]
fn a_page_focuses_by_name_and_offers_only_messages_that_can_be_seen() {
    let mut player = Player::new(Options { mode: Mode::Compact, ..Options::default() });
    let text = format!("{DEPOT}\npublish other k\npublish scans late.1\npublish scans parcel.1");
    player.update(player::Msg::Load(text.into()));
    let offered = |player: &Player| player::offers(player.playback(), player.scene()).len();
    player.update(player::Msg::FocusOn(Some("vans".into())));
    assert_eq!((player.scene().hidden.len(), offered(&player)), (3, 1));
    assert_eq!(&*player.draft().routing_key, "parcel.1");

    let failure = player.try_update(player::Msg::FocusOn(Some("vanz".into()))).failure.unwrap();
    let failure = failure.to_string();
    assert!(failure.ends_with("“vanz” to focus on. Is “vans” meant?"), "{failure}");
    player.update(player::Msg::FocusOn(None));
    assert_eq!((player.scene().hidden.len(), offered(&player)), (0, 3));
}
