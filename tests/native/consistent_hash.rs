//! The consistent-hash exchange in documents. The recorded cases hold its slots to a real broker's.

use crate::cli::{answer, hoplab};
use crate::support::answers::{has, route, why};
use crate::support::user::{self, User, open};
use crate::support::{for_seeds, pick, vhost};
use hoplab::analysis;
use hoplab::editor::{Action, Edit, PanelMsg, Tab, TextMsg};
use hoplab::player::{SimulationMsg, TraceMsg};
use hoplab::scene::Item;
use hoplab::topology::{Binding, Destination, Kind, Message, NodeId, Queue};
use serde_json::json;
use std::rc::Rc;

const QUEUES: &str = "exchange x x-consistent-hash\nqueue a\nqueue b\nqueue c\n";

fn shards() -> String {
    format!("{QUEUES}bind x -> a 1\nbind x -> b 1\nbind x -> c 2\n")
}

#[test]
fn why_shows_the_ring_and_offers_a_key_for_another_share() {
    let mut editor = open(&shards());
    editor.type_key("ann");
    let ring = "a slot 1\n25%\nb slot 2\n25%\nc slots 3–4\n50%";
    has(
        &why(&editor),
        &["Key “ann” reaches c\n", ring, "“ann”, which hashes to slot 4 of 4", "✓ weight 2"],
    );
    editor.press(Tab::Why, "Try key-9");
    has(&why(&editor), &["Key “key-9” reaches a\n"]);
}

#[test]
fn the_ring_follows_the_documents_order_through_any_edit() {
    for_seeds(25, |rng| {
        let mut editor = open(&shards());
        editor.type_key("k");
        for _ in 0..12 {
            let bindings = editor.vhost().bindings.to_vec();
            let queue = pick(rng, &editor.vhost().queues);
            let weight = pick(rng, &["1", "2", "5", "bad"]);
            let new = Binding::new("x", Destination::Queue(queue.name.clone()), weight);
            let old = rng.choice(&bindings).cloned();
            // The editor refuses some of these, which is as good as any other outcome.
            let _ = match (rng.usize(..8), old) {
                (0, Some(old)) => editor.try_send(Edit::ReplaceBinding(old, new)),
                (1, Some(old)) => {
                    editor.try_send(Edit::Remove([Item::Binding(old)].into_iter().collect()))
                }
                (2, _) => editor.try_send(Edit::SetQueue(Queue {
                    durable: !queue.durable,
                    ..(*queue).clone()
                })),
                (3, _) => {
                    let name = format!("q{}", rng.u16(..));
                    editor.try_send(Edit::Rename(Kind::Queue.named(&queue.name), name))
                }
                (4 | 5, _) => editor.try_send(Action::Undo),
                _ => editor.try_send(Edit::AddBinding(Rc::new(new))),
            };
            let reloaded = editor.vhost().provision().broker;
            let live = editor.playback().broker();
            for key in ["k", "ann", "bob", "cy", "dan", "fay"] {
                let message = Rc::new(Message::new("x", key));
                let queues = live.preview(&message).unwrap().queues;
                assert_eq!(queues, reloaded.preview(&message).unwrap().queues);
                if let ("k", [queue]) = (key, &queues[..]) {
                    has(&why(&editor), &[&format!("Key “k” reaches {queue}\n")]);
                }
            }
        }
    });
}

#[test]
fn swapping_lines_of_the_text_changes_the_ring_but_not_the_past() {
    let mut editor = open(&shards());
    editor.type_key("cy");
    has(&why(&editor), &["Key “cy” reaches a\n"]);
    let id = editor.publish(Message::new("x", "cy"));
    editor.settle();
    editor.send(PanelMsg::GoTo(Tab::Text));
    editor.send(TextMsg::Type(format!("{QUEUES}bind x -> b 1\nbind x -> a 1\nbind x -> c 2")));
    editor.send(TextMsg::Finish);
    editor.type_key("cy");
    has(&why(&editor), &["Key “cy” reaches b\n"]);
    editor.send(TraceMsg::Follow(id));
    has(&why(&editor), &["Key “cy” reaches a\n"]);
}

#[test]
fn slots_that_outlast_their_queue_are_explained() {
    let mut editor = open(&shards());
    let queue = (*editor.vhost().queues[0]).clone();
    editor.send(Edit::SetQueue(Queue { durable: false, ..queue }));
    editor.send(SimulationMsg::Restart);
    editor.settle();
    editor.type_key("cy");
    let phrases = ["Key “cy” reaches no queue", "A restart took that slot's queue"];
    has(&why(&editor), &phrases);
    let id = editor.publish(Message::new("x", "cy"));
    editor.settle();
    editor.send(TraceMsg::Follow(id));
    has(&why(&editor), &phrases);
}

#[test]
fn inspect_sets_one_thing_to_hash() {
    let mut editor = open(&shards());
    editor.select([Item::Node(NodeId::new(Kind::Exchange, "x"))]);
    for (label, value, arguments) in [
        ("Hashed header", "user", json!({"hash-header": "user"})),
        ("Hashed property", "message_id", json!({"hash-property": "message_id"})),
        ("Hashed property", "", json!({})),
    ] {
        let fields = user::fields(editor.sections(Tab::Inspect));
        editor.set_field(fields.iter().find(|it| it.label == label).unwrap(), value);
        assert_eq!(json!(editor.vhost().exchanges[0].arguments), arguments);
    }
}

#[test]
fn route_says_what_is_hashed_and_what_it_cannot_know() {
    let by = |argument: &str| shards().replacen("hash\n", &format!("hash {argument}\n"), 1);
    let header = by("hash-header=user");
    has(&route(&header, "--header user=cy"), &["The message reaches a\n", "user=\"cy\" hashes"]);
    has(&route(&header, "--key cy"), &["The header user is missing"]);
    has(&route(&header, "--header user=[1]"), &["32 bits"]);
    has(&route(&header, "--header user=[]"), &["unknown route", "RabbitMQ fails on that"]);
    let property = by("hash-property=correlation_id");
    has(&route(&property, "--property correlation-id=bob"), &["The message reaches b\n"]);
    has(&route(&(shards() + "bind x -> a 9"), "--key cy"), &["It adds no slots", "slot 1 of 4"]);
}

#[test]
fn an_imported_ring_has_sure_shares_and_no_sure_queue() {
    let file = |ends: &[(&str, &str)]| {
        let bind = |(queue, weight): &(&str, &str)| json!({"source": "x", "destination": queue, "destination_type": "queue", "routing_key": weight});
        let exchanges = json!([{"name": "x", "type": "x-consistent-hash"}]);
        let bindings: Vec<_> = ends.iter().map(bind).collect();
        json!({"exchanges": exchanges, "queues": [{"name": "a"}, {"name": "b"}], "bindings": bindings})
            .to_string()
    };
    let imported = file(&[("a", "1"), ("b", "1")]);
    let doubt = ["if bound in the file's order", "The shares of x are sure"];
    has(&route(&imported, "--key cy"), &doubt);
    let routed = answer("route - --exchange x --json", &imported).1;
    assert_eq!(routed["caveats"][0]["code"], "order-unknown");
    for form in ["text", "definitions"] {
        has(&route(&hoplab(&format!("convert - --to {form}"), &imported).1, "--key cy"), &doubt);
        let own = hoplab(&format!("convert - --to {form}"), &shards()).1;
        assert!(!route(&own, "--key cy").contains("order"));
    }
    assert!(!route(&file(&[("a", "1")]), "--key cy").contains("order"));
    has(&route(&file(&[("a", "1"), ("b", "1"), ("a", "2")]), "--key cy"), &["Neither the shares"]);

    let mut editor = open("");
    editor.load(&imported).unwrap();
    editor.rename(&NodeId::new(Kind::Exchange, "x"), "y");
    editor.type_key("cy");
    has(&why(&editor), &["The shares of y are sure"]);
}

#[test]
fn the_analysis_claims_nothing_from_one_hash() {
    let codes =
        |text: &str| -> Vec<_> { analysis::check(&vhost(text)).iter().map(|it| it.code).collect() };
    assert_eq!(codes(&shards()), []);
    // Whichever queue the fixed key hashes to, the others are no cycle and no loss.
    let dying = "x-message-ttl=5 x-dead-letter-exchange=x x-dead-letter-routing-key=cy";
    let by_header = shards().replacen("hash\n", "hash hash-header=user\n", 1);
    assert_eq!(codes(&format!("{by_header}queue d {dying}")), []);
    assert_eq!(codes(&format!("{}queue d {dying}", shards())), []);
    assert_eq!(codes("exchange x x-consistent-hash"), codes("exchange x fanout"));
}
