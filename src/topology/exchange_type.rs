//! The name of an exchange's type. What each type does is in `exchange_types`.

use super::Name;

/// The rule by which an exchange chooses among its bindings.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExchangeType {
    /// A binding matches if its key equals the routing key.
    Direct,
    /// Every binding matches.
    Fanout,
    /// A binding's key is a pattern, in which `*` is one word and `#` is any number.
    Topic,
    /// A binding's arguments are conditions on the message's headers.
    Headers,
    /// A plugin's type, or a mistake.
    Other(Name),
}

impl ExchangeType {
    /// The types that every broker has.
    pub const BUILT_IN: [ExchangeType; 4] =
        [Self::Direct, Self::Fanout, Self::Topic, Self::Headers];

    const UNKNOWN: &str = "x-unknown";

    /// The name that a declaration gives it, such as `topic`.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Direct => "direct",
            Self::Fanout => "fanout",
            Self::Topic => "topic",
            Self::Headers => "headers",
            Self::Other(name) => name,
        }
    }

    /// The type of an exchange that must exist, and that no file describes.
    pub fn unknown() -> ExchangeType {
        Self::Other(Self::UNKNOWN.into())
    }

    /// Whether it is [`ExchangeType::unknown`].
    pub fn is_unknown(&self) -> bool {
        self.as_str() == Self::UNKNOWN
    }

    /// Whether every broker has this type, with no plugin.
    pub fn is_built_in(&self) -> bool {
        !matches!(self, Self::Other(_))
    }
}

impl From<&str> for ExchangeType {
    fn from(name: &str) -> Self {
        let known = Self::BUILT_IN.into_iter().find(|kind| kind.as_str() == name);
        known.unwrap_or_else(|| Self::Other(name.into()))
    }
}
