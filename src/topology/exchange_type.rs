//! The name of an exchange's type. What each type does is in `exchange_types`.

use super::Name;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExchangeType {
    Direct,
    Fanout,
    Topic,
    Headers,
    /// A plugin's type, or a mistake.
    Other(Name),
}

impl ExchangeType {
    pub const BUILT_IN: [ExchangeType; 4] =
        [Self::Direct, Self::Fanout, Self::Topic, Self::Headers];

    const UNKNOWN: &str = "x-unknown";

    pub fn as_str(&self) -> &str {
        match self {
            Self::Direct => "direct",
            Self::Fanout => "fanout",
            Self::Topic => "topic",
            Self::Headers => "headers",
            Self::Other(name) => name,
        }
    }

    /// That of an exchange which must exist, and which nothing describes.
    pub fn unknown() -> ExchangeType {
        Self::Other(Self::UNKNOWN.into())
    }

    /// See [`ExchangeType::unknown`].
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
