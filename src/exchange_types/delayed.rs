//! An `x-delayed-message` exchange holds a message for its `x-delay`, and routes as another type.

use crate::topology::{Exchange, ExchangeType, Millis, Table, Value};

/// The name of the type.
pub const DELAYED: &str = "x-delayed-message";
/// The exchange argument that names the type which routes.
pub const DELAYED_TYPE: &str = "x-delayed-type";
/// The header that holds the wait, in milliseconds.
pub const X_DELAY: &str = "x-delay";
/// Erlang's longest timer. The plugin routes a message with a longer delay at once.
pub const MAX_DELAY: i64 = u32::MAX as i64;
/// For wherever such an exchange is described.
pub const PLUGIN_ENDS: &str = "The delayed-message plugin is no longer maintained, and ends with \
    RabbitMQ 4.2. A queue with a TTL and a dead-letter exchange delays too.";

/// What an exchange does about a message's `x-delay`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delay {
    /// It routes the message at once.
    None,
    /// It routes the message after this long.
    For(Millis),
    /// The header is text and no whole number, on which the plugin fails.
    Unreadable,
}

impl Delay {
    /// What these headers ask of an exchange that delays.
    pub fn of(headers: &Table) -> Delay {
        let millis = match headers.get(X_DELAY) {
            Some(Value::Text(text)) if !is_whole_number(text) => return Delay::Unreadable,
            Some(Value::Text(text)) => text.parse().unwrap_or(0),
            Some(Value::Int(millis)) => *millis,
            Some(other) => other.as_number().unwrap_or(0.0) as i64,
            None => 0,
        };
        if (1..=MAX_DELAY).contains(&millis) { Delay::For(millis as Millis) } else { Delay::None }
    }

    /// How long the message is held, if it is.
    pub fn wait(self) -> Option<Millis> {
        if let Delay::For(wait) = self { Some(wait) } else { None }
    }
}

fn is_whole_number(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

impl Exchange {
    /// Whether it holds messages that have an `x-delay`.
    pub fn delays(&self) -> bool {
        self.kind.as_str() == DELAYED
    }

    /// The type whose rules hold: its own, or the one to which it hands messages after their delay.
    pub fn routing_type(&self) -> ExchangeType {
        let named = if self.delays() { self.arguments.text(DELAYED_TYPE) } else { None };
        named.map_or_else(|| self.kind.clone(), ExchangeType::from)
    }

    /// Gives it another type. One that starts to delay goes on routing as it did.
    pub(crate) fn retype(&mut self, kind: ExchangeType) {
        let routing_type = self.routing_type();
        self.kind = kind;
        self.arguments.set(DELAYED_TYPE, self.delays().then(|| routing_type.as_str().into()));
    }
}
