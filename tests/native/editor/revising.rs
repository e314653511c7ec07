//! A large scene follows an edit by drawing only what the edit touches, and ends as one built anew.

use crate::support::user::{User, fields, open};
use crate::support::{for_seeds, pick};
use fastrand::Rng;
use hoplab::document::Density;
use hoplab::editor::{Action, Edit, Editor, Msg, Tab};
use hoplab::form::Control;
use hoplab::player::{DiagramMsg, Model};
use hoplab::scene::{Adapts, Edge, Inputs, Item, Node, Room, Scene};
use hoplab::topology::{Binding, Destination, ExchangeType, Kind, Link, Map, NodeId, Queue, Set};
use kurbo::{Point, Rect, Size, Vec2};
use std::rc::Rc;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn hub(queues: usize) -> String {
    let queue = |n| format!("queue q{n}\nbind events -> q{n} service{n}.#");
    "exchange events topic\n".to_string() + &lines(queues, queue)
}

/// Each pair of queues is a proposed group.
fn retry(pairs: usize) -> String {
    let pair = |n| {
        format!(
            "queue s{n} x-dead-letter-exchange=retry\nqueue s{n}.retry x-dead-letter-exchange=events\n\
             bind events -> s{n} s{n}.#\nbind retry -> s{n}.retry s{n}.#"
        )
    };
    "exchange events topic\nexchange retry topic\n".to_string() + &lines(pairs, pair)
}

fn islands(count: usize) -> String {
    lines(count, |n| {
        format!(
            "exchange x{n} topic\nqueue a{n} auto-delete\nqueue b{n} x-dead-letter-exchange=gone{}\n\
             bind x{n} -> a{n} one\nbind x{n} -> a{n} two\nbind x{n} -> b{n} #\nconsumer c{n} a{n}",
            n / 3
        )
    })
}

fn on_screen(text: &str) -> Editor {
    let mut editor = open(text);
    editor.send(DiagramMsg::Resize(Size::new(1000.0, 620.0)));
    editor
}

/// As the first move of a node does.
fn pin(editor: &mut Editor) {
    let scene = editor.scene();
    let places = scene.positions_to_pin(editor.vhost());
    editor.send(Edit::Pin { density: scene.density(), places, groups: scene.proposed_groups() });
}

fn built_anew(editor: &Editor) -> Scene {
    let scene = editor.scene();
    Scene::build(Inputs {
        vhost: editor.vhost(),
        playback: editor.playback(),
        messages: &[],
        unpinned_positions: &scene.unpinned_positions,
        focus: None,
        plan: Some(&scene.plan),
        removed: None,
        closed_groups: &scene.groups.iter().map(|it| (it.name.clone(), it.is_closed)).collect(),
        room: Room { size: editor.viewport().room(), adapts: Adapts::Never, is_picture: false },
    })
}

/// Edits keep to the first few queues, so that they meet one another.
fn random_edit(rng: &mut Rng, editor: &Editor) -> Msg {
    let vhost = editor.vhost();
    let recent = if rng.u8(..5) == 0 { vhost.queues.len() - 3 } else { 0 };
    let queue = pick(rng, &vhost.queues[recent..][..if recent > 0 { 3 } else { 12 }]);
    let id = Kind::Queue.named(&queue.name);
    let exchange = pick(rng, &vhost.exchanges[..vhost.exchanges.len().min(4)]);
    let source = pick(rng, &[&*exchange.name, &exchange.name, "amq.topic", "nowhere"]).to_string();
    let binding = pick(rng, &vhost.bindings[..24]);
    let word = "w".repeat(rng.usize(1..24)) + &rng.u16(..).to_string();
    let shown = editor.scene().stand_in(&id);
    let near = editor.scene().nodes[shown].area.center()
        + Vec2::new(rng.f64() * 600.0 - 300.0, rng.f64() * 300.0 - 150.0);
    let remove = |item: Item| Edit::Remove(Set::from_iter([item]));
    let edit = match rng.u8(..16) {
        0 | 1 => Edit::AddBinding(Rc::new(Binding::new(
            &source,
            Destination::Queue(queue.name.clone()),
            &word,
        ))),
        2 => Edit::ReplaceBinding(
            binding.clone(),
            Binding { key: word.into(), ..(*binding).clone() },
        ),
        3 => remove(Item::Binding(binding)),
        4 => Edit::AddNode(NodeId::new(Kind::Queue, &word), ExchangeType::Topic),
        5 => Edit::Rename(id, word),
        6 => Edit::Place(editor.scene().places_for(vec![(shown.clone(), near)], vhost)),
        7 => remove(Item::Node(id)),
        8 => {
            let mut queue = Queue::clone(&queue);
            queue.arguments.insert("x-message-ttl", rng.i64(1..100_000));
            Edit::SetQueue(queue)
        }
        9 => Edit::Link(Link::DeadLetter.between(id, NodeId::new(Kind::Exchange, &source))),
        10 => Edit::Link(Link::DeadLetter.between(id, Kind::Queue.named(&vhost.queues[0].name))),
        11 => {
            let kind = pick(rng, &[Kind::Consumer, Kind::Note]);
            let link = if kind == Kind::Note { Link::Note } else { Link::Consume };
            let new = NodeId::new(kind, &word);
            Edit::All(vec![
                Edit::AddNode(new.clone(), ExchangeType::Topic),
                Edit::Link(link.between(id, new)),
            ])
        }
        12 => match vhost.clients.first() {
            Some(client) => remove(Item::Node(client.id())),
            None => Edit::Rename(Kind::Exchange.named(&exchange.name), word),
        },
        13 => {
            let kind = pick(rng, &[ExchangeType::Fanout, ExchangeType::Topic]);
            Edit::SetExchange(hoplab::topology::Exchange { kind, ..(*exchange).clone() })
        }
        _ => return Action::Undo.into(),
    };
    edit.into()
}

/// All of a node but its width, which a queue shares with its siblings only as far as they stay put.
fn face(node: &Node) -> String {
    let place = (!node.is_heading()).then(|| (node.area.center(), node.area.height()));
    let Node { title, caption, description, words, ghost, declared, group, .. } = node;
    format!("{:?}", (place, title, caption, description, words, ghost, declared, group))
}

fn contents(edge: &Edge) -> String {
    let labels: Vec<_> = edge.labels.iter().map(|it| (&it.item, &it.text)).collect();
    format!("{:?}", (&edge.bindings, &edge.bundled, labels, edge.chip.is_some()))
}

/// The nodes and the labels, with the names that they have in any scene.
fn boxes(scene: &Scene) -> Map<(Item, usize), Rect> {
    let nodes = scene.nodes.values().map(|node| ((Item::Node(node.id.clone()), 0), node.area));
    let labels = scene.edges.values().flat_map(|edge| {
        let labels = edge.labels.iter().enumerate();
        labels.map(|(rank, label)| ((Item::Edge(edge.id.clone()), rank), label.area))
    });
    nodes.chain(labels).collect()
}

/// The boxes that lie on another by more than `depth`.
fn overlapping(scene: &Scene, depth: f64) -> Vec<(Item, usize)> {
    let mut boxes = Vec::from_iter(boxes(scene));
    boxes.sort_by(|(_, one), (_, other)| one.y0.total_cmp(&other.y0));
    let mut found = Vec::new();
    for (at, (one, area)) in boxes.iter().enumerate() {
        for (other, below) in boxes.iter().skip(at + 1).take_while(|(_, it)| it.y0 < area.y1) {
            if area.intersect(*below).size().min_side() > depth {
                found.extend([one.clone(), other.clone()]);
            }
        }
    }
    found
}

/// Each edge joins its nodes, and the stretch that it leaves to a sibling is drawn by one.
fn assert_edges_are_whole(scene: &Scene) {
    for edge in
        scene.edges.values().filter(|edge| edge.chip.is_none() && edge.id.link != Link::Note)
    {
        let touches = |id: &NodeId, point: Point| scene.nodes[id].area.inset(2.0).contains(point);
        assert!(touches(&edge.id.from, edge.curve.eval(0.0)), "{:?} starts adrift", edge.id);
        assert!(touches(&edge.id.to, edge.curve.end()), "{:?} ends adrift", edge.id);
        assert!(edge.curve.parts.windows(2).all(|it| it[0].p3.distance(it[1].p0) < 1.0));
        if edge.curve.shared_parts > 0 {
            let fork = edge.curve.own_parts()[0].p0;
            let mut near = scene.edges.values().filter(|it| it.bounds.inset(1.0).contains(fork));
            let is_drawn = near.any(|it| {
                it.curve.own_parts()[0].p0 != fork && it.curve.squared_distance(fork) < 1.0
            });
            assert!(is_drawn, "the lane is broken before {:?}", edge.id);
        }
    }
}

fn assert_as_if_built_anew(editor: &Editor) {
    let (revised, anew) = (editor.scene(), built_anew(editor));
    if anew.is_rearranged {
        // It was crowded when it was arranged, so each scene is arranged anew.
        return;
    }
    assert_eq!(revised.groups, anew.groups);
    for id in revised.nodes.keys().chain(anew.nodes.keys()) {
        let [one, other] = [revised, &anew].map(|scene| scene.nodes.get(id).map(|it| face(it)));
        assert_eq!(one, other, "{id:?}");
    }
    for id in revised.edges.keys().chain(anew.edges.keys()) {
        let [one, other] = [revised, &anew].map(|it| it.edges.get(id).map(|it| contents(it)));
        assert_eq!(one, other, "{id:?}");
    }
    assert!(anew.all_nodes().all(|id| revised.stand_in(id) == anew.stand_in(id)));
    assert_eq!(revised.all_nodes().count(), anew.all_nodes().count());
    assert_eq!(Set::from_iter(&revised.absent), Set::from_iter(&anew.absent));
    let bounds = revised.bounds().unwrap();
    assert!(boxes(revised).values().all(|area| bounds.inset(1.0).contains_rect(*area)));
    assert_edges_are_whole(revised);
    if overlapping(&anew, 2.0).is_empty() {
        assert_eq!(overlapping(revised, 4.0), []);
    }
}

/// How many nodes and edges are not the very ones of the scene before.
fn redrawn(now: &Scene, before: &Scene) -> usize {
    let is_new_node =
        |it: &&Rc<Node>| before.nodes.get(&it.id).is_none_or(|old| !Rc::ptr_eq(old, it));
    let is_new_edge =
        |it: &&Rc<Edge>| before.edges.get(&it.id).is_none_or(|old| !Rc::ptr_eq(old, it));
    now.nodes.values().filter(is_new_node).count() + now.edges.values().filter(is_new_edge).count()
}

#[test]
fn after_any_edits_a_scene_is_as_one_built_anew() {
    for_seeds(6, |rng| {
        let mut editor = on_screen(&pick(rng, &[hub(310), retry(160), retry(305), islands(80)]));
        if rng.bool() {
            editor.send(DiagramMsg::SetAllGroupsClosed(false));
        }
        if rng.bool() {
            pin(&mut editor);
        }
        let mut revised = 0;
        for _ in 0..25 {
            let (before, edit) = (editor.scene().clone(), random_edit(rng, &editor));
            println!("{edit:?}");
            editor.update(edit);
            revised += usize::from(redrawn(editor.scene(), &before) < before.nodes.len());
            assert_as_if_built_anew(&editor);
        }
        assert!(revised >= 5, "only {revised} edits were followed without building anew");
    });
}

#[test]
fn an_ordinary_edit_redraws_a_few_things_however_many_there_are() {
    for (text, name, is_pinned, is_open) in [
        (hub(600), "q7", false, false),
        (hub(600), "q7", true, false),
        (retry(400), "s7", false, false),
        (retry(400), "s7", true, false),
        (retry(400), "s0", true, true),
    ] {
        let mut editor = on_screen(&text);
        let id = NodeId::new(Kind::Queue, name);
        if is_open {
            editor.send(DiagramMsg::Approach(Item::Node(id.clone())));
        }
        if is_pinned {
            pin(&mut editor);
        }
        let renamed = NodeId::new(Kind::Queue, "other");
        let binding = |key: &str| Binding::new("events", Destination::Queue(name.into()), key);
        let mut queue = Queue::clone(editor.vhost().queue(name).unwrap());
        queue.arguments.insert("x-max-length", 5);
        let shown = editor.scene().nodes[editor.scene().stand_in(&id)].clone();
        let moves = vec![(shown.id.clone(), shown.area.center() + (6.0, 0.0))];
        let edits: [Msg; 11] = [
            Edit::AddBinding(Rc::new(binding("a"))).into(),
            Edit::ReplaceBinding(Rc::new(binding("a")), binding("a.much.longer.key")).into(),
            Edit::Remove(Set::from_iter([Item::Binding(Rc::new(binding("a.much.longer.key")))]))
                .into(),
            Edit::SetQueue(queue).into(),
            Edit::Place(editor.scene().places_for(moves, editor.vhost())).into(),
            Edit::AddNode(NodeId::new(Kind::Queue, "new"), ExchangeType::Topic).into(),
            Edit::Rename(id, "other".into()).into(),
            Edit::Remove(Set::from_iter([Item::Node(renamed)])).into(),
            Action::Undo.into(),
            Action::Undo.into(),
            Action::AddQueue.into(),
        ];
        for edit in edits {
            let (before, about) = (editor.scene().clone(), format!("{edit:?} of {name}"));
            editor.send(edit);
            editor.settle();
            let count = redrawn(editor.scene(), &before);
            assert!(count <= 40, "{about} redrew {count} things");
            assert_as_if_built_anew(&editor);
        }
    }
}

#[test]
fn a_roomy_diagram_follows_edits_too() {
    let mut editor = on_screen(&hub(220));
    let place = |n: i32| {
        (NodeId::new(Kind::Queue, &format!("q{n}")), Point::new(700.0, f64::from(130 * n)))
    };
    let mut places: Vec<_> = (0..220).map(place).collect();
    places.push((NodeId::new(Kind::Exchange, "events"), Point::ZERO));
    editor.send(Edit::Pin { density: Density::Roomy, places, groups: Vec::new() });
    assert_eq!(editor.scene().density(), Density::Roomy);
    let rng = &mut Rng::with_seed(1);
    for _ in 0..30 {
        editor.update(random_edit(rng, &editor));
        assert_as_if_built_anew(&editor);
    }
}

#[test]
fn a_queue_that_is_dragged_out_of_a_lane_leaves_no_gap_in_it() {
    let mut editor = on_screen(&hub(310));
    pin(&mut editor);
    let id = NodeId::new(Kind::Queue, "q40");
    let to = editor.scene().nodes[&id].area.center() + (3000.0, 0.0);
    editor.send(DiagramMsg::Drag(Map::from_iter([(id.clone(), to)])));
    assert_edges_are_whole(editor.scene());
    editor.send(Edit::Place(vec![(id, to)]));
    assert_as_if_built_anew(&editor);
}

#[test]
fn among_many_groups_a_node_is_moved_to_one_by_typing_its_name() {
    let mut editor = on_screen(&retry(210));
    let id = NodeId::new(Kind::Exchange, "events");
    editor.select([Item::Node(id.clone())]);
    let field = fields(editor.sections(Tab::Inspect)).into_iter().find(|it| it.label == "Group");
    let field = field.unwrap();
    assert!(matches!(field.control, Control::Text(_)));
    editor.set_field(&field, "s3");
    assert_eq!(&*editor.vhost().group_of(&id).unwrap().name, "s3");
    assert_eq!(editor.vhost().groups.len(), 210);
}

#[test]
fn one_longer_name_widens_no_other_queue_of_a_large_exchange() {
    let mut editor = on_screen(&hub(400));
    let other = NodeId::new(Kind::Queue, "q200");
    let area = editor.scene().nodes[&other].area;
    editor.rename(&NodeId::new(Kind::Queue, "q6"), "a.longer.name");
    assert_eq!(built_anew(&editor).nodes[&other].area, area);
}
