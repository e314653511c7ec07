//! The publish bar: the message being written, and those sent before.

use super::offers::{goes_unseen, messages_in_sight};
use super::{Chrome, ChromeMsg, ComposerMsg, DiagramMsg, EmbedMsg, Msg, Out, Popup};
use super::{Signal, SimulationMsg, SuggestionsMsg, TraceMsg, wording};
use crate::document::Vhost;
use crate::form::{Binder, Row, Section, message_fields};
use crate::playback::samples::{Search, entrances};
use crate::playback::{Playback, Tone};
use crate::scene::{Item, Scene};
use crate::topology::{Destination, Exchange, Kind, Message, Name, NodeId, Set, duration, plural};
use std::rc::Rc;

const REMEMBERED: usize = 12;
/// How many exchanges are searched for a message to suggest.
const SEARCHED: usize = 16;
/// The prefix of the ids of the draft's fields.
const DRAFT: &str = "draft";

/// See the module.
#[derive(Default)]
pub struct Composer {
    draft: Rc<Message>,
    /// The user chose the draft's exchange. Until then it follows the diagram.
    is_aimed: bool,
    /// The user or the author gave the draft its key and headers, or sent it as it was.
    is_written: bool,
    /// The message whose key and headers were last put into the draft as a suggestion.
    suggested: Option<Rc<Message>>,
    /// Latest first.
    sent: Vec<Rc<Message>>,
    /// Raised when a built-in exchange may have come into use, or gone out of it.
    revision: u64,
}

impl Composer {
    /// The message in the publish bar.
    pub fn draft(&self) -> &Rc<Message> {
        &self.draft
    }

    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether any of the draft is somebody's choice, and not just a suggestion.
    pub fn is_chosen(&self) -> bool {
        self.is_aimed || self.is_written || self.has_content()
    }

    /// Whether the draft has no key and no headers, only because nobody has given it any.
    pub(super) fn is_blank(&self) -> bool {
        !self.is_written && self.draft.routing_key.is_empty() && self.draft.headers.is_empty()
    }

    /// Whether the draft has more than an address.
    fn has_content(&self) -> bool {
        self.extras() > self.draft.headers.len()
    }

    /// What can be sent with one click: earlier messages, then those that the document offers.
    pub fn ready_made(&self, vhost: &Vhost) -> Set<Rc<Message>> {
        self.sent.iter().chain(vhost.messages.iter()).cloned().collect()
    }

    /// The user's messages that make a built-in exchange appear.
    pub(super) fn messages_in_use(&self, vhost: &Vhost) -> Vec<Rc<Message>> {
        let mut messages = self.sent.clone();
        if self.is_aimed || self.is_written && vhost.queue(&self.draft.routing_key).is_some() {
            messages.push(self.draft.clone());
        }
        messages
    }

    /// A few words on what publishing the draft would do.
    pub(super) fn forecast(&self, playback: &Playback, awaits_key: bool) -> (Tone, String) {
        let queues = playback.broker().router().queues().len();
        match playback.broker().preview(&self.draft) {
            Err(_) => (Tone::Bad, "would be refused".into()),
            Ok(route) if !route.is_certain() => (Tone::Warning, "route unknown".into()),
            Ok(_) if queues == 0 => (Tone::Plain, "no queues yet".into()),
            Ok(route) if !route.by_chance.is_empty() => (Tone::Good, "goes at random".into()),
            Ok(route) if route.queues.is_empty() && route.wait().is_some() => {
                (Tone::Plain, format!("waits {}", duration(route.wait().unwrap_or(0))))
            }
            Ok(route) if route.queues.is_empty() && awaits_key => {
                (Tone::Plain, wording::NO_KEY_FORECAST.into())
            }
            Ok(route) if route.queues.is_empty() => (Tone::Warning, "reaches no queue".into()),
            Ok(route) => {
                let reach =
                    format!("reaches {} of {}", route.queues.len(), plural(queues, "queue"));
                (Tone::Good, reach)
            }
        }
    }

    /// How many of the fields behind "Body, headers…" are set.
    pub fn extras(&self) -> usize {
        let draft = &self.draft;
        let properties = [
            !draft.body.is_empty(),
            draft.mandatory,
            draft.persistent,
            draft.priority.is_some(),
            draft.expiration.is_some(),
        ];
        draft.headers.len()
            + draft.properties.len()
            + properties.into_iter().filter(|&is_set| is_set).count()
    }

    /// Those fields.
    pub fn form(&self, playback: &Playback, chrome: &Chrome) -> Vec<Section<Msg>> {
        let form =
            Binder::new(DRAFT, (*self.draft).clone(), |draft| ComposerMsg::SetDraft(draft).into());
        let mut rows = message_fields(
            &form,
            &self.draft,
            playback.broker().router().meets_delay(&self.draft.exchange),
        );
        for row in &mut rows {
            if let Row::Field(field) = row {
                field.is_live = true;
            }
        }
        rows.push(Row::button("Done", ChromeMsg::Close(Popup::MESSAGE)));
        let mut sections = vec![Section::open("Message", rows)];
        chrome.show_rejection(&mut sections);
        sections
    }

    /// Starts over, with the first message that the vhost offers.
    pub(super) fn start(&mut self, vhost: &Vhost) {
        let offered = vhost.messages.first().cloned();
        *self = Composer {
            is_aimed: offered.is_some(),
            is_written: offered.is_some(),
            draft: offered.unwrap_or_default(),
            ..Composer::default()
        };
        self.follow(vhost);
    }

    /// Keeps the draft pointed at an exchange that is there.
    fn follow(&mut self, vhost: &Vhost) {
        let is_settled = self.is_aimed || self.suggested.is_some();
        if is_settled && vhost.any_exchange(&self.draft.exchange).is_some() {
            return;
        }
        self.is_aimed = false;
        self.suggested = None;
        let own = vhost.exchanges.iter().find(|it| !it.internal).map(|it| &it.name);
        let mut sources = vhost.bindings.iter().map(|binding| &binding.source);
        let exchange = own.or_else(|| sources.find(|name| Exchange::is_predeclared(name)));
        Rc::make_mut(&mut self.draft).exchange = exchange.cloned().unwrap_or_default();
    }

    pub(super) fn follow_rename(&mut self, old: &Name, new: &Name) {
        for message in self.sent.iter_mut().chain([&mut self.draft]) {
            if message.exchange == *old {
                Rc::make_mut(message).exchange = new.clone();
            }
        }
    }

    /// Follows an exchange that an edit, or its undoing, has renamed or removed.
    pub(super) fn follow_change(&mut self, old: &Vhost, new: &Vhost) {
        let mut used = self.sent.clone();
        used.push(self.draft.clone());
        for message in used.iter().filter(|it| new.exchange(&it.exchange).is_none()) {
            let name = &message.exchange;
            let Some(at) = old.exchanges.iter().position(|it| it.name == *name) else { continue };
            // One that is renamed keeps its position.
            match new.exchanges.get(at).filter(|it| old.exchange(&it.name).is_none()) {
                Some(renamed) => self.follow_rename(name, &renamed.name),
                None => self.sent.retain(|it| it.exchange != *name),
            }
        }
        self.follow(new);
    }

    pub(super) fn update(
        &mut self,
        msg: ComposerMsg,
        playback: &Playback,
        scene: &Scene,
        chrome: &Chrome,
        out: &mut Out,
    ) {
        if matches!(&msg, ComposerMsg::SetKey(key) if *key == self.draft.routing_key) {
            return;
        }
        if msg.is_users_own() {
            out.effect(Signal::DraftChanged);
            out.send(ChromeMsg::DismissNotice);
        }
        match msg {
            ComposerMsg::AimAt(exchange) => self.aim_at(exchange, scene, out),
            ComposerMsg::SetKey(routing_key) => {
                self.is_written = true;
                self.set_draft(Message { routing_key, ..(*self.draft).clone() }, out)
            }
            ComposerMsg::SetDraft(message) => {
                self.is_written |= message.headers != self.draft.headers;
                self.set_draft(message, out);
            }
            ComposerMsg::TakeSample(sample) => {
                // It is still a suggestion, which another exchange replaces with one of its own.
                self.is_aimed = true;
                self.is_written = false;
                self.set_draft(self.addressed_as(&sample), out);
                self.suggested = Some(sample);
                out.send(Msg::AnnounceAnswer);
            }
            ComposerMsg::Compose(message) => {
                self.is_aimed = true;
                self.is_written = true;
                self.set_draft(message, out);
            }
            ComposerMsg::Suggest => self.suggest(playback, scene, out),
            ComposerMsg::FindWay => self.find_way(playback, scene, out),
            ComposerMsg::AimIntoFocus(node) => self.aim_into_focus(&node, playback, scene, out),
            ComposerMsg::PublishDraft => match chrome.rejection_in(DRAFT) {
                // The draft still holds the field's last good value, which is not what was typed.
                Some(cause) => {
                    out.announce(format!("Not published. {cause}"));
                    out.send(ChromeMsg::Open(Popup::MESSAGE));
                }
                None => out.send(ComposerMsg::Send(self.draft.clone())),
            },
            ComposerMsg::Send(message) => {
                // An empty key that is sent is a question like any other.
                self.is_written |= message == self.draft && self.is_blank();
                out.effect(Signal::Sent { is_draft: message == self.draft });
                out.send(SuggestionsMsg::Close);
                out.send(ChromeMsg::DismissNotice);
                out.send(ChromeMsg::ClosePopup);
                out.send(SimulationMsg::Publish(message, None));
            }
            ComposerMsg::ComposeAndSend(message) => {
                out.send(ComposerMsg::Compose((*message).clone()));
                out.send(ComposerMsg::Send(message));
            }
            ComposerMsg::Remember(message) => self.remember(message),
        }
    }

    fn set_draft(&mut self, message: Message, out: &mut Out) {
        if [&self.draft.exchange, &message.exchange].iter().any(|it| Exchange::is_predeclared(it)) {
            self.revision += 1;
        }
        self.draft = Rc::new(message);
        out.send(TraceMsg::LightDraft);
        out.send(EmbedMsg::StopAutoplay);
    }

    fn aim_at(&mut self, exchange: Name, scene: &Scene, out: &mut Out) {
        let node = Kind::Exchange.named(&exchange);
        self.is_aimed = true;
        self.set_draft(Message { exchange, ..(*self.draft).clone() }, out);
        if self.suggested.is_some() {
            out.send(ComposerMsg::Suggest);
        }
        out.send(DiagramMsg::Reveal(Item::Node(scene.stand_in(&node).clone())));
    }

    /// A message would go unseen if the focus hid its exchange, or all of its queues.
    fn aim_into_focus(&mut self, node: &NodeId, playback: &Playback, scene: &Scene, out: &mut Out) {
        let is_in_sight = |exchange: &Name| !scene.hidden.contains(&Kind::Exchange.named(exchange));
        let mut exchanges = Vec::new();
        let is_drawn = !self.draft.exchange.is_empty() || self.is_aimed;
        if is_drawn && is_in_sight(&self.draft.exchange) {
            if !self.is_blank() && !goes_unseen(&self.draft, playback, scene) {
                return;
            }
            exchanges.push(self.draft.exchange.clone());
        }
        if node.kind == Kind::Exchange {
            exchanges.push(node.name.clone());
        }
        exchanges.extend(entrances(playback.vhost(), playback.broker()).concat());
        exchanges.retain(is_in_sight);
        if node.kind == Kind::Queue {
            exchanges.push(Name::default());
        }
        if playback.vhost().messages.contains(&self.draft) {
            let offered = messages_in_sight(playback, scene);
            if let Some(offered) = offered.iter().find(|it| arrives(it, playback)) {
                self.draft = offered.clone();
                return out.send(TraceMsg::RelightDraft);
            }
            // The author's headers could lead a suggestion astray.
            Rc::make_mut(&mut self.draft).headers = Default::default();
            self.is_written = false;
        }
        let Some(sample) = sample_or_by_name(&exchanges, playback, scene) else {
            if let Some(exchange) = exchanges.first() {
                self.aim_quietly(exchange.clone(), out);
            }
            return;
        };
        self.aim_quietly(sample.exchange.clone(), out);
        if !self.is_written || goes_unseen(&self.draft, playback, scene) {
            self.is_written = false;
            self.take_suggestion(sample, out);
        }
    }

    fn aim_quietly(&mut self, exchange: Name, out: &mut Out) {
        if Exchange::is_predeclared(&exchange) {
            self.revision += 1;
        }
        self.is_aimed = true;
        Rc::make_mut(&mut self.draft).exchange = exchange;
        out.send(TraceMsg::RelightDraft);
    }

    /// The author's messages come first, then the bindings, and last the default exchange.
    fn find_way(&mut self, playback: &Playback, scene: &Scene, out: &mut Out) {
        if let Some(offered) = playback.vhost().messages.iter().find(|it| arrives(it, playback)) {
            self.draft = offered.clone();
            return out.send(TraceMsg::RelightDraft);
        }
        let exchanges = entrances(playback.vhost(), playback.broker()).concat();
        if let Some(sample) = sample_or_by_name(&exchanges, playback, scene) {
            *self = Composer::default();
            self.take_suggestion(sample, out);
        }
    }

    /// An empty key would go nowhere in most real topologies, so this takes one from a binding.
    fn suggest(&mut self, playback: &Playback, scene: &Scene, out: &mut Out) {
        if self.is_written {
            return;
        }
        let mut exchanges = Vec::new();
        if !self.is_aimed {
            exchanges = entrances(playback.vhost(), playback.broker()).concat();
        }
        // In a vhost of queues alone, this is the default exchange.
        exchanges.push(self.draft.exchange.clone());
        let in_sight = first_sample(&exchanges, playback, scene);
        // The user may have aimed at an exchange that the focus hides.
        match in_sight.or_else(|| first_sample(&exchanges, playback, &Scene::default())) {
            Some(sample) => self.take_suggestion(sample, out),
            // The last suggestion was for another exchange.
            None if self.suggested.is_some() => {
                self.take_suggestion(Rc::new(Message::new(&self.draft.exchange, "")), out);
            }
            None => {}
        }
    }

    fn take_suggestion(&mut self, sample: Rc<Message>, out: &mut Out) {
        self.draft = Rc::new(self.addressed_as(&sample));
        self.suggested = Some(sample);
        out.send(TraceMsg::RelightDraft);
    }

    /// The draft, with a sample's address in place of the last one's. Headers that the user added stay.
    fn addressed_as(&self, sample: &Message) -> Message {
        let mut draft = (*self.draft).clone();
        draft.exchange = sample.exchange.clone();
        draft.routing_key = sample.routing_key.clone();
        if let Some(last) = &self.suggested {
            for (name, value) in last.headers.iter() {
                if draft.headers.get(name) == Some(value) {
                    draft.headers.remove(name);
                }
            }
        }
        for (name, value) in sample.headers.iter() {
            draft.headers.insert(name, value.clone());
        }
        draft
    }

    fn remember(&mut self, message: Rc<Message>) {
        if !self.sent.contains(&message) && Exchange::is_predeclared(&message.exchange) {
            self.revision += 1;
        }
        self.sent.retain(|earlier| *earlier != message);
        self.sent.truncate(REMEMBERED - 1);
        self.sent.insert(0, message);
    }
}

/// Whether it reaches a queue, or may.
fn arrives(message: &Rc<Message>, playback: &Playback) -> bool {
    playback.broker().preview(message).is_ok_and(|route| !route.is_lost())
}

/// Where no exchange has a way to a queue in sight, the default exchange still has.
fn sample_or_by_name(
    exchanges: &[Name],
    playback: &Playback,
    scene: &Scene,
) -> Option<Rc<Message>> {
    first_sample(exchanges, playback, scene)
        .or_else(|| first_sample(&[Name::default()], playback, scene))
}

/// A message to the first of these exchanges that has a way to a queue in sight. Failing that, one
/// whose route is unknown.
fn first_sample(exchanges: &[Name], playback: &Playback, scene: &Scene) -> Option<Rc<Message>> {
    let is_wanted = |to: &Destination| !scene.hidden.contains(&NodeId::from(to));
    let mut uncertain = None;
    for exchange in exchanges.iter().take(SEARCHED) {
        let search = Search { exchange, text: "", is_wanted: &is_wanted, most: 4 };
        for sample in search.run(playback.broker()) {
            if !sample.route.is_certain() {
                uncertain.get_or_insert(sample.message);
            } else if !goes_unseen(&sample.message, playback, scene) {
                return Some(sample.message);
            }
        }
    }
    uncertain
}

impl ComposerMsg {
    /// Whether it changes the draft at the user's word, and not in the course of something else.
    fn is_users_own(&self) -> bool {
        use ComposerMsg::{AimAt, ComposeAndSend, SetDraft, SetKey, TakeSample};
        matches!(self, AimAt(_) | SetKey(_) | SetDraft(_) | TakeSample(_) | ComposeAndSend(_))
    }
}

/// Every exchange that can be chosen, as values and labels: the vhost's, then the built-in ones.
pub fn exchange_choices(vhost: &Vhost) -> Vec<(String, String)> {
    let own = vhost.exchanges.iter().map(|exchange| exchange.name.clone());
    let names: Set<Name> = own.chain(Exchange::predeclared().map(|it| it.name)).collect();
    names.iter().map(|name| (name.to_string(), Exchange::title(name).into())).collect()
}
