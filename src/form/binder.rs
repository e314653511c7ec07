//! Fields that each change one part of the same thing.

use super::{Button, Control, Field, Row};
use crate::topology::Value;
use std::rc::Rc;

/// Given a change, gives the message that carries the changed thing.
type Wrap<T, M> = Rc<dyn Fn(&dyn Fn(&mut T)) -> M>;
type Setter<T> = Box<dyn Fn(&mut T, &Value)>;

/// Makes the fields of one thing. Each sends a changed copy of it.
pub struct Binder<T, M> {
    /// Tells these fields from others with the same ids. May be empty.
    prefix: String,
    wrap: Wrap<T, M>,
}

impl<T: Clone + 'static, M: 'static> Binder<T, M> {
    /// `wrap` gives the message for a changed copy of `thing`.
    pub fn new(prefix: &str, thing: T, wrap: impl Fn(T) -> M + 'static) -> Self {
        let wrap = move |change: &dyn Fn(&mut T)| {
            let mut copy = thing.clone();
            change(&mut copy);
            wrap(copy)
        };
        Binder { prefix: prefix.into(), wrap: Rc::new(wrap) }
    }
}

impl<T: 'static, M: 'static> Binder<T, M> {
    /// The binder of one part of the thing.
    pub fn part<P>(
        &self,
        prefix: &str,
        part: impl Fn(&mut T) -> Option<&mut P> + 'static,
    ) -> Binder<P, M> {
        let whole = self.wrap.clone();
        let wrap = move |change: &dyn Fn(&mut P)| {
            whole(&|thing| {
                if let Some(part) = part(thing) {
                    change(part);
                }
            })
        };
        Binder { prefix: prefix.into(), wrap: Rc::new(wrap) }
    }

    /// A field, as a row. `set` writes a value into the thing.
    pub fn row(
        &self,
        (id, label): (&str, &str),
        help: &str,
        control: Control,
        value: Value,
        set: fn(&mut T, &Value),
    ) -> Row<M> {
        self.field((id, label), help, control, value, Box::new(set)).into()
    }

    /// A tick box, as a row.
    pub fn toggle(
        &self,
        name: (&str, &str),
        help: &str,
        is_on: bool,
        set: fn(&mut T, &Value),
    ) -> Row<M> {
        self.row(name, help, Control::Toggle, is_on.into(), set)
    }

    /// As [`Binder::row`], for a field that needs more.
    pub fn field(
        &self,
        (id, label): (&str, &str),
        help: &str,
        control: Control,
        value: Value,
        set: Setter<T>,
    ) -> Field<M> {
        let id = if self.prefix.is_empty() { id.into() } else { format!("{}-{id}", self.prefix) };
        let wrap = self.wrap.clone();
        let on_commit = move |value: &Value| wrap(&|thing| set(thing, value));
        Field::new(&id, label, control, value, on_commit).help(help)
    }

    /// A button that makes one change.
    pub fn button(&self, label: &str, change: impl Fn(&mut T)) -> Button<M> {
        Button::new(label, (self.wrap)(&change))
    }
}
