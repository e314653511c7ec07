//! Behaviour when embedded: playing by itself, resting off screen, and telling the page.

use super::offers::messages_in_sight;
use super::{ComposerMsg, Effect, EmbedMsg, Msg, Out, Simulation, SimulationMsg};
use crate::broker::{Event, EventKind};
use crate::formats::fields::Object;
use crate::formats::reports;
use crate::scene::Scene;
use crate::topology::Value;

/// Between one message that autoplay sends and the next, in milliseconds.
const AUTOPLAY_REST: f64 = 1200.0;
/// Autoplay starts over when the queues hold this many messages.
const AUTOPLAY_FULL: usize = 20;
/// A longer gap between frames means that the tab was hidden.
const LONGEST_FRAME: f64 = 250.0;

/// How much of the playground a page gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// It fills the window, and keeps documents.
    #[default]
    Site,
    /// In somebody's page, with editing.
    Editable,
    /// In somebody's page, only to publish into.
    Compact,
}

/// What the page says when it starts a diagram.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub mode: Mode,
    /// The address of the site, ending in a slash. An app that bundles the element may have none.
    pub site: String,
    pub autoplays: bool,
    pub reduced_motion: bool,
    /// What a picture that was drawn ahead was arranged to fit.
    pub first_room: Option<kurbo::Size>,
}

#[derive(Clone, Copy)]
struct Autoplay {
    sent: usize,
    /// Milliseconds since the last message.
    rested: f64,
}

/// See the module.
#[derive(Default)]
pub struct Embed {
    mode: Mode,
    site: String,
    is_off_screen: bool,
    /// Producers that send by themselves wait for the reader, and the clock with them.
    is_held: bool,
    autoplay: Option<Autoplay>,
}

impl Embed {
    pub(super) fn new(options: Options) -> Embed {
        let autoplays = options.autoplays && !options.reduced_motion;
        Embed {
            mode: options.mode,
            site: options.site,
            autoplay: autoplays.then_some(Autoplay { sent: 0, rested: AUTOPLAY_REST }),
            ..Embed::default()
        }
    }

    /// How much of the playground the page gets.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// See [`Options::site`].
    pub fn site(&self) -> &str {
        &self.site
    }

    /// Whether nobody can see it.
    pub fn is_off_screen(&self) -> bool {
        self.is_off_screen
    }

    /// Whether the next frame would change anything that can be seen.
    pub(super) fn is_moving(&self, simulation: &Simulation) -> bool {
        !self.is_off_screen
            && (simulation.playback().is_moving() || self.is_autoplaying(simulation))
    }

    /// Whether anything moves with no button pressed, and so needs one to stop it.
    pub(super) fn runs_by_itself(&self, simulation: &Simulation) -> bool {
        simulation.has_streams()
            || self.autoplay.is_some()
            || simulation.playback().clock.is_paused()
    }

    fn is_autoplaying(&self, simulation: &Simulation) -> bool {
        self.autoplay.is_some()
            && !simulation.playback().clock.is_paused()
            && !simulation.vhost().messages.is_empty()
    }

    /// For a vhost that has just been opened. Gives whether to pause the clock, if that is its say.
    pub(super) fn hold_streams(&mut self, simulation: &Simulation) -> Option<bool> {
        let was_held = self.is_held;
        self.is_held =
            self.mode != Mode::Site && self.autoplay.is_none() && simulation.has_streams();
        (self.is_held || was_held).then_some(self.is_held)
    }

    pub(super) fn update(&mut self, msg: EmbedMsg, out: &mut Out) {
        match msg {
            EmbedMsg::SetOnScreen(is_on_screen) => self.is_off_screen = !is_on_screen,
            EmbedMsg::StopAutoplay => self.autoplay = None,
            EmbedMsg::ResumeAutoplay(sent) => self.autoplay = Some(Autoplay { sent, rested: 0.0 }),
            EmbedMsg::TakeOver => {
                if self.is_held || self.mode == Mode::Compact {
                    out.send(SimulationMsg::SetPaused(false));
                } else {
                    out.send(Msg::TellOfPause);
                }
                self.autoplay = None;
                self.is_held = false;
            }
        }
    }

    /// Sends the author's messages in turn.
    pub(super) fn tick(
        &mut self,
        elapsed: f64,
        simulation: &Simulation,
        scene: &Scene,
        out: &mut Out,
    ) {
        let is_free = simulation.playback().is_at_rest() || simulation.has_streams();
        if !self.is_autoplaying(simulation) || !is_free {
            return;
        }
        let Some(autoplay) = &mut self.autoplay else { return };
        autoplay.rested += elapsed.min(LONGEST_FRAME);
        if autoplay.rested < AUTOPLAY_REST {
            return;
        }
        if simulation.counts().map(|(_, ready)| ready).sum::<usize>() >= AUTOPLAY_FULL {
            out.send(SimulationMsg::Reset);
        }
        let messages = messages_in_sight(simulation.playback(), scene);
        if messages.is_empty() {
            return out.send(EmbedMsg::StopAutoplay);
        }
        out.send(ComposerMsg::ComposeAndSend(messages[autoplay.sent % messages.len()].clone()));
        // Sending stops autoplay, as it does when a reader sends.
        out.send(EmbedMsg::ResumeAutoplay(autoplay.sent + 1));
    }
}

/// The event that the page hears of this, if any.
pub(super) fn page_event(event: &Event) -> Option<Effect> {
    let (name, detail) = match &event.what {
        EventKind::Published { route, .. } => ("publish", reports::queues(route)),
        EventKind::Enqueued { queue, .. } => ("deliver", Object::default().with("queue", &**queue)),
        EventKind::Delivered { delivery, .. } => {
            let detail = Object::default()
                .with("queue", &*delivery.queue)
                .with("consumer", &*delivery.consumer.client);
            ("consume", detail)
        }
        _ => return None,
    };
    let envelope = event.what.envelope()?.clone();
    Some(Effect::Tell { name, detail: Value::from(detail).to_string(), envelope })
}
