//! What happened: to every message, or to the one that is followed.

use crate::broker::MessageId;
use crate::playback::{Entry, Journey, Tone, time_of_day, wording};
use crate::topology::Millis;
use crate::ui::{Handle, Ui, colour_class, controls, tone_class};
use std::rc::Rc;
use yew::{Html, Properties, classes, component, html};

pub fn view(ui: Ui) -> Html {
    if let Some((id, moments)) = ui.editor.followed() {
        return journey(ui, id, moments);
    }
    let mut entries = ui.editor.playback.log.newest_first().peekable();
    if entries.peek().is_none() {
        return html! { <p class="note empty">{"Publish a message, and what happens to it is listed here."}</p> };
    }
    let lines = entries.map(|entry| {
        html! { <Line key={entry.number} entry={entry.clone()} handle={ui.handle.clone()} /> }
    });
    let clear = controls::button("Clear", ui.handle.click(|editor| editor.playback.log.clear()));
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

fn journey(ui: Ui, id: MessageId, journey: Option<&Journey>) -> Html {
    let mut buttons =
        vec![controls::button("Show all", ui.handle.click(|editor| editor.unfollow()))];
    let Some(journey) = journey else {
        return list(
            format!("Message {id} last moved too long ago for its journey to be kept."),
            buttons,
            Html::default(),
        );
    };
    buttons.insert(
        0,
        controls::button("Why", ui.handle.click(|editor| editor.run(&crate::editor::actions::WHY))),
    );
    buttons.insert(
        0,
        controls::button("Replay", ui.handle.click(move |editor| editor.playback.replay(id))),
    );
    let lines = journey.moments.iter().filter_map(|it| {
        Some(line(
            wording::tone(&it.event.what)?,
            Html::default(),
            wording::sentence(&it.event.what),
            it.event.time,
        ))
    });
    let rest = if journey.left_out > 0 {
        format!(", but for its last {} events", journey.left_out)
    } else {
        String::new()
    };
    list(format!("The journey of message {id}{rest}"), buttons, lines.collect())
}

fn line(tone: Tone, badge: Html, text: String, time: Millis) -> Html {
    html! { <li class={tone_class(tone)}>{badge}<p>{text}</p><time>{time_of_day(time)}</time></li> }
}

#[derive(Properties)]
struct LineProps {
    entry: Rc<Entry>,
    handle: Handle,
}

impl PartialEq for LineProps {
    fn eq(&self, other: &LineProps) -> bool {
        Rc::ptr_eq(&self.entry, &other.entry)
    }
}

#[component]
fn Line(LineProps { entry, handle }: &LineProps) -> Html {
    let badge = entry.envelope().map(|envelope| envelope.id).map(|id| {
        html! {
            <button
                type="button"
                class={classes!("badge", colour_class(id))}
                aria-label={format!("Follow message {id}")}
                onclick={handle.click(move |editor| editor.follow(id))}
            >
                {id}
            </button>
        }
    });
    line(entry.tone, badge.unwrap_or_default(), entry.text(), entry.time)
}
