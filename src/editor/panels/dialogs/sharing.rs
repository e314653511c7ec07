//! Giving a diagram to others: as a link, or as part of a page.

use super::rows::{asking, preview};
use crate::editor::actions::DOWNLOAD;
use crate::editor::export::{Content, Download, Excerpt, Scope, Snippets, iframe, pretty, wording};
use crate::editor::form::{Button, Control, Field, Row, Section};
use crate::editor::{Editor, Popup, Request};
use crate::formats::ReadError;
use crate::playback::Tone;
use crate::topology::Value;

/// Some chat tools cut a message off at this many characters.
const CHAT_LIMIT: usize = 2000;
/// A longer list of credentials is folded away, or it would push the link out of sight.
const CREDENTIALS_IN_SIGHT: usize = 4;

/// What the Share and Embed dialogs hold between draws.
#[derive(Default)]
pub(super) struct Sharing {
    scope: Scope,
    publishes: bool,
    excerpt: Excerpt,
    /// Only in the Embed dialog.
    snippets: Option<Result<Snippets, ReadError>>,
    /// The part after the `#`, or why there can be none. `None` while it is being made.
    link: Option<Result<String, String>>,
}

impl Editor {
    /// Every vhost is shared only if that is asked for this time.
    pub(super) fn start_sharing(&mut self) {
        self.dialogs.sharing.scope = Scope::Shown;
        self.refresh_sharing();
    }

    fn refresh_sharing(&mut self) {
        let Sharing { scope, publishes, .. } = self.dialogs.sharing;
        let is_embed = self.popup == Some(Popup::Embed);
        let message = if publishes && !is_embed { Some(&**self.draft()) } else { None };
        let excerpt = Excerpt::of(self.document(), self.history.present.shown, scope, message);
        let snippets = is_embed.then(|| Snippets::of(&excerpt, &self.dialogs.site));
        self.requests.push(Request::MakeLink {
            document: excerpt.json.clone(),
            message: excerpt.message.clone(),
        });
        self.dialogs.sharing = Sharing { scope, publishes, excerpt, snippets, link: None };
        self.dialogs.feedback = None;
    }

    /// The browser's answer to [`Request::MakeLink`].
    pub fn take_link(&mut self, fragment: Result<String, String>) {
        self.dialogs.sharing.link = Some(fragment);
    }

    /// The file stands in for the link, so it holds no more than the link would.
    fn download_excerpt(&mut self) {
        let excerpt = &self.dialogs.sharing.excerpt;
        let download = Download::of(Content::Excerpt(excerpt), self.document(), self.source_file());
        let text = pretty(Value::from_typed(&excerpt.json));
        self.save_file(download, text);
    }

    pub(super) fn share_dialog(&self) -> Vec<Section> {
        let sharing = &self.dialogs.sharing;
        let publishes = Field::new(
            "Publish my message on arrival",
            Control::Toggle,
            sharing.publishes,
            |editor, value| {
                editor.dialogs.sharing.publishes = value.flag();
                editor.refresh_sharing();
                Ok(())
            },
        );
        let help = format!("The one in the publish bar: {}.", self.why_in_brief().1);
        let mut rows = vec![publishes.help(help).into()];
        rows.extend(link_rows(&self.dialogs.site, sharing.link.as_ref()));
        let mut sections = contents(sharing);
        sections.push(Section::open("", rows));
        sections
    }

    pub(super) fn embed_dialog(&self) -> Vec<Section> {
        let sharing = &self.dialogs.sharing;
        let mut sections = contents(sharing);
        match sharing.snippets.clone() {
            Some(Ok(Snippets { html, markdown })) => sections.extend([
                copyable(
                    "HTML snippet",
                    "For any page. Add editable or autoplay to <hop-lab> if you like.",
                    html,
                ),
                copyable(
                    "Markdown block",
                    "For a docs site whose pages have that script tag.",
                    markdown,
                ),
            ]),
            Some(Err(cause)) => sections.push(note(format!("There can be no snippet: {cause}."))),
            None => {}
        }
        match &sharing.link {
            Some(Ok(fragment)) => sections.push(copyable(
                "iframe",
                "For a site that allows no scripts. It keeps your positions.",
                iframe(&self.dialogs.site, fragment),
            )),
            Some(Err(cause)) => sections.push(note(format!("There can be no iframe. {cause}"))),
            None => {}
        }
        sections
    }
}

/// Says what is shared and what is not, with the choice of vhosts if there is one.
fn contents(Sharing { scope, excerpt, .. }: &Sharing) -> Vec<Section> {
    let mut rows = vec![Row::Text(wording::holds(excerpt))];
    if excerpt.vhosts.len() + excerpt.other_vhosts.len() > 1 {
        let is_all = *scope == Scope::All;
        let all = Field::new("Include all vhosts", Control::Toggle, is_all, |editor, value| {
            editor.dialogs.sharing.scope = if value.flag() { Scope::All } else { Scope::Shown };
            editor.refresh_sharing();
            Ok(())
        });
        rows.push(all.help(wording::other_vhosts(excerpt)).into());
    }
    let count = excerpt.credentials.len();
    if count > 0 {
        rows.push(Row::Note(Tone::Warning, wording::credentials_left_out(count)));
    }
    let list = Row::Facts(excerpt.credentials.iter().map(wording::credential).collect());
    match count {
        0 => vec![Section::open("", rows)],
        1..=CREDENTIALS_IN_SIGHT => vec![Section::open("", rows).with(list)],
        _ => vec![Section::open("", rows), Section::folded("What is left out", vec![list])],
    }
}

fn link_rows(site: &str, fragment: Option<&Result<String, String>>) -> Vec<Row> {
    let save = Button::new(DOWNLOAD.label, Editor::download_excerpt);
    let link = match fragment {
        Some(Err(cause)) => {
            let refusal = Row::Note(Tone::Bad, format!("{cause} Send the file instead."));
            return vec![refusal, Row::Buttons(vec![save])];
        }
        Some(Ok(fragment)) => format!("{site}#{fragment}"),
        None => format!("{site}#"),
    };
    let length = link.len();
    let about = if length > CHAT_LIMIT {
        let warning =
            format!("At {length} characters, chat tools may cut this link off. The file is safer.");
        Row::Note(Tone::Warning, warning)
    } else {
        Row::note("The diagram is in the link itself, after the #, so no server sees it.")
    };
    let shown = preview("link", &link);
    let mut buttons = vec![save];
    if fragment.is_some() {
        buttons.insert(0, asking("Copy the link", Request::Copy(link)).primary());
    }
    vec![shown, about, Row::Buttons(buttons)]
}

fn copyable(label: &'static str, about: &str, text: String) -> Section {
    let rows = vec![
        preview(label, &text),
        Row::note(about),
        Row::Buttons(vec![asking(&format!("Copy the {label}"), Request::Copy(text))]),
    ];
    Section::open("", rows)
}

fn note(text: String) -> Section {
    Section::open("", vec![Row::note(text)])
}
