//! The card of the lesson that is being played.

use super::Ui;
use crate::editor::DocumentMsg;
use crate::ui::controls::{self, Icon};
use crate::ui::views::form;
use crate::ui::{click, tone_class};
use yew::{Html, classes, html};

pub fn view(ui: Ui) -> Option<Html> {
    let lesson = ui.editor.lesson()?;
    let card = lesson.card(ui.editor.context());
    let at = lesson.at();
    let count = lesson.steps().len();
    let progress =
        if at < count { format!("Step {} of {count}", at + 1) } else { "Finished".into() };
    let pips = lesson.done().iter().enumerate().map(|(step, is_done)| {
        html! { <i class={classes!(is_done.then_some("done"), (step == at).then_some("here"))} /> }
    });
    let class = classes!("lesson", (!lesson.needs_publish_bar()).then_some("no-bar"));
    Some(html! {
        <section {class} aria-label="Lesson" tabindex="-1">
            <div class="lesson-head">
                <h2>{ui.editor.workspace().document().name()}</h2>
                <span class="pips" aria-hidden="true">{for pips}</span>
                <span class="note">{progress}</span>
                if ui.editor.storage().is_some() {
                    {controls::icon_button(Icon::Close, "Leave the lesson", click(ui.send, DocumentMsg::GoBack))}
                }
            </div>
            <div class="lesson-body">
                <p>{prose(&card.text)}</p>
                {form::buttons(ui.send, "buttons", card.buttons)}
                <div class="reply">
                    <p class={classes!("note", tone_class(card.reply.0))}>{prose(&card.reply.1)}</p>
                    <p class="room">{prose(&card.longest_reply)}</p>
                </div>
            </div>
            {form::buttons(ui.send, "buttons ways", card.ways)}
        </section>
    })
}

fn prose(text: &str) -> Html {
    let part = |(at, part): (usize, &str)| match at % 2 {
        0 => part.into(),
        _ => html! { <code>{part}</code> },
    };
    text.split('`').enumerate().map(part).collect()
}
