//! Giving a diagram to others: as a link, or as part of a page.

use super::rows::{asking, preview};
use crate::editor::{Action, Context, DialogMsg, Effect, Msg, Out};
use crate::export::{self, Excerpt, Focusing, Scope, Snippets, iframe, pretty, wording};
use crate::form::{Button, Content, Control, Field, Row, Section};
use crate::formats::ReadError;
use crate::playback::Tone;
use crate::topology::{NodeId, Value};

/// Some chat tools cut a message off at this many characters.
const CHAT_LIMIT: usize = 2000;
/// A longer list of credentials is folded away, or it would push the link out of sight.
const CREDENTIALS_IN_SIGHT: usize = 4;

/// What the Share and Embed dialogs hold between draws.
#[derive(Default)]
pub(super) struct Sharing {
    pub scope: Scope,
    pub publishes: bool,
    /// What the focus hides is shared too.
    pub includes_hidden: bool,
    /// The node in focus, if a link can name it.
    focus: Option<NodeId>,
    excerpt: Excerpt,
    /// The excerpt is of a lesson that is being played.
    is_lesson: bool,
    /// Only in the Embed dialog.
    snippets: Option<Result<Snippets, ReadError>>,
    /// The part after the `#`, or why there can be none. `None` while it is being made.
    pub link: Option<Result<String, String>>,
}

impl Sharing {
    pub fn prepare(&mut self, is_embed: bool, cx: Context, out: &mut Out) {
        let message = if self.publishes && !is_embed { Some(&**cx.player.draft()) } else { None };
        let document = cx.workspace.document_to_give();
        self.is_lesson = cx.workspace.is_in_lesson();
        let shown = if self.is_lesson { document.main_vhost() } else { cx.workspace.shown() };
        self.focus = cx.player.diagram().focus().cloned();
        self.focus.take_if(|node| self.is_lesson || cx.vhost().spelling_of(node).is_none());
        let narrows = !self.includes_hidden;
        let focusing = self.focus.as_ref().map(|node| Focusing { node, narrows });
        self.excerpt = Excerpt::focused(document, shown, self.scope, message, focusing);
        self.snippets = is_embed.then(|| Snippets::of(&self.excerpt, cx.player.embed().site()));
        self.link = None;
        out.effect(Effect::MakeLink {
            document: self.excerpt.json.clone(),
            message: self.excerpt.message.clone(),
            focus: self.excerpt.focus.clone().unwrap_or_default(),
        });
    }

    /// The file stands in for the link, so it holds no more than the link would.
    pub fn save_excerpt(&self, cx: Context, out: &mut Out) {
        let text = pretty(Value::from_typed(&self.excerpt.json));
        super::save_file(export::Content::Excerpt(&self.excerpt), text, cx, out);
    }

    pub fn link_sections(&self, cx: Context) -> Vec<Section<Msg>> {
        let label = "Publish my message on arrival";
        let publishes = Field::new("publishes", label, Control::Toggle, self.publishes, |value| {
            DialogMsg::SetPublishes(value.flag()).into()
        });
        let help = format!("The one in the publish bar: {}.", cx.player.why().in_brief().1);
        let mut rows = vec![publishes.help(help).into()];
        rows.extend(link_rows(cx.player.embed().site(), self.link.as_ref()));
        let mut sections = self.contents();
        sections.push(Section::plain(rows));
        sections
    }

    pub fn embed_sections(&self, cx: Context) -> Vec<Section<Msg>> {
        let mut sections = self.contents();
        match self.snippets.clone() {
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
        match &self.link {
            Some(Ok(fragment)) => sections.push(copyable(
                "iframe",
                if self.excerpt.is_narrowed {
                    "For a site that allows no scripts."
                } else {
                    "For a site that allows no scripts. It keeps your positions."
                },
                iframe(cx.player.embed().site(), fragment),
            )),
            Some(Err(cause)) => sections.push(note(format!("There can be no iframe. {cause}"))),
            None => {}
        }
        sections
    }

    /// Says what is shared and what is not, with the choice of vhosts if there is one.
    fn contents(&self) -> Vec<Section<Msg>> {
        let excerpt = &self.excerpt;
        let mut rows = vec![Content::Text(wording::holds(excerpt)).into()];
        if self.is_lesson {
            rows.push(Row::note(wording::LESSON_AS_WRITTEN));
        }
        if let Some(node) = &self.focus {
            let (label, narrows) = ("Only what is in focus", excerpt.is_narrowed);
            let only = Field::new("only-focus", label, Control::Toggle, narrows, |value| {
                DialogMsg::SetIncludesHidden(!value.flag()).into()
            });
            rows.push(only.help(wording::focus(node, narrows)).into());
        }
        if !excerpt.is_narrowed && excerpt.vhosts.len() + excerpt.other_vhosts.len() > 1 {
            let is_all = self.scope == Scope::All;
            let all =
                Field::new("all-vhosts", "Include all vhosts", Control::Toggle, is_all, |value| {
                    DialogMsg::SetScope(if value.flag() { Scope::All } else { Scope::Shown }).into()
                });
            rows.push(all.help(wording::other_vhosts(excerpt)).into());
        }
        let count = excerpt.credentials.len();
        if count > 0 {
            rows.push(Row::toned(Tone::Warning, wording::credentials_left_out(count)));
        }
        let list = Content::Facts(excerpt.credentials.iter().map(wording::credential).collect());
        match count {
            0 => vec![Section::plain(rows)],
            1..=CREDENTIALS_IN_SIGHT => vec![Section::plain(rows).with(list.into())],
            _ => vec![Section::plain(rows), Section::folded("What is left out", vec![list.into()])],
        }
    }
}

fn link_rows(site: &str, fragment: Option<&Result<String, String>>) -> Vec<Row<Msg>> {
    let save = Button::new(Action::Download.label(), DialogMsg::SaveExcerpt);
    let link = match fragment {
        Some(Err(cause)) => {
            let refusal = Row::toned(Tone::Bad, format!("{cause} Send the file instead."));
            return vec![refusal, Row::Buttons(vec![save])];
        }
        Some(Ok(fragment)) => format!("{site}#{fragment}"),
        None => format!("{site}#"),
    };
    let length = link.len();
    let about = if length > CHAT_LIMIT {
        let warning =
            format!("At {length} characters, chat tools may cut this link off. The file is safer.");
        Row::toned(Tone::Warning, warning)
    } else {
        Row::note("The diagram is in the link itself, after the #, so no server sees it.")
    };
    let shown = preview("link", &link);
    let mut buttons = vec![save];
    if fragment.is_some() {
        buttons.insert(0, asking("Copy the link", Effect::Copy(link)).primary());
    }
    vec![shown, about, Row::Buttons(buttons)]
}

fn copyable(label: &'static str, about: &str, text: String) -> Section<Msg> {
    let shown = preview(label, &text);
    let copy = asking(&format!("Copy the {label}"), Effect::Copy(text));
    Section::plain(vec![shown, Row::note(about), Row::Buttons(vec![copy])])
}

fn note(text: String) -> Section<Msg> {
    Section::plain(vec![Row::note(text)])
}
