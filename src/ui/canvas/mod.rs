//! The diagram: memoised SVG for what is in view, and an overlay for the dots.
//!
//! Dragging, panning and moving dots redraw only this, not the page around it.

mod crowd;
mod dots;
mod edge;
mod marks;
mod node;
pub mod pointer;

pub use dots::MESSAGE_COLOURS;
pub use marks::Marks;

use super::{Handle, Page};
use crate::player::{self, DiagramMsg, Mode, PointerMsg, Repaint};
use gloo::events::EventListener;
use gloo::render::{AnimationFrame, request_animation_frame};
use std::marker::PhantomData;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, ResizeObserver};
use yew::prelude::*;

/// Among more dots than this, nobody can tell which one changed a count. Then only the dots are
/// painted in every frame, and the rest so often.
const BUSY_DOTS: usize = 100;
const BUSY_REDRAW_MILLIS: f64 = 200.0;

#[derive(Properties)]
pub struct CanvasProps<T: Page> {
    pub handle: Handle<T>,
    pub version: u64,
}

impl<T: Page> PartialEq for CanvasProps<T> {
    fn eq(&self, other: &Self) -> bool {
        self.version == other.version
    }
}

pub enum Message {
    /// One step of a drag, a pan or a zoom.
    Move(player::Msg),
    Resized,
    Frame(f64),
}

pub struct Canvas<T> {
    surface: NodeRef,
    overlay: NodeRef,
    frame: Option<AnimationFrame>,
    /// When the previous frame was, while frames follow one another.
    last_frame: Option<f64>,
    /// When the page around the dots was last redrawn.
    last_redraw: f64,
    /// That page is out of date.
    is_stale: bool,
    /// Counts the steps of gestures that change the diagram, and not only the view of it.
    moves: u64,
    has_dots: bool,
    wheel: Option<EventListener>,
    observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
    _page: PhantomData<T>,
}

impl<T: Page> Component for Canvas<T> {
    type Message = Message;
    type Properties = CanvasProps<T>;

    fn create(_: &Context<Self>) -> Self {
        Canvas {
            surface: NodeRef::default(),
            overlay: NodeRef::default(),
            frame: None,
            last_frame: None,
            last_redraw: 0.0,
            is_stale: false,
            moves: 0,
            has_dots: false,
            wheel: None,
            observer: None,
            _page: PhantomData,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let handle = &context.props().handle;
        match message {
            Message::Move(msg) => {
                if handle.send_quietly(msg.into()) == Repaint::All {
                    handle.redraw();
                }
                self.moves += u64::from(handle.read().marks().is_reshaping());
                true
            }
            Message::Resized => {
                if let Some(surface) = self.surface.cast::<HtmlElement>() {
                    let size =
                        (f64::from(surface.client_width()), f64::from(surface.client_height()));
                    handle.send(player::Msg::from(DiagramMsg::Resize(size.into())));
                }
                false
            }
            Message::Frame(time) => {
                self.next_frame(time, context);
                false
            }
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let CanvasProps { handle, version } = context.props();
        let page = handle.read();
        let player = page.player();
        let view = player.viewport();
        let send = handle.player_sender();
        let transform =
            format!("translate({} {}) scale({})", view.offset.x, view.offset.y, view.zoom);
        let looks = (*version, self.moves, view.drawn(), view.remoteness(), view.shows_detail());
        let (role, label, tabindex) = if player.embed().mode() == Mode::Compact {
            ("img", player.describe_diagram(), None)
        } else {
            let label = "Diagram. Arrows select; question mark lists the keys.";
            ("application", label.into(), Some("0"))
        };
        let class = classes!(
            "canvas",
            page.marks().is_dragging().then_some("dragging"),
            (!view.shows_detail()).then_some("distant")
        );
        let [in_svg, on_surface, beside] = page.overlays(handle);
        html! {
            <>
                <div
                    ref={&self.surface}
                    {class}
                    {role}
                    {tabindex}
                    aria-label={label}
                    onpointerdown={pointer::on_down(send.clone(), self.surface.clone())}
                    onpointermove={pointer::on_move(handle, context.link().callback(Message::Move))}
                    onpointerup={send.reform(|event| PointerMsg::Release(pointer::of(&event)).into())}
                    onpointercancel={send.reform(|_| PointerMsg::Cancel.into())}
                >
                    <svg aria-hidden="true">
                        <g {transform}>
                            <Diagram<T> handle={handle.clone()} {looks} />
                            {node::landmarks(player, page.marks())}
                            {in_svg}
                        </g>
                    </svg>
                    <canvas ref={&self.overlay} />
                    {on_surface}
                </div>
                {beside}
            </>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        if is_first && let Some(surface) = self.surface.cast::<HtmlElement>() {
            let link = context.link().clone();
            let mode = context.props().handle.read().player().embed().mode();
            self.wheel = pointer::on_wheel(mode, &surface, link.callback(Message::Move));
            link.send_message(Message::Resized);
            let on_resize = Closure::<dyn Fn()>::new(move || link.send_message(Message::Resized));
            if let Ok(observer) = ResizeObserver::new(on_resize.as_ref().unchecked_ref()) {
                observer.observe(&surface);
                self.observer = Some((observer, on_resize));
            }
        }
        self.animate(context);
    }

    fn destroy(&mut self, _: &Context<Self>) {
        if let Some((observer, _)) = &self.observer {
            observer.disconnect();
        }
    }
}

impl<T: Page> Canvas<T> {
    fn next_frame(&mut self, time: f64, context: &Context<Self>) {
        let handle = &context.props().handle;
        self.frame = None;
        let elapsed = time - self.last_frame.unwrap_or(time);
        self.last_frame = Some(time);
        self.is_stale |= handle.send_quietly(player::Msg::Tick(elapsed).into()) == Repaint::All;
        let page = handle.read();
        let is_busy =
            page.player().is_moving() && page.player().playback().dots().nth(BUSY_DOTS).is_some();
        if self.is_stale && !(is_busy && time - self.last_redraw < BUSY_REDRAW_MILLIS) {
            self.is_stale = false;
            self.last_redraw = time;
            handle.redraw();
        } else {
            self.animate(context);
        }
    }

    /// Paints the dots, and asks for another frame only while something moves.
    fn animate(&mut self, context: &Context<Self>) {
        let page = context.props().handle.read();
        let player = page.player();
        let had_dots = self.has_dots;
        self.has_dots = player.playback().dots().next().is_some();
        if (had_dots || self.has_dots)
            && let Some(overlay) = self.overlay.cast()
        {
            dots::paint(&overlay, player);
        }
        if !player.is_moving() {
            self.frame = None;
            self.last_frame = None;
        } else if self.frame.is_none() {
            let link = context.link().clone();
            self.frame =
                Some(request_animation_frame(move |time| link.send_message(Message::Frame(time))));
        }
    }
}

#[derive(Properties)]
struct DiagramProps<T: Page> {
    handle: Handle<T>,
    /// All that the drawing depends on. Most steps of a pan or a zoom leave it as it was.
    looks: (u64, u64, kurbo::Rect, f64, bool),
}

impl<T: Page> PartialEq for DiagramProps<T> {
    fn eq(&self, other: &Self) -> bool {
        self.looks == other.looks
    }
}

#[component]
fn Diagram<T: Page>(props: &DiagramProps<T>) -> Html {
    let page = props.handle.read();
    let (edges, labels) = edge::all(page.player(), page.marks());
    html! { <><g>{edges}</g><g>{labels}</g><g>{node::all(page.player(), page.marks())}</g></> }
}
