//! The groups that Hoplab proposes, and how groups and chips are drawn.

use super::reading::{DESKTOP, assert_nothing_overlaps, assert_readable, open_in};
use super::shapes;
use crate::support::for_seeds;
use crate::support::user::User;
use hoplab::editor::{Editor, Msg};
use hoplab::player::{ComposerMsg, DiagramMsg, Model};
use hoplab::scene::{Activity, Item};
use hoplab::topology::{Kind, Link, Message, NodeId};

fn members(editor: &Editor, name: &str) -> Vec<String> {
    let group = editor.scene().groups.iter().find(|group| &*group.name == name).expect(name);
    group.members.iter().map(|id| format!("{} {}", id.kind.as_str(), id.name)).collect()
}

fn group(name: &str) -> NodeId {
    NodeId::new(Kind::Group, name)
}

#[test]
fn a_queue_is_grouped_with_its_retry_and_parking_queues() {
    let text = shapes::retry(80) + "queue service7.parking-lot\nqueue service7_DLQ";
    assert_eq!(
        members(&open_in(DESKTOP, &text), "service7"),
        [
            "queue service7",
            "queue service7.retry",
            "queue service7.parking-lot",
            "queue service7_DLQ"
        ]
    );
}

#[test]
fn an_exchange_is_grouped_with_its_queue_and_names_by_their_prefix() {
    let editor = open_in(DESKTOP, &shapes::types(20));
    assert_eq!(members(&editor, "Shop.Contracts.Events:*").len(), 45);
    assert_eq!(
        members(&editor, "endpoint3"),
        [
            "exchange endpoint3",
            "exchange endpoint3_error",
            "queue endpoint3",
            "queue endpoint3_error"
        ]
    );
    let bundle = Link::Binding.between(group("Shop.Contracts.Events:*"), group("endpoint3"));
    assert_eq!(editor.scene().edges[&bundle].labels[0].text, "5");
    assert_eq!(editor.scene().nodes[&group("endpoint3")].caption, "2 exchanges · 2 queues");
}

#[test]
fn proposed_groups_are_no_part_of_the_document_and_leave_the_users_own_alone() {
    let editor = open_in(DESKTOP, &(shapes::retry(80) + "group mine service1 service2"));
    assert_eq!(members(&editor, "mine"), ["queue service1", "queue service2"]);
    assert_eq!(editor.vhost().groups.len(), 1);
    assert_eq!(editor.scene().proposed_groups().len(), 38);
}

#[test]
fn a_message_lights_the_groups_that_it_crosses_and_is_counted_there() {
    let mut editor = open_in(DESKTOP, &shapes::retry(80));
    editor.send(ComposerMsg::Compose(Message::new("events", "service7.x")));
    editor.send(ComposerMsg::PublishDraft);
    editor.settle();
    for (name, count) in [("service7", 1), ("service8", 0)] {
        let node = &editor.scene().nodes[&group(name)];
        assert_eq!(
            editor.player().trace().light_of_group(node.stands_for())
                == hoplab::player::Light::Match,
            count > 0
        );
        assert_eq!(Activity::of(node, editor.playback()).ready, count);
    }
}

#[test]
fn going_to_a_node_opens_its_group_and_no_other() {
    let mut editor = open_in(DESKTOP, &shapes::retry(80));
    let queue = NodeId::new(Kind::Queue, "service33.retry");
    editor.send(Msg::go_to(Item::Node(queue.clone())));
    assert!(editor.viewport().visible().contains_rect(editor.scene().nodes[&queue].area));
    assert_eq!(editor.scene().groups.iter().filter(|group| !group.is_closed).count(), 1);
    assert_readable(&editor);
}

#[test]
fn a_tangle_of_services_is_a_map_whose_groups_keep_their_order_when_one_opens() {
    for_seeds(4, |rng| {
        let mut editor = open_in(DESKTOP, &shapes::services(rng, 22));
        assert_nothing_overlaps(&editor);
        assert!(!editor.player().diagram().overflows(), "{:?}", editor.scene().size());
        let order = |editor: &Editor| {
            let mut nodes: Vec<_> = editor.scene().nodes.values().collect();
            nodes.retain(|node| node.id.kind == Kind::Group && &*node.id.name != "s5.*");
            nodes.sort_by_key(|node| (node.area.center().y as i64, node.area.center().x as i64));
            nodes.iter().map(|node| node.id.clone()).collect::<Vec<_>>()
        };
        let before = order(&editor);
        editor.send(DiagramMsg::ToggleGroup("s5.*".into()));
        assert_nothing_overlaps(&editor);
        assert_eq!(order(&editor), before);
    });
}

#[test]
fn a_long_chain_wraps() {
    let editor = open_in(DESKTOP, &shapes::delays(28));
    let area = |name| editor.scene().nodes[&group(name)].area;
    assert_eq!(area("delay.27").y0, area("delay.26").y0);
    assert!(area("delay.0").y0 > area("delay.27").y1);
}

#[test]
fn failure_routes_are_chips_in_a_compact_diagram_and_lines_in_a_small_one() {
    let chips = |queues| {
        let editor = open_in(DESKTOP, &shapes::retry(queues));
        let chips = editor.scene().edges.values().filter(|edge| edge.chip.is_some());
        chips.map(|edge| edge.labels[0].text.clone()).collect::<Vec<_>>()
    };
    assert_eq!(chips(22), ["↳ retry", "↳ events"].repeat(11));
    assert!(chips(2).is_empty());
}

#[test]
fn a_tied_note_moves_with_its_node() {
    let mut editor = open_in(DESKTOP, "queue a\nnote \"About a\" -> a");
    let offset = |editor: &Editor| {
        editor.scene().nodes[1].area.origin() - editor.scene().nodes[0].area.origin()
    };
    let (before, area) = (offset(&editor), editor.scene().nodes[0].area);
    editor.select([Item::Node(NodeId::new(Kind::Queue, "a"))]);
    editor.key("Shift+ArrowDown");
    assert_ne!(editor.scene().nodes[0].area, area);
    assert_eq!(offset(&editor), before);
}

#[test]
fn what_is_gone_to_is_not_under_the_minimap() {
    let mut editor = open_in(DESKTOP, &shapes::hub(200));
    let map = editor.player().diagram().minimap_size().unwrap();
    for number in 165..175 {
        let queue = NodeId::new(Kind::Queue, &format!("q{number}"));
        editor.send(Msg::go_to(Item::Node(queue.clone())));
        let (area, visible) = (editor.scene().nodes[&queue].area, editor.viewport().visible());
        assert!(area.x1 < visible.x1 - map.width || area.y1 < visible.y1 - map.height, "{queue:?}");
    }
}
