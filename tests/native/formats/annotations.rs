//! Groups and notes in a document, in its text and in its JSON.

use crate::support::{self, for_seeds, pick, vhost};
use fastrand::Rng;
use hoplab::document::{Client, Colour, Density, Document, Group, Note, Role, Vhost};
use hoplab::export::{Excerpt, Owner, Scope};
use hoplab::formats::{definitions, import, read_document, text};
use hoplab::topology::{Kind, NodeId, Set, Value};
use kurbo::{Point, Vec2};
use serde_json::json;
use std::rc::Rc;

const SHOP: &str = r#"exchange pdf fanout
exchange dead topic
queue pdf
queue parked

bind dead -> parked #

consumer printer pdf

// Shown to support.
group Failures dead parked colour=orange closed
group Reports (queue) pdf (exchange) pdf printer
note "Support drains these.\nBy hand." -> Failures  // ask Ops
note "One at a time" -> (queue) pdf
note Draft
"#;

/// Words that mean something in a `group` or a `note`, and others that need quotes.
const AWKWARD: [&str; 12] = [
    "closed",
    "CLOSED",
    "(group)",
    "(Queue)",
    "->",
    "colour=red",
    "a",
    "p",
    "x y",
    "//",
    "@a",
    "\"\n",
];

fn queue(name: &str) -> NodeId {
    NodeId::new(Kind::Queue, name)
}

fn exchange(name: &str) -> NodeId {
    NodeId::new(Kind::Exchange, name)
}

fn group(name: &str) -> NodeId {
    NodeId::new(Kind::Group, name)
}

fn document(vhost: Vhost) -> Document {
    Document { vhosts: vec![Rc::new(vhost)], ..Document::default() }
}

fn shop() -> Vhost {
    (*vhost(SHOP)).clone()
}

fn annotation_lines(vhost: &Vhost) -> Vec<String> {
    let text = text::write(&document(vhost.clone()));
    let lines = text.lines().filter(|line| line.starts_with("group") || line.starts_with("note"));
    lines.map(|line| line.split("  //").next().unwrap().into()).collect()
}

fn random_vhost(rng: &mut Rng) -> Vhost {
    let mut vhost = support::topology(rng);
    vhost.clients.push(Client::new(pick(rng, &AWKWARD), Role::Consumer(Default::default())));
    vhost.rename(&queue("q"), &pick(rng, &AWKWARD[..6]).into());
    let mut nodes: Vec<NodeId> = vhost.nodes().collect();
    nodes.extend([exchange(""), exchange("amq.topic"), queue("gone"), exchange("p")]);
    for _ in 0..rng.usize(..5) {
        let members: Set<NodeId> = (0..rng.usize(..5)).map(|_| pick(rng, &nodes)).collect();
        vhost.put_group(Group {
            name: pick(rng, &AWKWARD).into(),
            colour: pick(rng, &Colour::ALL),
            members: members.into_iter().collect(),
            is_closed: rng.bool(),
        });
    }
    nodes.extend(vhost.annotations());
    for number in 1..rng.usize(1..5) {
        let text = (0..rng.usize(..3)).map(|_| pick(rng, &AWKWARD)).collect();
        let about = rng.bool().then(|| pick(rng, &nodes));
        vhost.notes.push(Note { name: Note::nth_name(number), text, about });
    }
    vhost
}

fn assert_reads_back_from_json(document: &Document) {
    let opened = import(&definitions::write(document).to_string()).unwrap();
    assert_eq!(opened.left_out, []);
    assert_eq!(opened.document, *document);
}

#[test]
fn the_text_is_printed_as_it_was_written() {
    let shop = shop();
    assert_eq!(text::write(&document(shop.clone())), SHOP);
    let members = vec![exchange("dead"), queue("parked")];
    let failures =
        Group { name: "Failures".into(), colour: Colour::Orange, members, is_closed: true };
    assert_eq!(*shop.groups[0], failures);
    let ties: Vec<_> = shop.notes.iter().map(|note| note.about.clone()).collect();
    assert_eq!(ties, [Some(group("Failures")), Some(queue("pdf")), None]);
    assert_eq!(shop.notes[0].text, "Support drains these.\nBy hand.");
    assert_reads_back_from_json(&document(shop));
}

#[test]
fn a_bare_name_is_every_such_node_in_a_group_and_the_queue_in_a_note() {
    let read = vhost("GROUP a -> a a Color=GRAY\nnote x -> a\nexchange a fanout\nqueue a");
    assert_eq!(read.groups[0].members, [queue("a"), exchange("a")]);
    assert_eq!(read.notes[0].about, Some(queue("a")));
    let read = vhost("bind x -> ghost\ngroup g ghost amq.topic \"\"\nnote y -> (group) g");
    assert_eq!(read.groups[0].members, [queue("ghost"), exchange("amq.topic"), exchange("")]);
    assert_eq!(read.notes[0].about, Some(group("g")));
}

#[test]
fn groups_and_notes_read_back_from_text_and_from_json() {
    for_seeds(400, |rng| {
        let mut vhost = random_vhost(rng);
        let written = text::write(&document(vhost.clone()));
        assert_eq!(read_document(&written), Ok(document(vhost.clone())), "{written}");
        let placed: Vec<NodeId> = vhost.nodes().chain(vhost.annotations()).collect();
        for node in placed.into_iter().chain([group("proposed.*")]) {
            vhost.place(node, Point::new(rng.f64() * 900.0, rng.f64() * 900.0));
        }
        vhost.density = pick(rng, &Density::ALL);
        assert_reads_back_from_json(&document(vhost));
    });
}

#[test]
fn any_edits_leave_a_node_in_one_group_and_no_tie_to_what_is_gone() {
    for_seeds(300, |rng| {
        let mut vhost = random_vhost(rng);
        for _ in 0..4 {
            let all: Vec<NodeId> = vhost.nodes().chain(vhost.annotations()).collect();
            let some: Set<NodeId> = (0..2).map(|_| pick(rng, &all)).collect();
            match rng.usize(..4) {
                0 => {
                    vhost.remove_nodes(&some);
                    let members = vhost.groups.iter().flat_map(|group| &group.members);
                    let mut named = members.chain(vhost.notes.iter().flat_map(|note| &note.about));
                    assert!(named.all(|node| !some.contains(node)));
                }
                1 => drop(vhost.duplicate(&some, Vec2::ZERO)),
                2 => vhost.merge(&random_vhost(rng)),
                _ if vhost.declares(&some[0].kind.named(&"gone".into())) => {}
                _ if some[0].kind.is_client() => {}
                _ => vhost.rename(&some[0], &"gone".into()),
            }
            // The reader refuses a node in two groups, and two groups of one name.
            assert_reads_back_from_json(&document(vhost.clone()));
        }
    });
}

#[test]
fn members_and_ties_follow_a_rename() {
    let mut shop = shop();
    shop.rename(&queue("pdf"), &"jobs".into());
    shop.rename(&group("Failures"), &"Dead ends".into());
    let expected = [
        "group \"Dead ends\" dead parked colour=orange closed",
        "group Reports jobs pdf printer",
        r#"note "Support drains these.\nBy hand." -> "Dead ends""#,
        "note \"One at a time\" -> jobs",
        "note Draft",
    ];
    assert_eq!(annotation_lines(&shop), expected);
    assert!(text::write(&document(shop)).contains("// Shown to support.\ngroup \"Dead ends\""));
}

#[test]
fn removing_spares_members_and_notes_and_a_group_goes_with_its_last_member() {
    let mut shop = shop();
    shop.remove_nodes(&Set::from_iter([group("Reports"), exchange("dead"), queue("parked")]));
    assert!(shop.groups.is_empty() && shop.declares(&queue("pdf")));
    let ties: Vec<_> = shop.notes.iter().map(|note| note.about.clone()).collect();
    assert_eq!(ties, [None, Some(queue("pdf")), None]);
}

#[test]
fn a_copy_joins_the_group_of_its_original_unless_that_is_copied_too() {
    let mut shop = shop();
    let note = shop.notes[0].id();
    shop.duplicate(&Set::from_iter([group("Failures"), note, queue("pdf")]), Vec2::ZERO);
    let lines = annotation_lines(&shop);
    assert_eq!(lines[1], "group Reports (queue) pdf (exchange) pdf printer pdf-2");
    assert_eq!(lines[2], "group Failures-2 dead-2 parked-2 colour=orange closed");
    assert!(lines[6].ends_with("-> Failures-2"), "{lines:?}");
}

#[test]
fn a_client_that_a_step_replaces_stays_in_its_group() {
    let mut shop = shop();
    shop.merge(&vhost("producer printer"));
    assert_eq!(shop.groups[1].members[2], NodeId::new(Kind::Producer, "printer"));
}

#[test]
fn notes_that_are_typed_again_keep_their_names() {
    let old = vhost("queue q\nnote a\nnote b -> q\nnote c");
    let mut new = (*vhost("queue q\nnote c\nnote bb -> q\nnote a\nnote d // new")).clone();
    new.name_notes_after(&old);
    let names: Vec<&str> = new.notes.iter().map(|note| &*note.name).collect();
    assert_eq!(names, ["note-3", "note-2", "note-1", "note-4"]);
    assert!(text::write(&document(new)).ends_with("note d  // new\n"));
}

#[test]
fn a_refusal_names_the_place_and_the_cause() {
    let json = |own: &str| format!(r#"{{"hoplab": {{{own}}}}}"#);
    let member = r#""members": [{"kind": "queue", "name": "q"}]"#;
    for (source, expected) in [
        ("group", "line 1, column 6: the name is missing"),
        ("group \" \"", "line 1, column 7: a group needs a name"),
        ("group g\ngroup g", "line 2, column 7: the group “g” is declared twice"),
        (
            "group g bilding\nqueue billing",
            "line 1, column 9: nothing in this vhost is named “bilding”. Is “billing” meant?",
        ),
        ("queue q\nvhost b\nnote x -> q", "line 3, column 11: nothing in this vhost"),
        ("queue q\ngroup a q\ngroup b q", "line 3, column 9: the queue “q” is in the group “a”"),
        ("group a\ngroup b a", "line 2, column 9: “a” is a group"),
        ("group a (group) b", "line 1, column 17: “b” is a group"),
        ("group a (queue)", "line 1, column 16: the node is missing"),
        ("group a colour=gren", "line 1, column 9: “gren” is no colour. Is “"),
        ("group a colur=red", "line 1, column 9: “colur” is not expected here. Is “colour” meant?"),
        ("note", "line 1, column 5: the note's text is missing"),
        ("note two words", "line 1, column 10: quote a note's text"),
        ("note x ->", "line 1, column 10: the node is missing"),
        ("queue q\nnote x -> q q", "line 2, column 13: “q” is not expected here"),
        (
            &json(r#""groups": [{"name": "a", "colour": "pink"}]"#),
            "hoplab.groups[0]: “colour” must be",
        ),
        (&json(r#""groups": [{"name": "a"}, {"name": "a"}]"#), "two groups are named “a”"),
        (
            &json(&format!(r#""groups": [{{"name": "a", {member}}}, {{"name": "b", {member}}}]"#)),
            "the queue “q” is listed twice",
        ),
        (
            &json(r#""notes": [{"text": "", "about": {"kind": "note", "name": "a"}}]"#),
            "hoplab.notes[0]: about: unknown “kind”",
        ),
        (&json(r#""layouts": [{"density": "tight"}]"#), "hoplab.layouts[0]: “density” must be"),
    ] {
        let refusal = read_document(source).unwrap_err().to_string();
        assert!(refusal.starts_with(expected), "{source}: {refusal}");
    }
}

#[test]
fn the_keys_that_earlier_versions_read_hold_nothing_of_groups_and_notes() {
    let mut shop = shop();
    for node in shop.annotations().collect::<Vec<_>>() {
        shop.place(node, Point::ZERO);
    }
    let document = document(shop);
    let own = &json!(definitions::write(&document))["hoplab"];
    assert_eq!((&own["positions"], &own["comments"]), (&json!([]), &json!(null)));
    assert_eq!(own["layouts"], json!(null));
    let for_broker = Value::from(definitions::write_for_broker(&document)).to_string();
    assert!(!for_broker.contains("Failures") && !for_broker.contains("Support"), "{for_broker}");
}

#[test]
fn a_link_holds_them_but_no_password_in_a_note() {
    let source = format!("{SHOP}note \"Use amqp://app:hunter2@mq\"");
    let excerpt = Excerpt::of(&read_document(&source).unwrap(), 0, Scope::Shown, None);
    assert!(!excerpt.json.contains("hunter2"));
    assert_eq!(excerpt.credentials[0].owner, Owner::Note);
    let shared = read_document(&excerpt.json).unwrap();
    assert_eq!(shared.vhosts[0].groups, shop().groups);
    assert_eq!(shared.vhosts[0].notes[..3], shop().notes[..]);
}
