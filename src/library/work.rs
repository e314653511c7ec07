//! All that is saved of one diagram.

use crate::document::Document;
use crate::export::SourceFile;
use std::rc::Rc;

/// A document, with what was typed and has not entered it.
#[derive(Clone, Debug, Default)]
pub struct Work {
    pub document: Rc<Document>,
    pub draft: Draft,
    pub source_file: Option<Rc<SourceFile>>,
}

impl Work {
    /// Whether nothing has been edited or typed between the two. It compares no documents.
    pub fn is_same_as(&self, other: &Work) -> bool {
        Rc::ptr_eq(&self.document, &other.document) && self.draft == other.draft
    }

    /// Whether there is nothing in it to keep.
    pub fn is_blank(&self) -> bool {
        *self.document == Document::default() && self.draft == Draft::default()
    }
}

/// What was typed and is no part of the document yet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    /// What the Text tab holds, while it has an error or waits to be applied.
    pub text: Option<Rc<str>>,
    pub field: Option<FieldDraft>,
}

/// A field of the inspector that is half typed, or whose value was refused.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldDraft {
    pub vhost: String,
    /// The id of what was selected, or empty.
    pub item: String,
    /// The field's id.
    pub field: String,
    pub text: String,
}
