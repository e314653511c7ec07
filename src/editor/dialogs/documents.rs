//! Two ways to another document: pasting one, and the lessons.

use super::rows::asking;
use crate::editor::lesson::LESSONS;
use crate::editor::{DialogMsg, Effect, Msg};
use crate::form::{Button, Control, Field, Row, Section};

pub(super) fn paste(pasted: &str) -> Vec<Section<Msg>> {
    let label = "A definitions.json, or the text form";
    let field = Field::new("pasted", label, Control::Code, pasted, |value| {
        DialogMsg::SetPasted(value.text().into()).into()
    });
    let help = "Users, passwords and parameters are left out. Nothing leaves this browser.";
    let open = Button::new("Open", DialogMsg::OpenPasted).primary();
    vec![Section::plain(vec![field.live().help(help).into(), Row::Buttons(vec![open])])]
}

pub(super) fn lessons(finished: &[String]) -> Vec<Section<Msg>> {
    let mut links = Vec::new();
    for ((id, title), number) in LESSONS.iter().zip(1..) {
        let tick = if finished.iter().any(|other| other == id) { " ✓" } else { "" };
        links.push(asking(&format!("{number}. {title}{tick}"), Effect::OpenLesson(id)));
    }
    let about = Row::note("Each takes a few minutes. Your own diagram stays as it is.");
    vec![Section::plain(vec![about, Row::Links(links)])]
}
