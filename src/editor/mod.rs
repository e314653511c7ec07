//! A player, and all that it takes to change its document: as plain data, with no browser.
//!
//! `Editor` owns its parts and passes each its messages (`update.rs`). A part changes only itself.
//! It reads the others through a [`Context`], and puts what it wants of them into an outbox.
//! Each module here uses only those declared before it, apart from the messages.

mod tickets;

mod messages;

pub mod actions;

pub mod workspace;

mod context;

mod panel;

pub mod problems;

pub mod canvas;

pub mod text;

mod inspector;

pub mod lesson;

mod documents;

mod place;

pub mod storage;

pub mod dialogs;

mod overview;

pub mod comparison;

mod vacancies;

mod commands;

mod update;

pub use actions::Action;
pub use context::Context;
pub use documents::example;
pub use messages::{
    CanvasMsg, CompareMsg, DialogMsg, DocumentMsg, Effect, InspectorMsg, LessonMsg, Msg,
    OverviewList, OverviewMsg, PanelMsg, ProblemsMsg, Source, StorageMsg, Tab, TextMsg,
};
pub use workspace::{Edit, Grouping};

use crate::document::Document;
use crate::form::Section;
use crate::library::{Library, Loaded, Store, Work};
use crate::player::{Model, Options, Outbox, Player, Repaint};
use canvas::Canvas;
use dialogs::Dialogs;
use inspector::Inspector;
use lesson::LessonRun;
use problems::ProblemsPanel;
use std::rc::Rc;
use storage::Storage;
use text::TextPanel;
use workspace::Workspace;

/// The outbox of an editor's parts.
type Out = Outbox<Msg, Effect>;

/// See the module.
pub struct Editor {
    workspace: Workspace,
    player: Player,
    vacancies: vacancies::Vacancies,
    canvas: Canvas,
    overview: overview::Overview,
    problems: ProblemsPanel,
    text: TextPanel,
    inspector: Inspector,
    lesson: Option<LessonRun>,
    comparison: comparison::Comparison,
    dialogs: Dialogs,
    panel: panel::Panel,
    /// Only the site saves.
    storage: Option<Storage>,
    /// The revisions that the parts have been brought up to.
    seen: update::Seen,
    /// What the messages so far have asked of the browser.
    effects: Vec<Effect>,
    /// How much they have changed.
    repaint: Repaint,
}

impl Editor {
    /// One with a blank canvas, which saves nothing.
    pub fn new(options: Options) -> Editor {
        Editor {
            workspace: Workspace::default(),
            player: Player::new(options),
            vacancies: Default::default(),
            canvas: Canvas::default(),
            overview: overview::Overview::default(),
            problems: ProblemsPanel::default(),
            text: TextPanel::default(),
            inspector: Inspector::default(),
            lesson: None,
            comparison: Default::default(),
            dialogs: Dialogs::default(),
            panel: panel::Panel::default(),
            storage: None,
            seen: update::Seen::default(),
            effects: Vec::new(),
            repaint: Repaint::Nothing,
        }
    }

    /// One that shows a document, with nothing to undo, and saves nothing.
    pub fn with_document(document: Document) -> Editor {
        let mut editor = Editor::new(Options::default());
        let work = Work { document: Rc::new(document), ..Work::default() };
        let loaded = Loaded { slot: editor.workspace.free_slot(), work, is_saved: false };
        editor.update(DocumentMsg::OpenStored(loaded).into());
        editor
    }

    /// The site. It opens what the store has saved or, on a first visit, the example.
    pub fn with_store(options: Options, store: Box<dyn Store>) -> Editor {
        let (storage, start) = Storage::start(Library::new(store));
        let mut editor = Editor::new(options);
        editor.storage = Some(storage);
        editor.effects = editor.update(start).effects;
        editor
    }

    /// The document and the player.
    pub fn context(&self) -> Context<'_> {
        Context { workspace: &self.workspace, player: &self.player }
    }

    /// The document and its history.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// The selection and the gestures.
    pub fn canvas(&self) -> &Canvas {
        &self.canvas
    }

    /// The findings.
    pub fn problems(&self) -> &ProblemsPanel {
        &self.problems
    }

    /// What differs from another diagram.
    pub fn comparison(&self) -> &comparison::Comparison {
        &self.comparison
    }

    /// The Text tab.
    pub fn text(&self) -> &TextPanel {
        &self.text
    }

    /// The one that is being played.
    pub fn lesson(&self) -> Option<&LessonRun> {
        self.lesson.as_ref()
    }

    /// Only the site has one.
    pub fn storage(&self) -> Option<&Storage> {
        self.storage.as_ref()
    }

    /// The one that the panel shows.
    pub fn tab(&self) -> Tab {
        self.panel.tab()
    }

    /// Those that the panel has, from left to right.
    pub fn tabs(&self) -> Vec<Tab> {
        let mut tabs = Tab::ALL.to_vec();
        tabs.rotate_right(1);
        if self.comparison.is_open() {
            tabs[0] = Tab::Compare;
        }
        tabs.retain(|tab| *tab != Tab::Overview || overview::is_offered(self.context()));
        tabs
    }

    /// What the user may want to do about the notice on show.
    pub fn offers(&self) -> Vec<Action> {
        let offers = self.panel.offers(self.player.chrome());
        offers.iter().copied().filter(|action| self.can(*action)).collect()
    }

    /// What an action's button says now.
    pub fn label(&self, action: Action) -> String {
        match self.workspace.way_back() {
            Some(back) if action == Action::Back => actions::back_to(&back.name),
            _ => action.label().into(),
        }
    }

    /// Whether an action would do anything.
    pub fn can(&self, action: Action) -> bool {
        commands::for_action(action, self).is_some()
    }

    /// What a key such as `Shift+ArrowUp` or `Mod+z` means, if anything. `on_canvas` is false when a
    /// button elsewhere has the focus.
    pub fn message_for_key(&self, chord: &str, on_canvas: bool) -> Option<Msg> {
        commands::for_key(chord, on_canvas, self)
    }

    /// Changes when the panel turns to something else, which is when its fields start afresh.
    pub fn panel_subject(&self) -> u64 {
        // A jump from the outline changes the selection, and the outline stays where it is.
        if matches!(self.tab(), Tab::Overview | Tab::Compare) {
            return self.workspace.openings() * 16 + self.tab() as u64;
        }
        let is_following = self.player.trace().followed().is_some();
        (self.canvas.selection().revision() * 2 + u64::from(is_following)) * 16 + self.tab() as u64
    }

    /// What a tab holds. The log is no form, and has no sections.
    pub fn sections(&self, tab: Tab) -> Vec<Section<Msg>> {
        let cx = self.context();
        if let (Tab::Inspect, Some(item)) = (tab, self.canvas.selection().only())
            && let Some(sections) = self.comparison.about_removed(item, cx)
        {
            return sections;
        }
        let mut sections = match tab {
            Tab::Compare => self.comparison.sections(cx),
            Tab::Why => self.problems.with_why(cx),
            Tab::Inspect => self.inspector.sections(cx, self.canvas.selection(), &self.problems),
            Tab::Log => Vec::new(),
            Tab::Overview => self.overview.sections(cx, &self.problems),
            Tab::Problems => self.problems.sections(cx),
            Tab::Text => self.text.sections(cx),
        };
        self.player.chrome().show_rejection(&mut sections);
        sections
    }

    /// The title and the content of the dialog that is open, if it is a form.
    pub fn dialog(&self) -> Option<(&'static str, Vec<Section<Msg>>)> {
        let (title, mut sections) =
            self.dialogs.content(self.context(), self.storage(), &self.problems)?;
        self.player.chrome().show_rejection(&mut sections);
        Some((title, sections))
    }
}
