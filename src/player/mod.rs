//! All that an embedded diagram needs: a vhost that runs, its picture, and a way to publish into it
//! and ask why. It edits nothing, and knows nothing of the editor.
//!
//! `Player` owns its parts and passes each its messages. A part changes only itself, and puts what
//! it wants of the others into an [`Outbox`].

mod chrome;
mod composer;
mod diagram;
mod embed;
mod messages;
mod model;
mod offers;
mod opening;
mod pointer;
mod simulation;
mod suggestions;
mod trace;
mod update;
mod why;
pub mod wording;

pub use crate::playback::samples::{Sample, Search as SampleSearch, entrances};
pub use chrome::{Chrome, Notice, Popup};
pub use composer::{Composer, exchange_choices};
pub use diagram::{COMPACT_MARGINS, Diagram};
pub use embed::{Embed, Mode, Options};
pub(crate) use messages::wrap_messages;
pub use messages::{
    ChromeMsg, ComposerMsg, DiagramMsg, Effect, EmbedMsg, FocusTarget, Msg, OpeningMsg, PointerMsg,
    Signal, SimulationMsg, SuggestionsMsg, Ticket, TraceMsg, WhyMsg,
};
pub use model::{Failure, Handled, Model, Outbox, Repaint, Update};
pub use offers::{goes_unseen, offers};
pub use opening::Opening;
pub use pointer::Pointer;
pub use simulation::Simulation;
pub use suggestions::{BarField, List as SuggestionList, Suggestion, Suggestions};
pub use trace::{Light, Trace};
pub use update::{Output, Surroundings};
pub use why::{KeyRow, KeyTable, Why, WhyAnswer};

use crate::document::{Document, Vhost};
use crate::playback::{Playback, Tone};
use crate::scene::{Scene, View, Viewport};
use crate::topology::Message;
use std::rc::Rc;

/// The outbox of a player's parts.
type Out = Outbox<Msg, Output>;

/// See the module.
pub struct Player {
    /// What the vhost on show is part of.
    document: Rc<Document>,
    simulation: Simulation,
    diagram: Diagram,
    trace: Trace,
    composer: Composer,
    suggestions: Suggestions,
    why: why::WhyPanel,
    embed: Embed,
    chrome: Chrome,
    taps: pointer::Taps,
    opening: Opening,
    surroundings: Surroundings,
    /// What the messages so far have asked of the outside.
    outputs: Vec<Output>,
    /// How much they have changed.
    repaint: Repaint,
}

impl Player {
    /// One with a blank canvas.
    pub fn new(options: Options) -> Player {
        let reduced_motion = options.reduced_motion;
        Player {
            document: Rc::default(),
            simulation: Simulation::new(reduced_motion),
            diagram: Diagram::new(options.mode, options.first_room),
            trace: Trace::default(),
            composer: Composer::default(),
            suggestions: Suggestions::default(),
            why: why::WhyPanel::default(),
            embed: Embed::new(options),
            chrome: Chrome::default(),
            taps: pointer::Taps::default(),
            opening: Opening::default(),
            surroundings: Surroundings::default(),
            outputs: Vec::new(),
            repaint: Repaint::Nothing,
        }
    }

    /// The vhost on its broker.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The scene and the view of it.
    pub fn diagram(&self) -> &Diagram {
        &self.diagram
    }

    /// What is lit.
    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// The publish bar.
    pub fn composer(&self) -> &Composer {
        &self.composer
    }

    /// The list that opens over the publish bar.
    pub fn suggestions(&self) -> &Suggestions {
        &self.suggestions
    }

    /// The behaviour in somebody's page.
    pub fn embed(&self) -> &Embed {
        &self.embed
    }

    /// Notices, popups and the panel.
    pub fn chrome(&self) -> &Chrome {
        &self.chrome
    }

    /// The large document that is being got ready.
    pub fn opening(&self) -> &Opening {
        &self.opening
    }

    /// The Why panel's answers.
    pub fn why(&self) -> Why<'_> {
        Why::new(&self.why, self.why_sources())
    }

    fn why_sources(&self) -> why::Sources<'_> {
        why::Sources {
            simulation: &self.simulation,
            diagram: &self.diagram,
            draft: self.composer.draft(),
            awaits_key: self.awaits_key(),
            followed: self.trace.followed(),
            allows_edits: self.embed.mode() != Mode::Compact,
            hides_answer: self.surroundings.hides_answer,
        }
    }

    /// Short for the simulation's.
    pub fn vhost(&self) -> &Rc<Vhost> {
        self.simulation.vhost()
    }

    /// Short for the simulation's.
    pub fn playback(&self) -> &Playback {
        self.simulation.playback()
    }

    /// Short for the diagram's.
    pub fn scene(&self) -> &Scene {
        self.diagram.scene()
    }

    /// What a picture needs besides the vhost, to show what the canvas does.
    pub fn view(&self) -> View {
        self.diagram.view(&self.simulation, &self.composer)
    }

    /// Short for the diagram's.
    pub fn viewport(&self) -> &Viewport {
        self.diagram.viewport()
    }

    /// Short for the composer's.
    pub fn draft(&self) -> &Rc<Message> {
        self.composer.draft()
    }

    /// A few words on what publishing the draft would do.
    pub fn forecast(&self) -> (Tone, String) {
        if self.surroundings.hides_answer {
            return (Tone::Plain, String::new());
        }
        self.composer.forecast(self.playback(), self.awaits_key())
    }

    /// Whether nothing was typed yet, so that a miss is nobody's mistake. A lesson may be about one.
    fn awaits_key(&self) -> bool {
        self.composer.is_blank() && !self.surroundings.is_lesson
    }

    /// Whether the next frame would change anything that can be seen.
    pub fn is_moving(&self) -> bool {
        self.embed.is_moving(&self.simulation)
    }

    /// Whether anything moves with no button pressed, and so needs one to stop it.
    pub fn runs_by_itself(&self) -> bool {
        self.embed.runs_by_itself(&self.simulation)
    }

    /// For a screen reader, where the diagram is only a picture.
    pub fn describe_diagram(&self) -> String {
        const MOST: usize = 30;
        let mut text = format!("Diagram of {}", self.document.inventory());
        for item in self.scene().items().take(MOST) {
            text += "; ";
            text += &self.scene().describe(&item, self.playback());
        }
        text
    }
}
