//! The diagram: memoised SVG for what is in view, and an overlay for the dots.
//!
//! Dragging, panning and moving dots redraw only this, not the page around it.

mod crowd;
mod dots;
mod edge;
mod gesture;
mod inline;
mod node;
pub mod pointer;

pub use dots::MESSAGE_COLOURS;

use super::{Handle, Ui};
use crate::editor::{Editor, Gesture, Mode, Wire};
use gloo::events::EventListener;
use gloo::render::{AnimationFrame, request_animation_frame};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, ResizeObserver};
use yew::prelude::*;

/// Among more dots than this, nobody can tell which one changed a count. Then only the dots are
/// painted in every frame, and the rest so often.
const BUSY_DOTS: usize = 100;
const BUSY_REDRAW_MILLIS: f64 = 200.0;

#[derive(PartialEq, Properties)]
pub struct CanvasProps {
    pub handle: Handle,
    pub version: u64,
}

pub enum Message {
    Moved,
    Resized,
    Frame(f64),
}

#[derive(Default)]
pub struct Canvas {
    surface: NodeRef,
    overlay: NodeRef,
    frame: Option<AnimationFrame>,
    /// When the previous frame was, while frames follow one another.
    last_frame: Option<f64>,
    /// When the page around the dots was last redrawn, and whether it is out of date.
    last_redraw: f64,
    is_stale: bool,
    /// Counts the steps of gestures that change the diagram, and not only the view of it.
    moves: u64,
    has_dots: bool,
    wheel: Option<EventListener>,
    observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
}

impl Component for Canvas {
    type Message = Message;
    type Properties = CanvasProps;

    fn create(_: &Context<Canvas>) -> Canvas {
        Canvas::default()
    }

    fn update(&mut self, context: &Context<Canvas>, message: Message) -> bool {
        let handle = &context.props().handle;
        match message {
            Message::Moved => {
                let is_reshaped = matches!(
                    handle.read().gesture(),
                    Gesture::Moving { .. } | Gesture::Wiring { .. }
                );
                self.moves += u64::from(is_reshaped);
                true
            }
            Message::Resized => {
                self.measure(handle);
                true
            }
            Message::Frame(time) => {
                self.frame = None;
                let elapsed = time - self.last_frame.replace(time).unwrap_or(time);
                self.is_stale |= handle.quietly(|editor| editor.tick(elapsed));
                let is_busy = handle.read().is_moving()
                    && handle.read().playback.dots().nth(BUSY_DOTS).is_some();
                if self.is_stale && !(is_busy && time - self.last_redraw < BUSY_REDRAW_MILLIS) {
                    (self.is_stale, self.last_redraw) = (false, time);
                    handle.redraw();
                } else {
                    self.animate(context);
                }
                false
            }
        }
    }

    fn view(&self, context: &Context<Canvas>) -> Html {
        let handle = &context.props().handle;
        let editor = handle.read();
        let view = &editor.viewport;
        let transform =
            format!("translate({} {}) scale({})", view.offset.x, view.offset.y, view.zoom);
        let is_dragging = !matches!(editor.gesture(), Gesture::Idle | Gesture::Placed);
        let looks = (
            context.props().version,
            self.moves,
            view.drawn(),
            view.remoteness(),
            view.shows_detail(),
        );
        let (role, label) = match editor.mode() {
            Mode::Compact => ("img", editor.describe_diagram()),
            _ => ("application", "Diagram. Arrows select; question mark lists the keys.".into()),
        };
        html! {
            <>
                <div
                    ref={&self.surface}
                    class={classes!("canvas", is_dragging.then_some("dragging"), (!view.shows_detail()).then_some("distant"))}
                    {role}
                    aria-label={label}
                    tabindex={(role == "application").then_some("0")}
                    onpointerdown={pointer::on_down(handle, &self.surface)}
                    onpointermove={pointer::on_move(handle, context.link().callback(|()| Message::Moved))}
                    onpointerup={handle.on(|editor, event| editor.release(pointer::of(&event)))}
                    onpointercancel={handle.on(|editor, _| _ = editor.abandon_gesture())}
                >
                    <svg aria-hidden="true">
                        <g {transform}>
                            <Diagram handle={handle.clone()} {looks} />
                            {node::landmarks(&editor)}
                            {gesture::view(&editor)}
                        </g>
                    </svg>
                    <canvas ref={&self.overlay} />
                    {hint(&editor).unwrap_or_default()}
                </div>
                {inline::view(Ui { editor: &editor, handle }).unwrap_or_default()}
            </>
        }
    }

    fn rendered(&mut self, context: &Context<Canvas>, is_first: bool) {
        let Some(surface) = self.surface.cast::<HtmlElement>() else { return };
        let (handle, link) = (&context.props().handle, context.link().clone());
        if is_first {
            self.wheel =
                Some(pointer::on_wheel(handle, &surface, link.callback(|()| Message::Moved)));
            link.send_message(Message::Resized);
            let on_resize = Closure::<dyn Fn()>::new(move || link.send_message(Message::Resized));
            if let Ok(observer) = ResizeObserver::new(on_resize.as_ref().unchecked_ref()) {
                observer.observe(&surface);
                self.observer = Some((observer, on_resize));
            }
        }
        self.animate(context);
    }

    fn destroy(&mut self, _: &Context<Canvas>) {
        self.observer.iter().for_each(|(observer, _)| observer.disconnect());
    }
}

impl Canvas {
    fn measure(&self, handle: &Handle) {
        let Some(surface) = self.surface.cast::<HtmlElement>() else { return };
        let size = (f64::from(surface.client_width()), f64::from(surface.client_height()));
        handle.quietly(|editor| editor.resize(size.into()));
    }

    /// Paints the dots, and asks for another frame only while something moves.
    fn animate(&mut self, context: &Context<Canvas>) {
        let handle = &context.props().handle;
        let had_dots =
            std::mem::replace(&mut self.has_dots, handle.read().playback.dots().next().is_some());
        if let Some(overlay) = self.overlay.cast().filter(|_| had_dots || self.has_dots) {
            dots::paint(&overlay, &handle.read());
        }
        if !handle.read().is_moving() {
            (self.frame, self.last_frame) = (None, None);
        } else if self.frame.is_none() {
            let link = context.link().clone();
            self.frame =
                Some(request_animation_frame(move |time| link.send_message(Message::Frame(time))));
        }
    }
}

#[derive(PartialEq, Properties)]
struct DiagramProps {
    handle: Handle,
    /// All that the drawing depends on. Most steps of a pan or a zoom leave it as it was.
    looks: (u64, u64, kurbo::Rect, f64, bool),
}

#[component]
fn Diagram(props: &DiagramProps) -> Html {
    let editor = props.handle.read();
    let (edges, labels) = edge::all(&editor);
    html! { <><g>{edges}</g><g>{labels}</g><g>{node::all(&editor)}</g></> }
}

fn hint(editor: &Editor) -> Option<Html> {
    if let Gesture::Wiring { wire, start } = editor.gesture() {
        let (works, text) = editor.wire_hint(wire);
        let class =
            classes!("wire-hint", (!works).then_some("bad"), editor.focus().map(|_| "lower"));
        let keys = start.is_none().then(|| html! { <small>{Wire::KEYS}</small> });
        return Some(html! { <p {class}>{text}{keys}</p> });
    }
    editor.next_step().map(|(is_blank, text)| {
        html! { <p class={classes!("hint", is_blank.then_some("centred"))}>{text}</p> }
    })
}
