//! A fanout exchange matches every binding.

use super::{
    Address, Amendment, BindingError, BindingId, Comparison, Details, Gauge, Index, Matching,
    Reads, Ring, Rules, Terms, Wording,
};
use crate::topology::{Binding, Exchange, Message, Name, Set, Table};
use std::rc::Rc;

const WORDING: Wording = Wording {
    how_it_routes: "Every binding matches. Keys are ignored.",
    key_help: Wording::KEY_IS_UNUSED,
    key_hint: "",
    why_redundant: Some("A fanout exchange ignores keys."),
};

pub(super) struct Fanout;

impl Rules for Fanout {
    fn reads(&self, _: &Exchange) -> Reads {
        Reads::Nothing
    }

    fn terms(&self) -> Terms {
        Terms::Nothing
    }

    fn matching(&self) -> Matching {
        Matching::Everything
    }

    fn wording(&self) -> &'static Wording {
        &WORDING
    }

    fn index(&self, _: &Exchange) -> Option<Box<dyn Index>> {
        Some(Box::<AllBindings>::default())
    }

    fn gauge<'a>(
        &self,
        _: &'a Exchange,
        _: Option<&Rc<Ring>>,
        _: Address<'a>,
    ) -> Option<Box<dyn Gauge + 'a>> {
        Some(Box::new(AlwaysMatches))
    }

    fn check_binding(&self, _: &Binding) -> Result<(), BindingError> {
        Ok(())
    }

    fn sample_message(&self, binding: &Binding) -> Message {
        Message::new(&binding.source, &binding.key)
    }

    fn binding_for(&self, blank: Binding, _: Address) -> Option<Binding> {
        Some(blank)
    }

    fn new_binding(&self, blank: Binding, _: &dyn Fn(&Binding) -> bool) -> Binding {
        blank
    }
}

#[derive(Default)]
struct AllBindings {
    all: Set<BindingId>,
}

impl Index for AllBindings {
    fn insert(&mut self, id: BindingId, _: &Binding) {
        self.all.insert(id);
    }

    fn remove(&mut self, id: BindingId, _: &Binding) {
        self.all.swap_remove(&id);
    }

    fn find(&self, _: &str, _: &Table, _: &Table, found: &mut Vec<BindingId>) {
        found.extend(&self.all);
    }
}

#[derive(Debug)]
struct AlwaysMatches;

impl Gauge for AlwaysMatches {
    fn distance(&mut self, _: &Binding, _: usize) -> usize {
        0
    }

    fn compare(&self, _: &Binding, _: usize) -> Rc<dyn Comparison> {
        Rc::new(AlwaysMatches)
    }
}

impl Comparison for AlwaysMatches {
    fn sentence(&self, _: &Binding, _: &Name) -> String {
        "A fanout exchange matches every binding, whatever the keys.".into()
    }

    fn amendments(&self, _: &Binding, _: &Name) -> Vec<Amendment> {
        Vec::new()
    }

    fn details(&self) -> Details<'_> {
        Details::None
    }
}
