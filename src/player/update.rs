//! How a player changes: each message goes to its owner, and one refresh follows it.

use super::{ChromeMsg, DiagramMsg, Effect, Handled, Mode, Model, Msg, Out, Player, PointerMsg};
use super::{ComposerMsg, Repaint, Signal, SimulationMsg, Update, embed, suggestions};
use crate::document::{Document, Vhost};
use crate::form::Commit;
use crate::formats::{self, Import, ReadError};
use crate::playback::{Tone, wording};
use crate::scene::Item;
use crate::topology::{Kind, NodeId};
use kurbo::Point;
use std::rc::Rc;

/// What a player passes outwards.
#[derive(Clone, Debug)]
pub enum Output {
    Effect(Effect),
    Signal(Signal),
}

super::wrap_messages!(Output: Effect(Effect), Signal(Signal));

/// What the holder of a player has to say about how it behaves.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surroundings {
    /// A lesson gives its own replies, and needs the toolbars' room on a phone.
    pub is_lesson: bool,
    /// Saying where messages go would give an answer away.
    pub hides_answer: bool,
    /// Stays in view when a keyboard or a panel takes room.
    pub kept_in_view: Option<Item>,
}

impl Model for Player {
    type Msg = Msg;
    type Effect = Effect;

    fn try_update(&mut self, msg: Msg) -> Update<Effect> {
        self.begin_action(Some(&msg));
        let failure = self.handle(msg).err();
        let (outputs, repaint) = self.take_outputs();
        let effects = outputs.into_iter().filter_map(|output| match output {
            Output::Effect(effect) => Some(effect),
            Output::Signal(_) => None,
        });
        Update { effects: effects.collect(), repaint, failure }
    }

    fn player(&self) -> &Player {
        self
    }
}

impl Player {
    /// Says that a message comes from outside, and is not one that another led to. `msg` is that
    /// message, if it is a player's.
    pub fn begin_action(&mut self, msg: Option<&Msg>) {
        // A bare notice tells of the failure of the action before it, and belongs to that.
        if !matches!(msg, Some(Msg::Chrome(ChromeMsg::Notify(..)))) {
            self.chrome.begin_action();
        }
    }

    /// Handles a message, and then those that it leads to.
    pub fn handle(&mut self, msg: Msg) -> Handled {
        self.repaint = self.repaint.max(repaint_for(&msg));
        let mut out = Out::default();
        let handled = self.dispatch(msg, &mut out);
        self.outputs.append(&mut out.effects);
        self.refresh();
        handled?;
        out.messages.into_iter().try_for_each(|next| self.handle(next))
    }

    /// What has been asked of the outside since this was last called, and how much has changed.
    pub fn take_outputs(&mut self) -> (Vec<Output>, Repaint) {
        (std::mem::take(&mut self.outputs), std::mem::replace(&mut self.repaint, Repaint::Nothing))
    }

    fn dispatch(&mut self, msg: Msg, out: &mut Out) -> Handled {
        match msg {
            Msg::Tick(elapsed) => {
                if self.simulation.tick(elapsed) {
                    self.repaint = Repaint::All;
                }
                self.embed.tick(elapsed, &self.simulation, self.diagram.scene(), out);
            }
            Msg::Load(source) => {
                let document = self.read(&source, formats::import_diagram)?.document;
                let shown = document.main_vhost();
                self.open(Rc::new(document), shown);
                out.send(ComposerMsg::FindWay);
                out.send(ChromeMsg::DismissNotice);
                out.send(ChromeMsg::ClosePopup);
            }
            Msg::ShowVhost(name) => {
                let shown = self.document.vhost_to_show(name.as_deref())?;
                if self.document.vhosts[shown].name != self.vhost().name {
                    self.open(self.document.clone(), shown);
                    out.send(ComposerMsg::FindWay);
                }
            }
            Msg::FocusOn(Some(name)) => {
                out.send(DiagramMsg::Focus(self.vhost().node_named(&name)?));
                out.send(Msg::EndIdleFocus);
            }
            Msg::EndIdleFocus if !self.scene().hidden.is_empty() => {}
            Msg::FocusOn(None) | Msg::EndIdleFocus => out.send(DiagramMsg::Unfocus),
            Msg::TellOfPause => {
                if self.playback().clock.is_paused() && self.chrome.notice().is_none() {
                    out.notify(Tone::Plain, "The clock is paused. Press Play or Step.");
                }
            }
            Msg::Reset => {
                out.send(SimulationMsg::Reset);
                out.announce("The broker was reset, and its queues are empty.");
            }
            Msg::Report(tone, text) => out.notify(tone, text),
            Msg::OpenInSite => {
                let json = formats::definitions::write_diagram(&self.document_for_site());
                out.effect(Effect::OpenInSite(json.to_string()));
            }
            Msg::Escape if self.chrome.popup().is_some() => out.send(ChromeMsg::ClosePopup),
            Msg::Escape => out.send(ChromeMsg::SetPanelOpen(false)),
            Msg::Pointer(msg) => self.taps.update(msg, &self.diagram, &self.simulation, out),
            Msg::Commit(commit) => self.commit(commit, out),
            Msg::Opening(msg) => self.opening.update(msg),
            Msg::Simulation(msg) => {
                if msg.outdates_notice() {
                    // Now, so that what it has to say itself stays on show.
                    self.chrome.update(ChromeMsg::DismissNotice, out);
                }
                if matches!(msg, SimulationMsg::Reset) {
                    self.chrome.forget_loss();
                }
                self.simulation.update(msg, out)?;
            }
            Msg::Diagram(msg) => {
                self.diagram.set_panel_open(self.chrome.is_panel_open());
                self.diagram.update(msg, out);
            }
            Msg::Trace(msg) => self.trace.update(msg, &self.simulation, self.composer.draft(), out),
            Msg::Composer(msg) => {
                let (playback, scene) = (self.simulation.playback(), self.diagram.scene());
                self.composer.update(msg, playback, scene, &self.chrome, out);
            }
            Msg::Suggestions(msg) => {
                let sources = suggestions::Sources {
                    playback: self.simulation.playback(),
                    draft: self.composer.draft(),
                    is_lesson: self.surroundings.is_lesson,
                };
                self.suggestions.update(msg, sources, out);
            }
            Msg::AnnounceAnswer => out.announce(self.why().in_brief().1),
            Msg::Why(msg) => self.why.update(msg, self.trace.followed().is_some(), out),
            Msg::Embed(msg) => self.embed.update(msg, out),
            Msg::Chrome(msg) => self.chrome.update(msg, out),
        }
        Ok(())
    }

    /// All of it, with the vhost on show first. It stays in the reader's own browser, and an
    /// embedded editor saves nothing, so what was left out here would be lost.
    pub(crate) fn document_for_site(&self) -> Document {
        let mut document = (*self.document).clone();
        let shown = document.vhosts.iter().position(|vhost| vhost.name == self.vhost().name);
        document.vhosts[..=shown.unwrap_or(0)].rotate_right(1);
        document
    }

    fn commit(&mut self, Commit { field, typed, msg }: Commit<Msg>, out: &mut Out) {
        self.chrome.update(ChromeMsg::ClearRejection, out);
        let handled = msg.and_then(|msg| self.handle(*msg).map_err(|cause| cause.to_string()));
        if let Err(cause) = handled {
            out.send(ChromeMsg::Reject { field, typed, cause });
        }
    }

    /// Brings each part up to date with those before it. A stage whose inputs are as they were does
    /// nothing.
    fn refresh(&mut self) {
        let mut out = Out::default();
        if self.embed.is_off_screen() {
            // Nobody is looking, but a script may be waiting.
            self.simulation.land_all_dots();
        }
        self.diagram.refresh(&self.simulation, &self.composer, &mut out);
        self.trace.refresh(&self.simulation, self.composer.draft());
        self.report_playback(&mut out);
        self.outputs.append(&mut out.effects);
        for msg in out.messages {
            if let Err(cause) = self.handle(msg) {
                self.chrome.notify(Tone::Bad, cause.to_string());
            }
        }
    }

    /// Tells the user, the page and the holder what the picture has got to.
    fn report_playback(&mut self, out: &mut Out) {
        if let Some(text) = self.simulation.take_loss() {
            self.chrome.report_loss(text);
            self.repaint = Repaint::All;
        }
        let news = self.simulation.take_news();
        if !news.is_empty() {
            out.effects.extend(news.iter().filter_map(embed::page_event).map(Output::from));
            out.effect(Signal::Shown(news));
        }
        let is_quiet = self.embed.mode() == Mode::Compact || self.surroundings.is_lesson;
        for receipt in self.simulation.take_landed(out) {
            let (tone, summary) = receipt.summary();
            if tone == Tone::Good || is_quiet {
                out.announce(summary);
            } else {
                out.notify(tone, summary);
            }
        }
        // Last, so that no receipt hides why the clock has paused.
        if let Some((tone, text)) = self.simulation.take_alarm() {
            out.notify(tone, text);
        }
    }
}

/// How the holder of a player tells it of the document.
impl Player {
    /// Reads a text, or takes what was read from it ahead of time.
    pub fn read(
        &mut self,
        source: &str,
        read: fn(&str) -> Result<Import, ReadError>,
    ) -> Result<Import, ReadError> {
        self.opening.take_import(source, read)
    }

    /// Shows a vhost from the start.
    pub fn open(&mut self, document: Rc<Document>, shown: usize) {
        let vhost = document.vhosts[shown].clone();
        self.document = document;
        self.composer.start(&vhost);
        self.suggestions = Default::default();
        self.why = Default::default();
        self.chrome.forget_loss();
        self.restart_with(vhost);
        if let Some(is_paused) = self.embed.hold_streams(&self.simulation) {
            self.simulation.set_paused(is_paused);
        }
        self.refresh();
        self.diagram.fit();
    }

    /// Says, ahead of [`Player::open`], that the vhost is of another diagram.
    pub fn end_pause(&mut self) {
        self.simulation.set_paused(false);
    }

    /// Shows a later or an earlier version of the document.
    pub fn follow(&mut self, document: Rc<Document>, shown: usize) {
        let vhost = document.vhosts[shown].clone();
        self.document = document;
        let old = self.vhost().clone();
        self.composer.follow_change(&old, &vhost);
        if vhost.name == old.name {
            self.simulation.follow(vhost);
            self.diagram.follow_edit(&old, &self.simulation, &self.composer);
        } else {
            let held = self.playback().held();
            if held > 0 {
                self.chrome.report_loss(wording::lost_with_vhost(&self.vhost().name, held));
            }
            self.restart_with(vhost);
        }
        self.refresh();
    }

    fn restart_with(&mut self, vhost: Rc<Vhost>) {
        self.simulation.start(vhost, self.opening.take_playback());
        self.diagram.clear();
        self.trace.clear();
    }

    /// Says, ahead of [`Player::follow`], that a node has another name.
    pub fn follow_rename(&mut self, old: &NodeId, new: &NodeId) {
        if old.kind == Kind::Exchange {
            self.composer.follow_rename(&old.name, &new.name);
        }
        self.diagram.follow_rename(old, new);
    }

    /// Puts nodes somewhere, ahead of [`Player::follow`], without the document.
    pub fn place_unpinned(&mut self, places: Vec<(NodeId, Point)>) {
        self.diagram.place(places);
    }

    /// Says, ahead of [`Player::follow`], that the document has taken the scene's arrangement.
    pub fn follow_pinning(&mut self) {
        self.diagram.follow_pinning();
    }

    /// Says, ahead of [`Player::follow`], that the nodes are to be arranged anew.
    pub fn forget_arrangement(&mut self) {
        self.diagram.arrange_anew();
    }

    /// Takes the document that has got more of the scene's positions, and is otherwise the same.
    pub fn follow_pins(&mut self, document: Rc<Document>, shown: usize) {
        self.simulation.follow_positions(document.vhosts[shown].clone());
        self.document = document;
    }

    /// Draws these nodes and bindings too, as ghosts of what a comparison found to be gone.
    pub fn show_removed(&mut self, removed: Option<Rc<crate::document::Vhost>>) {
        self.diagram.show_removed(removed);
        self.refresh();
    }

    /// See [`Surroundings`].
    pub fn set_surroundings(&mut self, surroundings: Surroundings) {
        self.diagram.set_surroundings(surroundings.kept_in_view.clone(), surroundings.is_lesson);
        let has_new_room = self.surroundings.is_lesson != surroundings.is_lesson;
        self.surroundings = surroundings;
        if has_new_room {
            self.refresh();
        }
    }
}

/// What comes at every frame or every step of a drag repaints as little as it can.
fn repaint_for(msg: &Msg) -> Repaint {
    match msg {
        Msg::Opening(_) | Msg::Pointer(PointerMsg::Move(_)) => Repaint::Nothing,
        Msg::Tick(_) => Repaint::Dots,
        Msg::Diagram(DiagramMsg::Pan(_) | DiagramMsg::ZoomAt(..) | DiagramMsg::Drag(_)) => {
            Repaint::Canvas
        }
        _ => Repaint::All,
    }
}
