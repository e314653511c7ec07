//! Fields of a file that a broker ignores.

use super::Table;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// The fields that a file gave an entity and that mean nothing to a broker, such as a description.
/// They are written back, and play no part in what the entity is: all are equal.
#[derive(Clone, Debug, Default)]
pub struct Extras(Option<Rc<Table>>);

impl Extras {
    /// The fields, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &super::Value)> {
        self.0.iter().flat_map(|table| table.iter())
    }

    /// The field of this name.
    pub fn get(&self, name: &str) -> Option<&super::Value> {
        self.0.as_ref()?.get(name)
    }

    /// The field `description`, if it holds some text.
    pub fn description(&self) -> Option<&str> {
        self.0.as_ref()?.text("description").filter(|text| !text.trim().is_empty())
    }

    /// Sets that field, or removes it.
    pub fn set_description(&mut self, text: Option<&str>) {
        self.set("description", text.map(Into::into));
    }

    /// Sets any field, or removes it.
    pub fn set(&mut self, name: &str, value: Option<super::Value>) {
        let mut fields = self.0.as_deref().cloned().unwrap_or_default();
        fields.set(name, value);
        *self = fields.into();
    }
}

impl From<Table> for Extras {
    fn from(table: Table) -> Extras {
        Extras((!table.is_empty()).then(|| Rc::new(table)))
    }
}

impl PartialEq for Extras {
    fn eq(&self, _: &Extras) -> bool {
        true
    }
}

impl Eq for Extras {}

impl Hash for Extras {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
