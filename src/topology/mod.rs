//! The vocabulary of AMQP 0-9-1: names, typed values, messages, exchanges, queues and bindings.

mod binding;
mod case;
mod exchange;
mod exchange_type;
mod extras;
mod frame;
mod json;
mod map;
mod message;
mod node;
mod policy;
mod printable;
mod queue;
mod set;
mod shovel;
mod sorting;
mod value;
mod version;
mod wording;

pub use binding::{Binding, Destination};
pub use case::fold_case;
pub use exchange::Exchange;
pub use exchange_type::ExchangeType;
pub use extras::Extras;
pub use frame::Frame;
pub use map::Map;
pub use message::Message;
pub use node::{EdgeId, Kind, Link, NodeId};
pub use policy::{Policy, PolicyId};
pub use printable::printable;
pub use queue::Queue;
pub use set::Set;
pub use shovel::{End, Shovel, Upstream};
pub(crate) use sorting::{sort_by, sort_indexes, sorted};
pub use value::{Table, Value};
pub use version::BrokerVersion;
pub use wording::{decimal, duration, listed, percent, plural};

/// The name of an exchange, queue or client, or a routing key. Cheap to clone.
pub type Name = std::rc::Rc<str>;

/// Broker time, in milliseconds.
pub type Millis = u64;

/// AMQP carries names and keys as short strings.
pub const MAX_NAME_BYTES: usize = 255;
