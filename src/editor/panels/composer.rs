//! The publish bar: the message being written, and those sent before.

use super::inspector::message_fields;
use crate::analysis::sample_message;
use crate::broker::Refusal;
use crate::document::Vhost;
use crate::editor::form::{Binder, Button, Row, Section};
use crate::editor::{Editor, Item, Popup, Request, Spotlight, Tab};
use crate::playback::{Receipt, Tone};
use crate::routing::Route;
use crate::topology::{Exchange, Kind, Message, Name, Set, plural};
use std::rc::Rc;

const REMEMBERED: usize = 12;
/// The owner of the draft's fields.
const DRAFT: &str = "draft";

#[derive(Default)]
pub struct Composer {
    draft: Rc<Message>,
    /// The user chose the draft's exchange. Until then it follows the diagram.
    is_aimed: bool,
    /// The draft as `suggest_draft` left it.
    suggested: Option<Rc<Message>>,
    /// Latest first.
    sent: Vec<Rc<Message>>,
}

impl Composer {
    pub(in crate::editor) fn for_vhost(vhost: &Vhost) -> Composer {
        let offered = vhost.messages.first().cloned();
        Composer {
            is_aimed: offered.is_some(),
            draft: offered.unwrap_or_default(),
            ..Composer::default()
        }
    }

    fn is_suggested(&self) -> bool {
        let Composer { draft, suggested, .. } = self;
        suggested
            .iter()
            .any(|it| it.routing_key == draft.routing_key && it.headers == draft.headers)
    }

    /// Follows an exchange that is renamed, or forgets one that is deleted.
    pub(in crate::editor) fn retarget(&mut self, exchange: &Name, new_name: Option<&Name>) {
        if let Some(name) = new_name {
            let messages = self.sent.iter_mut().chain([&mut self.draft]);
            messages
                .filter(|it| it.exchange == *exchange)
                .for_each(|it| Rc::make_mut(it).exchange = name.clone());
        } else {
            self.sent.retain(|it| it.exchange != *exchange);
            self.is_aimed &= self.draft.exchange != *exchange;
        }
    }
}

impl Editor {
    pub fn draft(&self) -> &Rc<Message> {
        &self.composer.draft
    }

    /// Keeps the draft pointed at an exchange that is there.
    pub(in crate::editor) fn aim(&mut self) {
        let vhost = self.vhost().clone();
        let Composer { draft, is_aimed, .. } = &mut self.composer;
        *is_aimed &= vhost.any_exchange(&draft.exchange).is_some();
        if !*is_aimed {
            let own = vhost.exchanges.iter().find(|it| !it.internal).map(|it| &it.name);
            let bound = || {
                vhost.bindings.iter().map(|it| &it.source).find(|it| Exchange::is_predeclared(it))
            };
            Rc::make_mut(draft).exchange = own.or_else(bound).cloned().unwrap_or_default();
        }
    }

    /// Fills a draft that the user has not written with a message that a binding takes, since an
    /// empty key would go nowhere in most real topologies.
    pub(in crate::editor) fn suggest_draft(&mut self) {
        let draft = self.draft();
        if **draft != Message::new(&draft.exchange, "") && !self.composer.is_suggested() {
            return;
        }
        let kind = self.type_of(&draft.exchange);
        let binding = self.vhost().bindings.iter().find(|it| it.source == draft.exchange);
        let Some(sample) = binding.map(|it| sample_message(&kind, it)) else { return };
        let draft = Rc::make_mut(&mut self.composer.draft);
        (draft.routing_key, draft.headers) = (sample.routing_key, sample.headers);
        self.composer.suggested = Some(self.draft().clone());
        self.relight();
    }

    /// Every exchange that can be chosen: the document's, then the built-in ones.
    pub fn exchange_choices(&self) -> Vec<(String, String)> {
        let own = self.vhost().exchanges.iter().map(|it| it.name.clone());
        let names: Set<Name> = own.chain(Exchange::predeclared().map(|it| it.name)).collect();
        names.iter().map(|name| (name.to_string(), Exchange::title(name).into())).collect()
    }

    pub fn aim_at(&mut self, exchange: &str) {
        self.composer.is_aimed = true;
        self.change_draft(|draft| draft.exchange = exchange.into());
        if self.composer.is_suggested() {
            self.suggest_draft();
        }
        self.reveal(&Item::Node(Kind::Exchange.named(&self.draft().exchange)));
    }

    pub fn change_draft(&mut self, change: impl FnOnce(&mut Message)) {
        let was_built_in = Exchange::is_predeclared(&self.draft().exchange);
        change(Rc::make_mut(&mut self.composer.draft));
        if was_built_in || Exchange::is_predeclared(&self.draft().exchange) {
            self.redraw();
        }
        self.light_draft();
        self.stop_autoplay();
        self.tab = Tab::Why;
    }

    /// Makes a message the draft.
    pub(in crate::editor) fn compose(&mut self, message: Message) {
        self.composer.is_aimed = true;
        self.change_draft(|draft| *draft = message);
    }

    /// Moves to the routing key, for the selected exchange if there is one.
    pub(in crate::editor) fn write_message(&mut self) {
        if let Some(id) = self.selected_node().filter(|id| id.kind == Kind::Exchange).cloned() {
            self.aim_at(&id.name);
        }
        self.requests.push(Request::FocusRoutingKey);
    }

    /// The messages that make a built-in exchange appear.
    pub(in crate::editor) fn messages_in_use(&self) -> impl Iterator<Item = &Rc<Message>> {
        let Composer { draft, is_aimed, sent, .. } = &self.composer;
        let names_a_queue = self.vhost().queue(&draft.routing_key).is_some();
        sent.iter()
            .chain(self.vhost().messages.iter())
            .chain((*is_aimed || names_a_queue).then_some(draft))
    }

    /// What can be sent with one click: earlier messages, then those that the document offers.
    pub fn ready_made(&self) -> Set<Rc<Message>> {
        self.composer.sent.iter().chain(self.vhost().messages.iter()).cloned().collect()
    }

    pub(in crate::editor) fn preview(&self) -> Result<Route, Refusal> {
        self.playback.broker().preview(self.draft())
    }

    /// A few words on what publishing the draft would do.
    pub fn forecast(&self) -> (Tone, String) {
        let queues = self.playback.broker().router().queues().len();
        match self.preview() {
            _ if self.awaits_answer() => (Tone::Plain, String::new()),
            Err(_) => (Tone::Bad, "would be refused".into()),
            Ok(route) if !route.is_certain() => (Tone::Warning, "route unknown".into()),
            Ok(_) if queues == 0 => (Tone::Plain, "no queues yet".into()),
            Ok(route) if route.queues.is_empty() => (Tone::Warning, "reaches no queue".into()),
            Ok(route) => (
                Tone::Good,
                format!("reaches {} of {}", route.queues.len(), plural(queues, "queue")),
            ),
        }
    }

    pub fn publish_draft(&mut self) {
        // The draft still holds the field's last good value, which is not what the user typed.
        if let Some(cause) = self.refusal_in(DRAFT) {
            self.announce(format!("Not published. {cause}"));
            self.popup = Some(Popup::Message);
            return;
        }
        self.send(self.draft().clone());
    }

    /// Publishes for the user, who is told if the broker refuses.
    pub fn send(&mut self, message: Rc<Message>) {
        (self.notice, self.popup) = (None, None);
        // The draft's reasons are this message's too.
        if self.tab != Tab::Why || message != *self.draft() {
            self.tab = Tab::Log;
        }
        self.attempt(|editor| editor.publish(message).map(drop));
    }

    pub fn publish(&mut self, message: Rc<Message>) -> Result<Receipt, String> {
        let receipt = self.playback.publish(message.clone())?;
        self.take_over();
        self.land_if_unseen();
        let sent = &mut self.composer.sent;
        let is_new = !sent.contains(&message);
        sent.retain(|earlier| *earlier != message);
        sent.truncate(REMEMBERED - 1);
        sent.insert(0, message.clone());
        if is_new && Exchange::is_predeclared(&message.exchange) {
            self.redraw();
        }
        (self.spotlight, self.followed) = (Some(Spotlight::on(&receipt.route, false)), None);
        self.catch_up();
        Ok(receipt)
    }

    /// How many of the fields behind "Body, headers…" are set.
    pub fn draft_extras(&self) -> usize {
        let it = self.draft();
        let set = [
            !it.body.is_empty(),
            it.mandatory,
            it.persistent,
            it.priority.is_some(),
            it.expiration.is_some(),
        ];
        it.headers.len() + set.into_iter().filter(|&is_set| is_set).count()
    }

    pub fn draft_form(&self) -> Vec<Section> {
        let form = Binder::new(DRAFT, |editor, change| {
            editor.change_draft(change);
            Ok(())
        });
        let mut fields = message_fields(&form, self.draft());
        for row in &mut fields {
            if let Row::Field(field) = row {
                field.is_live = true;
            }
        }
        let done = Button::new("Done", |editor| editor.toggle(Popup::Message));
        vec![self.checked(Section::open("Message", fields).with(Row::Buttons(vec![done])))]
    }
}
