//! Being part of somebody's page: playing by itself, resting off screen, and telling the page.

use super::form::Button;
use super::{Editor, Gesture, Mode, Pointer, Request};
use crate::broker::{Event, What};
use crate::formats::fields::Object;
use crate::formats::{definitions, reports};
use crate::topology::{Exchange, Message, Value};
use kurbo::Insets;
use std::rc::Rc;

/// Between one message that autoplay sends and the next, in milliseconds.
const AUTOPLAY_REST: f64 = 1200.0;
/// Autoplay starts over when the queues hold this many messages.
const AUTOPLAY_FULL: usize = 20;
const MAX_OFFERS: usize = 30;

#[derive(Default)]
pub(super) struct Guest {
    is_off_screen: bool,
    /// Producers that send by themselves wait for the reader, and the clock with them.
    is_held: bool,
    /// How many messages it has sent, and how long it has rested since the last.
    autoplay: Option<(usize, f64)>,
    has_listeners: bool,
}

impl Editor {
    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn set_mode(&mut self, mode: Mode, autoplays: bool) {
        self.mode = mode;
        self.guest.has_listeners = true;
        self.guest.autoplay =
            (autoplays && !self.playback.clock.reduced_motion).then_some((0, AUTOPLAY_REST));
        if mode == Mode::Compact {
            self.viewport.margins = Insets::new(2.0, 10.0, 2.0, 12.0);
        }
    }

    pub(super) fn allows_edits(&self) -> bool {
        self.mode != Mode::Compact
    }

    pub(super) fn shows_problems(&self) -> bool {
        self.allows_edits() && !self.guest.is_off_screen
    }

    /// Until something is selected, a finger scrolls the page. `guest.css` tells the browser so.
    pub(super) fn leaves_drag_to_page(&self, pointer: &Pointer) -> bool {
        let is_swipe = pointer.is_touch && matches!(self.gesture, Gesture::Pressing { .. });
        match self.mode {
            Mode::Compact => true,
            Mode::Editable => is_swipe && self.selection.is_empty() && !self.selects_many,
            Mode::Site => false,
        }
    }

    /// An app that bundles the element may have no site to open.
    pub fn has_site(&self) -> bool {
        !self.dialogs.site.is_empty()
    }

    fn has_streams(&self) -> bool {
        self.vhost().clients.iter().any(|it| it.pace().is_some())
    }

    pub(super) fn hold_streams(&mut self) {
        let holds = self.mode != Mode::Site && self.guest.autoplay.is_none() && self.has_streams();
        if std::mem::replace(&mut self.guest.is_held, holds) != holds {
            self.playback.clock.set_paused(holds);
        }
    }

    pub(super) fn stop_autoplay(&mut self) {
        self.guest.autoplay = None;
    }

    /// The reader sent something, and so takes over.
    pub(super) fn take_over(&mut self) {
        self.stop_autoplay();
        if std::mem::take(&mut self.guest.is_held) || self.mode == Mode::Compact {
            self.playback.clock.set_paused(false);
        }
    }

    pub fn set_on_screen(&mut self, is_on_screen: bool) {
        self.guest.is_off_screen = !is_on_screen;
        self.land_if_unseen();
    }

    /// Nobody is looking, but a script may be waiting.
    pub(super) fn land_if_unseen(&mut self) {
        if self.guest.is_off_screen {
            self.playback.catch_up_at_once();
        }
    }

    /// Whether the next frame would change anything that can be seen.
    pub fn is_moving(&self) -> bool {
        !self.guest.is_off_screen && (self.playback.is_moving() || self.is_autoplaying())
    }

    fn is_autoplaying(&self) -> bool {
        self.guest.autoplay.is_some()
            && !self.playback.clock.is_paused()
            && !self.vhost().messages.is_empty()
    }

    /// Sends the author's messages in turn. True if it sent one.
    pub(super) fn play_by_itself(&mut self, elapsed: f64) -> bool {
        let is_free = self.is_autoplaying() && (self.playback.is_at_rest() || self.has_streams());
        let Some((sent, rested)) = self.guest.autoplay.as_mut().filter(|_| is_free) else {
            return false;
        };
        *rested += elapsed.min(250.0);
        if *rested < AUTOPLAY_REST {
            return false;
        }
        let sent = *sent;
        if self.counts().map(|(_, ready)| ready).sum::<usize>() >= AUTOPLAY_FULL {
            self.reset();
        }
        self.offer_chosen(&self.vhost().messages[sent % self.vhost().messages.len()].clone());
        self.guest.autoplay = Some((sent + 1, 0.0));
        true
    }

    fn offer_chosen(&mut self, message: &Rc<Message>) {
        self.compose((**message).clone());
        self.send(message.clone());
    }

    /// The author's messages and senders, as buttons.
    pub fn offers(&self) -> Vec<Button> {
        let messages = &self.vhost().messages;
        let is_one_exchange = messages.iter().all(|it| it.exchange == messages[0].exchange);
        let sends = messages.iter().map(|message| {
            let mut label =
                format!("{} {}", message.routing_key, message.headers).trim().to_string();
            let has_twin = messages.iter().any(|it| {
                (&it.exchange, &it.routing_key, &it.headers)
                    == (&message.exchange, &message.routing_key, &message.headers)
                    && it.body != message.body
            });
            if label.is_empty() {
                label += if message.body.is_empty() { "(empty key)" } else { &message.body };
            } else if has_twin && !message.body.is_empty() {
                label += &format!(": {}", message.body);
            }
            if !is_one_exchange {
                label += &format!(" → {}", Exchange::title(&message.exchange));
            }
            let message = message.clone();
            Button::new(label, move |editor| editor.offer_chosen(&message))
        });
        let senders = self.vhost().clients.iter().filter(|it| {
            it.producer().is_some()
                || it.stomp().is_some_and(|it| it.send.header("destination").is_some())
        });
        let fires = senders.map(|it| it.name.clone()).map(|name| {
            Button::new(format!("Send from {name}"), move |editor| {
                editor.attempt(|editor| editor.send_from(&name, false))
            })
        });
        sends.chain(fires).take(MAX_OFFERS).collect()
    }

    /// Whether anything moves with no button pressed, and so needs one to stop it.
    pub fn runs_by_itself(&self) -> bool {
        self.has_streams() || self.guest.autoplay.is_some() || self.playback.clock.is_paused()
    }

    /// Takes the whole document along. It stays in the reader's own browser, and an embedded
    /// editor saves nothing, so what was left out here would be lost.
    pub fn open_in_site(&mut self) {
        let mut document = (**self.document()).clone();
        document.vhosts[..=self.history.present.shown].rotate_right(1);
        let document = definitions::write(&document).to_string();
        self.requests.push(Request::OpenInSite { document, message: String::new() });
    }

    /// Shows the vhost of this name, or with no name the first, which is how a link says which.
    pub fn choose_vhost(&mut self, name: Option<&str>) -> Result<(), String> {
        let vhost = match name {
            Some(name) => self.document().vhost(name)?,
            None if self.document().vhosts[0].is_empty() => self.vhost(),
            None => &self.document().vhosts[0],
        };
        if vhost.name != self.vhost().name {
            self.show_vhost(&vhost.name.clone());
        }
        Ok(())
    }

    pub(super) fn tell_page(&mut self, news: &[Event]) {
        for event in news.iter().filter(|_| self.guest.has_listeners) {
            let (name, detail) = match &event.what {
                What::Published { route, .. } => ("publish", reports::queues(route)),
                What::Enqueued { queue, .. } => {
                    ("deliver", Object::default().with("queue", &**queue))
                }
                What::Delivered { delivery, .. } => (
                    "consume",
                    Object::default()
                        .with("queue", &*delivery.queue)
                        .with("consumer", &*delivery.consumer.client),
                ),
                _ => continue,
            };
            let Some(it) = event.what.envelope() else { continue };
            let detail = detail
                .with("id", it.id.cast_signed())
                .with("exchange", &*it.exchange)
                .with("routing_key", &**it.routing_key());
            self.requests.push(Request::Tell(
                name,
                Value::from(detail.with("headers", &it.headers).with("body", &*it.message.body))
                    .to_string(),
            ));
        }
    }
}
