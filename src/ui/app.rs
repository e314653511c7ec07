//! The root view. It also does what the editor asks of the browser.

use super::canvas::Canvas;
use super::saving::Saving;
use super::{Handle, Ui, browser, header, help, keys, many_keys, panel, publish_bar, toolbars};
use crate::editor::{Editor, Popup, Request};
use crate::formats::limits;
use crate::playback::Receipt;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::callbacks::{FileReader, read_as_text};
use gloo::timers::callback::Timeout;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

/// The analysis waits for an edit to be drawn, and then works in slices too short to feel.
const ANALYSIS_DELAY_MILLIS: u32 = 120;
const ANALYSIS_SLICE_MILLIS: f64 = 6.0;

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub handle: Handle,
    /// Only the site saves.
    pub saving: Option<Rc<Saving>>,
    pub on_ready: Callback<()>,
    pub on_landed: Callback<Receipt>,
}

pub enum Message {
    Changed,
    FileChosen(web_sys::File),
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
    reading: Option<FileReader>,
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
            reading: None,
            analysis: None,
            _page_keys: saving.as_ref().map(|_| listen_to_page(handle.clone())),
            _motion: follow_motion_setting(handle.clone()),
        }
    }

    fn update(&mut self, context: &Context<App>, message: Message) -> bool {
        let handle = &context.props().handle;
        match message {
            Message::Changed => {}
            Message::FileChosen(file) => self.reading = read_file(handle.clone(), file.into()),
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
        let on_file = context.link().batch_callback(|event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            let file = input.files()?.get(0);
            input.set_value("");
            file.map(Message::FileChosen)
        });
        let said = editor.announcement.as_ref();
        html! {
            <div class="app" ref={&self.root} {onkeydown} {onpointerdown}>
                {header::view(ui, saving.as_ref().map(|it| it.status(&editor)))}
                {saving.as_ref().map(|it| it.banner())}
                <main class="workspace">
                    <div class="stage">
                        <div class="board-frame">
                            <div class="board">
                                {toolbars::palette(ui)}
                                <Canvas handle={handle.clone()} version={self.version} />
                                {toolbars::clock(ui)}
                                {toolbars::view_tools(ui)}
                            </div>
                            {toolbars::notice(ui).unwrap_or_default()}
                        </div>
                        {publish_bar::view(ui)}
                    </div>
                    {panel::view(ui)}
                </main>
                {help::view(ui).or_else(|| many_keys::view(ui)).unwrap_or_default()}
                <input type="file" hidden=true onchange={on_file} />
                <div class="unseen" role="status">
                    {for said.map(|it| html! { <p key={it.number}>{&it.text}</p> })}
                </div>
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<App>, is_first: bool) {
        let AppProps { handle, saving, on_ready, on_landed } = context.props();
        let Some(root) = self.root.cast::<Element>() else { return };
        handle.quietly(Editor::take_requests).into_iter().for_each(|it| fulfil(it, &root));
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
            on_ready.emit(());
        }
    }
}

impl App {
    /// When the focused control goes away, the keyboard must not be left nowhere.
    fn keep_focus(&self, root: &Element) {
        if self.had_focus.get() && browser::focused_near(root).is_none() {
            let opener = self.last_popup.map(|popup| format!("[data-popup={}]", popup.name()));
            let opener = opener.and_then(|selector| browser::find(root, &selector));
            opener.or_else(|| browser::find(root, ".canvas")).iter().for_each(browser::focus);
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

const PANEL: &str = "[role=tabpanel]";

/// A panel's answer is at its top.
fn rewind_panel(root: &Element) {
    browser::find(root, PANEL).iter().for_each(|it| it.set_scroll_top(0));
}

fn fulfil(request: Request, root: &Element) {
    let focus = |selector| browser::find(root, selector).iter().for_each(browser::focus);
    match request {
        Request::FocusCanvas => focus(".canvas"),
        Request::FocusRoutingKey => focus("#routing-key"),
        Request::FocusPanel => {
            focus(PANEL);
            rewind_panel(root);
        }
        Request::PickFile => browser::find(root, "[type=file]").iter().for_each(|it| it.click()),
        Request::Download { name, text } => browser::download(&name, &text),
    }
}

fn read_file(handle: Handle, file: gloo::file::File) -> Option<FileReader> {
    let name = file.name();
    let refuse = move |cause: String| format!("{name} was not opened: {cause}");
    if let Err(error) = limits::check_file_size(file.size() as usize) {
        handle.change(|editor| editor.attempt(|_| Err(refuse(error.to_string()))));
        return None;
    }
    Some(read_as_text(&file, move |text| {
        let load = |editor: &mut Editor| editor.load(&text.map_err(|error| error.to_string())?);
        handle.change(|editor| editor.attempt(|editor| load(editor).map_err(refuse)));
    }))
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
