//! The bindings of what is selected, with a filter.

use super::{Inspector, LISTED};
use crate::editor::{CanvasMsg, Context, InspectorMsg, Msg, PanelMsg, Tab};
use crate::form::{Button, Control, Field, Row, Section};
use crate::scene::{Item, binding_text};
use crate::topology::{Binding, Kind};
use std::rc::Rc;

/// A list this short needs no filter.
const UNFILTERED: usize = 8;

/// `selected` is the kind of the node whose bindings they are, if they are a node's.
pub(super) fn section(
    bindings: Vec<&Rc<Binding>>,
    selected: Option<Kind>,
    inspector: &Inspector,
    cx: Context,
) -> Section<Msg> {
    let filter = &inspector.binding_filter;
    let mut rows = Vec::new();
    if bindings.len() > UNFILTERED || !filter.is_empty() {
        let control = Control::Text("Part of a key or a name");
        let field = Field::new("filter-bindings", "Filter bindings", control, &**filter, |value| {
            InspectorMsg::FilterBindings(value.text().into()).into()
        });
        rows.push(field.live().into());
    }
    let wanted = filter.to_ascii_lowercase();
    let has_wanted = |text: &str| text.to_ascii_lowercase().contains(&wanted);
    let mut links = Vec::new();
    let mut hidden = 0;
    for &binding in &bindings {
        // A fanout or a headers binding does not show its key, and may differ in nothing else.
        if !has_wanted(&binding.key) && !has_wanted(&line(binding, selected, cx)) {
            continue;
        }
        if links.len() < LISTED * (1 + inspector.pages) {
            links.push(link(line(binding, selected, cx), Item::Binding(binding.clone())));
        } else {
            hidden += 1;
        }
    }
    if bindings.is_empty() {
        rows.push(Row::note("None yet."));
    } else if links.is_empty() {
        rows.push(Row::note("None has that in its key or its names."));
    } else {
        rows.push(Row::Links(links));
    }
    if hidden > 0 {
        rows.push(Row::button(format!("Show more ({hidden} left)"), InspectorMsg::ShowMore));
    }
    Section::open("Bindings", rows)
}

/// With long names, repeating the selected node's would bury the other end.
fn line(binding: &Binding, selected: Option<Kind>, cx: Context) -> String {
    let key = binding_text(binding, cx.scene().type_of(&binding.source));
    match selected {
        Some(Kind::Exchange) => format!("→ {}  {key}", binding.destination.name()),
        Some(_) => format!("← {}  {key}", binding.source),
        None => format!("{} → {}  {key}", binding.source, binding.destination.name()),
    }
}

pub(super) fn link(label: String, item: Item) -> Button<Msg> {
    Button::new(label, Msg::from(CanvasMsg::GoTo(item)).then(PanelMsg::GoTo(Tab::Inspect)))
}
