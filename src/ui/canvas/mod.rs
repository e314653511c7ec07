//! The diagram: memoised SVG for what is in view, and an overlay for the dots.
//!
//! Dragging, panning and moving dots redraw only this, not the page around it.

mod dots;
mod edge;
mod gesture;
mod inline;
mod node;
pub mod pointer;

pub use dots::MESSAGE_COLOURS;

use super::{Handle, Ui};
use crate::editor::{Editor, Gesture, Mode};
use gloo::events::EventListener;
use gloo::render::{AnimationFrame, request_animation_frame};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, ResizeObserver};
use yew::prelude::*;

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
            Message::Moved => true,
            Message::Resized => {
                self.measure(handle);
                true
            }
            Message::Frame(time) => {
                self.frame = None;
                let elapsed = time - self.last_frame.replace(time).unwrap_or(time);
                if handle.quietly(|editor| editor.tick(elapsed)) {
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
        let (edges, labels) = edge::all(&editor);
        let (role, label) = match editor.mode() {
            Mode::Compact => ("img", editor.describe_diagram()),
            _ => ("application", "Diagram. Arrows select; question mark lists the keys.".into()),
        };
        html! {
            <>
                <div
                    ref={&self.surface}
                    class={classes!("canvas", is_dragging.then_some("dragging"))}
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
                            <g>{edges}</g>
                            <g>{labels}</g>
                            <g>{node::all(&editor)}</g>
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
        if let Some(overlay) = self.overlay.cast() {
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

fn hint(editor: &Editor) -> Option<Html> {
    if let Gesture::Wiring { wire, .. } = editor.gesture() {
        let (works, text) = editor.wire_hint(wire);
        return Some(
            html! { <p class={classes!("wire-hint", (!works).then_some("bad"))}>{text}</p> },
        );
    }
    editor.next_step().map(|(is_blank, text)| {
        html! { <p class={classes!("hint", is_blank.then_some("centred"))}>{text}</p> }
    })
}
