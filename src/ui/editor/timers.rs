//! Sends the messages that wait for time to pass, or for the tab to go. It draws nothing.

use crate::editor::{CanvasMsg, CompareMsg, Editor, ProblemsMsg, StorageMsg, TextMsg};
use crate::player::{Model, Repaint};
use crate::ui::Handle;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{EventTarget, HtmlElement};
use yew::prelude::*;

/// The analysis waits for an edit to be drawn, and then works in slices too short to feel.
const ANALYSIS_DELAY_MILLIS: u32 = 120;
const ANALYSIS_SLICE_MILLIS: f64 = 6.0;
const TYPING_PAUSE_MILLIS: u32 = 500;
/// The next letter of a word comes sooner than this.
const LETTER_MILLIS: u32 = 400;
/// A run of edits, such as a held arrow key, is written once.
const SAVE_DELAY_MILLIS: u32 = 150;

#[derive(PartialEq, Properties)]
pub struct TimersProps {
    pub handle: Handle<Editor>,
    pub version: u64,
}

/// Sends a message once something has stopped changing.
#[derive(Default)]
struct Debounce(Option<(u64, Timeout)>);

impl Debounce {
    /// `revision` changes with each change, and is `None` when there is nothing to wait for.
    fn follow(&mut self, revision: Option<u64>, millis: u32, send: impl FnOnce() + 'static) {
        if self.0.as_ref().map(|(awaited, _)| *awaited) != revision {
            self.0 = revision.map(|revision| (revision, Timeout::new(millis, send)));
        }
    }
}

pub struct Timers {
    typing: Debounce,
    /// While a letter waits for a second. A press of the pointer ends that too.
    letter: Option<(Timeout, EventListener)>,
    saving: Debounce,
    comparing: Debounce,
    analysis: Option<Timeout>,
    _listeners: Vec<EventListener>,
}

impl Component for Timers {
    /// It is time for a slice of the analysis.
    type Message = ();
    type Properties = TimersProps;

    fn create(context: &Context<Timers>) -> Timers {
        let handle = &context.props().handle;
        let saves = handle.read().storage().is_some();
        Timers {
            typing: Debounce::default(),
            letter: None,
            saving: Debounce::default(),
            comparing: Debounce::default(),
            analysis: None,
            _listeners: if saves { storage_listeners(handle) } else { Vec::new() },
        }
    }

    fn update(&mut self, context: &Context<Timers>, (): ()) -> bool {
        let handle = &context.props().handle;
        let until = js_sys::Date::now() + ANALYSIS_SLICE_MILLIS;
        while js_sys::Date::now() < until {
            if handle.send_quietly(ProblemsMsg::Analyse.into()) == Repaint::All {
                handle.redraw();
                break;
            }
        }
        self.analysis = analyse_later(context, 0);
        false
    }

    fn view(&self, _: &Context<Timers>) -> Html {
        Html::default()
    }

    fn rendered(&mut self, context: &Context<Timers>, _: bool) {
        let handle = &context.props().handle;
        let editor = handle.read();
        let unread = Some(editor.text().unread()).filter(|keystrokes| *keystrokes > 0);
        let reader = handle.clone();
        self.typing.follow(unread, TYPING_PAUSE_MILLIS, move || reader.send(TextMsg::Read));
        if !editor.canvas().letters().is_undecided() {
            self.letter = None;
        } else if self.letter.is_none() {
            let end = handle.sender().reform(|()| CanvasMsg::EndLetters.into());
            let (on_press, first) = (end.clone(), EventListenerOptions::run_in_capture_phase());
            let listener =
                EventListener::new_with_options(&window(), "pointerdown", first, move |_| {
                    on_press.emit(())
                });
            self.letter = Some((Timeout::new(LETTER_MILLIS, move || end.emit(())), listener));
        }

        let unsaved = editor.storage().filter(|storage| storage.needs_saving());
        let revision = unsaved.map(|storage| storage.library().revision());
        let saver = handle.clone();
        self.saving.follow(revision, SAVE_DELAY_MILLIS, move || saver.send(StorageMsg::Save));
        let is_behind = editor.comparison().is_behind(editor.context());
        let revision =
            is_behind.then(|| editor.workspace().changes() + editor.workspace().openings());
        let asker = handle.clone();
        self.comparing.follow(revision, ANALYSIS_DELAY_MILLIS, move || asker.send(CompareMsg::Ask));
        if self.analysis.is_none() {
            self.analysis = analyse_later(context, ANALYSIS_DELAY_MILLIS);
        }
    }
}

fn analyse_later(context: &Context<Timers>, delay: u32) -> Option<Timeout> {
    let editor = context.props().handle.read();
    let link = context.link().clone();
    let has_work = editor.problems().is_analysing() && !editor.player().embed().is_off_screen();
    has_work.then(|| Timeout::new(delay, move || link.send_message(())))
}

fn storage_listeners(handle: &Handle<Editor>) -> Vec<EventListener> {
    let sending = |target: &EventTarget, name: &'static str, msg: StorageMsg| {
        let handle = handle.clone();
        EventListener::new(target, name, move |_| handle.send(msg.clone()))
    };
    let leaving = handle.clone();
    let options = EventListenerOptions::enable_prevent_default();
    let warn = EventListener::new_with_options(&window(), "beforeunload", options, move |event| {
        finish_field_without_draft();
        leaving.send(StorageMsg::Save);
        if leaving.read().storage().is_some_and(|storage| storage.has_unsaved_work()) {
            event.prevent_default();
        }
    });
    vec![
        sending(&window(), "pagehide", StorageMsg::Save),
        sending(&document(), "visibilitychange", StorageMsg::Save),
        warn,
    ]
}

/// A table's cell, a name on the canvas and a dialog's field keep no draft. Leaving one applies it.
fn finish_field_without_draft() -> Option<()> {
    let field = document().active_element()?.shadow_root()?.active_element()?;
    field.closest(".table, .inline, dialog").ok()??;
    field.unchecked_into::<HtmlElement>().blur().ok()
}
