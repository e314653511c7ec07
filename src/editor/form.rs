//! Panels as data: sections of fields, buttons and lists, each with what it does.

use super::actions::Action;
use super::{Editor, Request};
use crate::broker::MessageId;
use crate::playback::Tone;
use crate::topology::{Table, Value};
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
}

#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    /// With its placeholder.
    Text(&'static str),
    Number(&'static str),
    Lines,
    Toggle,
    /// Values and their labels.
    Choice(Vec<(String, String)>),
    Table,
}

#[derive(Clone)]
pub struct Field {
    /// Unique among the fields on screen.
    pub key: String,
    pub label: &'static str,
    pub help: String,
    pub control: Control,
    pub value: Value,
    pub error: Option<String>,
    /// Takes every keystroke. Only for what is not saved, since each would be a step to undo.
    pub is_live: bool,
    set: Setter,
}

pub struct Button {
    pub label: String,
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
        let key = label.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "-");
        Field { key, label, help: String::new(), control, value, error: None, is_live: false, set }
    }

    pub fn help(self, help: impl Into<String>) -> Field {
        Field { help: help.into(), ..self }
    }

    /// Tells this field from others with the same label.
    pub fn of(self, owner: &str) -> Field {
        Field { key: format!("{owner}-{}", self.key), ..self }
    }
}

impl From<Field> for Row {
    fn from(field: Field) -> Row {
        Row::Field(field)
    }
}

impl Button {
    pub fn new(label: impl Into<String>, deed: impl Fn(&mut Editor) + 'static) -> Button {
        Button { label: label.into(), deed: Rc::new(deed) }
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
        if let Err(cause) = (field.set)(self, &value) {
            self.announce(cause.clone());
            self.rejected = Some(Rejected { key: field.key.clone(), value, cause });
        }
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

/// Reading what a control gave.
impl Value {
    pub fn text(&self) -> &str {
        self.as_text().unwrap_or_default()
    }

    pub fn flag(&self) -> bool {
        *self == Value::Bool(true)
    }

    pub fn table(&self) -> Table {
        if let Value::Nested(fields) = self {
            Table::from_fields(fields.clone())
        } else {
            Table::default()
        }
    }

    /// `None` for an empty field.
    pub(super) fn whole_number(&self, range: RangeInclusive<i64>) -> Result<Option<i64>, String> {
        match self.text().trim() {
            "" => Ok(None),
            typed => match typed.parse() {
                Ok(number) if range.contains(&number) => Ok(Some(number)),
                _ => Err(format!("Type a whole number from {} to {}.", range.start(), range.end())),
            },
        }
    }

    /// The types that a table's row can be given.
    pub const TYPE_NAMES: [&str; 7] =
        ["string", "integer", "decimal", "boolean", "null", "list", "table"];

    /// How a value reads in a table's row, whose type is shown beside it.
    pub fn cell(&self) -> String {
        self.as_text().map_or_else(|| self.to_string(), String::from)
    }

    /// The value after its cell was typed over. A string that only its type marks as one, such
    /// as "1", stays a string.
    pub fn retyped(&self, cell: &str) -> Value {
        match self {
            Value::Text(text) if Value::from_typed(text) != *self => cell.into(),
            _ => Value::from_typed(cell),
        }
    }

    /// The nearest value of another type.
    pub fn converted(&self, type_name: &str) -> Value {
        let (cell, number) =
            (self.cell(), self.cell().trim().parse::<f64>().ok().filter(|it| it.is_finite()));
        match (type_name, Value::from_typed(&cell)) {
            ("string", _) => Value::Text(cell),
            (wanted, parsed) if parsed.type_name() == wanted => parsed,
            ("integer", _) => Value::Int(number.unwrap_or_default() as i64),
            ("decimal", _) => Value::Float(number.unwrap_or_default()),
            ("boolean", _) => Value::Bool(number != Some(0.0)),
            ("list", _) => Value::List(vec![self.clone()]),
            ("table", _) => Value::Nested(Vec::new()),
            _ => Value::Null,
        }
    }
}
