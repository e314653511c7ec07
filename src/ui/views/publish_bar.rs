//! Where a message is written and published.

use super::form;
use crate::player::{
    BarField, ComposerMsg, Mode, Msg, Player, Popup, Suggestions, exchange_choices,
};
use crate::topology::{Exchange, Message};
use crate::ui::controls::{Popups, Select, combo_box};
use crate::ui::{click, tone_class};
use std::rc::Rc;
use yew::{Callback, Html, SubmitEvent, classes, html};

pub fn view(player: &Player, send: &Callback<Msg>) -> Html {
    let composer = player.composer();
    let popups = Popups::new(player, send);
    let (tone, forecast) = player.forecast();
    let onsubmit = send.reform(|event: SubmitEvent| {
        event.prevent_default();
        ComposerMsg::PublishDraft.into()
    });
    let count = match composer.extras() {
        0 => "…".into(),
        count => format!(" ({count})"),
    };
    // A small phone hides the middle.
    let extras = html! { <span>{"Body"}<span class="spare">{", headers"}</span>{count}</span> };
    let earlier = composer.ready_made(player.vhost());
    let again = || earlier.iter().map(|message| send_button(send, message)).collect();
    html! {
        <section class="publish has-popup" aria-label="Publish a message">
            <form id="publish" {onsubmit}>
                <label for="to">{"To"}</label>
                {exchange_field(player, send)}
                <label for="routing-key">{"Routing key"}</label>
                {suggesting(BarField::Key, player.draft().routing_key.to_string(), player, send)}
            </form>
            <span id="forecast" class={classes!("forecast", tone_class(tone))}>{forecast}</span>
            {popups.popover(Popup::MESSAGE, extras, || form::view(send, composer.form(player.playback(), player.chrome())))}
            if !earlier.is_empty() && player.embed().mode() != Mode::Compact {
                {popups.menu(Popup::AGAIN, "Again", again)}
            }
            <button class="primary" type="submit" form="publish">
                {"Publish"}<span aria-hidden="true">{" ↵"}</span>
            </button>
        </section>
    }
}

fn exchange_field(player: &Player, send: &Callback<Msg>) -> Html {
    let exchange = &player.draft().exchange;
    if Suggestions::searches_exchanges(player.vhost()) {
        let typed = player.suggestions().list(BarField::Exchange).and_then(|it| it.typed.clone());
        let value = typed.unwrap_or_else(|| Exchange::title(exchange).into());
        return suggesting(BarField::Exchange, value, player, send);
    }
    html! {
        <Select
            id="to"
            choices={exchange_choices(player.vhost())}
            value={exchange.to_string()}
            on_choose={send.reform(|name: String| ComposerMsg::AimAt(name.into()).into())}
        />
    }
}

fn suggesting(field: BarField, value: String, player: &Player, send: &Callback<Msg>) -> Html {
    combo_box(field, value, player.suggestions().list(field), &send.reform(Msg::from))
}

fn send_button(send: &Callback<Msg>, message: &Rc<Message>) -> Html {
    let key = if message.routing_key.is_empty() { "(empty key)" } else { &message.routing_key };
    let about =
        format!("to {} {} {}", Exchange::title(&message.exchange), message.headers, message.body);
    html! {
        <button type="button" onclick={click(send, ComposerMsg::Send(message.clone()))}>
            <code>{key}</code><small>{about}</small>
        </button>
    }
}
