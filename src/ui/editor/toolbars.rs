//! What floats over the canvas.

use super::{Ui, buttons};
use crate::editor::{Action, CanvasMsg, Editor};
use crate::playback::{SPEEDS, time_of_day};
use crate::player::{Model, PointerMsg, Popup, SimulationMsg};
use crate::topology::{Kind, decimal};
use crate::ui::canvas::pointer;
use crate::ui::controls::{Icon, Select};
use crate::ui::{Handle, browser, click, views};
use yew::{Html, MouseEvent, PointerEvent, classes, html};

const BROKER_MENU: Popup = Popup("broker");

fn toolbar(class: &'static str, label: &'static str, tools: Vec<Html>) -> Html {
    html! { <div class={classes!("toolbar", class)} role="group" aria-label={label}>{tools}</div> }
}

pub fn palette(ui: Ui, handle: &Handle<Editor>) -> Html {
    let kinds = [
        (Kind::Producer, "Producer"),
        (Kind::Exchange, "Exchange"),
        (Kind::Queue, "Queue"),
        (Kind::Consumer, "Consumer"),
        (Kind::Stomp, "STOMP"),
    ];
    let buttons = kinds.map(|(kind, label)| palette_button(ui, handle, kind, label));
    toolbar("palette", "Add", buttons.into())
}

fn palette_button(ui: Ui, handle: &Handle<Editor>, kind: Kind, label: &'static str) -> Html {
    let send = ui.send.clone();
    let onpointerdown = move |event: PointerEvent| {
        if event.button() == 0 {
            pointer::capture(&event);
            send.emit(CanvasMsg::PressPalette(kind, pointer::of(&event)).into());
        }
    };
    let add = click(ui.send, CanvasMsg::ClickPalette(kind));
    // A double click adds one node, and leaves the focus in its name.
    let onclick = move |event: MouseEvent| {
        if !browser::is_second_click(&event) {
            add.emit(event);
        }
    };
    let onmousedown = |event: MouseEvent| {
        if browser::is_second_click(&event) {
            event.prevent_default();
        }
    };
    html! {
        <button
            type="button"
            title="Click, or drag onto the canvas"
            aria-label={format!("+ {label}")}
            {onpointerdown}
            onpointermove={pointer::on_move(handle, ui.to_player.clone())}
            onpointerup={ui.send.reform(|event| PointerMsg::Release(pointer::of(&event)).into())}
            onpointercancel={ui.send.reform(|_| PointerMsg::Cancel.into())}
            {onmousedown}
            {onclick}
        >
            <span>{"+ "}</span>{label}
        </button>
    }
}

pub fn focus(ui: Ui) -> Option<Html> {
    let diagram = ui.editor.player().diagram();
    let node = diagram.focus()?;
    let about = match diagram.scene().hidden.len() {
        0 => format!("All is upstream or downstream of {}", node.title()),
        hidden => format!("{hidden} hidden by the focus on {}", node.title()),
    };
    let tools = vec![html! { <span>{about}</span> }, buttons::text(ui, Action::ShowAll, "quiet")];
    Some(toolbar("focus", "Focus", tools))
}

/// On a phone the panel is folded away, so this says what a tap has selected, and leads to the rest.
pub fn peek(ui: Ui) -> Option<Html> {
    let (player, item) = (ui.editor.player(), ui.editor.canvas().tapped()?);
    let about = player.scene().describe(item, player.playback());
    Some(html! {
        <button type="button" class="peek" onclick={click(ui.send, Action::Inspect)}>
            <span>{about}</span>{Icon::Up.view()}
        </button>
    })
}

pub fn clock(ui: Ui) -> Html {
    let playback = ui.editor.player().playback();
    let choices: Vec<_> =
        SPEEDS.iter().map(|&speed| (decimal(speed), decimal(speed) + "×")).collect();
    // Comparing texts leaves a parser of decimals out of the wasm.
    let on_choose = ui.send.reform(|chosen: String| {
        let speed = SPEEDS.into_iter().find(|speed| decimal(*speed) == chosen);
        SimulationMsg::SetSpeed(speed.unwrap_or(1.0)).into()
    });
    let menu = [Action::Skip, Action::Restart, Action::Reconnect, Action::Reset, Action::Policies];
    let tools = vec![
        views::pause(ui.editor.player(), ui.to_player),
        buttons::shrinking(ui, Action::Step, Icon::Step),
        html! { <Select label="Speed" {choices} value={decimal(playback.clock.speed)} {on_choose} /> },
        html! { <span class="time" role="timer">{time_of_day(playback.broker().now())}</span> },
        html! {
            <span class="roomy">
                {buttons::icon(ui, Action::Skip, Icon::Skip)}
                {buttons::shrinking(ui, Action::Reset, Icon::Reset)}
            </span>
        },
        ui.popups().more_menu(BROKER_MENU, "Broker", || buttons::menu_items(ui, &menu)),
    ];
    toolbar("clock", "Clock", tools)
}

pub fn view_tools(ui: Ui) -> Html {
    let tools = vec![
        buttons::toggle(
            ui,
            Action::SelectMany,
            Icon::SelectMany,
            ui.editor.canvas().selects_many(),
        ),
        buttons::shrinking(ui, Action::Arrange, Icon::Arrange),
        buttons::icon(ui, Action::ZoomOut, Icon::Minus),
        buttons::shrinking(ui, Action::Fit, Icon::Fit),
        buttons::icon(ui, Action::ZoomIn, Icon::Plus),
    ];
    toolbar("view-tools", "View", tools)
}
