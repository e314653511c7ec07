//! The Export dialog.

use super::rows::{asking, preview};
use crate::editor::{Action, Context, DialogMsg, Effect, Msg, Out};
use crate::export::{self, Download, Format, Written, wording};
use crate::form::{Button, Content, Control, Field, Row, Section};
use crate::formats::definitions;
use crate::playback::Tone;

/// A larger picture would be slow to draw, and too small to read.
const PICTURE_BYTES: usize = 500_000;

/// The document in the chosen format, made once and not at each draw.
#[derive(Default)]
pub(super) struct Exporting {
    pub format: Format,
    /// The export, or why there is none. `None` while a job is making it.
    text: Option<Result<String, String>>,
    /// Counts the exports asked for, so that only the last is shown.
    ticket: u32,
    /// What a broker would make of it, where that is a surprise.
    cautions: Vec<String>,
}

impl Exporting {
    pub fn prepare(&mut self, format: Format, cx: Context, out: &mut Out) {
        self.format = format;
        self.ticket += 1;
        self.cautions = match format {
            Format::Definitions => definitions::cautions(cx.document()),
            _ => Vec::new(),
        };
        let document =
            if format == Format::Text { cx.workspace.document_to_give() } else { cx.document() };
        self.text = match format.write(document, cx.vhost(), &|| cx.player.picture()) {
            Written::Now(text) => Some(Ok(text)),
            Written::Later(job) => {
                out.effect(Effect::RunJob { ticket: self.ticket, job });
                None
            }
        };
    }

    pub fn take_answer(&mut self, ticket: u32, answer: Result<String, String>) {
        if ticket == self.ticket {
            self.text = Some(answer);
        }
    }

    pub fn sections(&self, has_problems: bool, cx: Context) -> Vec<Section<Msg>> {
        let mut rows = vec![format_field(self.format)];
        match &self.text {
            Some(Ok(text)) => self.offer(text, has_problems, cx, &mut rows),
            Some(Err(cause)) => {
                rows.push(Row::toned(Tone::Bad, wording::not_exported(cause)));
                let again = Button::new("Try again", DialogMsg::SetFormat(self.format));
                rows.push(Row::Buttons(vec![again]));
            }
            None => rows.push(preview("export", wording::EXPORTING)),
        }
        vec![Section::plain(rows)]
    }

    /// Adds the export, what to know of it, and the ways to take it.
    fn offer(&self, text: &str, has_problems: bool, cx: Context, rows: &mut Vec<Row<Msg>>) {
        let Exporting { format, cautions, .. } = self;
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
        rows.extend(cautions.iter().map(|caution| Row::toned(Tone::Warning, caution)));
        if *format == Format::Definitions {
            rows.extend(
                definitions::note_on_links(cx.document()).map(|it| Row::toned(Tone::Warning, it)),
            );
        }

        let download = Effect::Download { name: file.name, text: text.into() };
        let mut buttons = if *format == Format::Svg {
            let name = format!("{}.png", cx.document().name());
            let png = asking("Download PNG", Effect::DownloadPng { name, svg: text.into() });
            vec![asking("Download SVG", download).primary(), png]
        } else {
            vec![asking("Download", download).primary()]
        };
        buttons.push(asking("Copy", Effect::Copy(text.into())));
        if has_problems && !cautions.is_empty() {
            buttons.push(Button::new(Action::Problems.label(), Action::Problems));
        }
        rows.push(Row::Buttons(buttons));
    }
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
             Importing only adds: to change a queue that exists, delete it on the broker first."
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
