use super::controls::{self, Icon};
use super::{Ui, form};
use crate::editor::{Editor, Mode};
use yew::{Html, classes, html};

pub fn view(ui: Ui) -> Option<Html> {
    let lesson = ui.editor.lesson()?;
    let (rows, ways) = ui.editor.lesson_card(lesson);
    let (at, count) = (lesson.at, lesson.steps.len());
    let progress =
        if at < count { format!("Step {} of {count}", at + 1) } else { "Finished".into() };
    let pips = lesson.done.iter().enumerate().map(|(step, is_done)| html! { <i class={classes!(is_done.then_some("done"), (step == at).then_some("here"))} /> });
    Some(html! {
        <section class="lesson" aria-label="Lesson" tabindex="-1">
            <div class="lesson-head">
                <h2>{ui.editor.document().name()}</h2>
                <span class="pips" aria-hidden="true">{for pips}</span>
                <span class="note">{progress}</span>
                if ui.editor.mode() == Mode::Site {
                    {controls::icon_button(Icon::Close, "Leave the lesson", ui.handle.click(Editor::leave_lesson))}
                }
            </div>
            <div class="lesson-body">{form::rows(ui, rows)}</div>
            {form::buttons(ui, "buttons ways", ways)}
        </section>
    })
}
