//! What a focus takes along into a link, an embed or a file.

use crate::support::user::{self, User, open};
use crate::support::{self, for_seeds, pick};
use hoplab::document::{Document, Vhost};
use hoplab::editor::{Action, DocumentMsg, Editor, Effect, Source};
use hoplab::export::{Excerpt, Focusing, Scope, Snippets, narrowed};
use hoplab::formats::{read_document, text};
use hoplab::player::{DiagramMsg, Model};
use hoplab::topology::{Destination, Exchange, Kind, Message, Name, NodeId, Queue};
use std::rc::Rc;

const SHOP: &str = r#"exchange orders topic
exchange dead fanout
exchange mail direct
queue billing x-dead-letter-exchange=dead // the till
queue audit // for the auditors
queue parked
queue letters
bind orders -> billing order.paid
bind orders -> audit #.audit
bind dead -> parked
bind mail -> letters k
policy short ^bill message-ttl=5000
policy long ^letters message-ttl=9000
operator-policy cap ^bill max-length=9
operator-policy short ^letters max-length=7
producer shop -> orders
consumer till billing
consumer auditor audit
publish orders order.paid
publish orders order.audit
publish mail k
group Work billing audit closed
group Post mail letters
note "Drained by hand" -> parked
note "Read yearly" -> audit
note "Loose""#;

fn part_of(source: &str, names: &[&str]) -> Document {
    let document = read_document(source).unwrap();
    let vhost = &document.vhosts[0];
    let focus: Vec<_> = names.iter().map(|name| vhost.node_named(name).unwrap()).collect();
    narrowed(&document, vhost, &focus, None)
}

fn names(document: &Document) -> String {
    let names: Vec<_> = document.vhosts[0].nodes().map(|node| node.name.to_string()).collect();
    names.join(" ")
}

#[test]
fn a_part_has_what_bears_on_its_node_and_no_word_of_the_rest() {
    let part = part_of(SHOP, &["billing"]);
    assert_eq!(names(&part), "orders dead billing parked shop till");
    let written = text::write(&part);
    for kept in [
        "policy short",
        "operator-policy cap",
        "publish orders order.paid",
        "group Work billing\n",
        "Drained",
        "the till",
    ] {
        assert!(written.contains(kept), "{kept} in {written}");
    }
    for gone in ["audit", "mail", "letters", "long", "Post", "yearly", "Loose"] {
        assert!(!written.contains(gone), "{gone} in {written}");
    }
    assert_eq!(names(&part_of(SHOP, &["audit", "mail"])), "orders mail audit letters shop auditor");
}

#[test]
fn the_consumer_that_makes_the_dead_letters_comes_along() {
    assert_eq!(names(&part_of(SHOP, &["parked"])), "orders dead billing parked shop till");
}

#[test]
fn an_alternate_exchange_keeps_the_bindings_that_take_messages_from_it() {
    let source = "exchange in direct alternate-exchange=rest\nexchange rest fanout
        queue a\nqueue b\nqueue strays\nbind in -> a a\nbind in -> b b\nbind rest -> strays";
    assert_eq!(names(&part_of(source, &["strays"])), "in rest a b strays");
    assert_eq!(names(&part_of(source, &["a"])), "in rest a");
}

#[test]
fn a_hash_keeps_all_of_its_queues_and_a_delay_does_not() {
    let queues = "\nqueue a\nqueue b\nbind x -> a 1\nbind x -> b 2";
    let part = |exchange: &str| names(&part_of(&format!("exchange x {exchange}{queues}"), &["a"]));
    assert_eq!(part("x-consistent-hash"), "x a b");
    assert_eq!(part("x-delayed-message x-delayed-type=direct"), "x a");
}

#[test]
fn the_default_exchange_does_not_join_all_that_use_it() {
    let by_name = "x-dead-letter-exchange=\"\" x-dead-letter-routing-key";
    let source = format!("queue a\nqueue b\nqueue a.wait {by_name}=a\nqueue b.wait {by_name}=b");
    assert_eq!(names(&part_of(&source, &["a"])), "a a.wait");
}

#[test]
fn a_shared_name_means_the_queue_unless_it_has_a_kind() {
    let vhost = support::vhost("exchange x fanout\nqueue x\nqueue queue:x\nbind x -> ghost");
    let named = |text| vhost.node_named(text).unwrap();
    assert_eq!(named("x"), NodeId::new(Kind::Queue, "x"));
    assert_eq!(named("Exchange:x"), NodeId::new(Kind::Exchange, "x"));
    assert_eq!(named("ghost"), NodeId::new(Kind::Queue, "ghost"));
    assert!(vhost.node_named("exchange:ghost").is_err() && vhost.node_named("").is_err());
    for node in vhost.nodes() {
        assert_eq!(vhost.node_named(&vhost.spelling_of(&node).unwrap()), Ok(node));
    }
}

/// Sparse, so that a focus leaves something out.
fn sparse_topology(rng: &mut fastrand::Rng) -> Vhost {
    let exchanges = ["a", "b", "c", "d", "e", "f", "g"];
    let queues = ["p", "q", "r", "s", "t", "a"];
    let mut vhost = Vhost::new(Vhost::DEFAULT);
    for name in exchanges {
        let mut exchange = support::exchange(rng, name);
        let alternate = (rng.usize(..4) == 0).then(|| pick(rng, &exchanges).into());
        exchange.arguments.set(Exchange::ALTERNATE, alternate);
        vhost.exchanges.push(exchange);
    }
    for name in queues {
        let mut queue = Queue::new(name);
        if rng.usize(..4) == 0 {
            queue.arguments.insert(Queue::DEAD_LETTER_EXCHANGE, pick(rng, &exchanges));
        }
        vhost.queues.push(queue);
    }
    for _ in 0..10 {
        let mut binding = support::binding(rng);
        binding.source = pick(rng, &exchanges).into();
        binding.destination = match binding.destination {
            Destination::Exchange(_) => Destination::Exchange(pick(rng, &exchanges).into()),
            Destination::Queue(_) => Destination::Queue(pick(rng, &queues).into()),
        };
        vhost.bindings.push(binding);
    }
    vhost.bindings.remove_duplicates();
    vhost
}

#[test]
fn a_message_reaches_the_same_of_the_kept_queues_as_in_the_whole() {
    let narrower = std::cell::Cell::new(0);
    for_seeds(300, |rng| {
        let whole = sparse_topology(rng);
        let focus = [pick(rng, &whole.nodes().collect::<Vec<_>>())];
        let part = narrowed(&Document::default(), &whole, &focus, None).vhosts[0].clone();
        assert!(part.declares(&focus[0]));
        narrower.set(narrower.get() + usize::from(part.queues.len() < whole.queues.len()));
        let brokers = [whole.provision().broker, part.provision().broker];
        for exchange in part.exchanges.iter() {
            for _ in 0..10 {
                let message =
                    Rc::new(Message { exchange: exchange.name.clone(), ..support::message(rng) });
                let [before, after] = brokers.each_ref().map(|broker| {
                    let mut queues: Vec<Name> = broker.preview(&message).unwrap().queues;
                    queues.retain(|queue| part.queue(queue).is_some());
                    queues.sort();
                    queues
                });
                assert_eq!(before, after, "{message:?}");
            }
        }
        for queue in part.queues.iter() {
            let exchange = queue.arguments.text(Queue::DEAD_LETTER_EXCHANGE);
            assert!(exchange.is_none_or(|name| part.exchange(name).is_some()));
        }
    });
    assert!(narrower.get() > 150, "only {} parts left a queue out", narrower.get());
}

fn last_link(effects: Vec<Effect>) -> (String, String) {
    let mut links = effects.into_iter().filter_map(|effect| match effect {
        Effect::MakeLink { document, focus, .. } => Some((document, focus)),
        _ => None,
    });
    links.next_back().unwrap()
}

fn visited((document, focus): (String, String)) -> Editor {
    let mut editor = open("");
    let link =
        Source::Address { fragment: "link".into(), message: None, focus: Some(focus.into()) };
    editor.send(DocumentMsg::Open(document.into(), link));
    editor
}

#[test]
fn a_link_holds_only_the_focus_or_else_opens_on_it() {
    let letters = NodeId::new(Kind::Queue, "letters");
    let mut editor = open(SHOP);
    editor.send(DiagramMsg::Focus(letters.clone()));
    let reader = visited(last_link(editor.send(Action::Share)));
    assert_eq!(names(reader.document()), "mail letters");
    assert_eq!(reader.player().diagram().focus(), None, "there is nothing to hide");

    let fields = user::fields(editor.dialog().unwrap().1);
    let only = fields.iter().find(|field| field.label == "Only what is in focus").unwrap();
    let reader = visited(last_link(editor.set_field(only, false)));
    assert_eq!(names(reader.document()), names(editor.document()));
    assert_eq!(reader.player().diagram().focus(), Some(&letters));
}

#[test]
fn the_message_of_a_link_keeps_its_whole_route() {
    let document = read_document(SHOP).unwrap();
    let focusing = Focusing { node: &NodeId::new(Kind::Queue, "letters"), narrows: true };
    let message = Message::new("orders", "order.audit");
    let excerpt = Excerpt::focused(&document, 0, Scope::Shown, Some(&message), Some(focusing));
    assert_eq!(names(&read_document(&excerpt.json).unwrap()), "orders mail audit letters");
}

#[test]
fn snippets_name_the_focus_as_text_and_never_with_a_password() {
    let snippets = |name: &str, narrows| {
        let source = serde_json::json!({"queues": [{"name": name}, {"name": "other"}]});
        let document = read_document(&source.to_string()).unwrap();
        let focusing = Focusing { node: &NodeId::new(Kind::Queue, name), narrows };
        let excerpt = Excerpt::focused(&document, 0, Scope::Shown, None, Some(focusing));
        Snippets::of(&excerpt, "").unwrap()
    };
    assert!(snippets("a\"<b", true).html.contains("<hop-lab focus=\"a&quot;&lt;b\">"));
    assert_eq!(snippets("a", true).markdown, "```hoplab\nqueue a\n```");
    assert!(snippets("a", false).markdown.starts_with("<div><hop-lab focus=\"a\">"));
    assert!(!snippets("amqp://ann:hunter2@host", true).html.contains("hunter2"));
}

#[test]
fn a_link_shows_its_focus_though_a_closed_group_holds_it() {
    let whole = Excerpt::of(&read_document(SHOP).unwrap(), 0, Scope::Shown, None);
    let reader = visited((whole.json, "billing".into()));
    assert!(reader.player().scene().nodes.contains_key(&NodeId::new(Kind::Queue, "billing")));
}
