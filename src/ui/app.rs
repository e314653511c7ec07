//! The root view. It also does what the editor asks of the browser.

use super::bridge::host::Host;
use super::canvas::Canvas;
use super::store::saving::Saving;
use super::views::{compact, form, header, help, lesson, many_keys, panel, publish_bar, toolbars};
use super::{Handle, Ui, browser, controls, keys};
use crate::editor::{Editor, Mode, Popup, Request};
use crate::playback::Receipt;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// The analysis waits for an edit to be drawn, and then works in slices too short to feel.
const ANALYSIS_DELAY_MILLIS: u32 = 120;
const ANALYSIS_SLICE_MILLIS: f64 = 6.0;
const TYPING_PAUSE_MILLIS: u32 = 500;

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub handle: Handle,
    /// Only the site saves.
    pub saving: Option<Rc<Saving>>,
    pub host: Host,
    pub on_landed: Callback<Receipt>,
}

pub enum Message {
    Changed,
    Analyse,
}

pub struct App {
    root: NodeRef,
    /// Counts changes, so that views of the editor know to look again.
    version: u64,
    had_focus: Cell<bool>,
    last_popup: Option<Popup>,
    last_notice: Option<u64>,
    last_subject: u64,
    /// For this many unread keystrokes in the Text tab.
    text_timer: Option<(u64, Timeout)>,
    analysis: Option<Timeout>,
    _page_keys: Option<EventListener>,
    _motion: Option<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = AppProps;

    fn create(context: &Context<App>) -> App {
        let AppProps { handle, saving, .. } = context.props();
        handle.watch(context.link().callback(|()| Message::Changed));
        App {
            root: NodeRef::default(),
            version: 0,
            had_focus: Cell::new(false),
            last_popup: None,
            last_notice: None,
            last_subject: 0,
            text_timer: None,
            analysis: None,
            _page_keys: saving.as_ref().map(|_| listen_to_page(handle.clone())),
            _motion: follow_motion_setting(handle.clone()),
        }
    }

    fn update(&mut self, context: &Context<App>, message: Message) -> bool {
        let handle = &context.props().handle;
        match message {
            Message::Changed => {}
            Message::Analyse => {
                let until = js_sys::Date::now() + ANALYSIS_SLICE_MILLIS;
                while handle.quietly(Editor::analyse) && js_sys::Date::now() < until {}
                self.analysis = analyse_later(context, 0);
                if self.analysis.is_some() {
                    return false;
                }
            }
        }
        self.version += 1;
        true
    }

    fn view(&self, context: &Context<App>) -> Html {
        let AppProps { handle, saving, .. } = context.props();
        let editor = handle.read();
        let ui = Ui { editor: &editor, handle };
        let root = self.root.cast::<Element>();
        self.had_focus.set(root.is_some_and(|root| browser::focused_near(&root).is_some()));

        let onkeydown = {
            let handle = handle.clone();
            move |event: KeyboardEvent| {
                keys::press(&handle, &event, browser::is_within(&event, ".canvas"));
            }
        };
        let onpointerdown = {
            let handle = handle.clone();
            move |event: PointerEvent| {
                let is_outside = !browser::is_within(&event, ".has-popup, dialog");
                if is_outside && handle.read().popup.is_some() {
                    handle.change(|editor| editor.popup = None);
                }
            }
        };
        let canvas = html! { <Canvas handle={handle.clone()} version={self.version} /> };
        let (class, content) = match editor.mode() {
            Mode::Compact => ("app compact", compact::view(ui, canvas)),
            Mode::Editable => ("app guest", workspace(ui, canvas, None)),
            Mode::Site => ("app", workspace(ui, canvas, saving.as_deref())),
        };
        // `:has()` could tell these, but it restyles the page whenever a shape comes into view.
        let class = classes!(
            class,
            editor.panel_open.then_some("with-panel"),
            editor.notice.is_some().then_some("with-notice"),
            editor.lesson().is_some().then_some("with-lesson"),
            (!editor.selection().is_empty()).then_some("with-selection"),
            editor.selects_many.then_some("selecting")
        );
        let said = editor.announcement.as_ref();
        html! {
            <div {class} ref={&self.root} {onkeydown} {onpointerdown}>
                {content}
                {dialog(ui).unwrap_or_default()}
                <div class="unseen" role="status">
                    {for said.map(|it| html! { <p key={it.number}>{&it.text}</p> })}
                </div>
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<App>, is_first: bool) {
        let AppProps { handle, saving, host, on_landed } = context.props();
        let Some(root) = self.root.cast::<Element>() else { return };
        for request in handle.quietly(Editor::take_requests) {
            fulfil(request, &root, context.props());
        }
        self.await_pause_in_typing(handle);
        self.keep_focus(&root);
        self.analysis =
            self.analysis.take().or_else(|| analyse_later(context, ANALYSIS_DELAY_MILLIS));
        let subject = handle.read().panel_subject();
        if std::mem::replace(&mut self.last_subject, subject) != subject {
            rewind_panel(&root);
        }
        let notice = handle.read().notice.as_ref().map(|it| it.number);
        if std::mem::replace(&mut self.last_notice, notice) != notice
            && let Some(area) = browser::find(&root, ".notice").map(|it| area_of(&it))
            && handle.quietly(|editor| editor.make_room(area))
        {
            handle.redraw();
        }
        self.last_popup = handle.read().popup;
        saving.iter().for_each(|saving| saving.follow());
        handle.quietly(Editor::take_landed).into_iter().for_each(|it| on_landed.emit(it));
        if is_first {
            host.call("ready", "", "");
        }
    }
}

impl App {
    fn await_pause_in_typing(&mut self, handle: &Handle) {
        let (unread, handle) = (handle.read().unread_text(), handle.clone());
        self.text_timer.take_if(|(keystrokes, _)| *keystrokes != unread);
        if unread > 0 && self.text_timer.is_none() {
            self.text_timer = Some((
                unread,
                Timeout::new(TYPING_PAUSE_MILLIS, move || handle.change(Editor::read_text)),
            ));
        }
    }

    /// When the focused control goes away, the keyboard must not be left nowhere.
    fn keep_focus(&self, root: &Element) {
        if self.had_focus.get() && browser::focused_near(root).is_none() {
            let opener = self.last_popup.map(|popup| format!("[data-popup='{}']", popup as u8));
            let opener = opener.and_then(|selector| browser::find(root, &selector));
            // Behind a dialog, nothing can take it.
            let next = browser::find(root, "dialog[open] .dialog-body").or(opener);
            next.or_else(|| browser::find(root, ".canvas")).iter().for_each(browser::focus);
        }
    }
}

fn analyse_later(context: &Context<App>, delay: u32) -> Option<Timeout> {
    let link = context.link().clone();
    context
        .props()
        .handle
        .read()
        .is_analysing()
        .then(|| Timeout::new(delay, move || link.send_message(Message::Analyse)))
}

/// Within the positioned element around it.
fn area_of(element: &web_sys::HtmlElement) -> kurbo::Rect {
    let origin = (f64::from(element.offset_left()), f64::from(element.offset_top()));
    let size = (f64::from(element.offset_width()), f64::from(element.offset_height()));
    kurbo::Rect::from_origin_size(origin, size)
}

const PANEL: &str = "[role=tabpanel], .reasons";

/// A panel's answer is at its top.
fn rewind_panel(root: &Element) {
    browser::find(root, PANEL).iter().for_each(|it| it.set_scroll_top(0));
}

fn fulfil(request: Request, root: &Element, AppProps { saving, host, .. }: &AppProps) {
    let focus = |selector| browser::find(root, selector).iter().for_each(browser::focus);
    match request {
        Request::FocusCanvas => focus(".canvas"),
        Request::FocusRoutingKey => focus("#routing-key"),
        Request::FocusPanel => {
            focus(PANEL);
            rewind_panel(root);
        }
        Request::FocusLesson => focus(".lesson"),
        Request::Library(errand) => saving.iter().for_each(|it| it.run(&errand)),
        _ => host.fulfil(&request),
    }
}

fn dialog(ui: Ui) -> Option<Html> {
    let of_fields = || {
        let (title, sections) = ui.editor.dialog()?;
        controls::dialog(ui, ui.editor.popup?, title, || form::view(ui, sections))
    };
    help::view(ui).or_else(|| many_keys::view(ui)).or_else(of_fields)
}

fn workspace(ui: Ui, canvas: Html, saving: Option<&Saving>) -> Html {
    html! {
        <>
            {header::view(ui, saving.map(|it| it.status(ui.editor)))}
            {saving.map(|it| it.banner()).unwrap_or_default()}
            // The page around an embedded one has a main part of its own.
            <@{if saving.is_some() { "main" } else { "div" }} class="workspace">
                <div class="stage">
                    {lesson::view(ui).unwrap_or_default()}
                    <div class="board-frame">
                        <div class="board">
                            {toolbars::palette(ui)}
                            {canvas}
                            {toolbars::focus(ui).unwrap_or_default()}
                            {toolbars::clock(ui)}
                            {toolbars::view_tools(ui)}
                        </div>
                        {toolbars::notice(ui).unwrap_or_default()}
                    </div>
                    {publish_bar::view(ui)}
                </div>
                {panel::view(ui)}
            </@>
        </>
    }
}

fn follow_motion_setting(handle: Handle) -> Option<EventListener> {
    let query = browser::reduced_motion_query()?;
    Some(EventListener::new(&query, "change", move |_| {
        let is_reduced = browser::prefers_reduced_motion();
        handle.quietly(|editor| editor.playback.clock.reduced_motion = is_reduced);
    }))
}

/// On the site, keys work before anything has the focus.
fn listen_to_page(handle: Handle) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&gloo::utils::document(), "keydown", options, move |event| {
        if browser::target(event).is_some_and(|it| it.tag_name() == "BODY") {
            keys::press(&handle, event.unchecked_ref(), true);
        }
    })
}
