//! The publish bar: the message being written, and those sent before.

use super::{Chrome, ChromeMsg, ComposerMsg, DiagramMsg, EmbedMsg, Msg, Out, Popup};
use super::{Signal, SimulationMsg, TraceMsg};
use crate::document::Vhost;
use crate::form::{Binder, Row, Section, message_fields};
use crate::playback::{Playback, Tone};
use crate::scene::{Item, Scene};
use crate::topology::{Exchange, Kind, Message, Name, NodeId, Set, plural};
use std::rc::Rc;

const REMEMBERED: usize = 12;
/// The prefix of the ids of the draft's fields.
const DRAFT: &str = "draft";

/// See the module.
#[derive(Default)]
pub struct Composer {
    draft: Rc<Message>,
    /// The user chose the draft's exchange. Until then it follows the diagram.
    is_aimed: bool,
    /// The draft as it was last suggested.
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

    /// What can be sent with one click: earlier messages, then those that the document offers.
    pub fn ready_made(&self, vhost: &Vhost) -> Set<Rc<Message>> {
        self.sent.iter().chain(vhost.messages.iter()).cloned().collect()
    }

    /// The user's messages that make a built-in exchange appear.
    pub(super) fn messages_in_use(&self, vhost: &Vhost) -> Vec<Rc<Message>> {
        let mut messages = self.sent.clone();
        if self.is_aimed || vhost.queue(&self.draft.routing_key).is_some() {
            messages.push(self.draft.clone());
        }
        messages
    }

    /// A few words on what publishing the draft would do.
    pub(super) fn forecast(&self, playback: &Playback) -> (Tone, String) {
        let queues = playback.broker().router().queues().len();
        match playback.broker().preview(&self.draft) {
            Err(_) => (Tone::Bad, "would be refused".into()),
            Ok(route) if !route.is_certain() => (Tone::Warning, "route unknown".into()),
            Ok(_) if queues == 0 => (Tone::Plain, "no queues yet".into()),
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
        draft.headers.len() + properties.into_iter().filter(|&is_set| is_set).count()
    }

    /// Those fields.
    pub fn form(&self, chrome: &Chrome) -> Vec<Section<Msg>> {
        let form =
            Binder::new(DRAFT, (*self.draft).clone(), |draft| ComposerMsg::SetDraft(draft).into());
        let mut rows = message_fields(&form, &self.draft);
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
            draft: offered.unwrap_or_default(),
            ..Composer::default()
        };
        self.follow(vhost);
    }

    /// Keeps the draft pointed at an exchange that is there.
    pub(super) fn follow(&mut self, vhost: &Vhost) {
        if self.is_aimed && vhost.any_exchange(&self.draft.exchange).is_some() {
            return;
        }
        self.is_aimed = false;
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

    pub(super) fn forget_exchange(&mut self, exchange: &Name) {
        self.sent.retain(|message| message.exchange != *exchange);
        if self.draft.exchange == *exchange {
            self.is_aimed = false;
        }
    }

    pub(super) fn update(
        &mut self,
        msg: ComposerMsg,
        vhost: &Vhost,
        scene: &Scene,
        chrome: &Chrome,
        out: &mut Out,
    ) {
        if matches!(&msg, ComposerMsg::SetKey(key) if *key == self.draft.routing_key) {
            return;
        }
        if msg.is_users_own() {
            out.effect(Signal::DraftChanged);
        }
        match msg {
            ComposerMsg::AimAt(exchange) => self.aim_at(exchange, out),
            ComposerMsg::SetKey(routing_key) => {
                self.set_draft(Message { routing_key, ..(*self.draft).clone() }, out)
            }
            ComposerMsg::SetDraft(message) => self.set_draft(message, out),
            ComposerMsg::Compose(message) => {
                self.is_aimed = true;
                self.set_draft(message, out);
            }
            ComposerMsg::Suggest => self.suggest(vhost, scene, out),
            ComposerMsg::AimIntoFocus(node) => self.aim_into_focus(&node, scene, out),
            ComposerMsg::PublishDraft => match chrome.rejection_in(DRAFT) {
                // The draft still holds the field's last good value, which is not what was typed.
                Some(cause) => {
                    out.announce(format!("Not published. {cause}"));
                    out.send(ChromeMsg::Open(Popup::MESSAGE));
                }
                None => out.send(ComposerMsg::Send(self.draft.clone())),
            },
            ComposerMsg::Send(message) => {
                out.effect(Signal::Sent { is_draft: message == self.draft });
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

    fn aim_at(&mut self, exchange: Name, out: &mut Out) {
        let node = Kind::Exchange.named(&exchange);
        self.is_aimed = true;
        self.set_draft(Message { exchange, ..(*self.draft).clone() }, out);
        if self.is_suggested() {
            out.send(ComposerMsg::Suggest);
        }
        out.send(DiagramMsg::Reveal(Item::Node(node)));
    }

    /// A message to a hidden exchange would go unseen.
    fn aim_into_focus(&mut self, node: &NodeId, scene: &Scene, out: &mut Out) {
        if scene.nodes.contains_key(&Kind::Exchange.named(&self.draft.exchange)) {
            return;
        }
        let mut shown = [node].into_iter().chain(scene.nodes.keys());
        if let Some(entrance) = shown.find(|id| id.kind == Kind::Exchange) {
            self.aim_at(entrance.name.clone(), out);
        }
        out.send(ComposerMsg::Suggest);
    }

    fn is_suggested(&self) -> bool {
        self.suggested.as_ref().is_some_and(|suggested| {
            suggested.routing_key == self.draft.routing_key
                && suggested.headers == self.draft.headers
        })
    }

    /// An empty key would go nowhere in most real topologies, so this takes one from a binding.
    fn suggest(&mut self, vhost: &Vhost, scene: &Scene, out: &mut Out) {
        let exchange = &self.draft.exchange;
        if *self.draft != Message::new(exchange, "") && !self.is_suggested() {
            return;
        }
        let Some(binding) = vhost.bindings.iter().find(|it| it.source == *exchange) else { return };
        let sample = scene.type_of(exchange).sample_message(binding);
        let draft = Rc::make_mut(&mut self.draft);
        draft.routing_key = sample.routing_key;
        draft.headers = sample.headers;
        self.suggested = Some(self.draft.clone());
        out.send(TraceMsg::RelightDraft);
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

impl ComposerMsg {
    /// Whether it changes the draft at the user's word, and not in the course of something else.
    fn is_users_own(&self) -> bool {
        use ComposerMsg::{AimAt, ComposeAndSend, SetDraft, SetKey};
        matches!(self, AimAt(_) | SetKey(_) | SetDraft(_) | ComposeAndSend(_))
    }
}

/// Every exchange that can be chosen, as values and labels: the vhost's, then the built-in ones.
pub fn exchange_choices(vhost: &Vhost) -> Vec<(String, String)> {
    let own = vhost.exchanges.iter().map(|exchange| exchange.name.clone());
    let names: Set<Name> = own.chain(Exchange::predeclared().map(|it| it.name)).collect();
    names.iter().map(|name| (name.to_string(), Exchange::title(name).into())).collect()
}
