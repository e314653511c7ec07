//! What floats over the canvas.

use super::canvas::pointer;
use super::controls::{self, Icon, Select};
use super::{Ui, tone_class};
use crate::editor::actions::{ARRANGE, FIT, PAUSE, RESET, SELECT_MANY, STEP, ZOOM_IN, ZOOM_OUT};
use crate::playback::SPEEDS;
use crate::topology::Kind;
use yew::{Html, PointerEvent, html};

fn toolbar(class: &'static str, label: &'static str, tools: Vec<Html>) -> Html {
    html! { <div class={yew::classes!("toolbar", class)} role="group" aria-label={label}>{tools}</div> }
}

pub fn palette(ui: Ui) -> Html {
    let kinds = [(Kind::Exchange, "Exchange"), (Kind::Queue, "Queue")];
    toolbar("palette", "Add", kinds.map(|(kind, label)| palette_button(ui, kind, label)).into())
}

fn palette_button(ui: Ui, kind: Kind, label: &'static str) -> Html {
    let onpointerdown = ui.handle.on(move |editor, event: PointerEvent| {
        if event.button() == 0 {
            pointer::capture(&event);
            editor.press_palette(kind, pointer::of(&event));
        }
    });
    let onpointermove = {
        let handle = ui.handle.clone();
        move |event: PointerEvent| {
            if event.buttons() != 0 {
                handle.change(|editor| editor.drag(pointer::of(&event)));
            }
        }
    };
    html! {
        <button
            type="button"
            title="Click, or drag onto the canvas"
            {onpointerdown}
            {onpointermove}
            onpointerup={ui.handle.on(|editor, event| editor.release(pointer::of(&event)))}
            onpointercancel={ui.handle.on(|editor, _| _ = editor.abandon_gesture())}
            onclick={ui.handle.click(move |editor| editor.click_palette(kind))}
        >
            {format!("+ {label}")}
        </button>
    }
}

pub fn clock(ui: Ui) -> Html {
    let clock = &ui.editor.playback.clock;
    let (icon, label) =
        if clock.is_paused() { (Icon::Play, "Play") } else { (Icon::Pause, "Pause") };
    let choices: Vec<_> = SPEEDS.iter().map(|it| (it.to_string(), format!("{it}×"))).collect();
    let on_choose = ui.handle.on(|editor, chosen: String| {
        let speed = SPEEDS.into_iter().find(|speed| speed.to_string() == chosen);
        editor.playback.clock.speed = speed.unwrap_or(1.0);
    });
    let tools = vec![
        controls::icon_button(icon, label, ui.handle.run(&PAUSE)),
        controls::action(ui, &STEP, Icon::Step),
        html! { <Select label="Speed" {choices} value={clock.speed.to_string()} {on_choose} /> },
        controls::action(ui, &RESET, Icon::Reset),
    ];
    toolbar("clock", "Clock", tools)
}

pub fn view_tools(ui: Ui) -> Html {
    let tools = vec![
        controls::toggle_action(ui, &SELECT_MANY, Icon::SelectMany, ui.editor.selects_many),
        controls::action(ui, &ARRANGE, Icon::Arrange),
        controls::icon_action(ui, &ZOOM_OUT, Icon::Minus),
        controls::action(ui, &FIT, Icon::Fit),
        controls::icon_action(ui, &ZOOM_IN, Icon::Plus),
    ];
    toolbar("view-tools", "View", tools)
}

pub fn notice(ui: Ui) -> Option<Html> {
    let notice = ui.editor.notice.as_ref()?;
    Some(html! {
        <div class={yew::classes!("notice", tone_class(notice.tone))}>
            <p>{&notice.text}</p>
            {controls::icon_button(Icon::Close, "Dismiss", ui.handle.click(|it| it.notice = None))}
        </div>
    })
}
