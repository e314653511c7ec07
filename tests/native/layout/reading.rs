//! The rule by which a diagram can be read at a glance. `reading.spec.js` holds real text to it.

use super::shapes;
use crate::support::for_seeds;
use crate::support::user::{User, open};
use hoplab::editor::{Action, Editor};
use hoplab::layout::text;
use hoplab::player::{DiagramMsg, Model};
use hoplab::scene::Scene;
use hoplab::topology::Link;
use kurbo::Size;

/// The canvas in a window of 1366×768, on a phone, and in a column of documentation.
pub const DESKTOP: Size = Size::new(1006.0, 655.0);
const PHONE: Size = Size::new(390.0, 560.0);
const COLUMN: Size = Size::new(690.0, 480.0);

pub fn open_in(size: Size, text: &str) -> Editor {
    let mut editor = open(text);
    editor.send(DiagramMsg::Resize(size));
    editor.send(DiagramMsg::Fit);
    editor
}

pub fn assert_apart(scene: &Scene) {
    let nodes = scene.nodes.values().map(|it| (it.area, &it.title));
    let labels = scene.edges.values().flat_map(|edge| &edge.labels).map(|it| (it.area, &it.text));
    let all: Vec<_> = nodes.chain(labels).collect();
    for (at, one) in all.iter().enumerate() {
        assert!(one.0.is_finite());
        assert_eq!(all[..at].iter().find(|it| it.0.intersect(one.0).area() > 0.0), None, "{one:?}");
    }
}

pub fn assert_nothing_overlaps(editor: &Editor) {
    assert_apart(editor.scene());
}

/// Besides, no line that is always there runs through a node.
pub fn assert_readable(editor: &Editor) {
    assert_nothing_overlaps(editor);
    let scene = editor.scene();
    for edge in scene.edges.values().filter(|edge| edge.chip.is_none()) {
        let points: Vec<_> =
            (0..100).map(|step| edge.curve.eval(f64::from(step) / 100.0)).collect();
        for node in scene.nodes.values().filter(|node| node.area.overlaps(edge.bounds)) {
            let is_crossed = points.iter().any(|point| node.area.inset(-3.0).contains(*point));
            assert!(!is_crossed, "{:?} runs through {}", edge.id, node.title);
        }
    }
}

fn assert_follows_the_rule(editor: &Editor) {
    assert_readable(editor);
    let (scene, viewport) = (editor.scene(), editor.viewport());
    assert!(text::SIZE * viewport.zoom >= 11.0);
    assert!(scene.nodes.values().all(|node| !node.words.is_empty()));
    assert!(scene.nodes.values().any(|node| viewport.visible().overlaps(node.area)));
}

fn assert_whole(editor: &Editor) {
    let scene = editor.scene();
    assert!(!editor.player().diagram().overflows(), "{:?}", scene.size());
    assert!(scene.groups.is_empty());
    for edge in scene.edges.values().filter(|edge| !edge.bindings.is_empty()) {
        let has_keys = edge.bindings.iter().any(|binding| !binding.key.is_empty());
        assert!(!has_keys || edge.labels.len() == edge.bindings.len(), "{edge:?}");
    }
}

fn of_25_nodes() -> [String; 6] {
    use shapes::{dangling, delays, hub, policies, retry, types};
    [hub(24), policies(24), dangling(12), retry(22), types(4), delays(11)]
}

fn large() -> [String; 6] {
    use shapes::{dangling, delays, hub, policies, retry, types};
    [hub(150), policies(60), dangling(60), retry(80), types(30), delays(28)]
}

#[test]
fn every_shape_of_up_to_25_nodes_is_whole_on_a_desktop() {
    for text in of_25_nodes() {
        let editor = open_in(DESKTOP, &text);
        assert_follows_the_rule(&editor);
        assert_whole(&editor);
    }
}

#[test]
fn queues_with_consumers_or_with_two_long_keys_are_whole_on_a_desktop() {
    let consumers: String = (0..24).map(|n| format!("consumer worker{n} q{n}\n")).collect();
    let long = |n| {
        let queue = format!("acme.production.service{n}.order-events");
        format!(
            "queue {queue} x-dead-letter-exchange=events
            bind events -> {queue} acme.order.created.service{n}
            bind events -> {queue} acme.order.cancelled.service{n}\n"
        )
    };
    for text in
        [shapes::hub(24) + &consumers, shapes::hub(0) + &(0..24).map(long).collect::<String>()]
    {
        let editor = open_in(DESKTOP, &text);
        assert_follows_the_rule(&editor);
        assert_whole(&editor);
    }
}

#[test]
fn a_tied_note_stands_under_its_node() {
    let editor = open_in(
        DESKTOP,
        &(shapes::hub(14) + "note One -> events\nnote Two -> q7\ngroup G q1 q2\nnote Three -> G"),
    );
    assert_follows_the_rule(&editor);
    let scene = editor.scene();
    let ties: Vec<_> = scene.edges.keys().filter(|edge| edge.link == Link::Note).collect();
    assert_eq!(ties.len(), 3);
    for tie in ties {
        let gap = scene.nodes[&tie.to].area.y0 - scene.nodes[&tie.from].extent().y1;
        assert!((0.0..10.0).contains(&gap), "{tie:?}");
    }
}

#[test]
fn any_lifelike_vhost_of_up_to_25_nodes_is_whole_on_a_desktop() {
    for_seeds(80, |rng| {
        let nodes = 25 - rng.usize(..20).min(rng.usize(..20));
        let editor = open_in(DESKTOP, &shapes::lifelike(rng, nodes));
        assert_follows_the_rule(&editor);
        assert_whole(&editor);
    });
}

#[test]
fn every_shape_can_be_read_on_every_screen_and_scrolls_only_downwards() {
    for text in of_25_nodes().into_iter().chain(large()) {
        for size in [DESKTOP, COLUMN, PHONE] {
            let mut editor = open_in(size, &text);
            assert_follows_the_rule(&editor);
            assert!(editor.scene().size().width <= editor.viewport().room().width, "{size:?}");
            editor.send(DiagramMsg::SetAllGroupsClosed(false));
            assert_follows_the_rule(&editor);
        }
    }
}

#[test]
fn any_lifelike_vhost_can_be_read_on_every_screen() {
    for_seeds(15, |rng| {
        let nodes = rng.usize(2..70);
        let text = shapes::lifelike(rng, nodes);
        for size in [DESKTOP, COLUMN, PHONE] {
            assert_follows_the_rule(&open_in(size, &text));
        }
    });
}

#[test]
fn fit_returns_to_a_size_that_can_be_read() {
    let mut editor = open_in(DESKTOP, &shapes::hub(150));
    editor.send(DiagramMsg::ZoomBy(0.1));
    editor.send(Action::Fit);
    assert_follows_the_rule(&editor);
}

#[test]
fn a_small_diagram_stays_roomy() {
    assert!(!open_in(DESKTOP, &shapes::hub(4)).scene().is_compact());
    assert!(!open_in(DESKTOP, &shapes::retry(2)).scene().is_compact());
    assert!(!open_in(PHONE, &shapes::hub(4)).scene().is_compact());
    assert!(open_in(DESKTOP, &shapes::hub(14)).scene().is_compact());
}

#[test]
fn on_a_phone_each_branch_of_a_fan_is_listed_with_what_follows_it() {
    let branch = |n| {
        format!(
            "exchange x{n} topic\nqueue q{n}\nbind in -> x{n}\nbind x{n} -> q{n} a.rather.long.key\n"
        )
    };
    let editor = open_in(
        PHONE,
        &("exchange in fanout\n".to_string() + &(0..4).map(branch).collect::<String>()),
    );
    let mut nodes: Vec<_> = editor.scene().nodes.values().collect();
    nodes.sort_by_key(|node| (node.area.center().y as i64, node.area.x0 as i64));
    let names: Vec<_> = nodes.iter().map(|node| &*node.id.name).collect();
    assert_eq!(names, ["in", "x0", "q0", "x1", "q1", "x2", "q2", "x3", "q3"]);
}

#[test]
fn in_a_compact_diagram_no_line_runs_through_the_counts_under_a_client() {
    let request_and_reply = "exchange in direct\nqueue rpc\nbind in -> rpc ask
        queue jobs x-queue-type=quorum x-max-length=1 x-message-ttl=0\nbind in -> jobs job
        producer client -> in confirms\nsend client ask @reply-to=amq.rabbitmq.reply-to mandatory
        consumer server rpc then=reply";
    let chain =
        "exchange in topic\nqueue jobs\nbind in -> jobs job.*\nexchange done topic\nqueue mail
        bind done -> mail #\nproducer p -> in\nconsumer worker jobs -> done\nconsumer sender mail";
    for (text, size) in
        [(request_and_reply, PHONE), (request_and_reply, COLUMN), (chain, PHONE), (chain, COLUMN)]
    {
        let editor = open_in(size, text);
        assert_readable(&editor);
        let scene = editor.scene();
        for node in
            scene.nodes.values().filter(|it| it.id.kind.is_client() && !it.has_status_beside)
        {
            let Some(room) = node.status_room() else { continue };
            let counts = room.inset(-3.0) + node.area.origin().to_vec2();
            for edge in scene.edges.values().filter(|edge| edge.chip.is_none()) {
                let mut points = (0..400).map(|step| edge.curve.eval(f64::from(step) / 400.0));
                assert!(!points.any(|it| counts.contains(it)), "{:?} at {}", edge.id, node.title);
            }
        }
    }
}
