use crate::support::{self, for_seeds, pick};
use fastrand::Rng;
use hoplab::document::{Document, Vhost};
use hoplab::formats::text::{read_pairs, write_pairs};
use hoplab::formats::{definitions, limits, read_document, read_message, script};
use hoplab::topology::{Destination, ExchangeType, Kind, Message, NodeId, Table, Value};
use kurbo::Point;
use std::rc::Rc;

const EXAMPLE: &str = include_str!("../../../www/examples/orders.hoplab");
const AWKWARD: [&str; 16] =
    ["\"", "\\", "\n", " ", "=", ",", "//", "->", "{", "[", "]", "1", "1e999", "null", "订", "🐇"];

fn awkward_text(rng: &mut Rng) -> String {
    (0..rng.usize(..4)).map(|_| pick(rng, &AWKWARD)).collect()
}

fn random_vhost(rng: &mut Rng, name: &str) -> Rc<Vhost> {
    let mut vhost = Vhost { name: name.into(), ..support::topology(rng) };
    vhost.exchanges.update_where(
        |_| true,
        |it| (it.durable, it.auto_delete, it.internal) = (rng.bool(), rng.bool(), rng.bool()),
    );
    vhost.queues.update_where(
        |_| true,
        |it| (it.durable, it.auto_delete, it.exclusive) = (rng.bool(), rng.bool(), rng.bool()),
    );
    vhost.messages.push(Message {
        body: awkward_text(rng).into(),
        persistent: rng.bool(),
        priority: rng.bool().then(|| rng.u8(..)),
        expiration: rng.bool().then(|| rng.u32(..).to_string()),
        ..support::message(rng)
    });
    for node in vhost.nodes().collect::<Vec<_>>() {
        vhost.place(node, Point::new(rng.f64() * 2e4 - 1e4, -rng.f64()));
    }
    vhost.rename(&NodeId::new(Kind::Queue, "p"), &awkward_text(rng).into());
    Rc::new(vhost)
}

fn saved(document: &Document) -> String {
    serde_json::to_string_pretty(&definitions::write(document)).unwrap()
}

fn refusal(source: &str) -> String {
    read_document(source).unwrap_err().to_string()
}

#[test]
fn a_saved_document_reads_back_as_it_was() {
    for_seeds(100, |rng| {
        let names = pick(rng, &[&["/"][..], &["shop"], &["shop", "/", ""]]);
        let vhosts = names.iter().map(|name| random_vhost(rng, name)).collect();
        let document = Document { title: awkward_text(rng), vhosts, ..Document::default() };
        let read = read_document(&saved(&document)).unwrap();
        assert_eq!(read, document);
        assert_eq!(saved(&read), saved(&document));
    });
}

#[test]
fn typed_pairs_read_back_as_they_were() {
    for_seeds(2000, |rng| {
        let mut table = support::table(rng);
        table.insert(&awkward_text(rng), awkward_text(rng).as_str());
        let text = write_pairs(&table);
        assert_eq!(read_pairs(&text), Ok(table), "{text}");
    });
}

#[test]
fn commas_and_backslashes_in_pairs_read_back_as_they_were() {
    let texts = ["a,b", "a，b", "a、", ",", "a b\\", "a\\", "x,y=z", "\"a,b=c"];
    for (name, value) in texts.iter().flat_map(|name| texts.map(|value| (name, value))) {
        let mut table = Table::default();
        table.insert(name, value);
        table.insert("z", "x,y=z");
        let text = write_pairs(&table);
        assert_eq!(read_pairs(&text), Ok(table), "{text}");
    }
}

#[test]
fn pairs_keep_their_types() {
    let table: Table = read_pairs(r#"a=1, b=1.0 c="1" d=true e=text"#).unwrap();
    let values: Vec<_> = table.iter().map(|(_, value)| value.clone()).collect();
    assert_eq!(values, [1.into(), Value::Float(1.0), "1".into(), true.into(), "text".into()]);
}

#[test]
fn the_example_binds_only_what_it_declares_and_offers_a_message() {
    let vhost = support::vhost(EXAMPLE);
    assert!(!vhost.bindings.is_empty() && !vhost.messages.is_empty());
    for binding in vhost.bindings.iter() {
        assert!(vhost.exchange(&binding.source).is_some(), "{binding:?}");
        assert!(vhost.declares(&(&binding.destination).into()), "{binding:?}");
    }
}

#[test]
fn text_takes_comments_quotes_and_destinations_declared_later() {
    let vhost = support::vhost(
        "bind in -> out order.#  // not a key\n\
         bind out -> \"two words\"\n\
         exchange in topic alternate-exchange=out\n\
         exchange out fanout internal\n\
         queue \"two words\" x-message-ttl=30000",
    );
    let ends: Vec<_> = vhost.bindings.iter().map(|it| (it.destination.clone(), &*it.key)).collect();
    let (out, queue) = ("out".into(), "two words".into());
    assert_eq!(ends, [(Destination::Exchange(out), "order.#"), (Destination::Queue(queue), "")]);
    assert_eq!(vhost.exchanges[0].kind, ExchangeType::Topic);
    assert!(vhost.exchanges[1].internal);
    assert_eq!(vhost.queues[0].arguments.get("x-message-ttl"), Some(&30000.into()));
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    let document = read_document(EXAMPLE).unwrap();
    for source in [EXAMPLE.into(), saved(&document)] {
        let from_windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
        assert_eq!(read_document(&from_windows).as_ref(), Ok(&document));
    }
}

#[test]
fn a_refusal_names_the_place_and_the_cause() {
    for (source, expected) in [
        ("queue q\nexchange 订单 topik", "line 2, column 13: “topik” is no type"),
        ("queue q\n\nqueue q", "line 3, column 7: the queue “q” is declared twice"),
        ("bind a b", "line 1, column 8: “->” must come between"),
        ("queue \"open", "line 1, column 7: a quote or bracket is not closed"),
        ("{\n\"queues\": [", "ends too early"),
        ("{\n\"queues\": [,]}", "line 2, column 12: not valid JSON"),
        (r#"{"queues": [{"name": "q"}, {"name": 7}]}"#, "queues[1]: “name” must be a string"),
        (r#"{"name": "some-package"}"#, "no topology"),
        (r#"{"hoplab": {"format": 99}}"#, "newer Hoplab"),
    ] {
        assert!(refusal(source).contains(expected), "{source}: {}", refusal(source));
    }
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let queues = |count| (0..count).map(|it| format!("queue q{it}\n")).collect::<String>();
    assert_eq!(support::vhost(&queues(limits::NODES)).queues.len(), limits::NODES);
    assert!(refusal(&queues(limits::NODES + 1)).contains("exchanges and queues are over"));
    assert!(refusal(&" ".repeat(limits::FILE_BYTES + 1)).contains("64 MB"));
    assert!(refusal(&"[".repeat(100_000)).contains("recursion limit"));
}

#[test]
fn a_name_or_a_key_may_have_255_bytes_and_no_more() {
    for (source, place) in [
        ("queue q\nqueue NAME", "line 2, column 7"),
        ("bind x -> q NAME", "line 1, column 13"),
        (r#"{"exchanges": [{"name": "NAME"}]}"#, "exchanges[0]"),
        (r#"{"bindings": [{"source": "x", "destination": "NAME"}]}"#, "bindings[0]"),
    ] {
        let source = source.replace("NAME", &"订".repeat(85));
        assert!(read_document(&source).is_ok());
        let cause = refusal(&source.replacen('订', "a订", 1));
        assert!(cause.starts_with(place) && cause.contains("256 bytes"), "{cause}");
    }
    assert!(read_document(&format!("title {}", "a".repeat(300))).is_ok());
}

fn mutated(rng: &mut Rng, source: &str) -> String {
    let mut text = source.to_string();
    for _ in 0..rng.usize(1..4) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let length = pick(rng, &[0, 0, 1, 1, 8, 40, text.len()]);
        text.replace_range(start..text.floor_char_boundary(start + length), &awkward_text(rng));
    }
    text
}

#[test]
fn damaged_input_is_refused_or_read_into_something_that_can_be_saved() {
    let json = definitions::write(&read_document(EXAMPLE).unwrap()).to_string();
    let case = crate::support::corpus::AREAS[0].1.lines().next().unwrap();
    let message = r#"{"exchange": "a", "headers": {"CC": ["k"]}, "priority": 3}"#;
    for_seeds(1500, |rng| {
        for source in [EXAMPLE, &json] {
            let source = mutated(rng, source);
            match read_document(&source) {
                Ok(document) => assert_eq!(read_document(&saved(&document)), Ok(document)),
                Err(error) => {
                    let line = error.place.map_or(1, |(line, _)| line);
                    assert!((1..=source.split('\n').count()).contains(&line), "{error}");
                }
            }
        }
        for cause in script::run(&mutated(rng, case)).filter_map(Result::err) {
            assert!(cause.to_string().starts_with("line "), "{cause}");
        }
        assert_ne!(read_message(&mutated(rng, message)).map_err(String::from), Err(String::new()));
    });
}
