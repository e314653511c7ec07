//! What floats over the canvas.

use crate::editor::Popup;
use crate::editor::actions::{
    ARRANGE, FIT, PAUSE, POLICIES, RECONNECT, RESET, RESTART, SELECT_MANY, SHOW_ALL, SKIP, STEP,
    ZOOM_IN, ZOOM_OUT,
};
use crate::playback::{SPEEDS, time_of_day};
use crate::topology::Kind;
use crate::ui::canvas::pointer;
use crate::ui::controls::{self, Icon, Select};
use crate::ui::{Ui, tone_class};
use yew::{Html, PointerEvent, html};

fn toolbar(class: &'static str, label: &'static str, tools: Vec<Html>) -> Html {
    html! { <div class={yew::classes!("toolbar", class)} role="group" aria-label={label}>{tools}</div> }
}

pub fn palette(ui: Ui) -> Html {
    let kinds = [
        (Kind::Producer, "Producer"),
        (Kind::Exchange, "Exchange"),
        (Kind::Queue, "Queue"),
        (Kind::Consumer, "Consumer"),
        (Kind::Stomp, "STOMP"),
    ];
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
            aria-label={format!("+ {label}")}
            {onpointerdown}
            {onpointermove}
            onpointerup={ui.handle.on(|editor, event| editor.release(pointer::of(&event)))}
            onpointercancel={ui.handle.on(|editor, _| _ = editor.abandon_gesture())}
            onclick={ui.handle.click(move |editor| editor.click_palette(kind))}
        >
            <span>{"+ "}</span>{label}
        </button>
    }
}

pub fn pause(ui: Ui) -> Html {
    let (icon, label) = if ui.editor.playback.clock.is_paused() {
        (Icon::Play, "Play")
    } else {
        (Icon::Pause, "Pause")
    };
    controls::icon_button(icon, label, ui.handle.run(&PAUSE))
}

pub fn focus(ui: Ui) -> Option<Html> {
    let (node, hidden) = ui.editor.focus()?;
    let about =
        html! { <span>{format!("{hidden} hidden by the focus on {}", node.title())}</span> };
    Some(toolbar("focus", "Focus", vec![about, controls::text_action(ui, &SHOW_ALL, "quiet")]))
}

pub fn clock(ui: Ui) -> Html {
    let clock = &ui.editor.playback.clock;
    let choices: Vec<_> = SPEEDS.iter().map(|it| (it.to_string(), format!("{it}×"))).collect();
    let on_choose = ui.handle.on(|editor, chosen: String| {
        let speed = SPEEDS.into_iter().find(|speed| speed.to_string() == chosen);
        editor.playback.clock.speed = speed.unwrap_or(1.0);
    });
    let tools = vec![
        pause(ui),
        controls::action(ui, &STEP, Icon::Step),
        html! { <Select label="Speed" {choices} value={clock.speed.to_string()} {on_choose} /> },
        html! { <span class="time" role="timer">{time_of_day(ui.editor.playback.broker().now())}</span> },
        html! {
            <span class="roomy">
                {controls::icon_action(ui, &SKIP, Icon::Skip)}
                {controls::action(ui, &RESET, Icon::Reset)}
            </span>
        },
        controls::more_menu(ui, Popup::Broker, "Broker", || {
            controls::menu_items(ui, &[&SKIP, &RESTART, &RECONNECT, &RESET, &POLICIES])
        }),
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
            if let Some(action) = notice.offer {
                {controls::button(action.label, ui.handle.run(action))}
            }
            {controls::icon_button(Icon::Close, "Dismiss", ui.handle.click(|it| it.notice = None))}
        </div>
    })
}
