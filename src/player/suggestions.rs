//! The list that opens over the publish bar: exchanges to choose from, or keys to try.

use super::{ChromeMsg, ComposerMsg, FocusTarget, Out, SuggestionsMsg, wording};
use crate::document::Vhost;
use crate::playback::Playback;
use crate::playback::samples::Search;
use crate::topology::{Exchange, Message, Name, Set};

/// How many lines a list has. It scrolls.
const LISTED: usize = 30;
/// Up to this many exchanges are quicker to choose from a plain list than by typing.
const FEW_EXCHANGES: usize = 5;
/// The keys of up to this many bindings can be read off the diagram, which a list would cover.
const FEW_BINDINGS: usize = 12;

/// A field of the publish bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BarField {
    /// To.
    Exchange,
    /// Routing key.
    Key,
}

/// One line of the list.
#[derive(Clone, Debug)]
pub struct Suggestion {
    /// What it puts into the field.
    pub label: String,
    /// An exchange's type, or where a key goes.
    pub aside: String,
    /// What choosing it does.
    choice: ComposerMsg,
}

/// The list that is open.
#[derive(Clone, Debug)]
pub struct List {
    /// The field that it is for.
    pub field: BarField,
    /// What narrows it. `None` until something is typed.
    pub typed: Option<String>,
    /// The first few that fit.
    pub lines: Vec<Suggestion>,
    /// Says that there are more, or none. May be empty.
    pub remark: &'static str,
    /// The line that Enter takes.
    pub active: Option<usize>,
}

/// What the lists are made from.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub playback: &'a Playback,
    pub draft: &'a Message,
    /// A lesson leaves finding a key to its reader.
    pub is_lesson: bool,
}

/// See the module.
#[derive(Default)]
pub struct Suggestions {
    open: Option<List>,
}

impl Suggestions {
    /// The list of this field, while it is open.
    pub fn list(&self, field: BarField) -> Option<&List> {
        self.open.as_ref().filter(|list| list.field == field)
    }

    /// Whether the exchange is found by typing, and not chosen from all.
    pub fn searches_exchanges(vhost: &Vhost) -> bool {
        vhost.exchanges.len() > FEW_EXCHANGES
    }

    pub(super) fn update(&mut self, msg: SuggestionsMsg, sources: Sources, out: &mut Out) {
        match msg {
            SuggestionsMsg::Press(field) => {
                let is_in_the_way = field == BarField::Key
                    && !sources.draft.routing_key.is_empty()
                    && sources.playback.vhost().bindings.len() <= FEW_BINDINGS;
                if self.list(field).is_none() && !is_in_the_way {
                    self.open = List::of(field, None, sources);
                }
            }
            SuggestionsMsg::Type(field, text) => {
                if field == BarField::Key {
                    out.send(ComposerMsg::SetKey(text.as_str().into()));
                }
                self.open = List::of(field, Some(text), sources);
            }
            SuggestionsMsg::Move { field, is_down } => {
                let is_new = self.list(field).is_none();
                if is_new {
                    self.open = List::of(field, None, sources);
                }
                if let Some(list) = &mut self.open {
                    // A list that has just opened shows its top.
                    let is_down = is_down || is_new;
                    list.active = list.neighbour(is_down);
                }
            }
            SuggestionsMsg::Choose(position) => {
                let Some(list) = self.open.take() else { return };
                let Some(line) = list.lines.get(position) else { return };
                out.send(line.choice.clone());
                if list.field == BarField::Exchange {
                    out.send(ChromeMsg::Focus(FocusTarget::RoutingKey));
                }
            }
            SuggestionsMsg::Leave(field) => {
                // What was typed for an exchange stands for the line that it marked.
                if let Some(list) = self.open.take_if(|list| list.field == field)
                    && field == BarField::Exchange
                    && let Some(active) = list.active
                {
                    out.send(list.lines[active].choice.clone());
                }
            }
            SuggestionsMsg::Close => self.open = None,
        }
    }
}

impl List {
    fn of(field: BarField, typed: Option<String>, sources: Sources) -> Option<List> {
        let text = typed.as_deref().unwrap_or_default();
        let mut lines = match field {
            BarField::Exchange => exchanges(text, sources.playback.vhost()),
            BarField::Key if sources.is_lesson => Vec::new(),
            BarField::Key => keys(text, sources),
        };
        if field == BarField::Key && lines.iter().all(|line| line.label == text) {
            return None;
        }
        let remark = match lines.len() {
            0 => wording::NO_SUCH_EXCHANGE,
            1..=LISTED => "",
            _ => wording::MORE_SUGGESTIONS,
        };
        lines.truncate(LISTED);
        // Any key may be published, so Enter takes a suggested one only once it is asked for.
        let is_marked = field == BarField::Exchange && !text.trim().is_empty() && !lines.is_empty();
        Some(List { field, lines, remark, active: is_marked.then_some(0), typed })
    }

    /// The line that an arrow key would mark.
    pub fn neighbour(&self, is_down: bool) -> Option<usize> {
        let last = self.lines.len().checked_sub(1)?;
        Some(match self.active {
            Some(active) if is_down && active < last => active + 1,
            Some(active) if !is_down && active > 0 => active - 1,
            _ if is_down => 0,
            _ => last,
        })
    }
}

/// Those that have all of the words. An equal name comes first, then those that start so.
fn exchanges(text: &str, vhost: &Vhost) -> Vec<Suggestion> {
    let words = text.trim().to_ascii_lowercase();
    let built_in: Vec<Exchange> = Exchange::predeclared().collect();
    let mut ranks: [Vec<Suggestion>; 4] = Default::default();
    let mut listed = Set::<Name>::default();
    for exchange in vhost.exchanges.iter().map(|it| &**it).chain(&built_in) {
        let title = Exchange::title(&exchange.name);
        let folded = title.to_ascii_lowercase();
        let rank = if title == text {
            0
        } else if folded == words {
            1
        } else if folded.starts_with(&words) {
            2
        } else if words.split(' ').all(|word| folded.contains(word)) {
            3
        } else {
            continue;
        };
        if ranks[rank].len() <= LISTED && listed.insert(exchange.name.clone()) {
            let choice = ComposerMsg::AimAt(exchange.name.clone());
            let aside = exchange.kind.as_str().into();
            ranks[rank].push(Suggestion { label: title.into(), aside, choice });
        }
    }
    ranks.concat()
}

fn keys(text: &str, Sources { playback, draft, .. }: Sources) -> Vec<Suggestion> {
    let search = Search { exchange: &draft.exchange, text, is_wanted: &|_| true, most: LISTED + 1 };
    let mut lines = Vec::new();
    for sample in search.run(playback.broker()) {
        // Any key would do, as on a fanout.
        if sample.message.routing_key.is_empty() && sample.message.headers.is_empty() {
            continue;
        }
        let aside = wording::reach(&sample.route);
        let choice = ComposerMsg::TakeSample(sample.message.clone());
        lines.push(Suggestion { label: sample.label(), aside, choice });
    }
    lines
}
