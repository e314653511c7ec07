//! Taking a document elsewhere: as a file, a link, or part of a page.

use crate::editor::actions::{DOWNLOAD, PROBLEMS};
use crate::editor::export::Format;
use crate::editor::form::{Button, Control, Field, Row, Section};
use crate::editor::{Editor, Popup, Request};
use crate::formats::{self, definitions, text};
use crate::playback::Tone;

/// Some chat tools cut a message off at this many characters.
const CHAT_LIMIT: usize = 2000;
/// More than this is only for copying or downloading, not for reading in a dialog.
const PREVIEW_BYTES: usize = 20_000;
/// A larger picture would be slow to draw, and too small to read.
const PICTURE_BYTES: usize = 500_000;

fn asking(label: &str, request: Request) -> Button {
    Button::new(label, move |editor| editor.requests.push(request.clone()))
}

fn preview(label: &'static str, text: &str) -> Row {
    let shown = &text[..text.floor_char_boundary(PREVIEW_BYTES)];
    Row::Output(
        label,
        if shown.len() < text.len() {
            format!("{shown}… (the copy has it all)")
        } else {
            text.into()
        },
    )
}

fn copyable(label: &'static str, about: &str, text: String) -> Section {
    let rows = vec![
        preview(label, &text),
        Row::note(about),
        Row::Buttons(vec![asking(&format!("Copy the {label}"), Request::Copy(text))]),
    ];
    Section::open("", rows)
}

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
                "Declares this vhost's topology, publishes and consumes."
            }
            Format::Svg | Format::Mermaid => "What the canvas shows.",
            Format::Text => "All but the positions.",
        };
        let name = format.file_name(self.document().name());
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
            Request::Download { name, text: text.clone() },
        );
        let shown = match format {
            Format::Svg if text.len() <= PICTURE_BYTES => Row::Picture(text.clone()),
            _ => preview("export", &text),
        };
        let mut rows = vec![field.help(help).into(), shown];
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

    /// The document, with the vhost on show first, and the draft if it is wanted. Both are JSON.
    pub(in crate::editor) fn link_content(&self, with_draft: bool) -> (String, String) {
        let mut document = (**self.document()).clone();
        document.vhosts[..=self.history.present.shown].rotate_right(1);
        (
            definitions::write(&document).to_string(),
            if with_draft { formats::write_message(self.draft()) } else { String::new() },
        )
    }

    pub(super) fn ask_for_link(&mut self) {
        let (document, message) =
            self.link_content(self.dialogs.link_publishes && self.popup == Some(Popup::Share));
        self.dialogs.link = None;
        self.requests.push(Request::MakeLink { document, message });
    }

    pub fn take_link(&mut self, fragment: Result<String, String>) {
        self.dialogs.link = Some(fragment);
    }

    pub(super) fn share_dialog(&self) -> Vec<Section> {
        let publishes = Field::new(
            "Publish my message on arrival",
            Control::Toggle,
            self.dialogs.link_publishes,
            |editor, value| {
                editor.dialogs.link_publishes = value.flag();
                editor.open_dialog(Popup::Share);
                Ok(())
            },
        );
        let link = self
            .dialogs
            .link
            .clone()
            .unwrap_or(Ok(String::new()))
            .map(|fragment| format!("{}#{fragment}", self.dialogs.site));
        let mut rows = vec![
            publishes
                .help(format!("The one in the publish bar: {}.", self.why_in_brief().1))
                .into(),
        ];
        let mut buttons = vec![Button::of(&DOWNLOAD)];
        match link {
            Err(cause) => {
                rows.push(Row::Note(Tone::Bad, format!("{cause} Send the file instead.")))
            }
            Ok(link) => {
                rows.push(preview("link", &link));
                rows.push(match link.len() {
                    length if length > CHAT_LIMIT => Row::Note(Tone::Warning, format!("At {length} characters, chat tools may cut this link off. The file is safer.")),
                    _ => Row::note("The diagram is in the link itself, after the #, so no server sees it."),
                });
                buttons.splice(
                    ..0,
                    self.dialogs
                        .link
                        .is_some()
                        .then(|| asking("Copy the link", Request::Copy(link)).primary()),
                );
            }
        }
        vec![Section::open("", rows).with(Row::Buttons(buttons))]
    }

    pub(super) fn embed_dialog(&self) -> Vec<Section> {
        let document = crate::document::Document {
            title: self.document().title.clone(),
            vhosts: vec![self.vhost().clone()],
        };
        // A blank line would end a block of HTML in Markdown.
        let source = text::write(&document).replace("\n\n", "\n");
        let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
        let site = escaped(&self.dialogs.site).replace('"', "&quot;");
        let fence =
            "`".repeat(source.split(|letter| letter != '`').map(str::len).fold(2, usize::max) + 1);
        // Some Markdown readers take only known tags for HTML, and would make emphasis of a `*`.
        let snippet = format!(
            "<script type=\"module\" src=\"{site}hoplab.js\"></script>\n<div><hop-lab>\n{}</hop-lab></div>",
            escaped(&source)
        );
        let mut sections = vec![
            copyable(
                "HTML snippet",
                "For any page. Add editable or autoplay to <hop-lab> if you like.",
                snippet,
            ),
            copyable(
                "Markdown block",
                "For a docs site whose pages have that script tag.",
                format!("{fence}hoplab\n{source}{fence}"),
            ),
        ];
        sections.extend(self.dialogs.link.as_ref().map(|link| match link {
            Err(cause) => Section::open("", vec![Row::note(format!("There can be no iframe. {cause}"))]),
            Ok(fragment) => {
                let iframe = format!("<iframe src=\"{site}embed.html#{}\" title=\"RabbitMQ diagram\" width=\"100%\" height=\"440\" frameborder=\"0\" loading=\"lazy\"></iframe>", escaped(fragment));
                copyable("iframe", "For a site that allows no scripts. It keeps your positions.", iframe)
            }
        }));
        sections
    }
}
