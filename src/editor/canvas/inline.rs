//! Typing a name, a key or a note in place, on the canvas.

use super::{Canvas, notes};
use crate::editor::{CanvasMsg, Context, Edit, Grouping, Msg, Out, PanelMsg, Tab};
use crate::exchange_types::Terms;
use crate::exchange_types::headers::{Mode, X_MATCH, written_conditions};
use crate::formats::text::{read_pairs, write_pairs};
use crate::playback::Tone;
use crate::player::{Failure, FocusTarget, wording};
use crate::scene::Item;
use crate::topology::{Binding, Exchange, ExchangeType, Kind, NodeId};
use std::rc::Rc;

/// The field that is open over a node or a label.
#[derive(Clone, Debug, PartialEq)]
pub struct Inline {
    /// Tells one editing from the next.
    pub number: u64,
    pub item: Item,
    pub label: &'static str,
    pub hint: &'static str,
    /// What it held when it opened.
    pub text: String,
    /// What was typed ahead of it, and takes the place of that.
    pub typed_ahead: String,
    /// The new node whose name is asked for next.
    pub next: Option<NodeId>,
    pub error: Option<String>,
    grouping: Grouping,
}

impl Inline {
    /// The exchange whose name is being typed. Its type can be changed there too.
    pub fn exchange<'a>(&self, cx: Context<'a>) -> Option<&'a Rc<Exchange>> {
        let id = self.item.node().filter(|id| id.kind == Kind::Exchange)?;
        cx.vhost().exchange(&id.name)
    }

    /// Whether it takes several lines.
    pub fn has_lines(&self) -> bool {
        self.item.node().is_some_and(|id| id.kind == Kind::Note)
    }

    /// The edit that a text asks for, checked. `None` if it asks for none.
    fn edit(&self, typed: &str, cx: Context) -> Result<Option<Edit>, Failure> {
        let edit = match &self.item {
            _ if typed == self.text => return Ok(None),
            Item::Edge(_) => return Ok(None),
            Item::Node(id) if id.kind == Kind::Note => return Ok(notes::rewriting(id, typed, cx)),
            Item::Node(id) => Edit::Rename(id.clone(), typed.trim().into()),
            Item::Binding(old) => Edit::ReplaceBinding(old.clone(), retyped(old, typed, cx)?),
        };
        cx.workspace.check(&edit.clone().with_proposals_of(cx.scene()))?;
        Ok(Some(edit))
    }
}

fn retyped(old: &Binding, typed: &str, cx: Context) -> Result<Binding, Failure> {
    match cx.scene().type_of(&old.source).rules().terms() {
        Terms::Key | Terms::Weight | Terms::Nothing => {
            Ok(Binding { key: typed.into(), ..old.clone() })
        }
        Terms::Conditions => {
            // People type what the label shows, as in `any: type=log`.
            let labelled = typed.split_once([':', '：']).map(|(mode, rest)| (mode.trim(), rest));
            let (mode, pairs) = labelled.filter(|(mode, _)| Mode::NAMES.contains(mode)).unzip();
            let mut arguments = read_pairs(pairs.unwrap_or(typed))?;
            let kept = arguments.get(X_MATCH).or(old.arguments.get(X_MATCH)).cloned();
            let mode = mode.map(Into::into).or(kept);
            arguments.set(X_MATCH, mode);
            Ok(Binding { arguments, ..old.clone() })
        }
    }
}

/// The label, the hint and the text of an item's field. `None` if it has nothing to type in place.
fn field_for(item: &Item, cx: Context) -> Option<(&'static str, &'static str, String)> {
    match item {
        Item::Edge(_) => None,
        Item::Node(id) if id.kind == Kind::Note => {
            // A phone has no such keys. There, Inspect takes several lines.
            let hint = if cx.viewport().is_narrow() { "" } else { "Shift+Enter starts a new line" };
            Some(("Note", hint, cx.scene().nodes.get(id)?.title.clone()))
        }
        Item::Node(id) => {
            cx.scene().nodes.get(id)?.can_be_renamed().then(|| ("Name", "", id.name.to_string()))
        }
        Item::Binding(binding) => {
            let rules = cx.scene().type_of(&binding.source).rules();
            Some(match rules.terms() {
                Terms::Conditions => {
                    let text = write_pairs(&written_conditions(binding));
                    ("Header conditions", "As in type=log level=error", text)
                }
                Terms::Key | Terms::Weight | Terms::Nothing => {
                    (rules.terms().key_label(), rules.wording().key_hint, binding.key.to_string())
                }
            })
        }
    }
}

impl Canvas {
    pub(super) fn edit_in_place(&mut self, item: Item, is_new: bool, cx: Context, out: &mut Out) {
        out.send(Msg::go_to(item.clone()));
        let Some((label, hint, text)) = field_for(&item, cx) else {
            return out.send(PanelMsg::GoTo(Tab::Inspect));
        };
        let grouping =
            if is_new { Grouping::Amend(cx.workspace.revision()) } else { Grouping::NewStep };
        self.inlines_opened += 1;
        let number = self.inlines_opened;
        let typed_ahead = self.letters.take_word();
        let (next, error) = (None, None);
        self.inline =
            Some(Inline { number, item, label, hint, text, typed_ahead, next, error, grouping });
    }

    pub(super) fn set_inline_type(&self, kind: ExchangeType, cx: Context, out: &mut Out) {
        if let Some(inline) = &self.inline
            && let Some(exchange) = inline.exchange(cx)
        {
            let mut exchange = (**exchange).clone();
            exchange.retype(kind);
            let edit = Edit::SetExchange(exchange);
            out.send(Msg::Edit(edit, inline.grouping));
        }
    }

    /// Takes what was typed. If it is refused, Enter keeps the field open, and leaving says why.
    pub(super) fn finish_inline(
        &mut self,
        number: u64,
        typed: &str,
        by_enter: bool,
        cx: Context,
        out: &mut Out,
    ) {
        let Some(inline) = self.inline.take_if(|inline| inline.number == number) else { return };
        match inline.edit(typed, cx) {
            Ok(edit) => {
                if let Some(edit) = edit {
                    out.send(Msg::Edit(edit, inline.grouping));
                    out.send(CanvasMsg::AnnounceSelection);
                }
                match inline.next {
                    _ if !by_enter => {}
                    Some(node) => {
                        out.send(CanvasMsg::EditInPlace { item: Item::Node(node), is_new: true })
                    }
                    None => out.focus(FocusTarget::Canvas),
                }
            }
            Err(cause) if by_enter => {
                out.announce(cause.to_string());
                self.inline = Some(Inline { error: Some(cause.to_string()), ..inline });
            }
            Err(cause) => out.notify(Tone::Bad, wording::not_kept(typed, &cause)),
        }
    }
}
