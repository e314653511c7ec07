//! What the store holds under a diagram's key. `www/hoplab.js` reads it too, when the wasm fails.
//!
//! Format 2 is one JSON object, so a diagram and its draft are replaced together or not at all.
//! Format 1 was the document alone. It is read as it is, and replaced by the next save.

use super::{Draft, FieldDraft, OpenError, Store, Work};
use crate::export::SourceFile;
use crate::formats;
use crate::formats::fields::{Fields, Object, parse_json};
use crate::topology::Value;
use std::rc::Rc;

const FORMAT: i64 = 2;
/// No document starts like this.
const START: &str = "{\"stored\":";

/// Where the document's text is.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Body {
    Inline(String),
    /// Among the store's large texts, under this id.
    Large(String),
    /// It was deleted for good. The record stays a while, so that no other tab saves it again.
    #[default]
    Erased,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    pub body: Body,
    /// The document's name and what it holds, so that a list need read no document.
    pub summary: Option<(String, String)>,
    /// In milliseconds since 1970.
    pub changed: Option<u64>,
    pub deleted: Option<u64>,
    /// It was split off a diagram that another tab had changed or deleted.
    pub is_copy: bool,
    pub draft: Draft,
    pub source_file: Option<Rc<SourceFile>>,
}

impl Record {
    pub fn new(work: &Work, body: Body, now: u64) -> Record {
        Record {
            body,
            summary: Some((work.document.name().into(), work.document.inventory())),
            changed: Some(now),
            draft: work.draft.clone(),
            source_file: work.source_file.clone(),
            ..Record::default()
        }
    }

    /// Any other text counts as a document, so that it is kept whole even if it cannot be opened.
    pub fn read(text: &str) -> Record {
        let record = if text.starts_with(START) { read_fields(text) } else { None };
        record.unwrap_or_else(|| Record { body: Body::Inline(text.into()), ..Record::default() })
    }

    pub fn write(&self) -> String {
        let object = Object::default()
            .with("stored", FORMAT)
            .with_some("name", self.summary.as_ref().map(|(name, _)| &**name))
            .with_some("inventory", self.summary.as_ref().map(|(_, inventory)| &**inventory))
            .with_some("changed", self.changed.map(|time| time as i64))
            .with_some("deleted", self.deleted.map(|time| time as i64))
            .unless("copy", self.is_copy, false)
            .with_some("draft_text", self.draft.text.as_deref())
            .with_some("draft_field", self.draft.field.as_ref().map(write_field_draft))
            .with_some(
                "source_file",
                self.source_file.as_ref().map(|file| Value::Text(file.to_json())),
            );
        let object = match &self.body {
            Body::Inline(text) => object.with("document", &**text),
            Body::Large(id) => object.with("large", &**id),
            Body::Erased => object,
        };
        Value::from(object).to_string()
    }

    /// The document, as JSON.
    pub fn text(&self, store: &dyn Store) -> Result<String, OpenError> {
        match &self.body {
            Body::Inline(text) => Ok(text.clone()),
            Body::Large(id) => store.get_large(id).ok_or(OpenError::TextIsMissing),
            Body::Erased => Err(OpenError::Gone),
        }
    }

    pub fn work(&self, store: &dyn Store) -> Result<Work, OpenError> {
        let text = self.text(store)?;
        if text.starts_with(START) {
            return Err(OpenError::UnknownFormat);
        }
        Ok(Work {
            document: Rc::new(formats::read_document(&text).map_err(OpenError::Unreadable)?),
            draft: self.draft.clone(),
            source_file: self.source_file.clone(),
        })
    }

    pub fn large_id(&self) -> Option<&str> {
        match &self.body {
            Body::Large(id) => Some(id),
            Body::Inline(_) | Body::Erased => None,
        }
    }
}

fn read_fields(text: &str) -> Option<Record> {
    let mut fields = Fields::of(parse_json(text).ok()?).ok()?;
    if fields.integer("stored").ok()? != Some(FORMAT) {
        return None;
    }
    let body = match (fields.text("document").ok()?, fields.text("large").ok()?) {
        (Some(text), _) => Body::Inline(text),
        (None, Some(id)) => Body::Large(id),
        (None, None) => Body::Erased,
    };
    let source_file = fields.text("source_file").ok()?;
    Some(Record {
        body,
        summary: fields.text("name").ok()?.zip(fields.text("inventory").ok()?),
        changed: fields.integer("changed").ok()?,
        deleted: fields.integer("deleted").ok()?,
        is_copy: fields.flag("copy").ok()?,
        draft: Draft {
            text: fields.text("draft_text").ok()?.map(Rc::from),
            field: fields.take("draft_field").and_then(read_field_draft),
        },
        source_file: source_file.and_then(|json| SourceFile::from_json(&json)).map(Rc::new),
    })
}

fn write_field_draft(draft: &FieldDraft) -> Object {
    Object::default()
        .with("vhost", &*draft.vhost)
        .with("item", &*draft.item)
        .with("field", &*draft.field)
        .with("text", &*draft.text)
}

fn read_field_draft(value: Value) -> Option<FieldDraft> {
    let mut fields = Fields::of(value).ok()?;
    Some(FieldDraft {
        vhost: fields.text("vhost").ok()??,
        item: fields.text("item").ok()??,
        field: fields.text("field").ok()??,
        text: fields.text("text").ok()??,
    })
}
