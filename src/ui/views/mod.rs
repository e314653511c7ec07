//! The parts around the canvas that a player and an editor share.

pub mod form;
pub mod many_keys;
pub mod publish_bar;

use super::controls::{self, Icon};
use super::{click, tone_class};
use crate::player::{ChromeMsg, Msg, Player, SimulationMsg};
use yew::{Callback, Html, classes, html};

pub fn pause(player: &Player, send: &Callback<Msg>) -> Html {
    let toggle = click(send, SimulationMsg::TogglePause);
    if player.playback().clock.is_paused() {
        controls::icon_button(Icon::Play, "Play", toggle)
    } else {
        controls::icon_button(Icon::Pause, "Pause", toggle)
    }
}

/// The one on show, if any. `offer` is a button for it, or nothing.
pub fn notice(player: &Player, send: &Callback<Msg>, offer: Html) -> Html {
    let Some(notice) = player.chrome().notice() else { return Html::default() };
    html! {
        <div class={classes!("notice", tone_class(notice.tone))}>
            <p>{&notice.text}</p>
            {offer}
            {controls::icon_button(Icon::Close, "Dismiss", click(send, ChromeMsg::CloseNotice))}
        </div>
    }
}
