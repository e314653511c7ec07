use super::form;
use crate::editor::{Editor, Mode, Popup};
use crate::topology::{Exchange, Message};
use crate::ui::controls::{self, Select, TextBox};
use crate::ui::{Ui, tone_class};
use std::rc::Rc;
use yew::{Html, SubmitEvent, classes, html};

pub fn view(ui: Ui) -> Html {
    let (editor, handle) = (ui.editor, ui.handle);
    let (tone, forecast) = editor.forecast();
    let onsubmit = handle.on(|editor, event: SubmitEvent| {
        event.prevent_default();
        editor.publish_draft();
    });
    let extras = match editor.draft_extras() {
        0 => "Body, headers…".into(),
        count => format!("Body, headers ({count})"),
    };
    let earlier = editor.ready_made();
    let again = || earlier.iter().map(|message| send_button(ui, message)).collect();
    html! {
        <section class="publish has-popup" aria-label="Publish a message">
            <form id="publish" {onsubmit}>
                <label for="to">{"To"}</label>
                <Select
                    id="to"
                    choices={editor.exchange_choices()}
                    value={editor.draft().exchange.to_string()}
                    on_choose={handle.on(|editor, name: String| editor.aim_at(&name))}
                />
                <label for="routing-key">{"Routing key"}</label>
                <TextBox
                    id="routing-key"
                    placeholder="routing key"
                    described_by="forecast"
                    is_live=true
                    value={editor.draft().routing_key.to_string()}
                    on_commit={handle.on(set_key)}
                />
            </form>
            <span id="forecast" class={classes!("forecast", tone_class(tone))}>{forecast}</span>
            {controls::popup(ui, Popup::Message, &extras, || form::view(ui, editor.draft_form()))}
            if !earlier.is_empty() && editor.mode() != Mode::Compact {
                {controls::menu(ui, Popup::Again, "Again", again)}
            }
            <button class="primary" type="submit" form="publish">
                {"Publish"}<span aria-hidden="true">{" ↵"}</span>
            </button>
        </section>
    }
}

fn set_key(editor: &mut Editor, key: String) {
    if *editor.draft().routing_key != key {
        editor.change_draft(|draft| draft.routing_key = key.into());
    }
}

fn send_button(ui: Ui, message: &Rc<Message>) -> Html {
    let key = if message.routing_key.is_empty() { "(empty key)" } else { &message.routing_key };
    let about =
        format!("to {} {} {}", Exchange::title(&message.exchange), message.headers, message.body);
    let sent = message.clone();
    html! {
        <button type="button" onclick={ui.handle.click(move |editor| editor.send(sent.clone()))}>
            <code>{key}</code><small>{about}</small>
        </button>
    }
}
