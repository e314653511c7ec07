//! What the user is told of the things that a link or a file holds and lacks.

use super::{Credential, Download, Excerpt, Lack, Owner, SourceFile};
use crate::topology::{Name, NodeId, listed};

/// Said of a file or a link that is made while a lesson is played.
pub const LESSON_AS_WRITTEN: &str =
    "This holds the lesson as it was written, without the changes made while playing it.";

/// Stands in for an export that is on its way.
pub const EXPORTING: &str = "Writing it…";

/// Stands in for an export that failed.
pub fn not_exported(cause: &str) -> String {
    format!("It could not be written: {}.", cause.trim_end_matches('.'))
}

/// Stands in for the cautions on an export while they are on their way.
pub const JUDGING: &str = "Checking whether a broker would import it…";

/// Stands in for cautions that could not be had.
pub fn not_judged(cause: &str) -> String {
    format!("It was not judged, so it may not import: {}.", cause.trim_end_matches('.'))
}

/// Stands in for what a link holds, until that is known.
pub const PREPARING: &str = "Looking for credentials to leave out…";

/// Stands in for a link or a snippet whose job failed.
pub fn not_shared(cause: &str) -> String {
    let cause = cause.trim_end_matches('.');
    format!("Nothing can be shared, since the search for credentials did not run: {cause}.")
}

/// The way round that. `save` is the label of the action that saves a file.
pub fn save_instead(save: &str) -> String {
    format!(
        "File › {save} still works. That file holds every vhost and any credentials, so read it \
         before you send it."
    )
}

fn quoted(names: &[Name]) -> String {
    listed(&names.iter().map(|name| format!("“{name}”")).collect::<Vec<_>>())
}

/// What a link or an embed holds.
pub fn holds(excerpt: &Excerpt) -> String {
    let names = quoted(&excerpt.vhosts);
    let inventory = &excerpt.inventory;
    if excerpt.is_narrowed {
        format!("This holds only what the focus needs of the vhost {names}: {inventory}.")
    } else if excerpt.vhosts.len() > 1 {
        format!("This holds the vhosts {names}: {inventory}.")
    } else if excerpt.other_vhosts.is_empty() {
        format!("This holds the vhost {names}: {inventory}.")
    } else {
        format!("This holds only the vhost {names}: {inventory}.")
    }
}

/// What sharing only a focus means, or sharing more than that.
pub fn focus(node: &NodeId, narrows: bool) -> String {
    let (kind, name) = (node.kind.noun(), node.title());
    if narrows {
        format!("What is upstream and downstream of the {kind} “{name}”, and what bears on that.")
    } else {
        format!("It opens focused on the {kind} “{name}”, and readers can get at the rest.")
    }
}

/// What becomes of the vhosts that are not on show.
pub fn other_vhosts(excerpt: &Excerpt) -> String {
    if excerpt.other_vhosts.is_empty() {
        format!("It opens on {}, and readers can get at the others.", quoted(&excerpt.vhosts[..1]))
    } else {
        format!("Left out now: {}.", quoted(&excerpt.other_vhosts))
    }
}

/// Stands above the list of credentials.
pub fn credentials_left_out(count: usize) -> String {
    if count == 1 {
        "1 value looks like a credential, and is left out. A stand-in takes its place.".into()
    } else {
        format!(
            "{count} values look like credentials, and are left out. Stand-ins take their place."
        )
    }
}

/// The field, and where it is.
pub fn credential(Credential { field, owner }: &Credential) -> (String, String) {
    let place = match owner {
        Owner::Document => "The diagram".into(),
        Owner::Vhost(name) => format!("Vhost “{name}”"),
        Owner::Exchange(name) => format!("Exchange “{name}”"),
        Owner::Queue(name) => format!("Queue “{name}”"),
        Owner::Binding(from, to) => format!("Binding from “{from}” to “{to}”"),
        Owner::Policy(name) => format!("Policy “{name}”"),
        Owner::Client(name) => format!("Client “{name}”"),
        Owner::Group(name) => format!("Group “{name}”"),
        Owner::Note => "A note".into(),
        Owner::Comment => "A comment".into(),
        Owner::Step => "A step of the lesson".into(),
        Owner::Message(key) => format!("Message with the key “{key}”"),
    };
    (field.clone(), place)
}

/// Said once a file that lacks something is saved.
pub fn saved_in_part(Download { name, lacks }: &Download, source: &SourceFile) -> String {
    format!("Saved as {name}. It lacks part of {}: {}.", source.name, parts(lacks))
}

/// Said before an export is downloaded. `None` if it lacks nothing.
pub fn exported_in_part(
    Download { name, lacks }: &Download,
    source: &SourceFile,
) -> Option<String> {
    if lacks.is_empty() {
        return None;
    }
    Some(format!("The download, {name}, lacks part of {}: {}.", source.name, parts(lacks)))
}

/// What an excerpt lacks of its document. Empty if it lacks nothing.
pub fn lacks_of(excerpt: &Excerpt) -> String {
    let lacks = [
        (!excerpt.other_vhosts.is_empty()).then(|| vhosts(&excerpt.other_vhosts)),
        excerpt.is_narrowed.then(|| "what is outside the focus".into()),
        (!excerpt.credentials.is_empty()).then(|| "credentials".into()),
    ];
    lacks.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn vhosts(names: &[Name]) -> String {
    format!("the vhost{} {}", if names.len() == 1 { "" } else { "s" }, quoted(names))
}

fn parts(lacks: &[Lack]) -> String {
    let part = |lack: &Lack| match lack {
        Lack::Unread(text) | Lack::Unshared(text) => text.clone(),
        Lack::Vhosts(names) => vhosts(names),
        Lack::Clients => "clients".into(),
        Lack::Messages => "messages".into(),
        Lack::Expectations => "expectations".into(),
        Lack::Annotations => "groups and notes".into(),
        Lack::Comments => "comments".into(),
        Lack::Steps => "lesson steps".into(),
        Lack::Positions => "positions".into(),
    };
    lacks.iter().map(part).collect::<Vec<_>>().join(", ")
}
