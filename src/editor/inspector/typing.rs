//! The field that is being typed into. Its text is saved as a draft until it is accepted.

use crate::editor::canvas::Selection;
use crate::editor::{Context, InspectorMsg, Msg};
use crate::form::{Button, Control, Field, Row, Section};
use crate::library::FieldDraft;
use crate::playback::Tone;
use crate::scene::Item;
use crate::topology::Value;
use std::rc::Rc;

/// See the module.
#[derive(Default)]
pub(super) struct Typing {
    pub draft: Option<FieldDraft>,
    /// It was typed before a reload, so no Enter or blur will apply it.
    pub is_restored: bool,
}

impl Typing {
    pub fn set(&mut self, field: String, text: String, selection: &Selection, cx: Context) {
        let draft =
            FieldDraft { vhost: cx.vhost().name.to_string(), item: id_of(selection), field, text };
        let is_same_field = |old: &FieldDraft| old.field == draft.field && old.item == draft.item;
        self.is_restored &= self.draft.as_ref().is_some_and(is_same_field);
        self.draft = Some(draft);
    }

    pub fn text_in(&self, field: &str) -> Option<&str> {
        self.draft.as_ref().filter(|draft| draft.field == field).map(|draft| &*draft.text)
    }

    /// Has every text field report its keystrokes, and puts a restored draft back into its field.
    pub fn watch(&self, sections: &mut [Section<Msg>], selection: &Selection, cx: Context) {
        let restored = self.draft.as_ref().filter(|draft| {
            self.is_restored && *draft.vhost == *cx.vhost().name && draft.item == id_of(selection)
        });
        for section in sections {
            let mut rows = Vec::new();
            for row in std::mem::take(&mut section.rows) {
                let Row::Field(mut field) = row else {
                    rows.push(row);
                    continue;
                };
                report_keystrokes(&mut field);
                match restored {
                    Some(draft) if draft.field == field.id && draft.text != field.value.cell() => {
                        section.folded = false;
                        rows.extend(with_draft(field, &draft.text));
                    }
                    _ => rows.push(field.into()),
                }
            }
            section.rows = rows;
        }
    }
}

fn id_of(selection: &Selection) -> String {
    selection.only().map(Item::id).unwrap_or_default()
}

fn report_keystrokes(field: &mut Field<Msg>) {
    let is_typed = matches!(field.control, Control::Text(_) | Control::Number(..) | Control::Lines);
    if is_typed && !field.is_live {
        let id = field.id.clone();
        field.on_type = Some(Rc::new(move |text| InspectorMsg::Type(id.clone(), text).into()));
    }
}

fn with_draft(mut field: Field<Msg>, text: &str) -> [Row<Msg>; 3] {
    field.value = Value::Text(text.into());
    let apply = Button::new("Apply", field.commit(field.value.clone()));
    [
        field.into(),
        Row::toned(Tone::Warning, "You typed this earlier, and it is not applied yet."),
        Row::Buttons(vec![apply, Button::new("Discard", InspectorMsg::DiscardTyping)]),
    ]
}
