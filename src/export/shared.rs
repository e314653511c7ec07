//! What the Share and Embed dialogs ask the engine for, and its answer in finished sentences.

use super::{Excerpt, Focusing, Scope, Snippets, Styling, hosting, preview, snippets, wording};
use crate::document::Document;
use crate::formats::fields::{Fields, Object, list, parse_json};
use crate::formats::{ReadError, read_message};
use crate::topology::{Kind, Value};

/// Which part of a document to share, and how.
pub struct Choices<'a> {
    /// The position of the vhost on show.
    pub shown: usize,
    /// Which vhosts.
    pub scope: Scope,
    /// The message to publish on arrival, as JSON.
    pub message: Option<&'a str>,
    /// The sender's focus.
    pub focusing: Option<Focusing<'a>>,
    /// The address of the playground, if snippets are wanted.
    pub site: Option<&'a str>,
    /// What the snippets ask of the element.
    pub styling: Styling,
}

impl Choices<'_> {
    /// As [`Shared::make`] takes them.
    pub fn to_json(&self) -> String {
        let mut object = Object::default()
            .with("shown", self.shown as i64)
            .with("all", self.scope == Scope::All)
            .with_some("message", self.message)
            .with_some("site", self.site)
            .with("styling", &self.styling.0);
        if let Some(Focusing { node, narrows }) = self.focusing {
            object = object.with("kind", node.kind.as_str()).with("name", &*node.name);
            object = object.with("narrows", narrows);
        }
        Value::from(object).to_string()
    }
}

/// An [`Excerpt`], and all that is said of it. A text that does not apply is empty.
#[derive(Debug, Default, PartialEq)]
pub struct Shared {
    /// [`Excerpt::json`].
    pub json: String,
    /// [`Excerpt::message`].
    pub message: String,
    /// [`Excerpt::focus`].
    pub focus: String,
    /// What it holds.
    pub holds: String,
    /// What becomes of the vhosts that are not on show.
    pub other_vhosts: String,
    /// What it lacks of its document, as part of a sentence.
    pub lacks: String,
    /// That credentials are left out.
    pub warning: String,
    /// The field of each, and where it is.
    pub credentials: Vec<(String, String)>,
    /// [`Snippets::html`].
    pub html: String,
    /// [`Snippets::markdown`].
    pub markdown: String,
    /// Why there are no snippets.
    pub no_snippets: String,
    /// A page that shows the HTML snippet.
    pub preview: String,
    /// For [`fill_iframe`](super::fill_iframe).
    pub iframe: String,
    /// That readers cannot reach the playground.
    pub warning_of_site: String,
    /// What the snippets need of their host, one paragraph a line.
    pub hosting: String,
}

impl Shared {
    /// `choices` is what [`Choices::to_json`] wrote.
    pub fn make(document: &Document, choices: &str) -> Result<Shared, ReadError> {
        let mut choices = Fields::of(parse_json(choices)?)?;
        let shown = choices.within("shown", 0..=document.vhosts.len() as i64 - 1)?.unwrap_or(0);
        let scope = if choices.flag("all")? { Scope::All } else { Scope::Shown };
        let message = choices.text("message")?.as_deref().map(read_message).transpose()?;
        let (name, narrows) = (choices.name_or("name", "")?, choices.flag("narrows")?);
        let node = Kind::from_word(&choices.name_or("kind", "")?).map(|kind| kind.named(&name));
        let focusing = node.as_ref().map(|node| Focusing { node, narrows });
        let excerpt = Excerpt::focused(document, shown as usize, scope, message.as_ref(), focusing);

        let mut shared = Shared {
            holds: wording::holds(&excerpt),
            other_vhosts: wording::other_vhosts(&excerpt),
            lacks: wording::lacks_of(&excerpt),
            credentials: excerpt.credentials.iter().map(wording::credential).collect(),
            ..Shared::default()
        };
        if !excerpt.credentials.is_empty() {
            shared.warning = wording::credentials_left_out(excerpt.credentials.len());
        }
        if let Some(site) = choices.text("site")? {
            shared.add_embeds(&excerpt, &site, &Styling(choices.table("styling")?));
        }
        let Excerpt { json, message, focus, .. } = excerpt;
        Ok(Shared { json, message, focus: focus.unwrap_or_default(), ..shared })
    }

    fn add_embeds(&mut self, excerpt: &Excerpt, site: &str, styling: &Styling) {
        match Snippets::styled(excerpt, site, styling) {
            Ok(Snippets { html, markdown }) => {
                self.preview = preview::page(&html);
                (self.html, self.markdown) = (html, markdown);
            }
            Err(cause) => self.no_snippets = format!("There can be no snippet: {cause}."),
        }
        self.iframe = snippets::iframe(site, styling);
        self.warning_of_site = hosting::warning(site).unwrap_or_default();
        self.hosting = hosting::needs(site, styling, excerpt).join("\n");
    }

    /// The texts, in the order in which they travel.
    fn texts(&mut self) -> [&mut String; 14] {
        [
            &mut self.json,
            &mut self.message,
            &mut self.focus,
            &mut self.holds,
            &mut self.other_vhosts,
            &mut self.lacks,
            &mut self.warning,
            &mut self.html,
            &mut self.markdown,
            &mut self.no_snippets,
            &mut self.preview,
            &mut self.iframe,
            &mut self.warning_of_site,
            &mut self.hosting,
        ]
    }

    /// As it passes from one wasm to the other.
    pub fn into_json(mut self) -> String {
        let object = Object::default()
            .with("texts", list(self.texts().map(|text| text.as_str())))
            .with("fields", list(self.credentials.iter().map(|(field, _)| field.as_str())))
            .with("places", list(self.credentials.iter().map(|(_, place)| place.as_str())));
        Value::from(object).to_string()
    }

    /// The opposite of [`Shared::into_json`].
    pub fn from_json(json: &str) -> Result<Shared, ReadError> {
        let mut fields = Fields::of(parse_json(json)?)?;
        let mut shared = Shared::default();
        for (own, text) in shared.texts().into_iter().zip(fields.texts("texts")?) {
            *own = text;
        }
        for credential in fields.texts("fields")?.into_iter().zip(fields.texts("places")?) {
            shared.credentials.push(credential);
        }
        Ok(shared)
    }
}
