//! Giving a diagram to others: as a link, or as part of a page.

use super::rows::{asking, preview};
use crate::editor::tickets::Asker;
use crate::editor::{Action, Context, DialogMsg, Effect, Msg, Out};
use crate::export::{
    self, Choices, Focusing, Scope, Shared, Styling, fill_iframe, pretty, wording,
};
use crate::form::{Button, Content, Control, Field, Look, Row, Section};
use crate::formats::{definitions, write_message};
use crate::jobs::{Job, Task};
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
    pub styling: Styling,
    pub previews_phone: bool,
    /// The node in focus, if a link can name it.
    focus: Option<NodeId>,
    /// What is shared is a lesson that is being played.
    is_lesson: bool,
    has_many_vhosts: bool,
    /// Counts the jobs asked for, so that only the last is heard.
    jobs: u32,
    /// How the last one turned out. `None` while it runs. Nothing is offered unless it went well.
    outcome: Option<Result<(), String>>,
    /// The latest answer. Its sentences keep their room while a changed choice is worked out.
    shared: Shared,
    /// The part after the `#`, or why there can be none. `None` while it is being made.
    link: Option<Result<String, String>>,
}

impl Sharing {
    /// For a dialog that opens. Every vhost is shared only if that is asked for this time.
    pub fn start(&mut self, cx: Context) {
        self.previews_phone = cx.player.viewport().is_narrow();
        self.scope = Scope::Shown;
        self.includes_hidden = false;
        self.shared = Shared::default();
    }

    pub fn prepare(&mut self, is_embed: bool, cx: Context, out: &mut Out) {
        let message = (self.publishes && !is_embed).then(|| write_message(cx.player.draft()));
        let document = cx.workspace.document_to_give();
        self.is_lesson = cx.workspace.is_in_lesson();
        self.has_many_vhosts = document.vhosts.len() > 1;
        self.focus = cx.player.diagram().focus().cloned();
        self.focus.take_if(|node| self.is_lesson || cx.vhost().spelling_of(node).is_none());
        let narrows = self.is_narrowed();
        let choices = Choices {
            shown: if self.is_lesson { document.main_vhost() } else { cx.workspace.shown() },
            scope: self.scope,
            message: message.as_deref(),
            focusing: self.focus.as_ref().map(|node| Focusing { node, narrows }),
            site: is_embed.then(|| cx.player.embed().site()),
            styling: self.styling.clone(),
        };
        let inputs = vec![definitions::write(document).to_string(), choices.to_json()];
        self.jobs += 1;
        self.outcome = None;
        self.link = None;
        let job = Job { task: Task::Share, inputs };
        out.effect(Effect::RunJob { ticket: self.ticket(), job });
    }

    /// That of the last job.
    pub fn ticket(&self) -> u32 {
        Asker::Sharing.ticket(self.jobs)
    }

    pub fn take_answer(&mut self, answer: Result<String, String>, out: &mut Out) {
        match answer.and_then(|json| Shared::from_json(&json).map_err(|cause| cause.to_string())) {
            Ok(shared) => {
                out.effect(Effect::MakeLink {
                    document: shared.json.clone(),
                    message: shared.message.clone(),
                    focus: shared.focus.clone(),
                });
                self.shared = shared;
                self.outcome = Some(Ok(()));
            }
            Err(cause) => {
                let text = wording::not_shared(&cause);
                out.announce(&text);
                self.outcome = Some(Err(text));
            }
        }
    }

    /// A link that comes while a job runs was made of an earlier answer.
    pub fn take_link(&mut self, link: Result<String, String>) {
        if self.is_ready() {
            self.link = Some(link);
        }
    }

    fn is_ready(&self) -> bool {
        matches!(self.outcome, Some(Ok(())))
    }

    fn is_narrowed(&self) -> bool {
        self.focus.is_some() && !self.includes_hidden
    }

    /// The file stands in for the link, so it holds no more than the link would.
    pub fn save_excerpt(&self, cx: Context, out: &mut Out) {
        if self.is_ready() {
            let text = pretty(Value::from_typed(&self.shared.json));
            super::save_file(export::Content::Excerpt(&self.shared.lacks), text, cx, out);
        }
    }

    pub fn link_sections(&self, cx: Context) -> Vec<Section<Msg>> {
        if let Some(Err(text)) = &self.outcome {
            return self.failure(text);
        }
        let label = "Publish my message on arrival";
        let publishes = Field::new("publishes", label, Control::Toggle, self.publishes, |value| {
            DialogMsg::SetPublishes(value.flag()).into()
        });
        let help = format!("The one in the publish bar: {}.", cx.player.why().in_brief().1);
        let mut rows = vec![publishes.help(help).into()];
        rows.extend(self.link_rows(cx.player.embed().site()));
        let mut sections = self.contents();
        sections.push(Section::plain(rows));
        sections
    }

    pub fn embed_sections(&self) -> Vec<Section<Msg>> {
        if let Some(Err(text)) = &self.outcome {
            return self.failure(text);
        }
        let Shared { html, markdown, no_snippets, iframe, warning_of_site, hosting, .. } =
            &self.shared;
        let mut sections = self.contents();
        if no_snippets.is_empty() {
            sections.push(self.preview());
            sections.push(copyable(
                "For any page",
                "HTML snippet",
                self.is_ready().then_some(html),
            ));
            let markdown = self.is_ready().then_some(markdown);
            sections.push(copyable("For a docs site", "Markdown block", markdown));
        } else {
            sections.push(note(no_snippets.clone()));
        }
        let title = "For a site that allows no scripts";
        sections.push(match &self.link {
            Some(Ok(fragment)) => copyable(title, "iframe", Some(&fill_iframe(iframe, fragment))),
            Some(Err(cause)) => note(format!("There can be no iframe. {cause}")),
            None => copyable(title, "iframe", None),
        });
        let mut rows = Vec::new();
        if !warning_of_site.is_empty() {
            rows.push(Row::toned(Tone::Warning, warning_of_site));
        }
        for paragraph in hosting.split('\n') {
            rows.push(Row::note(paragraph));
        }
        sections.push(Section::open("What the host must serve", rows));
        sections
    }

    /// The snippet at work in a page, under the choices that change it.
    fn preview(&self) -> Section<Msg> {
        let mut heights = vec![(String::new(), "Automatic".to_string())];
        for step in 6..=16 {
            heights.push(((step * 50).to_string(), format!("{} px", step * 50)));
        }
        let themes = [("", "As the page"), ("light", "Light"), ("dark", "Dark")];
        let themes = Vec::from(themes.map(|(value, label)| (value.into(), label.into())));
        let mut rows = Vec::new();
        for (id, label, control) in [
            ("theme", "Theme", Control::Choice(themes)),
            ("height", "Height", Control::Choice(heights)),
            ("autoplay", "Autoplay", Control::Toggle),
        ] {
            let styling = self.styling.clone();
            let value = styling.0.get(id).cloned().unwrap_or(Value::Null);
            let field = Field::new(id, label, control, value, move |value| {
                let mut styling = styling.clone();
                styling.0.insert(id, value.clone());
                DialogMsg::SetStyling(styling).into()
            });
            rows.push(field.into());
        }
        let switch = |label: &str, is_phone| Button {
            look: Look::Switch(is_phone == self.previews_phone),
            ..Button::new(label, DialogMsg::SetPreviewsPhone(is_phone))
        };
        rows.push(Row::Buttons(vec![switch("Column", false), switch("Phone", true)]));
        let width = if self.previews_phone { "390" } else { "720" };
        rows.push(Content::Page(self.shared.preview.clone(), width).into());
        Section::open("Preview", rows)
    }

    /// No button here saves a file, since that would pass for one without credentials.
    fn failure(&self, text: &str) -> Vec<Section<Msg>> {
        vec![Section::plain(vec![
            Row::toned(Tone::Bad, text),
            Row::note(wording::save_instead(Action::Download.label())),
            Row::button("Try again", DialogMsg::SetScope(self.scope)),
        ])]
    }

    /// Says what is shared and what is not, with the choice of vhosts if there is one.
    fn contents(&self) -> Vec<Section<Msg>> {
        let Shared { holds, other_vhosts, warning, credentials, .. } = &self.shared;
        let holds = if holds.is_empty() { wording::PREPARING } else { holds };
        let mut rows = vec![Content::Text(holds.into()).into()];
        if self.is_lesson {
            rows.push(Row::note(wording::LESSON_AS_WRITTEN));
        }
        if let Some(node) = &self.focus {
            let (label, narrows) = ("Only what is in focus", self.is_narrowed());
            let only = Field::new("only-focus", label, Control::Toggle, narrows, |value| {
                DialogMsg::SetIncludesHidden(!value.flag()).into()
            });
            rows.push(only.help(wording::focus(node, narrows)).into());
        }
        if !self.is_narrowed() && self.has_many_vhosts {
            let is_all = self.scope == Scope::All;
            let all =
                Field::new("all-vhosts", "Include all vhosts", Control::Toggle, is_all, |value| {
                    DialogMsg::SetScope(if value.flag() { Scope::All } else { Scope::Shown }).into()
                });
            rows.push(all.help(if other_vhosts.is_empty() { "…" } else { other_vhosts }).into());
        }
        if !warning.is_empty() {
            rows.push(Row::toned(Tone::Warning, warning));
        }
        let list = Content::Facts(credentials.clone());
        match credentials.len() {
            0 => vec![Section::plain(rows)],
            1..=CREDENTIALS_IN_SIGHT => vec![Section::plain(rows).with(list.into())],
            _ => vec![Section::plain(rows), Section::folded("What is left out", vec![list.into()])],
        }
    }

    fn link_rows(&self, site: &str) -> Vec<Row<Msg>> {
        let label = Action::Download.label();
        let save = if self.is_ready() {
            Button::new(label, DialogMsg::SaveExcerpt)
        } else {
            waiting(label)
        };
        let link = match &self.link {
            Some(Err(cause)) => {
                let refusal = Row::toned(Tone::Bad, format!("{cause} Send the file instead."));
                return vec![refusal, Row::Buttons(vec![save])];
            }
            Some(Ok(fragment)) => format!("{site}#{fragment}"),
            None => wording::EXPORTING.into(),
        };
        let length = link.len();
        let about = if length > CHAT_LIMIT {
            let warning = format!(
                "At {length} characters, chat tools may cut this link off. The file is safer."
            );
            Row::toned(Tone::Warning, warning)
        } else {
            Row::note("The diagram is in the link itself, after the #, so no server sees it.")
        };
        let shown = preview("link", &link);
        let label = "Copy the link";
        let copy = if self.link.is_some() {
            asking(label, Effect::Copy(link)).primary()
        } else {
            waiting(label)
        };
        vec![shown, about, Row::Buttons(vec![copy, save])]
    }
}

/// With no text yet, it takes the same room.
fn copyable(title: &str, label: &'static str, text: Option<&String>) -> Section<Msg> {
    let shown = preview(label, text.map_or(wording::EXPORTING, String::as_str));
    let label = format!("Copy the {label}");
    let copy = match text {
        Some(text) => asking(&label, Effect::Copy(text.clone())),
        None => waiting(&label),
    };
    Section::open(title, vec![shown, Row::Buttons(vec![copy])])
}

fn waiting(label: &str) -> Button<Msg> {
    Button { look: Look::Waiting, ..Button::new(label, Msg::All(Vec::new())) }
}

fn note(text: String) -> Section<Msg> {
    Section::plain(vec![Row::note(text)])
}
