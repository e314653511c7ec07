//! Turns the browser's pointer and wheel events into the editor's.

use crate::editor::{Mode, Pointer};
use crate::ui::{Handle, browser};
use gloo::events::{EventListener, EventListenerOptions};
use kurbo::{Point, Vec2};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, MouseEvent, PointerEvent, WheelEvent};
use yew::{Callback, NodeRef};

fn position(event: &MouseEvent) -> Point {
    let board = browser::target(event).and_then(|it| it.closest(".board").ok().flatten());
    let corner = board.map(|it| it.get_bounding_client_rect()).map(|it| Vec2::new(it.x(), it.y()));
    Point::new(event.client_x().into(), event.client_y().into()) - corner.unwrap_or_default()
}

pub fn of(event: &PointerEvent) -> Pointer {
    Pointer {
        id: event.pointer_id(),
        at: position(event),
        is_touch: event.pointer_type() == "touch",
        extends: event.shift_key() || event.ctrl_key() || event.meta_key(),
        time: event.time_stamp(),
    }
}

/// Keeps the pointer's events coming when it leaves, or what it pressed is redrawn.
pub fn capture(event: &PointerEvent) {
    let holder = browser::target(event).and_then(|it| it.closest(".canvas, button").ok().flatten());
    holder.map(|it| it.set_pointer_capture(event.pointer_id()));
}

pub fn on_down(handle: &Handle, surface: &NodeRef) -> Callback<PointerEvent> {
    let (handle, surface) = (handle.clone(), surface.clone());
    Callback::from(move |event: PointerEvent| {
        let is_middle = match event.button() {
            0 => false,
            1 => true,
            _ => return,
        };
        // The focus moves first, so that a field commits to what was selected until now.
        event.prevent_default();
        let pointer = of(&event);
        capture(&event);
        surface.cast().iter().for_each(browser::focus);
        handle.change(|it| if is_middle { it.press_to_pan(pointer) } else { it.press(pointer) });
    })
}

pub fn on_move(handle: &Handle, on_moved: Callback<()>) -> Callback<PointerEvent> {
    let handle = handle.clone();
    Callback::from(move |event: PointerEvent| {
        let follows = handle
            .read()
            .gesture()
            .follows(&Pointer { id: event.pointer_id(), ..Pointer::default() });
        if follows {
            handle.quietly(|editor| editor.drag(of(&event)));
            on_moved.emit(());
        }
    })
}

/// Scrolling pans. With Ctrl, which a trackpad's pinch also sends, it zooms.
pub fn on_wheel(handle: &Handle, surface: &HtmlElement, on_moved: Callback<()>) -> EventListener {
    let (handle, options) = (handle.clone(), EventListenerOptions::enable_prevent_default());
    EventListener::new_with_options(surface, "wheel", options, move |event| {
        let event: &WheelEvent = event.unchecked_ref();
        // In somebody's page, scrolling is theirs.
        match handle.read().mode() {
            Mode::Compact => return,
            Mode::Editable if !event.ctrl_key() && !event.meta_key() => return,
            _ => {}
        }
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 24.0 };
        let by = Vec2::new(event.delta_x(), event.delta_y()) * -unit;
        handle.quietly(|editor| match event.ctrl_key() || event.meta_key() {
            true => {
                editor.viewport.zoom_at(position(event), (by.y.clamp(-25.0, 25.0) / 100.0).exp())
            }
            false => editor.viewport.pan(by),
        });
        on_moved.emit(());
    })
}
