//! Seeded generators. Their vocabularies are small, so that things collide and match often.

pub mod answers;
pub mod corpus;
pub mod manual;
pub mod naive;
pub mod user;

use fastrand::Rng;
use hoplab::document::Vhost;
use hoplab::formats::read_document;
use hoplab::topology::{
    Binding, Destination, Exchange, ExchangeType, Message, Queue, Table, Value,
};
use std::rc::Rc;

pub const EXCHANGES: [&str; 4] = ["a", "b", "c", "d"];
/// One shares its name with an exchange.
pub const QUEUES: [&str; 4] = ["p", "q", "订单", "a"];

/// Checks a property once for each seed, and names the seed that breaks it. `HOPLAB_EFFORT=10`
/// tries ten times as many.
pub fn for_seeds(count: u64, property: impl Fn(&mut Rng)) {
    struct Witness(u64);
    impl Drop for Witness {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("The seed was {}.", self.0);
            }
        }
    }
    let effort = std::env::var("HOPLAB_EFFORT").map_or(1, |it| it.parse().expect("a number"));
    for seed in 0..count * effort {
        let _witness = Witness(seed);
        property(&mut Rng::with_seed(seed));
    }
}

pub fn vhost(text: &str) -> Rc<Vhost> {
    read_document(text).unwrap().vhosts[0].clone()
}

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

/// Serves as a routing key and as a pattern.
pub fn key(rng: &mut Rng) -> String {
    let words = (0..rng.usize(..4)).map(|_| pick(rng, &["a", "a", "q", "", "*", "#", "#"]));
    words.collect::<Vec<_>>().join(".")
}

pub fn table(rng: &mut Rng) -> Table {
    let values = ["1", "1.0", "\"1\"", "true", "null", "[1]", r#"{"z":1,"a":2}"#, "two words"];
    let field = |_| (pick(rng, &["h", "k", "x-h"]), Value::from_typed(pick(rng, &values)));
    (0..3).map(field).collect::<Vec<_>>().into_iter().take(rng.usize(..4)).collect()
}

pub fn exchange(rng: &mut Rng, name: &str) -> Exchange {
    let mut exchange = Exchange::new(name, pick(rng, &ExchangeType::BUILT_IN));
    if rng.bool() {
        exchange.arguments.insert(Exchange::ALTERNATE, pick(rng, &EXCHANGES));
    }
    exchange
}

pub fn queue(rng: &mut Rng, name: &str) -> Queue {
    let mut queue = Queue::new(name);
    if rng.usize(..3) == 0 {
        queue.arguments.insert("x-max-length", rng.i64(0..3));
        queue.arguments.insert("x-overflow", pick(rng, &["drop-head", "reject-publish"]));
    }
    queue
}

pub fn binding(rng: &mut Rng) -> Binding {
    let destination = match rng.usize(..3) {
        0 => Destination::Exchange(pick(rng, &EXCHANGES).into()),
        _ => Destination::Queue(pick(rng, &QUEUES).into()),
    };
    let mut binding = Binding::new(pick(rng, &EXCHANGES), destination, &key(rng));
    binding.arguments = table(rng);
    if rng.bool() {
        let mode = pick(rng, &["all", "any", "all-with-x", "any-with-x"]);
        binding.arguments.insert("x-match", mode);
    }
    binding
}

pub fn message(rng: &mut Rng) -> Message {
    let mut message = Message::new(pick(rng, &EXCHANGES), &key(rng));
    message.headers = table(rng);
    if rng.usize(..4) == 0 {
        let keys = Value::List(vec![key(rng).as_str().into()]);
        message.headers.insert(pick(rng, &["CC", "BCC"]), keys);
    }
    Message { mandatory: rng.bool(), ..message }
}

pub fn shovel(rng: &mut Rng) -> hoplab::topology::Shovel {
    let mut settings = Table::default();
    for end in hoplab::topology::End::BOTH {
        if rng.bool() {
            settings.insert(&end.key("queue"), pick(rng, &QUEUES));
        } else if rng.usize(..5) > 0 {
            settings.insert(&end.key("exchange"), pick(rng, &EXCHANGES));
            settings.set(&end.key("exchange-key"), rng.bool().then(|| Value::Text(key(rng))));
        }
        settings.set(&end.key("elsewhere"), (rng.usize(..8) == 0).then_some(true.into()));
    }
    hoplab::topology::Shovel { settings }
}

pub fn topology(rng: &mut Rng) -> Vhost {
    let mut vhost = Vhost::new(Vhost::DEFAULT);
    EXCHANGES.iter().for_each(|name| vhost.exchanges.push(exchange(rng, name)));
    QUEUES.iter().for_each(|name| vhost.queues.push(queue(rng, name)));
    (0..16).for_each(|_| vhost.bindings.push(binding(rng)));
    vhost.bindings.remove_duplicates();
    vhost
}

/// The text of an export. A job goes through JSON, as it does in the page.
pub fn exported(written: hoplab::jobs::Written) -> String {
    match written {
        hoplab::jobs::Written::Now(text) => text,
        hoplab::jobs::Written::Later(job) => {
            hoplab::jobs::Job::from_json(&job.into_json()).unwrap().run().unwrap()
        }
    }
}
