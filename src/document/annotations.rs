//! What people add to a diagram for its readers. A broker knows nothing of it.

use crate::topology::{Kind, Name, NodeId};

/// Nodes that are drawn in one frame or, while it is closed, as one box.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Group {
    /// No other group of its vhost has it.
    pub name: Name,
    /// That of its frame.
    pub colour: Colour,
    /// Exchanges, queues and clients. A node is in one group at most.
    pub members: Vec<NodeId>,
    /// Whether it is closed as the diagram opens.
    pub is_closed: bool,
}

impl Group {
    /// What it is known by on the canvas.
    pub fn id(&self) -> NodeId {
        Kind::Group.named(&self.name)
    }
}

/// The colours that a group can have. Each has a shade for either theme.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Colour {
    #[default]
    Grey,
    Blue,
    Green,
    Orange,
    Red,
    Purple,
}

impl Colour {
    /// Every colour.
    pub const ALL: [Colour; 6] =
        [Colour::Grey, Colour::Blue, Colour::Green, Colour::Orange, Colour::Red, Colour::Purple];

    /// The colour of this word, in any case and in either spelling of grey.
    pub fn named(word: &str) -> Option<Colour> {
        let word = if word.eq_ignore_ascii_case("gray") { "grey" } else { word };
        Colour::ALL.into_iter().find(|colour| colour.as_str().eq_ignore_ascii_case(word))
    }

    /// The word that files and style sheets use for it.
    pub fn as_str(self) -> &'static str {
        match self {
            Colour::Grey => "grey",
            Colour::Blue => "blue",
            Colour::Green => "green",
            Colour::Orange => "orange",
            Colour::Red => "red",
            Colour::Purple => "purple",
        }
    }
}

/// A few words on the canvas.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Note {
    /// Tells it from the other notes of its vhost. It is never shown.
    pub name: Name,
    /// May have several lines.
    pub text: String,
    /// The node or the group that it is tied to.
    pub about: Option<NodeId>,
}

impl Note {
    /// The name of a note that comes with none, by its number.
    pub fn nth_name(number: usize) -> Name {
        format!("note-{number}").into()
    }

    /// What it is known by on the canvas.
    pub fn id(&self) -> NodeId {
        Kind::Note.named(&self.name)
    }
}

/// How much room nodes take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Density {
    /// Large nodes, with the messages that a queue holds.
    #[default]
    Roomy,
    /// Large nodes in rows that wrap, and chips for the ways that messages take when they fail.
    Wrapped,
    /// As wrapped, with one line a queue.
    Compact,
    /// As compact, with no small print, and the keys of one edge side by side.
    Dense,
    /// As compact, with no small print, and long names and keys on several lines.
    Narrow,
}

impl Density {
    /// Every density, from the one that is most pleasant to read.
    pub const ALL: [Density; 5] =
        [Density::Roomy, Density::Wrapped, Density::Compact, Density::Dense, Density::Narrow];

    /// The word that files use for it.
    pub fn as_str(self) -> &'static str {
        match self {
            Density::Roomy => "roomy",
            Density::Wrapped => "wrapped",
            Density::Compact => "compact",
            Density::Dense => "dense",
            Density::Narrow => "narrow",
        }
    }
}
