//! The diagram: memoised SVG for what is in view, and an overlay for the dots.
//!
//! Dragging, panning and moving dots redraw only this, not the page around it.

mod crowd;
mod dots;
mod edge;
mod marks;
mod node;
pub mod pointer;
pub mod shapes;

pub use dots::MESSAGE_COLOURS;
pub use marks::Marks;

use super::{Handle, Page, browser};
use crate::layout::outline;
use crate::player::{self, DiagramMsg, Mode, Player, PointerMsg, Repaint};
use crate::topology::decimal;
use gloo::events::EventListener;
use gloo::render::{AnimationFrame, request_animation_frame};
use kurbo::{Size, Vec2};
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
    Scrolled,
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
    /// How far the surface was scrolled when the view and it last agreed.
    scrolled: Vec2,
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
            scrolled: Vec2::ZERO,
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
                    // With any scroll bars, or their coming and going would change the diagram.
                    let size =
                        (f64::from(surface.offset_width()), f64::from(surface.offset_height()));
                    handle.send(player::Msg::from(DiagramMsg::Resize(size.into())));
                }
                false
            }
            Message::Scrolled => {
                let Some(surface) = self.surface.cast::<HtmlElement>() else { return false };
                let now = Vec2::new(surface.scroll_left().into(), surface.scroll_top().into());
                let by = std::mem::replace(&mut self.scrolled, now) - now;
                handle.send_quietly(player::Msg::from(DiagramMsg::Pan(by)).into());
                true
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
        let sheet = sheet(player);
        let offset = view.offset + sheet.map_or(Vec2::ZERO, |(_, scrolled)| scrolled);
        let transform = format!(
            "translate({}) scale({})",
            outline::exact_pair(offset.x, offset.y),
            decimal(view.zoom)
        );
        let looks = (*version, self.moves, view.drawn(), view.remoteness(), view.shows_detail());
        let (role, label, tabindex) = if player.embed().mode() == Mode::Compact {
            ("img", player.describe_diagram(), sheet.map(|_| "0"))
        } else {
            let label = "Diagram. Arrows select; question mark lists the keys.";
            ("application", label.into(), Some("0"))
        };
        let class = classes!(
            "canvas",
            page.marks().is_dragging().then_some("dragging"),
            (!view.shows_detail()).then_some("distant"),
            player.scene().is_compact().then_some("rows"),
            sheet.map(|_| "scrolls"),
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
                    onscroll={context.link().callback(|_| Message::Scrolled)}
                >
                    <svg aria-hidden="true">
                        <g {transform}>
                            <Diagram<T> handle={handle.clone()} {looks} />
                            {node::landmarks(player, page.marks())}
                            {in_svg}
                        </g>
                    </svg>
                    <div class="dots"><canvas ref={&self.overlay} /></div>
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
        self.scroll_with_view(context.props().handle.read().player());
        self.animate(context);
    }

    fn destroy(&mut self, _: &Context<Self>) {
        if let Some((observer, _)) = &self.observer {
            observer.disconnect();
        }
    }
}

/// A compact diagram that is too large scrolls as any other element does. This gives the size of
/// what is scrolled, and how far it is.
fn sheet(player: &Player) -> Option<(Size, Vec2)> {
    let diagram = player.diagram();
    let scrolls = player.embed().mode() == Mode::Compact && diagram.overflows();
    let (size, scrolled) = diagram.viewport().sheet(diagram.bounds());
    scrolls.then(|| (size, Vec2::new(scrolled.x.max(0.0), scrolled.y.max(0.0))))
}

impl<T: Page> Canvas<T> {
    fn scroll_with_view(&mut self, player: &Player) {
        let (Some((size, scrolled)), Some(surface)) = (sheet(player), self.surface.cast()) else {
            self.scrolled = Vec2::ZERO;
            return;
        };
        // The style sheet takes the room of a scroll bar off the width.
        let lengths = [("--sheet-width", size.width), ("--sheet-height", size.height)];
        let view = player.viewport().size;
        let of_view = [("--view-width", view.width), ("--view-height", view.height)];
        let corner = [("--scroll-left", scrolled.x), ("--scroll-top", scrolled.y)];
        for (name, pixels) in [lengths, of_view, corner].into_iter().flatten() {
            browser::set_style(&surface, name, &format!("{}px", decimal(pixels)));
        }
        // Setting it while the reader scrolls would hold them back.
        if (scrolled - self.scrolled).hypot() > 1.5 {
            surface.scroll_to_with_x_and_y(scrolled.x, scrolled.y);
            self.scrolled = scrolled;
        }
    }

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
    let (frames, nodes) = (node::frames(page.player()), node::all(page.player(), page.marks()));
    html! { <><g>{frames}</g><g>{edges}</g><g>{labels}</g><g>{nodes}</g></> }
}
