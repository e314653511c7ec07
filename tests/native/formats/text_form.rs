//! The text form: what it can say, what it forgives, and how it refuses.

use crate::support::manual::{self, examples};
use crate::support::{self, for_seeds, pick};
use fastrand::Rng;
use hoplab::document::{Behaviour, Client, Consumer, Document, Producer, Role, Stomp, Vhost};
use hoplab::formats::text::write;
use hoplab::formats::{definitions, read_document};
use hoplab::topology::{
    Binding, Destination, Exchange, ExchangeType, Frame, Message, Name, Policy, Queue, Set, Table,
    Value,
};
use std::rc::Rc;

const PAGE: &str = "docs/text-form.md";
/// Whatever means something to the reader, somewhere.
const WORDS: &str = "a b A -> --> → (queue) (exchange) (QUEUE) durable transient auto-delete internal \
    exclusive mandatory persistent Mandatory disconnected stopped requeue body priority expiration \
    apply-to id ID destination every prefetch routing-key amq.topic topic Topic x-delayed / queue";
const PIECES: [&str; 30] = [
    "\"", "'", "“", "\\", "\n", "\r", "\t", " ", "\u{a0}", "\u{2028}", "\u{feff}", "\0", "=", ",",
    "//", "#", "@", "{", "[", "]", "1", "1.10", "-0", "1e999", "null", "true", "订", "🐇", "x-",
    "a",
];

pub fn text(rng: &mut Rng) -> String {
    match rng.bool() {
        true => pick(rng, &WORDS.split(' ').collect::<Vec<_>>()).into(),
        false => (0..rng.usize(..4)).map(|_| pick(rng, &PIECES)).collect(),
    }
}

fn name(rng: &mut Rng) -> Name {
    text(rng).into()
}

fn several<T>(rng: &mut Rng, make: impl Fn(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..4)).map(|_| make(rng)).collect()
}

fn names(rng: &mut Rng) -> Set<Name> {
    several(rng, name).into_iter().collect()
}

fn table(rng: &mut Rng) -> Table {
    let mut table = support::table(rng);
    for _ in 0..rng.usize(..3) {
        let value = text(rng);
        let inside = Value::List(vec![value.as_str().into()]);
        table.insert(
            &text(rng),
            pick(rng, &[Value::from_typed(&value), Value::Text(value), inside]),
        );
    }
    table
}

pub fn message(rng: &mut Rng, exchange: Name) -> Message {
    Message {
        exchange,
        routing_key: name(rng),
        headers: table(rng),
        body: text(rng).into(),
        mandatory: rng.bool(),
        persistent: rng.bool(),
        priority: rng.bool().then(|| rng.u8(..)),
        expiration: rng.bool().then(|| text(rng)),
        properties: table(rng),
    }
}

fn destination(rng: &mut Rng, vhost: &Vhost) -> Destination {
    let mut known: Vec<Name> = vhost.nodes().map(|it| it.name).collect();
    known.push(name(rng));
    let name = pick(rng, &known);
    if rng.bool() { Destination::Queue(name) } else { Destination::Exchange(name) }
}

fn frame(rng: &mut Rng, command: &str) -> Frame {
    let header = |rng: &mut Rng| match rng.usize(..4) {
        0 => ("destination".into(), text(rng)),
        1 => ("id".into(), pick(rng, &["sub-1", "sub-2", "null", ""]).into()),
        _ => (text(rng), text(rng)),
    };
    Frame { command: command.into(), headers: several(rng, header), body: text(rng).into() }
}

fn role(rng: &mut Rng, vhost: &Vhost) -> Role {
    match rng.usize(..5) {
        3 => {
            let mut shovel = crate::support::shovel(rng);
            shovel.settings.insert(pick(rng, &hoplab::topology::Shovel::NAMES), &*name(rng));
            shovel.settings.insert("dest-queue-args", &table(rng));
            Role::Shovel(shovel)
        }
        4 => {
            let settings = [("exchange", Value::from(&*name(rng)))].into_iter().collect();
            Role::Upstream(hoplab::topology::Upstream { settings })
        }
        0 => Role::Producer(Producer {
            target: rng.bool().then(|| destination(rng, vhost)),
            messages: (0..rng.usize(1..3))
                .map(|_| if rng.bool() { message(rng, "".into()) } else { Message::default() })
                .collect(),
            every: rng.bool().then(|| rng.u64(1..99_999)),
            burst: rng.u16(1..12),
            confirms: rng.bool(),
        }),
        1 => Role::Consumer(Consumer {
            queue: rng.bool().then(|| name(rng)),
            prefetch: pick(rng, &[0, 1, u16::MAX]),
            work: pick(rng, &[0, 1000, 2500]),
            vary: pick(rng, &[0, 200, 9000]),
            seed: pick(rng, &[0, 7, u32::MAX]),
            count: pick(rng, &[1, 3, 1000]),
            behaviour: pick(rng, &Behaviour::ALL),
            reject_every: rng.u16(1..4),
            observed: rng.bool(),
            reject_key: rng.bool().then(|| name(rng)),
            requeue: rng.bool(),
            acts: hoplab::document::Acts {
                target: rng.bool().then(|| destination(rng, vhost)),
                key: rng.bool().then(|| name(rng)),
                replies: rng.bool(),
                attempts: rng.u16(..3),
                park: rng.bool().then(|| destination(rng, vhost)),
            },
            priority: rng.i64(-1..2),
            exclusive: rng.bool(),
        }),
        _ => Role::Stomp(Stomp {
            subscriptions: several(rng, |rng| frame(rng, "SUBSCRIBE")),
            send: frame(rng, "SEND"),
        }),
    }
}

fn vhost(rng: &mut Rng, own_name: &str) -> Rc<Vhost> {
    let mut vhost = Vhost { extras: table(rng).into(), ..Vhost::new(own_name) };
    for name in names(rng) {
        let kind = if rng.bool() { ExchangeType::Topic } else { ExchangeType::from(&*text(rng)) };
        let (durable, auto_delete, internal) = (rng.bool(), rng.bool(), rng.bool());
        let (arguments, extras) = (table(rng), table(rng).into());
        vhost.exchanges.push(Exchange {
            name,
            kind,
            durable,
            auto_delete,
            internal,
            arguments,
            extras,
        });
    }
    for name in names(rng) {
        let (durable, auto_delete, exclusive) = (rng.bool(), rng.bool(), rng.bool());
        let (arguments, extras) = (table(rng), table(rng).into());
        vhost.queues.push(Queue { name, durable, auto_delete, exclusive, arguments, extras });
    }
    for source in names(rng) {
        let (destination, key) = (destination(rng, &vhost), name(rng));
        let (arguments, extras) = (table(rng), table(rng).into());
        vhost.bindings.push(Binding {
            source,
            destination,
            key,
            lacks_key: false,
            arguments,
            extras,
        });
    }
    let policies = [false, true].map(|is_operator| (names(rng), is_operator));
    for (own_name, is_operator) in
        policies.into_iter().flat_map(|(names, kind)| names.into_iter().map(move |it| (it, kind)))
    {
        vhost.policies.push(Policy {
            is_operator,
            apply_to: if rng.bool() { "all".into() } else { name(rng) },
            priority: pick(rng, &[0, 1, i64::MIN]),
            definition: table(rng),
            extras: table(rng).into(),
            ..Policy::new(&own_name, &text(rng))
        });
    }
    for name in names(rng).into_iter().filter(|it| !it.is_empty()) {
        let role = role(rng, &vhost);
        vhost.clients.push(Client { name, is_connected: rng.bool(), role });
    }
    names(rng).into_iter().for_each(|exchange| vhost.messages.push(message(rng, exchange)));
    vhost.stomp_topic_exchange = rng.bool().then(|| name(rng));
    Rc::new(vhost)
}

pub fn document(rng: &mut Rng) -> Document {
    let mut names = names(rng);
    names.insert(Vhost::DEFAULT.into());
    let title = text(rng);
    let vhosts = names.iter().map(|name| vhost(rng, name)).collect();
    Document { title, vhosts, ..Document::default() }
}

fn without_comments(source: &str) -> Document {
    let mut document = read_document(source).unwrap();
    document.comments = Default::default();
    for vhost in &mut document.vhosts {
        Rc::make_mut(vhost).comments = Default::default();
    }
    document
}

fn assert_reads_back(document: &Document) {
    let printed = write(document);
    let read = read_document(&printed).unwrap_or_else(|error| panic!("{error}\n{printed}"));
    assert_eq!(write(&read), printed);
    assert!(read == *document, "{printed}");
    // Extras are equal whatever they hold, and this shows them.
    assert_eq!(definitions::write(&read), definitions::write(document), "{printed}");
}

#[test]
fn any_document_reads_back_and_prints_the_same_again() {
    for_seeds(500, |rng| assert_reads_back(&document(rng)));
}

#[test]
fn the_manuals_examples_read_and_its_mistakes_get_the_errors_that_it_shows() {
    examples(PAGE, "hoplab")
        .into_iter()
        .for_each(|it| assert_reads_back(&read_document(it).unwrap()));
    for example in examples(PAGE, "text") {
        for mistake in example.trim().split("\n\n") {
            let (source, error) = mistake.rsplit_once('\n').unwrap();
            assert_eq!(read_document(source).unwrap_err().to_string(), error);
        }
    }
}

#[test]
fn the_manuals_examples_of_words_and_values_mean_what_it_says() {
    let table = manual::table(PAGE, "| Rule | Example |");
    let shown: Vec<Vec<_>> =
        table.iter().map(|row| row[1].split('`').skip(1).step_by(2).collect()).collect();
    let [comment, quoted, values, header, property, times] = &shown[..] else {
        panic!("a rule has no check: {shown:?}")
    };
    let first_message = |pairs: &str| {
        let vhost = support::vhost(&format!("publish e key {pairs}"));
        Message::clone(vhost.messages.iter().next().unwrap())
    };
    assert_eq!(without_comments(comment[0]), read_document("queue a").unwrap());
    for (word, meant) in [(quoted[0], "two words"), (quoted[1], "")] {
        let vhost = support::vhost(&format!("publish e {word}"));
        assert_eq!(&*vhost.messages.iter().next().unwrap().routing_key, meant);
    }
    let headers = serde_json::json!(first_message(values[0]).headers);
    assert_eq!(headers, serde_json::json!({"a": 1, "b": "1", "c": "text", "CC": ["x"]}));
    assert_eq!(first_message(header[0]).headers.get("priority"), Some(&"high".into()));
    assert_eq!(first_message(property[0]).properties.get("reply-to"), Some(&"inbox".into()));
    assert_eq!(times.len(), 3);
    for (time, millis) in times.iter().zip(["250", "2000", "60000"]) {
        let consumer = |work| support::vhost(&format!("consumer c q work={work}"));
        assert_eq!(consumer(*time), consumer(millis));
    }
}

#[test]
fn printing_leaves_out_what_is_usual() {
    let typed = "bind e -> q \"a.*\"\nconsumer c q work=1s prefetch=0\nqueue q durable\n\
                 exchange e TOPIC\nproducer p -> (exchange) e burst=10\nvhost other";
    let printed = "vhost /\n\nexchange e topic\nqueue q\n\nbind e -> q a.*\n\n\
                   consumer c q\nproducer p -> e\n\nvhost other\n";
    assert_eq!(write(&read_document(typed).unwrap()), printed);
}

#[test]
fn spacing_line_ends_comments_and_the_case_of_keywords_change_nothing() {
    for_seeds(100, |rng| {
        let document = document(rng);
        let mut typed = pick(rng, &["", "\u{feff}"]).to_string();
        for line in write(&document).lines() {
            let (keyword, rest) = line.split_once(' ').unwrap_or_default();
            let [before, between] = [(); 2].map(|()| pick(rng, &[" ", "\t", "   ", "\u{a0}"]));
            let end = pick(rng, &["\n", "\r\n", "\r", " \n\n", " // it's \"open\n"]);
            typed.extend([before, &keyword.to_uppercase(), between, rest, end]);
        }
        assert_eq!(without_comments(&typed), document);
    });
}

#[test]
fn other_spellings_mean_the_same() {
    for (typed, meant) in [
        ("Exchange e Fanout TRANSIENT", "exchange e fanout transient"),
        ("queue q a=1, b=2,", "queue q a=1 b=2"),
        ("queue a=1 q", "queue q a=1"),
        ("consumer c q Behavior=MANUAL work=2min", "consumer c q behaviour=manual work=120000"),
        ("producer p every=5ms", "producer p every=5"),
        ("bind e -> q k\nbind e -> q k", "bind e -> q k"),
        ("bind e → q k", "bind e -> q k"),
        ("bind e --> q k", "bind e -> q k"),
    ] {
        assert_eq!(read_document(typed), read_document(meant), "{typed}");
    }
}

#[test]
fn an_error_gives_the_line_the_column_and_a_fix() {
    for (source, line, column, fix) in [
        ("queue q\r\n\r\n  qeue r", 3, 3, "Is “queue” meant?"),
        ("queue q\rbinding e -> q", 2, 1, "Is “bind” meant?"),
        ("# a note", 1, 1, "Comments start with //"),
        ("bind e -> q # a note", 1, 15, "Comments start with //"),
        ("exchange 订单", 1, 12, "direct, fanout, topic or headers"),
        ("exchange e fanot", 1, 12, "Is “fanout” meant?"),
        ("bind e->q", 1, 6, "with spaces around it"),
        ("bind e => q", 1, 8, "the arrow is ->"),
        ("bind e -> ", 1, 10, "the destination is missing"),
        ("queue two words", 1, 11, "Quote text with spaces"),
        ("queue 'two words'", 1, 7, "straight double quotes"),
        ("queue “two words”", 1, 7, "straight double quotes"),
        ("queue q durable=false", 1, 9, "write transient"),
        ("queue q autodelete", 1, 9, "Is “auto-delete” meant?"),
        ("queue q x-message-ttl 5", 1, 9, "x-message-ttl=…"),
        ("queue q x-message-ttl= 5", 1, 9, "with no space"),
        ("consumer c q prefech=1", 1, 14, "Is “prefetch” meant?"),
        ("consumer c q prefetch=-1", 1, 14, "from 0 to 65535"),
        ("consumer c q behaviour=manul", 1, 14, "Is “manual” meant?"),
        ("producer p e", 1, 12, "“->” must come between"),
        ("send p k", 1, 6, "declared above"),
        ("publish e k priority=high", 1, 13, "quote the name"),
        ("vhost a\nvhost b\nvhost a", 3, 7, "Keep its statements together"),
        ("goal saw ack", 1, 1, "must follow a step"),
        ("step \"Go\"\ngoal saw akc", 2, 10, "ack"),
        ("step \"Go\"\nchoise \"A\"", 2, 1, "Is “choice” meant?"),
        ("step \"Go\"\nchoice \"A\"\nchoice \"B\"", 1, 1, "right"),
        ("queue q\nstep \"Go\"\nchoice \"A\"\nstep \"On\"", 2, 1, "right"),
    ] {
        let error = read_document(source).unwrap_err();
        assert_eq!(error.place, Some((line, column)), "{source}: {error}");
        assert!(error.kind().to_string().contains(fix), "{source}: {error}");
    }
}

#[test]
fn damaged_text_is_refused_at_a_place_in_it_or_reads_back() {
    let samples = examples(PAGE, "hoplab");
    for_seeds(3000, |rng| {
        let mut source = pick(rng, &samples).to_string();
        for _ in 0..rng.usize(1..4) {
            let start = source.floor_char_boundary(rng.usize(..=source.len()));
            let end = source.floor_char_boundary(start + pick(rng, &[0, 0, 1, 6, 30]));
            let piece = if rng.bool() { text(rng) } else { format!(" {} ", text(rng)) };
            source.replace_range(start..end, &piece);
        }
        match hoplab::formats::text::read(&source) {
            Ok(it) => assert_reads_back(&it.document),
            Err(error) => {
                let (line, column) = error.place.unwrap();
                let text = source.lines().flat_map(|it| it.split('\r')).nth(line - 1).unwrap();
                assert!((1..=text.chars().count() + 1).contains(&column), "{error}\n{text}");
            }
        }
    });
}
