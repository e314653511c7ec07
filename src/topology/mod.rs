//! The vocabulary of AMQP 0-9-1: names, typed values, messages, exchanges, queues and bindings.

mod entities;
mod exchange_type;
mod extras;
mod frame;
mod message;
mod node;
mod policy;
mod printable;
mod value;
mod version;

pub use entities::{Binding, Destination, Exchange, Queue};
pub use exchange_type::ExchangeType;
pub use extras::Extras;
pub use frame::Frame;
pub use message::Message;
pub use node::{EdgeId, Kind, Link, NodeId};
pub use policy::Policy;
pub use printable::printable;
pub use value::{Table, Value};
pub use version::BrokerVersion;

/// The name of an exchange, queue or client, or a routing key. Cheap to clone.
pub type Name = std::rc::Rc<str>;

/// Broker time, in milliseconds.
pub type Millis = u64;

/// AMQP carries names and keys as short strings.
pub const MAX_NAME_BYTES: usize = 255;

/// A hash map whose order depends only on what was done to it, so runs repeat exactly.
pub type Map<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;

/// A hash set whose order depends only on what was done to it.
pub type Set<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

/// A stable sort. Each other use of `sort_by` would add its own copy of the algorithm to the wasm.
pub fn sort_indexes(indexes: &mut [usize], key: &dyn Fn(usize) -> f64) {
    indexes.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
}

/// A stable sort of anything, by way of [`sort_indexes`].
pub fn sorted<T>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> f64,
) -> impl Iterator<Item = T> {
    let (keys, mut items): (Vec<f64>, Vec<Option<T>>) =
        items.into_iter().map(|it| (key(&it), Some(it))).unzip();
    let mut order: Vec<usize> = (0..items.len()).collect();
    sort_indexes(&mut order, &|at| keys[at]);
    order.into_iter().filter_map(move |at| items[at].take())
}

/// "1 queue", "2 queues".
pub fn plural(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with('e')) {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

/// "a", "a and b", "a, b and c", "a, b, c, d and 5 more".
pub fn listed<T: AsRef<str>>(items: &[T]) -> String {
    const SHOWN: usize = 5;
    let mut words: Vec<String> = items.iter().take(SHOWN).map(|it| it.as_ref().into()).collect();
    if items.len() > SHOWN {
        words[SHOWN - 1] = format!("{} more", items.len() - SHOWN + 1);
    }
    match words.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        None => String::new(),
    }
}
