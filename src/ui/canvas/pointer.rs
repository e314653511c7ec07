//! Turns the browser's pointer and wheel events into messages.

use crate::player::{DiagramMsg, Mode, Msg, Pointer, PointerMsg};
use crate::ui::{Handle, Page, browser};
use gloo::events::{EventListener, EventListenerOptions};
use kurbo::{Point, Vec2};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, MouseEvent, PointerEvent, WheelEvent};
use yew::{Callback, NodeRef};

const LEFT_BUTTON: i16 = 0;
const MIDDLE_BUTTON: i16 = 1;
/// In pixels, for a wheel that counts lines.
const LINE: f64 = 24.0;

fn position(event: &MouseEvent) -> Point {
    let on_page = Point::new(event.client_x().into(), event.client_y().into());
    let Some(board) = browser::closest(event, ".board") else { return on_page };
    let area = board.get_bounding_client_rect();
    on_page - Vec2::new(area.x(), area.y())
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
    if let Some(holder) = browser::closest(event, ".canvas, button") {
        holder.set_pointer_capture(event.pointer_id()).ok();
    }
}

pub fn on_down(send: Callback<Msg>, surface: NodeRef) -> Callback<PointerEvent> {
    Callback::from(move |event: PointerEvent| {
        let press = match event.button() {
            LEFT_BUTTON => PointerMsg::Press(of(&event)),
            MIDDLE_BUTTON => PointerMsg::PressToPan(of(&event)),
            _ => return,
        };
        event.prevent_default();
        capture(&event);
        // The focus moves first, so that a field commits to what was selected until now.
        if let Some(surface) = surface.cast() {
            browser::focus(&surface);
        }
        send.emit(press.into());
    })
}

/// Sends only the moves that a gesture follows.
pub fn on_move<T: Page>(handle: &Handle<T>, send: Callback<Msg>) -> Callback<PointerEvent> {
    let handle = handle.clone();
    Callback::from(move |event: PointerEvent| {
        let is_followed = handle.read().marks().follows(event.pointer_id());
        if is_followed {
            send.emit(PointerMsg::Move(of(&event)).into());
        }
    })
}

/// Scrolling pans. With Ctrl, which a trackpad's pinch also sends, it zooms. In somebody's page,
/// scrolling is theirs.
pub fn on_wheel(mode: Mode, surface: &HtmlElement, send: Callback<Msg>) -> Option<EventListener> {
    if mode == Mode::Compact {
        return None;
    }
    let options = EventListenerOptions::enable_prevent_default();
    Some(EventListener::new_with_options(surface, "wheel", options, move |event| {
        let event: &WheelEvent = event.unchecked_ref();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { LINE };
        let by = Vec2::new(event.delta_x(), event.delta_y()) * -unit;
        let msg = if event.ctrl_key() || event.meta_key() {
            // A step back undoes a step on exactly.
            let step = by.y.clamp(-25.0, 25.0);
            DiagramMsg::ZoomAt(position(event), (200.0 + step) / (200.0 - step))
        } else if mode == Mode::Site {
            DiagramMsg::Pan(by)
        } else {
            return;
        };
        event.prevent_default();
        send.emit(msg.into());
    }))
}
