//! The root view. It also carries out the effects, once the page is drawn.

use super::canvas::Canvas;
use super::teller::Teller;
use super::{Handle, Host, Page, browser, keys};
use crate::formats::reports;
use crate::player::{self, ChromeMsg, DiagramMsg, Effect, FocusTarget, Mode, Popup, SimulationMsg};
use crate::topology::Value;
use gloo::events::{EventListener, EventListenerOptions};
use std::cell::Cell;
use std::marker::PhantomData;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

const PANEL: &str = "[role=tabpanel], .reasons";

#[derive(Properties)]
pub struct AppProps<T: Page> {
    pub handle: Handle<T>,
    pub host: Host,
}

impl<T: Page> PartialEq for AppProps<T> {
    fn eq(&self, other: &Self) -> bool {
        self.handle == other.handle
    }
}

pub struct App<T> {
    root: NodeRef,
    /// Counts redraws, so that views of the state know to look again.
    version: u64,
    had_focus: Cell<bool>,
    last_popup: Option<Popup>,
    last_notice: Option<u64>,
    last_subject: u64,
    _listeners: [Option<EventListener>; 2],
    _page: PhantomData<T>,
}

impl<T: Page> Component for App<T> {
    /// The state has changed.
    type Message = ();
    type Properties = AppProps<T>;

    fn create(context: &Context<Self>) -> Self {
        let handle = &context.props().handle;
        handle.watch(context.link().callback(|()| ()));
        let is_site = handle.read().player().embed().mode() == Mode::Site;
        App {
            root: NodeRef::default(),
            version: 0,
            had_focus: Cell::new(false),
            last_popup: None,
            last_notice: None,
            last_subject: 0,
            _listeners: [
                is_site.then(|| listen_to_page(handle.clone())),
                follow_motion_setting(handle.player_sender()),
            ],
            _page: PhantomData,
        }
    }

    fn update(&mut self, _: &Context<Self>, (): ()) -> bool {
        self.version += 1;
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let handle = &context.props().handle;
        let page = handle.read();
        let chrome = page.player().chrome();
        let root = self.root.cast::<Element>();
        self.had_focus.set(root.is_some_and(|root| browser::focused_near(&root).is_some()));

        let onkeydown = {
            let handle = handle.clone();
            move |event: KeyboardEvent| {
                keys::press(&handle, &event, browser::is_within(&event, ".canvas"));
            }
        };
        let has_popup = chrome.popup().is_some();
        let close_popup = handle.player_sender().filter_reform(move |event: PointerEvent| {
            let is_outside = !browser::is_within(&event, ".has-popup, dialog");
            (has_popup && is_outside).then(|| ChromeMsg::ClosePopup.into())
        });
        let onpointerdown = move |event| _ = close_popup.emit(event);
        let canvas = html! { <Canvas<T> handle={handle.clone()} version={self.version} /> };
        let (class, content) = page.view(handle, canvas, self.version);
        // `:has()` could tell these, but it restyles the page whenever a shape comes into view.
        let class = classes!(
            "app",
            class,
            chrome.is_panel_open().then_some("with-panel"),
            chrome.notice().is_some().then_some("with-notice"),
        );
        let said =
            chrome.announcement().map(|said| html! { <p key={said.number}>{&said.text}</p> });
        html! {
            <div {class} ref={&self.root} {onkeydown} {onpointerdown}>
                {content}
                <div class="unseen" role="status">{for said}</div>
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        let AppProps { handle, host } = context.props();
        let Some(root) = self.root.cast::<Element>() else { return };
        perform_effects(handle, host, &root);
        self.keep_focus(&root);
        self.last_popup = handle.read().player().chrome().popup();
        let subject = handle.read().panel_subject();
        if self.last_subject != subject {
            self.last_subject = subject;
            rewind_panel(&root);
        }
        let notice = handle.read().player().chrome().notice().map(|notice| notice.number);
        if self.last_notice != notice {
            self.last_notice = notice;
            make_room_for_notice(handle, &root);
        }
        if is_first {
            host.ready();
        }
    }
}

impl<T> App<T> {
    /// When the focused control goes away, the keyboard must not be left nowhere.
    fn keep_focus(&self, root: &Element) {
        if !self.had_focus.get() || browser::focused_near(root).is_some() {
            return;
        }
        let opener = self.last_popup.map(|Popup(id)| format!("[data-popup='{id}']"));
        // Behind a dialog, nothing can take it.
        let mut candidates =
            [Some("dialog[open] .dialog-body"), opener.as_deref(), Some(".canvas")]
                .into_iter()
                .flatten();
        if let Some(next) = candidates.find_map(|selector| browser::find(root, selector)) {
            browser::focus(&next);
        }
    }
}

pub(super) fn perform_effects<T: Page>(handle: &Handle<T>, host: &Host, root: &Element) {
    let mut teller = Teller::new(host);
    for effect in handle.take_effects() {
        match T::perform(effect, host) {
            Some(Effect::Focus(target)) => focus(target, root),
            Some(Effect::Tell { name, detail, envelope }) => teller.tell(name, &detail, envelope),
            Some(Effect::OpenInSite(document)) => host.open_in_site(&document),
            Some(Effect::Landed(ticket, receipt)) => {
                let reach = Value::from(reports::queues(&receipt.route));
                host.landed(&ticket.to_string(), &reach.to_string());
            }
            None => {}
        }
    }
}

fn focus(target: FocusTarget, root: &Element) {
    let selector = match target {
        FocusTarget::Canvas => ".canvas",
        FocusTarget::RoutingKey => "#routing-key",
        FocusTarget::Panel => PANEL,
        FocusTarget::Lesson => ".lesson",
    };
    if let Some(element) = browser::find(root, selector) {
        browser::focus(&element);
    }
    if target == FocusTarget::Panel {
        rewind_panel(root);
    }
}

/// A panel's answer is at its top.
fn rewind_panel(root: &Element) {
    if let Some(panel) = browser::find(root, PANEL) {
        panel.set_scroll_top(0);
    }
}

fn make_room_for_notice<T: Page>(handle: &Handle<T>, root: &Element) {
    let Some(notice) = browser::find(root, ".notice") else { return };
    let origin = (f64::from(notice.offset_left()), f64::from(notice.offset_top()));
    let size = (f64::from(notice.offset_width()), f64::from(notice.offset_height()));
    let area = kurbo::Rect::from_origin_size(origin, size);
    let page = handle.read();
    let must_move = !page.marks().is_dragging() && page.player().diagram().is_hidden_by(area);
    drop(page);
    if must_move {
        handle.send(player::Msg::from(DiagramMsg::MakeRoom(area)));
    }
}

fn follow_motion_setting(send: Callback<player::Msg>) -> Option<EventListener> {
    let query = browser::reduced_motion_query()?;
    Some(EventListener::new(&query, "change", move |_| {
        send.emit(SimulationMsg::SetReducedMotion(browser::prefers_reduced_motion()).into());
    }))
}

/// On the site, keys work before anything has the focus.
fn listen_to_page<T: Page>(handle: Handle<T>) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&gloo::utils::document(), "keydown", options, move |event| {
        if browser::target(event).is_some_and(|target| target.tag_name() == "BODY") {
            keys::press(&handle, event.unchecked_ref(), true);
        }
    })
}
