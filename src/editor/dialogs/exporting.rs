//! The Export dialog.

use super::rows::{asking, preview};
use crate::editor::tickets::Asker;
use crate::editor::{Action, Context, DialogMsg, Effect, Msg, Out};
use crate::export::{self, Download, Format, wording};
use crate::form::{Content, Control, Field, Row, Section};
use crate::formats::definitions;
use crate::formats::fields::parse_json;
use crate::jobs::{Job, Task, Written};
use crate::playback::Tone;
use crate::topology::Value;

/// A larger picture would be slow to draw, and too small to read.
const PICTURE_BYTES: usize = 500_000;

/// The document in the chosen format, made once and not at each draw.
#[derive(Default)]
pub(super) struct Exporting {
    pub format: Format,
    /// Messages travel in the picture.
    pub is_animated: bool,
    /// The export, or why there is none. `None` while a job is making it.
    text: Option<Result<String, String>>,
    /// Counts the exports asked for, so that only the last is shown.
    asked: u32,
    /// What a broker would make of it, where that is a surprise, or why that is not known. `None`
    /// while a job is finding out. Only definitions have any.
    cautions: Option<Result<Vec<Value>, String>>,
}

impl Exporting {
    pub fn prepare(&mut self, format: Format, cx: Context, out: &mut Out) {
        self.format = format;
        self.asked += 1;
        let ticket = Asker::Export.ticket(self.asked);
        self.cautions = None;
        let document =
            if format == Format::Text { cx.workspace.document_to_give() } else { cx.document() };
        self.text = match format.write(document, cx.vhost(), &cx.player.view()) {
            Written::Now(text) => {
                if format == Format::Definitions {
                    let job = Job { task: Task::Cautions, inputs: vec![text.clone()] };
                    out.effect(Effect::RunJob { ticket, job });
                }
                Some(Ok(text))
            }
            Written::Later(mut job) => {
                if format == Format::Svg && self.is_animated {
                    job.task = Task::Animation;
                }
                out.effect(Effect::RunJob { ticket, job });
                None
            }
        };
    }

    pub fn take_answer(&mut self, ticket: u32, answer: Result<String, String>) {
        if ticket != Asker::Export.ticket(self.asked) {
            return;
        }
        if self.format == Format::Definitions {
            self.cautions = Some(answer.and_then(|json| match parse_json(&json) {
                Ok(Value::List(cautions)) => Ok(cautions),
                _ => Err("the answer cannot be read".into()),
            }));
        } else {
            self.text = Some(answer);
        }
    }

    pub fn sections(&self, has_problems: bool, cx: Context) -> Vec<Section<Msg>> {
        let mut rows = vec![format_field(self.format)];
        if self.format == Format::Svg {
            rows.push(animation_field(self.is_animated));
        }
        match &self.text {
            Some(Ok(text)) => self.offer(text, has_problems, cx, &mut rows),
            Some(Err(cause)) => {
                rows.push(Row::toned(Tone::Bad, wording::not_exported(cause)));
                rows.push(self.try_again());
            }
            None => rows.push(preview("export", wording::EXPORTING)),
        }
        vec![Section::plain(rows)]
    }

    /// Adds the export, what to know of it, and the ways to take it.
    fn offer(&self, text: &str, has_problems: bool, cx: Context, rows: &mut Vec<Row<Msg>>) {
        let format = &self.format;
        if *format == Format::Svg && text.len() <= PICTURE_BYTES {
            rows.push(Content::Picture(text.into()).into());
        } else {
            rows.push(preview("export", text));
        }
        let source = cx.workspace.source_file();
        let content = export::Content::Export(*format, &cx.vhost().name);
        let file = Download::of(content, cx.document(), source);
        if let Some(lacks) = source.and_then(|source| wording::exported_in_part(&file, source)) {
            rows.push(Row::toned(Tone::Warning, lacks));
        }
        if *format == Format::Definitions {
            rows.extend(
                definitions::note_on_links(cx.document()).map(|it| Row::toned(Tone::Warning, it)),
            );
        }

        let download = Effect::Download { name: file.name, text: text.into() };
        let mut buttons = if *format == Format::Svg && !self.is_animated {
            let name = format!("{}.png", cx.document().name());
            let png = asking("Download PNG", Effect::DownloadPng { name, svg: text.into() });
            vec![asking("Download SVG", download).primary(), png]
        } else {
            vec![asking("Download", download).primary()]
        };
        buttons.push(asking("Copy", Effect::Copy(text.into())));
        rows.push(Row::Buttons(buttons));
        if *format == Format::Definitions {
            self.add_cautions(has_problems, rows);
        }
    }

    /// They come late, so they stand last, where they move nothing.
    fn add_cautions(&self, has_problems: bool, rows: &mut Vec<Row<Msg>>) {
        match &self.cautions {
            Some(Ok(cautions)) => {
                for caution in cautions {
                    rows.push(Row::toned(Tone::Warning, caution.as_text().unwrap_or_default()));
                }
                if has_problems && !cautions.is_empty() {
                    rows.push(Row::button(Action::Problems.label(), Action::Problems));
                }
            }
            Some(Err(cause)) => {
                rows.push(Row::toned(Tone::Warning, wording::not_judged(cause)));
                rows.push(self.try_again());
            }
            None => rows.push(Row::note(wording::JUDGING)),
        }
    }

    fn try_again(&self) -> Row<Msg> {
        Row::button("Try again", DialogMsg::SetFormat(self.format))
    }
}

fn animation_field(is_animated: bool) -> Row<Msg> {
    let field = Field::new("animated", "Animate messages", Control::Toggle, is_animated, |value| {
        DialogMsg::SetAnimated(value.flag()).into()
    });
    field.help("Those of producers and of publish lines in the Text tab, or else samples.").into()
}

fn format_field(format: Format) -> Row<Msg> {
    let choices = Format::ALL.map(|(_, name, label)| (name.into(), label.into()));
    let name =
        Format::ALL.into_iter().find(|(it, ..)| *it == format).map_or("", |(_, name, _)| name);
    let field = Field::new("format", "Format", Control::Choice(choices.into()), name, |value| {
        DialogMsg::SetFormat(Format::named(value.text()).unwrap_or_default()).into()
    });
    let help = match format {
        Format::Definitions => {
            "For rabbitmqctl import_definitions. It has no users, permissions or shovels. \
             Importing only adds: a binding that you changed stays on the broker beside the new one, \
             and a queue keeps its arguments. Delete those on the broker first."
        }
        Format::Java | Format::Python => {
            "Declares this vhost's topology. With --demo, it also sends messages through a \
             temporary copy of it."
        }
        Format::Svg | Format::Mermaid => "What the canvas shows.",
        Format::Text => "All but the positions.",
    };
    field.help(help).into()
}
