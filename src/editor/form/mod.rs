//! Panels as data: sections of fields, buttons and lists, each with what it does.

mod values;

use super::actions::Action;
use super::{Editor, Request};
use crate::broker::MessageId;
use crate::playback::Tone;
use crate::topology::Value;
use std::ops::RangeInclusive;
use std::rc::Rc;

pub type Deed = Rc<dyn Fn(&mut Editor)>;
type Setter = Rc<dyn Fn(&mut Editor, &Value) -> Result<(), String>>;

pub struct Section {
    pub title: String,
    /// Rarely needed, so it starts folded away.
    pub folded: bool,
    pub rows: Vec<Row>,
}

pub enum Row {
    Field(Field),
    Buttons(Vec<Button>),
    /// Things to go to, one a line.
    Links(Vec<Button>),
    Note(Tone, String),
    Messages(Vec<MessageCard>),
    /// Names and values.
    Facts(Vec<(String, String)>),
    /// Blocks of text as a machine wrote them.
    Transcript(Vec<(Tone, String)>),
    Plot(Plot),
    Text(String),
    /// Text to take away, with its label.
    Output(&'static str, String),
    /// An export, as SVG.
    Picture(String),
    Card(Card),
}

/// A verdict or a finding.
pub struct Card {
    pub tone: Tone,
    pub mark: &'static str,
    pub title: String,
    pub aside: String,
    pub cells: Vec<Cell>,
    pub text: String,
    pub buttons: Vec<Button>,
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

#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    /// With its placeholder.
    Text(&'static str),
    /// Gives an integer in the range, or null when it is empty.
    Number(&'static str, RangeInclusive<i64>),
    Lines,
    /// Many lines, which do not wrap.
    Code,
    Toggle,
    /// Values and their labels.
    Choice(Vec<(String, String)>),
    Table,
}

#[derive(Clone)]
pub struct Field {
    /// Unique among the fields on screen.
    pub key: String,
    pub label: String,
    pub help: String,
    pub control: Control,
    pub value: Value,
    pub error: Option<String>,
    /// Takes every keystroke. Only for what is not saved, since each would be a step to undo.
    pub is_live: bool,
    /// Hears each keystroke of a field that is not live, with the field's key.
    pub on_type: Option<fn(&mut Editor, &str, String)>,
    set: Setter,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Plain,
    Primary,
    /// On or off.
    Switch(bool),
}

pub struct Button {
    pub label: String,
    pub look: Look,
    pub deed: Deed,
}

pub struct MessageCard {
    pub id: MessageId,
    pub routing_key: String,
    pub body: String,
    /// Names and values: where it came from, its headers and its properties.
    pub facts: Vec<(String, String)>,
    pub buttons: Vec<Button>,
}

/// What was typed into a field and refused. It stays there, with the cause, to be put right.
pub(super) struct Rejected {
    key: String,
    value: Value,
    cause: String,
}

impl Section {
    pub fn open(title: impl Into<String>, rows: Vec<Row>) -> Section {
        Section { title: title.into(), folded: false, rows }
    }

    pub fn folded(title: impl Into<String>, rows: Vec<Row>) -> Section {
        Section { folded: true, ..Section::open(title, rows) }
    }

    pub fn with(mut self, row: Row) -> Section {
        self.rows.push(row);
        self
    }
}

impl Row {
    pub fn note(text: impl Into<String>) -> Row {
        Row::Note(Tone::Plain, text.into())
    }
}

impl Field {
    pub fn new(
        label: &'static str,
        control: Control,
        value: impl Into<Value>,
        set: impl Fn(&mut Editor, &Value) -> Result<(), String> + 'static,
    ) -> Field {
        Field::boxed(label, control, value.into(), Rc::new(set))
    }

    fn boxed(label: &'static str, control: Control, value: Value, set: Setter) -> Field {
        let key =
            label.to_ascii_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        Field {
            key,
            label: label.into(),
            help: String::new(),
            control,
            value,
            error: None,
            is_live: false,
            on_type: None,
            set,
        }
    }

    pub fn live(self) -> Field {
        Field { is_live: true, ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Field {
        Field { help: help.into(), ..self }
    }

    /// Tells this field from others with the same label.
    pub fn of(self, owner: &str) -> Field {
        if owner.is_empty() { self } else { Field { key: format!("{owner}-{}", self.key), ..self } }
    }
}

pub type Change<'a, T> = &'a dyn Fn(&mut T);
type Store<T> = Rc<dyn Fn(&mut Editor, Change<T>) -> Result<(), String>>;

/// Makes the fields of one thing.
pub struct Binder<T> {
    owner: String,
    /// Changes the thing where it is kept, or says why not.
    store: Store<T>,
}

impl<T: 'static> Binder<T> {
    pub fn new(
        owner: &str,
        store: impl Fn(&mut Editor, Change<T>) -> Result<(), String> + 'static,
    ) -> Self {
        Binder { owner: owner.into(), store: Rc::new(store) }
    }

    pub fn field(
        &self,
        label: &'static str,
        help: &str,
        control: Control,
        value: Value,
        set: fn(&mut T, &Value),
    ) -> Row {
        self.field_with(label, help, control, value, Box::new(set)).into()
    }

    pub fn toggle(
        &self,
        label: &'static str,
        help: &str,
        is_on: bool,
        set: fn(&mut T, &Value),
    ) -> Row {
        self.field(label, help, Control::Toggle, is_on.into(), set)
    }

    pub fn field_with(
        &self,
        label: &'static str,
        help: &str,
        control: Control,
        value: Value,
        set: Assign<T>,
    ) -> Field {
        let store = self.store.clone();
        let set = move |editor: &mut Editor, value: &Value| store(editor, &|it| set(it, value));
        Field::boxed(label, control, value, Rc::new(set)).help(help).of(&self.owner)
    }

    pub fn button(&self, label: &str, change: impl Fn(&mut T) + 'static) -> Button {
        let store = self.store.clone();
        Button::new(label, move |editor| editor.attempt(|editor| store(editor, &change)))
    }
}

type Assign<T> = Box<dyn Fn(&mut T, &Value)>;

impl From<Field> for Row {
    fn from(field: Field) -> Row {
        Row::Field(field)
    }
}

impl Button {
    pub fn new(label: impl Into<String>, deed: impl Fn(&mut Editor) + 'static) -> Button {
        Button { label: label.into(), look: Look::Plain, deed: Rc::new(deed) }
    }

    pub fn primary(self) -> Button {
        Button { look: Look::Primary, ..self }
    }

    pub fn of(action: &'static Action) -> Button {
        Button::new(action.label, |editor| editor.run(action))
    }

    /// A button that goes away when it is used, and so hands the focus to the canvas.
    pub fn leaving(action: &'static Action) -> Button {
        Button::new(action.label, |editor| {
            editor.run(action);
            editor.requests.push(Request::FocusCanvas);
        })
    }
}

impl Editor {
    pub fn set_field(&mut self, field: &Field, value: Value) {
        self.rejected = None;
        self.typing.take_if(|(key, _)| *key == field.key);
        let given = match &field.control {
            Control::Number(_, range) => value.whole_number(range),
            _ => Ok(value.clone()),
        };
        if let Err(cause) = given.and_then(|given| (field.set)(self, &given)) {
            self.announce(cause.clone());
            self.rejected = Some(Rejected { key: field.key.clone(), value, cause });
        }
    }

    /// Gives a field the help that goes with what it holds, even half typed.
    pub(super) fn previewed(&self, field: Field, help: &dyn Fn(&str) -> String) -> Row {
        let typed =
            self.typing.as_ref().filter(|(key, _)| *key == field.key).map(|(_, text)| &**text);
        Field {
            help: help(typed.unwrap_or(field.value.text())),
            on_type: Some(|editor, key, text| editor.typing = Some((key.into(), text))),
            ..field
        }
        .into()
    }

    /// Why one of this owner's fields was refused, if one still is.
    pub(super) fn refusal_in(&self, owner: &str) -> Option<&str> {
        let rejected = self.rejected.as_ref()?;
        rejected.key.strip_prefix(owner)?.starts_with('-').then_some(&rejected.cause)
    }

    /// Puts a refused value, and the cause, back into its field.
    pub(super) fn checked(&self, mut section: Section) -> Section {
        for row in &mut section.rows {
            if let (Row::Field(field), Some(rejected)) = (row, &self.rejected)
                && field.key == rejected.key
            {
                field.error = Some(rejected.cause.clone());
                if !matches!(field.control, Control::Toggle | Control::Choice(_)) {
                    field.value = rejected.value.clone();
                }
            }
        }
        section
    }
}
