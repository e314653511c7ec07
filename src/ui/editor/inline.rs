//! The field for typing a name, a key or a note in place.

use crate::editor::canvas::Inline;
use crate::editor::{CanvasMsg, Editor, Msg};
use crate::player::{ChromeMsg, FocusTarget};
use crate::scene::Item;
use crate::topology::{ExchangeType, decimal};
use crate::ui::controls::text_box;
use crate::ui::{Handle, aria, browser, click};
use kurbo::{Point, Size};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlTextAreaElement};
use yew::prelude::*;

pub fn view(editor: &Editor, handle: &Handle<Editor>) -> Option<Html> {
    let cx = editor.context();
    let inline = editor.canvas().inline()?;
    let area = cx.scene().area_of(&inline.item)?;
    let mut centre = cx.viewport().to_screen(area.center());
    let (zoom, is_compact) = (cx.viewport().zoom, cx.scene().is_compact());
    // A node's handle stays free beside the field, so that binding can come next.
    let mut width = match inline.item {
        _ if inline.has_lines() => 240.0,
        Item::Node(_) => (area.width() * zoom - if is_compact { 10.0 } else { 28.0 }).max(108.0),
        _ => 190.0,
    };
    // A key ends just before the name of its queue, which stays in sight.
    if is_compact && inline.item.node().is_none() {
        centre.x -= (width - area.width() * zoom).max(0.0) / 2.0;
    }
    // The key of a new queue leaves that queue in sight and, if it can, the handle for the next.
    if let (Some(edge), Some(_)) = (inline.item.edge(), &inline.next)
        && let (Some(from), Some(to)) =
            (cx.scene().nodes.get(&edge.from), cx.scene().nodes.get(&edge.to))
        && from.area.x0 < to.area.x0
    {
        width = width.min((to.area.x0 - from.area.x1) * zoom - 18.0).max(120.0);
        centre.x = cx.viewport().to_screen(to.area.origin()).x - width / 2.0 - 4.0;
    }
    Some(html! {
        <InlineField
            key={inline.number}
            handle={handle.clone()}
            inline={inline.clone()}
            kind={inline.exchange(cx).map(|exchange| exchange.kind.clone())}
            {centre}
            {width}
            room={cx.viewport().size}
        />
    })
}

#[derive(PartialEq, Properties)]
struct InlineProps {
    handle: Handle<Editor>,
    inline: Inline,
    /// The type of the exchange that is being named.
    kind: Option<ExchangeType>,
    centre: Point,
    width: f64,
    room: Size,
}

#[component]
fn InlineField(props: &InlineProps) -> Html {
    let InlineProps { handle, inline, kind, centre, width, room } = props;
    let (frame, input, number) = (use_node_ref(), use_node_ref(), inline.number);
    let (has_lines, has_next) = (inline.has_lines(), inline.next.is_some());
    use_effect({
        let (frame, centre, width, room) = (frame.clone(), *centre, *width, *room);
        move || {
            if let Some(frame) = frame.cast() {
                place(&frame, centre, width, room);
            }
        }
    });
    use_effect_with((input.clone(), number), {
        let (text, typed_ahead) = (inline.text.clone(), inline.typed_ahead.clone());
        move |(input, _)| {
            text_box::show(input, has_lines, &text);
            if let Some(input) = input.cast() {
                browser::focus(&input);
            }
            if has_lines && let Some(area) = input.cast::<HtmlTextAreaElement>() {
                area.select();
            }
            if !typed_ahead.is_empty() {
                text_box::show(input, has_lines, &typed_ahead);
            }
        }
    });
    let finish = {
        let (input, handle) = (input.clone(), handle.clone());
        Callback::from(move |by_enter| {
            if let Some(typed) = text_box::text_of(&input, has_lines) {
                handle.send(CanvasMsg::FinishInline { number, typed, by_enter });
            }
        })
    };
    let onkeydown = {
        let (finish, handle) = (finish.clone(), handle.clone());
        move |event: KeyboardEvent| {
            match &*event.key() {
                _ if browser::is_composing(&event) => return,
                "Enter" if has_lines && event.shift_key() => return,
                "Tab" if has_next && !event.shift_key() => finish.emit(true),
                "Enter" => {
                    if let Some(kind) = browser::closest(&event, "button") {
                        kind.unchecked_into::<HtmlElement>().click();
                    }
                    finish.emit(true);
                }
                "Escape" => handle.send(
                    Msg::from(CanvasMsg::CloseInline).then(ChromeMsg::Focus(FocusTarget::Canvas)),
                ),
                _ => return,
            }
            event.prevent_default();
        }
    };
    // A shortcut such as Ctrl+S sends a change of its own, so that what was typed counts.
    let onchange = finish.filter_reform(|event: Event| (!event.is_trusted()).then_some(true));
    let onchange = move |event: Event| _ = onchange.emit(event);
    let onfocusout = move |event: FocusEvent| {
        let next = event.related_target().and_then(|it| it.dyn_into::<Element>().ok());
        if next.is_none_or(|it| !matches!(it.closest(".inline"), Ok(Some(_)))) {
            finish.emit(false);
        }
    };
    let mut about = inline.error.as_deref().unwrap_or(inline.hint).to_string();
    if has_next {
        about += "\nEnter, then name the queue";
    }
    html! {
        <div class="inline" data-label={inline.label} ref={frame} {onkeydown} {onfocusout}>
            <@{if has_lines { "textarea" } else { "input" }}
                ref={input}
                aria-label={inline.label}
                aria-describedby="inline-about"
                aria-invalid={aria(inline.error.is_some())}
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                enterkeyhint={if has_next { "next" } else { "done" }}
                {onchange}
            />
            {kind.as_ref().map(|kind| types(&handle.sender(), kind))}
            <p id="inline-about" class={classes!("note", inline.error.is_some().then_some("bad"))}>{about.trim()}</p>
        </div>
    }
}

fn types(send: &Callback<Msg>, chosen: &ExchangeType) -> Html {
    // The rarer types are in Inspect.
    let buttons = ExchangeType::simulated().take(5).map(|kind| {
        // The last word, since a phone has no room for all of `x-consistent-hash`.
        let label = kind.as_str().rsplit('-').next().unwrap_or_default().to_string();
        let is_chosen = kind == *chosen;
        html! {
            <button
                type="button"
                aria-pressed={aria(is_chosen)}
                onmousedown={|event: MouseEvent| event.prevent_default()}
                onclick={click(send, CanvasMsg::SetInlineType(kind))}
            >
                {label}
            </button>
        }
    });
    html! { <div class="chips" role="group" aria-label="Exchange type">{for buttons}</div> }
}

/// Over its item, but never outside the canvas.
fn place(frame: &HtmlElement, centre: Point, field_width: f64, room: Size) {
    browser::set_style(frame, "--field-width", &format!("{}px", decimal(field_width)));
    let (width, height) = (f64::from(frame.offset_width()), f64::from(frame.offset_height()));
    let left = (centre.x - width / 2.0).min(room.width - width - 4.0).max(4.0);
    let top = (centre.y - 16.0).min(room.height - height - 4.0).max(26.0);
    browser::set_style(frame, "left", &format!("{}px", decimal(left)));
    browser::set_style(frame, "top", &format!("{}px", decimal(top)));
}
