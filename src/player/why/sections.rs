//! The panel from top to bottom.

use super::legs::Leg;
use super::{LISTED, Sources, Why, cards};
use crate::broker::queue::Overflow;
use crate::form::{Button, Row, Section};
use crate::playback::Tone;
use crate::player::{ChromeMsg, Msg, Popup, wording};
use crate::topology::{Kind, Name, NodeId};

/// The panel's sections, in three groups.
#[derive(Default)]
pub struct WhyAnswer {
    /// Where the message goes.
    pub head: Vec<Section<Msg>>,
    /// "Why not here?", if that is asked.
    pub why_not: Option<Section<Msg>>,
    /// The later steps, and each exchange on the way.
    pub stops: Vec<Section<Msg>>,
}

impl WhyAnswer {
    fn note(title: &str, tone: Tone, text: impl Into<String>) -> WhyAnswer {
        let head = vec![Section::open(title, vec![Row::toned(tone, text)])];
        WhyAnswer { head, ..WhyAnswer::default() }
    }

    /// All of them, in order.
    pub fn sections(self) -> Vec<Section<Msg>> {
        self.head.into_iter().chain(self.why_not).chain(self.stops).collect()
    }
}

impl Why<'_> {
    /// The answer in one line.
    pub fn in_brief(&self) -> (Tone, String) {
        if self.sources.followed.is_none()
            && let Err(refusal) = self.playback().broker().check_publish(self.sources.draft)
        {
            return (Tone::Bad, format!("The broker would refuse it. {refusal}"));
        }
        if self.has_no_question() {
            return (Tone::Plain, wording::NO_KEY_ANSWER.into());
        }
        match self.legs().first() {
            Some(leg) if leg.explanation.route.reach_in_words().is_none() => {
                (Tone::Warning, leg.headline())
            }
            Some(leg) => (Tone::Good, leg.headline()),
            None => {
                let text = "This message last moved too long ago for its journey to be kept.";
                (Tone::Plain, text.into())
            }
        }
    }

    /// The queue of "why not here?", unless the message reaches it.
    pub fn missed_queue(&self) -> Option<NodeId> {
        let queue = self.panel.queue.as_ref()?;
        let is_reached = self.legs().iter().any(|leg| leg.reaches(queue));
        (!is_reached).then(|| Kind::Queue.named(queue))
    }

    /// The whole answer. `offers_binding` is false where the caller has a likelier remedy for a
    /// queue that no path leads to.
    pub fn answer(&self, offers_binding: bool) -> WhyAnswer {
        if let Some(id) = self.sources.followed {
            return self.past_answer(id, offers_binding);
        }
        if self.sources.hides_answer {
            let text = "Answer the lesson's question first. The reasons come here after.";
            return WhyAnswer::note("", Tone::Plain, text);
        }
        if self.sources.diagram.scene().nodes.is_empty() {
            let text = "Draw an exchange and a queue, then type a routing key. \
                Every binding gets a verdict and a reason here.";
            return WhyAnswer::note("", Tone::Plain, text);
        }
        if let Err(refusal) = self.playback().broker().check_publish(self.sources.draft) {
            let exchange = Kind::Exchange.named(&self.sources.draft.exchange);
            let cause = match self.playback().declared().refusal_of(&exchange) {
                Some(caveat) => caveat.to_string(),
                None => refusal.to_string(),
            };
            return WhyAnswer::note("The broker would refuse this message", Tone::Bad, cause);
        }
        let legs = self.legs();
        if self.has_no_question() {
            let rows = vec![Row::note(wording::NO_KEY_ANSWER), self.head_buttons(&legs)];
            return WhyAnswer { head: vec![Section::plain(rows)], ..WhyAnswer::default() };
        }
        WhyAnswer {
            head: vec![self.draft_head(&legs)],
            why_not: self.why_not_section(&legs, offers_binding),
            stops: self
                .later_section(&legs[0])
                .into_iter()
                .chain(self.leg_sections(&legs[0]))
                .collect(),
        }
    }

    /// The queue of "why not here?", if no message is in hand to ask that of.
    pub fn queue_without_message(&self) -> Option<&Name> {
        let Sources { awaits_key, followed, hides_answer, .. } = self.sources;
        self.panel.queue.as_ref().filter(|_| awaits_key && followed.is_none() && !hides_answer)
    }

    /// The top of the panel while there is no message to ask about this queue.
    pub fn head_without_message(&self, queue: &Name) -> Section<Msg> {
        let buttons = self.head_buttons(&self.legs());
        Section::plain(vec![Row::note(wording::NO_KEY_ANSWER), buttons, self.queue_menu(queue)])
    }

    /// Whether the draft is a message that reaches a queue.
    pub fn is_draft_routed(&self) -> bool {
        self.playback().broker().check_publish(self.sources.draft).is_ok()
            && self.legs().iter().any(|leg| !leg.explanation.route.is_lost())
    }

    /// Whether the panel explains a draft that the user chose, whose result is always the same.
    pub fn is_draft_sure(&self) -> bool {
        let (legs, offered) = (self.legs(), self.playback().vhost().messages.first());
        let is_chosen = !offered.is_some_and(|it| std::rc::Rc::ptr_eq(it, self.sources.draft));
        let is_shown = is_chosen && self.sources.followed.is_none() && !self.has_no_question();
        let mut visits = legs.iter().flat_map(|leg| &leg.explanation.route.visits);
        is_shown && visits.all(|it| it.simulated && !it.is_undecided && it.delay.wait().is_none())
    }

    /// That a key which nobody typed goes nowhere is no news.
    fn has_no_question(&self) -> bool {
        self.sources.awaits_key
            && self.sources.followed.is_none()
            && self.panel.queue.is_none()
            && self.legs()[0].explanation.route.is_lost()
    }

    fn draft_head(&self, legs: &[Leg]) -> Section<Msg> {
        let leg = &legs[0];
        let mut rows = Vec::new();
        if let Some(fate) = leg.fate() {
            rows.push(Row::toned(Tone::Bad, fate));
        }
        rows.extend(leg.caveat_rows());
        let reached = leg.explanation.route.queues.iter().take(LISTED);
        rows.extend(reached.filter_map(|queue| self.lack_of_room(queue)));
        Section::open(leg.headline(), rows).with(self.head_buttons(legs))
    }

    fn head_buttons(&self, legs: &[Leg]) -> Row<Msg> {
        let mut buttons = Vec::from_iter(self.why_not_toggle(legs));
        buttons.push(Button::new("Many keys…", ChromeMsg::Open(Popup::KEYS)));
        Row::Buttons(buttons)
    }

    fn lack_of_room(&self, name: &Name) -> Option<Row<Msg>> {
        let queue = self.playback().broker().queue(name)?;
        let limit = queue.settings.max_length?;
        if limit == 0 || (queue.ready.len() as u64) < limit {
            return None;
        }
        let text = if queue.settings.overflow == Overflow::DropHead {
            format!("{name} is at its limit of {limit}, so this would push its oldest message out.")
        } else {
            format!("{name} is at its limit of {limit}, so this may be nacked.")
        };
        Some(Row::toned(Tone::Warning, text))
    }

    pub(super) fn leg_sections(&self, leg: &Leg) -> Vec<Section<Msg>> {
        let stops = &leg.explanation.stops;
        let mut sections: Vec<_> =
            stops.iter().take(self.limit()).map(|stop| self.stop_section(stop, leg)).collect();
        if stops.len() > sections.len() {
            let more = cards::show_more(stops.len() - sections.len(), "exchange");
            sections.push(Section::plain(vec![more]));
        }
        sections
    }
}
