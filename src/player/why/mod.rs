//! The Why panel: the draft's route before it is sent, or a past message's.

mod cards;
mod later;
mod legs;
mod many_keys;
mod past;
mod sections;
mod why_not;

pub use many_keys::{KeyRow, KeyTable};
pub use sections::WhyAnswer;

use super::{ChromeMsg, ComposerMsg, Diagram, FocusTarget, Out, Signal, Simulation};
use super::{TraceMsg, WhyMsg};
use crate::broker::MessageId;
use crate::explain::Amendment;
use crate::playback::Playback;
use crate::topology::{Binding, Message, Name};
use std::rc::Rc;

/// How many matches, and as many misses, an exchange lists at first.
const LISTED: usize = 8;
/// Each page lists four times as many.
const MAX_PAGES: usize = 8;

/// What the user has asked of the panel.
#[derive(Default)]
pub(super) struct WhyPanel {
    /// The queue of "why not here?".
    queue: Option<Name>,
    /// How often more bindings were asked for.
    pages: usize,
    many_keys: String,
    cache: legs::Cache,
}

/// What the answers are worked out from.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub simulation: &'a Simulation,
    pub diagram: &'a Diagram,
    pub draft: &'a Rc<Message>,
    /// The draft is as it started, with no key.
    pub awaits_key: bool,
    pub followed: Option<MessageId>,
    pub allows_edits: bool,
    pub hides_answer: bool,
}

/// The panel's answers, as they stand.
#[derive(Clone, Copy)]
pub struct Why<'a> {
    panel: &'a WhyPanel,
    sources: Sources<'a>,
}

impl<'a> Why<'a> {
    pub(super) fn new(panel: &'a WhyPanel, sources: Sources<'a>) -> Why<'a> {
        Why { panel, sources }
    }

    fn playback(&self) -> &'a Playback {
        self.sources.simulation.playback()
    }

    /// How many of a list are shown.
    fn limit(&self) -> usize {
        LISTED << (2 * self.panel.pages)
    }
}

impl WhyPanel {
    pub fn update(&mut self, msg: WhyMsg, is_following: bool, out: &mut Out) {
        match msg {
            WhyMsg::AskWhyNot(queue) => {
                self.queue = queue;
                out.effect(Signal::AskedWhyNot);
                out.send(ChromeMsg::SetPanelOpen(true));
                if !is_following {
                    out.send(TraceMsg::LightDraft);
                }
            }
            WhyMsg::SetQueue(queue) => self.queue = queue,
            WhyMsg::ShowMore => self.pages = (self.pages + 1).min(MAX_PAGES),
            WhyMsg::SetKeys(text) => self.many_keys = text,
            WhyMsg::ExplainKey(key) => {
                out.effect(Signal::DraftChanged);
                out.send(ChromeMsg::ClosePopup);
                out.send(ComposerMsg::SetKey(key));
                out.send(TraceMsg::LightDraft);
                out.send(ChromeMsg::SetPanelOpen(true));
            }
            WhyMsg::Amend { amendment, binding, message } => {
                amend(amendment, binding, message, out)
            }
            WhyMsg::Bind { binding, message } => {
                out.effect(Signal::WantsBinding { binding, replaces: None, message })
            }
        }
    }
}

fn amend(amendment: Amendment, old: Rc<Binding>, message: Rc<Message>, out: &mut Out) {
    let mut draft = (*message).clone();
    match amendment {
        Amendment::Key(key) => draft.routing_key = key,
        Amendment::Headers(headers) => {
            for (name, value) in headers.iter() {
                draft.headers.insert(name, value.clone());
            }
        }
        Amendment::Widen(binding) => {
            return out.effect(Signal::WantsBinding { binding, replaces: Some(old), message });
        }
        Amendment::Add(binding) => {
            return out.effect(Signal::WantsBinding { binding, replaces: None, message });
        }
    }
    out.send(ComposerMsg::Compose(draft));
    out.focus(FocusTarget::Panel);
    out.send(super::Msg::AnnounceAnswer);
}
