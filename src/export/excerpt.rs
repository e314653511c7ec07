//! The part of a document that a link, an embed or an iframe holds.

use super::credentials::Redactor;
use super::narrowed;
use crate::document::Document;
use crate::formats::definitions;
use crate::formats::fields::Object;
use crate::topology::{Message, Name, NodeId, Set, Value};

/// Which vhosts to share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// The one on show.
    #[default]
    Shown,
    /// Every one, with the one on show first.
    All,
}

/// The focus that an excerpt opens with.
#[derive(Clone, Copy, Debug)]
pub struct Focusing<'a> {
    /// One of the vhost on show.
    pub node: &'a NodeId,
    /// The excerpt holds only what the focus needs, whatever its scope.
    pub narrows: bool,
}

/// What others are given of a document. It holds nothing that looks like a credential.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    /// The document, as JSON. The vhost on show is its first.
    pub json: String,
    /// The message to publish on arrival, as JSON, or else empty.
    pub message: String,
    /// The node that it opens focused on, as `Vhost::node_named` takes it.
    pub focus: Option<String>,
    /// It holds only what that focus needs.
    pub is_narrowed: bool,
    /// The vhosts that it holds.
    pub vhosts: Vec<Name>,
    /// How many exchanges, queues and so on they have.
    pub inventory: String,
    /// The vhosts that it does not hold.
    pub other_vhosts: Vec<Name>,
    /// The credentials that it does not hold.
    pub credentials: Vec<Credential>,
}

/// Where a credential was. It says nothing of the value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Credential {
    /// The argument, header, property or other field.
    pub field: String,
    /// What has that field.
    pub owner: Owner,
}

/// A part of a document, by its name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    /// The document itself, as for its title.
    Document,
    /// A vhost.
    Vhost(String),
    /// An exchange.
    Exchange(String),
    /// A queue.
    Queue(String),
    /// A binding, by its source and its destination.
    Binding(String, String),
    /// A policy.
    Policy(String),
    /// A producer, a consumer or a STOMP client.
    Client(String),
    /// A message, by its routing key.
    Message(String),
    /// A group.
    Group(String),
    /// A note.
    Note,
    /// A comment.
    Comment,
    /// A step of a lesson.
    Step,
}

impl Excerpt {
    /// `shown` is the position of the vhost on show, and `message` is one to publish on arrival.
    pub fn of(document: &Document, shown: usize, scope: Scope, message: Option<&Message>) -> Self {
        Excerpt::focused(document, shown, scope, message, None)
    }

    /// As [`Excerpt::of`], with the focus that its sender has, if any.
    pub fn focused(
        document: &Document,
        shown: usize,
        scope: Scope,
        message: Option<&Message>,
        focusing: Option<Focusing>,
    ) -> Self {
        let vhost = &document.vhosts[shown];
        let narrowing = focusing.filter(|focusing| focusing.narrows);
        let mut others = Vec::new();
        let mut part = document.clone();
        if scope == Scope::Shown || narrowing.is_some() {
            part = match narrowing {
                Some(Focusing { node, .. }) => {
                    narrowed(document, vhost, std::slice::from_ref(node), message)
                }
                None => document.only(vhost),
            };
            others.clone_from(&document.vhosts);
            others.remove(shown);
        } else {
            // A lesson must open on the vhost that it plays on.
            let first = if document.steps.is_empty() { shown } else { document.main_vhost() };
            part.vhosts[..=first].rotate_right(1);
        }

        let mut json = definitions::write(&part);
        let mut draft = message.map_or(Value::Null, |it| Object::default().message(it).into());
        let mut search =
            Search { redactor: Redactor::new(&[&json, &draft]), found: Set::default() };
        search.sections(&mut json);
        search.entry("messages", &mut draft);

        // The dialog shows these names, and a snippet has the first in an attribute.
        let mut vhosts = Vec::new();
        for vhost in &part.vhosts {
            let mut name = vhost.name.to_string();
            search.redactor.redact_name(&mut name);
            vhosts.push(name.into());
        }
        let mut focus = focusing.and_then(|focusing| part.vhosts[0].spelling_of(focusing.node));
        // A name with a password in it is another name in the excerpt.
        focus.take_if(|name| search.redactor.redact_name(name));
        Excerpt {
            focus,
            is_narrowed: narrowing.is_some(),
            json: json.to_string(),
            message: if message.is_some() { draft.to_string() } else { String::new() },
            vhosts,
            inventory: part.inventory(),
            other_vhosts: others.iter().map(|vhost| vhost.name.clone()).collect(),
            credentials: search.found.into_iter().collect(),
        }
    }
}

/// Goes through the JSON and not the document, so that no field that is written can be missed.
struct Search {
    redactor: Redactor,
    found: Set<Credential>,
}

impl Search {
    fn sections(&mut self, json: &mut Value) {
        let Value::Nested(sections) = json else { return };
        for (section, content) in sections {
            match content {
                Value::Nested(_) if section == "hoplab" => self.sections(content),
                Value::List(entries) => {
                    for entry in entries {
                        self.entry(section, entry);
                    }
                }
                _ => self.entry(section, content),
            }
        }
    }

    fn entry(&mut self, section: &str, entry: &mut Value) {
        let mut fields = Vec::new();
        self.redactor.redact(section, entry, &mut fields);
        // A position only repeats the name of its node.
        if section.ends_with("positions") {
            return;
        }
        for field in fields {
            let is_comment = field == "above" || field == "beside";
            // The other fields of a comment only repeat those of its statement.
            if matches!(section, "comments" | "annotation_comments") && !is_comment {
                continue;
            }
            let field =
                if is_comment && section.ends_with("comments") { "text".into() } else { field };
            self.found.insert(Credential { field, owner: owner(section, entry) });
        }
    }
}

fn owner(section: &str, entry: &Value) -> Owner {
    let Value::Nested(fields) = entry else { return Owner::Document };
    let text = |wanted: &str| {
        let field = fields.iter().find(|(name, _)| name == wanted);
        field.and_then(|(_, value)| value.as_text()).unwrap_or_default().to_string()
    };
    match section {
        "vhosts" => Owner::Vhost(text("name")),
        "exchanges" => Owner::Exchange(text("name")),
        "queues" => Owner::Queue(text("name")),
        "bindings" => Owner::Binding(text("source"), text("destination")),
        "policies" | "parameters" => Owner::Policy(text("name")),
        "clients" => Owner::Client(text("name")),
        "messages" | "expectations" => Owner::Message(text("routing_key")),
        "groups" => Owner::Group(text("name")),
        "notes" => Owner::Note,
        "comments" | "top_comments" | "annotation_comments" => Owner::Comment,
        "lesson_steps" => Owner::Step,
        _ => Owner::Document,
    }
}
