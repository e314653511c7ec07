//! The Export dialog.

use super::rows::{asking, preview};
use crate::editor::actions::PROBLEMS;
use crate::editor::export::{Content, Download, Format, wording};
use crate::editor::form::{Button, Control, Field, Row, Section};
use crate::editor::{Editor, Popup, Request};
use crate::formats::definitions;
use crate::playback::Tone;

/// A larger picture would be slow to draw, and too small to read.
const PICTURE_BYTES: usize = 500_000;

impl Editor {
    pub(super) fn prepare_export(&mut self) {
        self.dialogs.exported = self.export(self.dialogs.format);
        self.dialogs.cautions = match self.dialogs.format {
            Format::Definitions => definitions::cautions(self.document()),
            _ => Vec::new(),
        };
    }

    pub(super) fn export_dialog(&self) -> Vec<Section> {
        let (format, text) = (self.dialogs.format, self.dialogs.exported.clone());
        let choices =
            Control::Choice(Format::ALL.map(|(_, name, label)| (name.into(), label.into())).into());
        let name = Format::ALL.into_iter().find(|it| it.0 == format).map_or("", |it| it.1);
        let field = Field::new("Format", choices, name, |editor, value| {
            editor.dialogs.format = Format::named(value.text()).unwrap_or_default();
            editor.open_dialog(Popup::Export);
            Ok(())
        });
        let help = match format {
            Format::Definitions => {
                "For rabbitmqctl import_definitions. It has no users, permissions or parameters. \
                 Importing only adds: to change a queue that exists, delete it on the broker first."
            }
            Format::Java | Format::Python => {
                "Declares this vhost's topology. With --demo, it also sends messages through a \
                 temporary copy of it."
            }
            Format::Svg | Format::Mermaid => "What the canvas shows.",
            Format::Text => "All but the positions.",
        };
        let content = Content::Export(format, &self.vhost().name);
        let file = Download::of(content, self.document(), self.source_file());
        let lacks = self.source_file().and_then(|source| wording::exported_in_part(&file, source));
        let png = (format == Format::Svg).then(|| {
            asking(
                "Download PNG",
                Request::DownloadPng {
                    name: format!("{}.png", self.document().name()),
                    svg: text.clone(),
                },
            )
        });
        let download = asking(
            if png.is_some() { "Download SVG" } else { "Download" },
            Request::Download { name: file.name, text: text.clone() },
        );
        let shown = match format {
            Format::Svg if text.len() <= PICTURE_BYTES => Row::Picture(text.clone()),
            _ => preview("export", &text),
        };
        let mut rows = vec![field.help(help).into(), shown];
        if let Some(lacks) = lacks {
            rows.push(Row::Note(Tone::Warning, lacks));
        }
        rows.extend(self.dialogs.cautions.iter().map(|it| Row::Note(Tone::Warning, it.clone())));
        let can_be_mended = !self.dialogs.cautions.is_empty() && self.problem_count() > 0;
        vec![
            Section::open("", rows).with(Row::Buttons(
                [download.primary()]
                    .into_iter()
                    .chain(png)
                    .chain([asking("Copy", Request::Copy(text))])
                    .chain(can_be_mended.then(|| Button::of(&PROBLEMS)))
                    .collect(),
            )),
        ]
    }
}
