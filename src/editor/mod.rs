//! Everything that the user can do and see, as plain data and methods. The views only draw it.

pub mod actions;
mod changes;
pub mod export;
pub mod form;
mod frame;
mod guest;
mod input;
pub mod lesson;
mod panels;
pub mod scene;
mod sight;

pub use changes::connecting::Way;
pub use frame::{Errand, Mode, Popup, Request, Tab};
pub use input::inline::Inline;
pub use input::pointer::{Gesture, Pointer, Wire};
pub use panels::composer::Composer;
pub use panels::dialogs::StoredDocument;
pub use panels::why::{KeyRow, KeyTable};
pub use sight::selection::Item;
pub use sight::spotlight::{Light, Spotlight};
pub use sight::viewport::Viewport;

use crate::broker::MessageId;
use crate::document::{Document, History, Version, Vhost};
use crate::playback::{Clock, Playback, Receipt, Tone};
use crate::topology::{Kind, Map, NodeId, Set};
use kurbo::Point;
use scene::Scene;
use std::rc::Rc;

/// Something said to the user. Its number tells a repeat from the first time.
#[derive(Clone)]
pub struct Notice {
    pub number: u64,
    pub tone: Tone,
    pub text: String,
    /// What the user may want to do about it.
    pub offer: Option<&'static actions::Action>,
}

pub struct Editor {
    history: History,
    pub playback: Playback,
    scene: Scene,
    /// Where the nodes are that the document does not place.
    loose: Map<NodeId, Point>,
    selection: Set<Item>,
    /// Counts the times that something else was selected.
    selections: u64,
    gesture: Gesture,
    last_tap: Option<input::pointer::Tap>,
    inline: Option<Inline>,
    rejected: Option<form::Rejected>,
    /// The key of the field that is being typed into, and its text.
    typing: Option<(String, String)>,
    /// What the STOMP console holds.
    pasted_frame: String,
    binding_list: panels::inspector::BindingList,
    followed: Option<MessageId>,
    /// The latest slot that was given out.
    slots: u32,
    /// The file that the document in each slot was opened from.
    source_files: Map<u32, export::SourceFile>,
    visit: Option<changes::documents::Visit>,
    prepared: Option<changes::opening::Prepared>,
    /// The prepared broker of the document that is being opened.
    head_start: Option<Playback>,
    lesson: Option<lesson::Lesson>,
    focus: Option<sight::focus::Focus>,
    text: Option<panels::text_tab::Typed>,
    guest: guest::Guest,
    pub dialogs: panels::dialogs::Dialogs,
    mode: Mode,
    why: panels::why::Why,
    problems: panels::problems::Problems,
    composer: Composer,
    spotlight: Option<Spotlight>,
    said: u64,
    landed: Vec<Receipt>,
    requests: Vec<Request>,
    pub viewport: Viewport,
    /// Taps add to the selection and drags draw a box, for those with no Shift key.
    pub selects_many: bool,
    pub tab: Tab,
    /// On a narrow screen the panel is folded away until it is asked for.
    pub panel_open: bool,
    pub popup: Option<Popup>,
    /// Shown over the canvas.
    pub notice: Option<Notice>,
    /// Read out by screen readers.
    pub announcement: Option<Notice>,
}

impl Editor {
    pub fn new(document: Document) -> Editor {
        let mut history = History::default();
        history.present =
            Version { shown: document.main_vhost(), document: Rc::new(document), slot: 0 };
        let mut editor = Editor {
            playback: Playback::new(history.present.vhost().clone(), Clock::default()),
            history,
            scene: Scene::default(),
            loose: Map::default(),
            selection: Set::default(),
            selections: 0,
            gesture: Gesture::Idle,
            last_tap: None,
            inline: None,
            rejected: None,
            typing: None,
            pasted_frame: String::new(),
            binding_list: Default::default(),
            followed: None,
            slots: 0,
            source_files: Map::default(),
            visit: None,
            prepared: None,
            head_start: None,
            lesson: None,
            focus: None,
            text: None,
            guest: Default::default(),
            dialogs: Default::default(),
            mode: Mode::Site,
            why: Default::default(),
            problems: Default::default(),
            composer: Composer::default(),
            spotlight: None,
            said: 0,
            landed: Vec::new(),
            requests: Vec::new(),
            viewport: Viewport::default(),
            selects_many: false,
            tab: Tab::Why,
            panel_open: false,
            popup: None,
            notice: None,
            announcement: None,
        };
        editor.show_afresh();
        editor
    }

    pub fn document(&self) -> &Rc<Document> {
        &self.history.present.document
    }

    pub fn vhost(&self) -> &Rc<Vhost> {
        self.history.present.vhost()
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Lets this many milliseconds of real time pass. True if more than dots changed.
    pub fn tick(&mut self, elapsed: f64) -> bool {
        let changed = self.playback.tick(elapsed) | self.play_by_itself(elapsed);
        self.catch_up();
        changed
    }

    /// Follows what the playback has shown since it was last asked.
    pub fn catch_up(&mut self) {
        if self.scene.shape != self.playback.shown().shape {
            self.redraw();
        }
        if let Some((tone, text)) = self.playback.take_alarm() {
            self.notify(tone, text);
        }
        self.light_journey();
        let news = self.playback.take_news();
        self.tell_page(&news);
        self.check_goals(&news);
        self.refresh_text();
        for receipt in self.playback.take_landed() {
            let (tone, summary) = receipt.summary();
            if tone == Tone::Good || self.mode == Mode::Compact || self.lesson.is_some() {
                self.announce(summary)
            } else {
                self.notify(tone, summary)
            }
            self.landed.push(receipt);
        }
    }

    /// The published messages whose dots have landed since this was last called.
    pub fn take_landed(&mut self) -> Vec<Receipt> {
        std::mem::take(&mut self.landed)
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// The ready messages of each queue, as shown.
    pub fn counts(&self) -> impl Iterator<Item = (&str, usize)> {
        self.playback.shown().queues().map(|it| (&*it.declared.name, it.ready.len()))
    }

    pub fn notify(&mut self, tone: Tone, text: impl Into<String>) {
        self.announce(text);
        self.notice = self.announcement.clone().map(|said| Notice { tone, ..said });
    }

    fn offer(&mut self, action: &'static actions::Action) {
        let offer = self.can(action).then_some(action);
        self.notice.iter_mut().for_each(|notice| notice.offer = offer);
    }

    fn announce(&mut self, text: impl Into<String>) {
        self.said += 1;
        self.announcement =
            Some(Notice { number: self.said, tone: Tone::Plain, text: text.into(), offer: None });
    }

    /// Tells the user why something they tried did not work.
    pub fn attempt(&mut self, deed: impl FnOnce(&mut Editor) -> Result<(), String>) {
        if let Err(cause) = deed(self) {
            self.notify(Tone::Bad, cause);
        }
    }

    pub fn toggle(&mut self, popup: Popup) {
        self.popup = (self.popup != Some(popup)).then_some(popup);
    }

    /// Changes when the panel turns to something else, which is when its fields start afresh.
    pub fn panel_subject(&self) -> u64 {
        (self.selections * 2 + u64::from(self.followed.is_some())) * 16 + self.tab as u64
    }

    /// What a beginner should do next, and whether the canvas is blank.
    pub fn next_step(&self) -> Option<(bool, &'static str)> {
        let has_exchange = || self.scene.nodes.keys().any(|id| id.kind == Kind::Exchange);
        if self.mode == Mode::Compact || self.lesson.is_some() {
            None
        } else if self.scene.nodes.is_empty() {
            Some((
                true,
                "Start with “Exchange” above: press it, or drag it here. Or open a definitions.json.",
            ))
        } else if self.scene.edges.is_empty() && self.notice.is_none() && has_exchange() {
            Some((false, "Drag from the exchange's round handle to bind a queue."))
        } else {
            let client = self
                .selected_node()
                .and_then(|id| self.vhost().client(&id.name).filter(|it| it.id() == *id))?;
            match client.id().kind {
                _ if client.edge().is_some() || self.notice.is_some() => None,
                Kind::Producer => {
                    Some((false, "Drag from the producer's round handle to an exchange."))
                }
                Kind::Consumer => Some((
                    false,
                    "Select a queue, and drag from its round handle to this consumer.",
                )),
                _ => None,
            }
        }
    }

    pub fn show_tab(&mut self, tab: Tab) {
        (self.tab, self.panel_open) = (tab, true);
    }
}
