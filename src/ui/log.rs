use super::{Ui, controls, tone_class};
use crate::playback::Entry;
use std::rc::Rc;
use yew::{Html, Properties, classes, component, html};

pub fn view(ui: Ui) -> Html {
    let mut entries = ui.editor.playback.log.newest_first().peekable();
    if entries.peek().is_none() {
        return html! { <p class="note empty">{"Publish a message, and what happens to it is listed here."}</p> };
    }
    let lines = entries.map(|entry| html! { <Line key={entry.number} entry={entry.clone()} /> });
    html! {
        <>
            <div class="log-head">
                <span class="note">{"Newest first"}</span>
                {controls::button("Clear", ui.handle.click(|editor| editor.playback.log.clear()))}
            </div>
            <ol class="log">{for lines}</ol>
        </>
    }
}

#[derive(Properties)]
struct LineProps {
    entry: Rc<Entry>,
}

impl PartialEq for LineProps {
    fn eq(&self, other: &LineProps) -> bool {
        Rc::ptr_eq(&self.entry, &other.entry)
    }
}

#[component]
fn Line(LineProps { entry }: &LineProps) -> Html {
    html! {
        <li class={classes!(tone_class(entry.tone))}>
            {entry.envelope().map(|envelope| controls::message_badge(envelope.id))}
            <p>{entry.text()}</p>
        </li>
    }
}
