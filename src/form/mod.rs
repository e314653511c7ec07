//! Panels as data: sections of fields, buttons and lists.
//!
//! Everything here is generic over the message `M` that a control sends. A form changes nothing.

mod binder;
mod field;
mod message_fields;
mod values;

pub use binder::Binder;
pub use field::{Commit, Control, Field};
pub use message_fields::message_fields;

use crate::broker::MessageId;
use crate::playback::Tone;

/// A group of rows under a heading, which may be empty.
pub struct Section<M> {
    pub title: String,
    /// Rarely needed, so it starts folded away.
    pub folded: bool,
    pub rows: Vec<Row<M>>,
}

/// One thing in a section.
pub enum Row<M> {
    Field(Field<M>),
    Buttons(Vec<Button<M>>),
    /// Things to go to, one a line.
    Links(Vec<Button<M>>),
    Messages(Vec<MessageCard<M>>),
    Card(Card<M>),
    Content(Content),
}

/// A row that is only to be read.
pub enum Content {
    Note(Tone, String),
    Text(String),
    /// Names and values.
    Facts(Vec<(String, String)>),
    /// Blocks of text as a machine wrote them.
    Transcript(Vec<(Tone, String)>),
    Plot(Plot),
    /// Text to take away, with its label.
    Output(&'static str, String),
    /// An export, as SVG.
    Picture(String),
    /// A live page, as HTML, and its width in pixels.
    Page(String, &'static str),
}

/// A verdict or a finding.
pub struct Card<M> {
    pub tone: Tone,
    pub mark: &'static str,
    pub title: String,
    pub aside: String,
    pub cells: Vec<Cell>,
    pub text: String,
    pub buttons: Vec<Button<M>>,
}

/// What a binding asks for, over what the message has.
pub struct Cell {
    pub tone: Tone,
    pub wanted: String,
    pub found: String,
}

/// A number over time.
pub struct Plot {
    pub label: String,
    /// SVG path data, in a box of 100 by 100.
    pub path: String,
}

/// How a button is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Plain,
    Primary,
    /// Greyed, while it holds the place of one that is on its way.
    Waiting,
    /// On or off.
    Switch(bool),
    /// A link that is a key, in the font of keys.
    Key,
    /// A link that makes its list longer.
    More,
    /// A link that shows the links under it, or hides them. It says whether they show.
    Branch(bool),
    /// A link under such a one.
    Leaf,
}

/// A label, and the message that a press sends.
pub struct Button<M> {
    pub label: String,
    /// Small print at its far end. May be empty.
    pub aside: String,
    pub look: Look,
    /// It takes both clicks of a double click. Others take one, so that nothing is done twice.
    pub repeats: bool,
    pub msg: M,
}

/// A message in a queue or at a consumer.
pub struct MessageCard<M> {
    pub id: MessageId,
    pub routing_key: String,
    pub body: String,
    /// Names and values: where it came from, its headers and its properties.
    pub facts: Vec<(String, String)>,
    pub buttons: Vec<Button<M>>,
}

impl<M> Section<M> {
    /// One that shows its rows.
    pub fn open(title: impl Into<String>, rows: Vec<Row<M>>) -> Self {
        Section { title: title.into(), folded: false, rows }
    }

    /// One that shows its rows when asked.
    pub fn folded(title: impl Into<String>, rows: Vec<Row<M>>) -> Self {
        Section { title: title.into(), folded: true, rows }
    }

    /// One with no heading.
    pub fn plain(rows: Vec<Row<M>>) -> Self {
        Section::open("", rows)
    }

    /// Adds a row at the end.
    pub fn with(mut self, row: Row<M>) -> Self {
        self.rows.push(row);
        self
    }
}

impl<M> Row<M> {
    /// Small print.
    pub fn note(text: impl Into<String>) -> Self {
        Row::toned(Tone::Plain, text)
    }

    /// Small print in a colour.
    pub fn toned(tone: Tone, text: impl Into<String>) -> Self {
        Row::Content(Content::Note(tone, text.into()))
    }

    /// A button on a row of its own.
    pub fn button(label: impl Into<String>, msg: impl Into<M>) -> Self {
        Row::Buttons(vec![Button::new(label, msg)])
    }
}

impl<M> From<Content> for Row<M> {
    fn from(content: Content) -> Self {
        Row::Content(content)
    }
}

impl<M> From<Field<M>> for Row<M> {
    fn from(field: Field<M>) -> Self {
        Row::Field(field)
    }
}

impl<M> Button<M> {
    /// A plain one.
    pub fn new(label: impl Into<String>, msg: impl Into<M>) -> Self {
        Button {
            label: label.into(),
            aside: String::new(),
            look: Look::Plain,
            repeats: false,
            msg: msg.into(),
        }
    }

    /// Sets the small print at its far end.
    pub fn aside(self, aside: String) -> Self {
        Button { aside, ..self }
    }

    /// Makes it the one that stands out.
    pub fn primary(self) -> Self {
        Button { look: Look::Primary, ..self }
    }

    /// For one that people press quickly, again and again.
    pub fn repeating(self) -> Self {
        Button { repeats: true, ..self }
    }

    fn lift<N: From<M>>(self) -> Button<N> {
        let Button { label, aside, look, repeats, msg } = self;
        Button { label, aside, look, repeats, msg: msg.into() }
    }
}

impl<M: 'static> Section<M> {
    /// The same section, for an owner whose messages include these.
    pub fn lift<N: From<M>>(self) -> Section<N> {
        let rows = self.rows.into_iter().map(Row::lift).collect();
        Section { title: self.title, folded: self.folded, rows }
    }
}

impl<M: 'static> Row<M> {
    fn lift<N: From<M>>(self) -> Row<N> {
        let lift = |buttons: Vec<Button<M>>| buttons.into_iter().map(Button::lift).collect();
        match self {
            Row::Field(field) => Row::Field(field.lift()),
            Row::Buttons(buttons) => Row::Buttons(lift(buttons)),
            Row::Links(buttons) => Row::Links(lift(buttons)),
            Row::Content(content) => Row::Content(content),
            Row::Card(Card { tone, mark, title, aside, cells, text, buttons }) => {
                Row::Card(Card { tone, mark, title, aside, cells, text, buttons: lift(buttons) })
            }
            Row::Messages(cards) => {
                let mut lifted = Vec::new();
                for MessageCard { id, routing_key, body, facts, buttons } in cards {
                    lifted.push(MessageCard {
                        id,
                        routing_key,
                        body,
                        facts,
                        buttons: lift(buttons),
                    });
                }
                Row::Messages(lifted)
            }
        }
    }
}
