//! A control that holds a value.

use crate::topology::Value;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// What kind of control a field is.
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

impl Control {
    /// A choice whose values are their own labels.
    pub fn one_of(names: &[&str]) -> Control {
        Control::Choice(names.iter().map(|name| (name.to_string(), name.to_string())).collect())
    }
}

/// A labelled control, and the message for each value that it can be given.
#[derive(Clone)]
pub struct Field<M> {
    /// Unique among the fields on screen.
    pub id: String,
    pub label: String,
    pub help: String,
    pub control: Control,
    pub value: Value,
    pub error: Option<String>,
    /// Commits every keystroke. Only for what is not saved, since each would be a step to undo.
    pub is_live: bool,
    /// The message for each keystroke of a field that is not live.
    pub on_type: Option<Rc<dyn Fn(String) -> M>>,
    on_commit: Rc<dyn Fn(&Value) -> M>,
}

/// A value that was given to a field. If it is refused, the field keeps it and shows the cause.
#[derive(Clone, Debug)]
pub struct Commit<M> {
    /// The field's id.
    pub field: String,
    pub typed: Value,
    /// What the value asks for, or why it asks for nothing.
    pub msg: Result<Box<M>, String>,
}

impl<M: 'static> Field<M> {
    /// `on_commit` gives the message for a value.
    pub fn new(
        id: &str,
        label: &str,
        control: Control,
        value: impl Into<Value>,
        on_commit: impl Fn(&Value) -> M + 'static,
    ) -> Self {
        Field::boxed(id, label, control, value.into(), Rc::new(on_commit))
    }

    /// Compiled once, where `new` is compiled for each closure.
    fn boxed(
        id: &str,
        label: &str,
        control: Control,
        value: Value,
        on_commit: Rc<dyn Fn(&Value) -> M>,
    ) -> Self {
        Field {
            id: id.into(),
            label: label.into(),
            help: String::new(),
            control,
            value,
            error: None,
            is_live: false,
            on_type: None,
            on_commit,
        }
    }

    /// Makes it commit every keystroke.
    pub fn live(self) -> Self {
        Field { is_live: true, ..self }
    }

    /// Sets the small print under it.
    pub fn help(self, help: impl Into<String>) -> Self {
        Field { help: help.into(), ..self }
    }

    /// What giving it this value amounts to.
    pub fn commit(&self, typed: Value) -> Commit<M> {
        let value = match &self.control {
            Control::Number(_, range) => typed.whole_number(range),
            _ => Ok(typed.clone()),
        };
        let msg = value.map(|value| Box::new((self.on_commit)(&value)));
        Commit { field: self.id.clone(), typed, msg }
    }

    pub(super) fn lift<N: From<M>>(self) -> Field<N> {
        let Field { id, label, help, control, value, error, is_live, on_type, on_commit } = self;
        let on_commit = Rc::new(move |value: &Value| on_commit(value).into());
        let on_type =
            on_type.map(|hear| Rc::new(move |text| hear(text).into()) as Rc<dyn Fn(String) -> N>);
        Field { id, label, help, control, value, error, is_live, on_type, on_commit }
    }
}
