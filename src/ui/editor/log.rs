//! What happened: to every message, or to the one that is followed.

use super::Ui;
use crate::broker::MessageId;
use crate::editor::{Action, Msg};
use crate::playback::{Entry, Journey, Tone, time_of_day, wording};
use crate::player::{Model, SimulationMsg, TraceMsg};
use crate::topology::Millis;
use crate::ui::{click, colour_class, controls, tone_class};
use std::rc::Rc;
use yew::{Callback, Html, Properties, classes, component, html};

pub fn view(ui: Ui) -> Html {
    let player = ui.editor.player();
    if let Some(id) = player.trace().followed() {
        return journey(ui, id);
    }
    let mut entries = player.playback().log.newest_first().peekable();
    if entries.peek().is_none() {
        return html! { <p class="note empty">{"Publish a message, and what happens to it is listed here."}</p> };
    }
    let lines = entries.map(|entry| {
        html! { <Line key={entry.number} entry={entry.clone()} send={ui.send.clone()} /> }
    });
    let clear = controls::button("Clear", click(ui.send, SimulationMsg::ClearLog));
    list("Newest first. Pick a number to follow it.".into(), vec![clear], lines.collect())
}

fn list(about: String, buttons: Vec<Html>, lines: Html) -> Html {
    html! {
        <>
            <div class="log-head"><span class="note">{about}</span>{buttons}</div>
            <ol class="log">{lines}</ol>
        </>
    }
}

fn journey(ui: Ui, id: MessageId) -> Html {
    let show_all = controls::button("Show all", click(ui.send, TraceMsg::Clear));
    let Some(journey) = ui.editor.player().playback().journeys.of(id) else {
        let about = format!("Message {id} last moved too long ago for its journey to be kept.");
        return list(about, vec![show_all], Html::default());
    };
    let buttons = vec![
        controls::button("Replay", click(ui.send, SimulationMsg::Replay(id))),
        controls::button("Why", click(ui.send, Action::Why)),
        show_all,
    ];
    let mut lines = Vec::new();
    for (place, event) in journey.moments.iter().map(|moment| &moment.event).enumerate() {
        if place == Journey::START && journey.left_out > 0 {
            lines
                .push(html! { <li><p class="note">{wording::left_out(journey.left_out)}</p></li> });
        }
        if let Some(tone) = wording::tone(&event.what) {
            lines.push(line(tone, Html::default(), wording::sentence(&event.what), event.time));
        }
    }
    let about = match journey.left_out {
        0 => format!("The journey of message {id}"),
        count => format!("The journey of message {id}, but for {count} events in the middle"),
    };
    list(about, buttons, lines.into_iter().collect())
}

fn line(tone: Tone, badge: Html, text: String, time: Millis) -> Html {
    html! { <li class={tone_class(tone)}>{badge}<p>{text}</p><time>{time_of_day(time)}</time></li> }
}

#[derive(Properties)]
struct LineProps {
    entry: Rc<Entry>,
    send: Callback<Msg>,
}

impl PartialEq for LineProps {
    fn eq(&self, other: &LineProps) -> bool {
        Rc::ptr_eq(&self.entry, &other.entry)
    }
}

#[component]
fn Line(LineProps { entry, send }: &LineProps) -> Html {
    let badge = entry.envelope().map(|envelope| envelope.id).map(|id| {
        html! {
            <button
                type="button"
                class={classes!("badge", colour_class(id))}
                aria-label={format!("Follow message {id}")}
                onclick={click(send, TraceMsg::Follow(id))}
            >
                {id}
            </button>
        }
    });
    line(entry.tone, badge.unwrap_or_default(), entry.text(), entry.time)
}
