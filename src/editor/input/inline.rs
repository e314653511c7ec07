//! Typing a name or a key in place, on the canvas.

use crate::editor::{Editor, Item, Request, Tab};
use crate::formats::text::{read_pairs, write_pairs};
use crate::playback::Tone;
use crate::routing::headers::X_MATCH;
use crate::topology::{ExchangeType, Kind};

#[derive(Clone, Debug, PartialEq)]
pub struct Inline {
    /// Tells one editing from the next, so that a late blur cannot write into the wrong item.
    pub number: u64,
    pub item: Item,
    pub label: &'static str,
    pub hint: &'static str,
    pub text: String,
    pub error: Option<String>,
    /// The item was only just made, so making and naming it are one step to undo.
    pub(in crate::editor) completes_last_edit: bool,
}

impl Editor {
    pub fn inline(&self) -> Option<&Inline> {
        self.inline.as_ref()
    }

    /// The type of the exchange whose name is being typed, which can be changed there too.
    pub fn inline_type(&self) -> Option<ExchangeType> {
        let Item::Node(id) = &self.inline.as_ref()?.item else { return None };
        self.vhost()
            .exchange(&id.name)
            .filter(|_| id.kind == Kind::Exchange)
            .map(|it| it.kind.clone())
    }

    pub fn set_inline_type(&mut self, kind: ExchangeType) {
        if let Some(Item::Node(id)) = self.inline.as_ref().map(|inline| inline.item.clone()) {
            self.attempt(|editor| editor.change_exchange(&id.name, |it| it.kind = kind));
        }
    }

    /// Opens a field on the item, or the inspector if it has nothing to type in place.
    pub(in crate::editor) fn edit_in_place(&mut self, item: Item, completes_last_edit: bool) {
        self.go_to(item.clone());
        let (label, hint, text) = match &item {
            Item::Node(id) if self.scene.nodes.get(id).is_some_and(|it| it.can_be_renamed()) => {
                ("Name", "", id.name.to_string())
            }
            Item::Binding(binding) => match self.type_of(&binding.source) {
                ExchangeType::Headers => {
                    let mut shown = binding.arguments.clone();
                    shown.remove(X_MATCH);
                    ("Header conditions", "As in type=log level=error", write_pairs(&shown))
                }
                ExchangeType::Topic => {
                    ("Binding key", "* is one word, # is zero or more", binding.key.to_string())
                }
                _ => ("Binding key", "", binding.key.to_string()),
            },
            _ => return self.inspect(),
        };
        self.said += 1;
        self.inline = Some(Inline {
            number: self.said,
            item,
            label,
            hint,
            text,
            error: None,
            completes_last_edit,
        });
    }

    pub(in crate::editor) fn inspect(&mut self) {
        self.show_tab(Tab::Inspect);
        self.requests.push(Request::FocusPanel);
    }

    /// Takes what was typed. If it is refused, Enter keeps the field open, and leaving says why.
    pub fn finish_inline(&mut self, number: u64, typed: &str, by_enter: bool) {
        let Some(inline) = self.inline.clone().filter(|inline| inline.number == number) else {
            return;
        };
        match self.set_text(&inline, typed) {
            Ok(()) if by_enter => self.cancel_inline(),
            Ok(()) => self.inline = None,
            Err(cause) if by_enter => {
                self.announce(cause.clone());
                self.inline = Some(Inline { error: Some(cause), ..inline });
            }
            Err(cause) => {
                self.inline = None;
                self.notify(Tone::Bad, format!("“{typed}” was not kept. {cause}"));
            }
        }
    }

    pub fn cancel_inline(&mut self) {
        self.inline = None;
        self.requests.push(Request::FocusCanvas);
    }

    fn set_text(&mut self, inline: &Inline, typed: &str) -> Result<(), String> {
        match &inline.item {
            _ if typed == inline.text => Ok(()),
            Item::Node(id) => self.rename(id, typed),
            Item::Binding(binding) if self.type_of(&binding.source) == ExchangeType::Headers => {
                let mut arguments = read_pairs(typed)?;
                let mode = arguments.get(X_MATCH).or(binding.arguments.get(X_MATCH)).cloned();
                arguments.set(X_MATCH, mode);
                self.change_binding(binding, |it| it.arguments = arguments)
            }
            Item::Binding(binding) => self.change_binding(binding, |it| it.key = typed.into()),
            Item::Edge(_) => Ok(()),
        }
    }
}
