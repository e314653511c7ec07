//! Every change that can be made to a document, each checked as the broker would.

use super::history::Version;
use super::{EditError, RetryLoop, annotations, nodes};
use crate::broker::policy::check_policy;
use crate::broker::{ShortString, rules};
use crate::document::{Anchor, Client, Density, Document, Group, Mend, Note, Vhost};
use crate::scene::Item;
use crate::topology::{
    Binding, EdgeId, Exchange, ExchangeType, Message, Name, NodeId, Policy, Queue, Set,
};
use kurbo::{Point, Vec2};
use std::rc::Rc;

/// A change to the vhost on show or, where it says so, to the whole document.
#[derive(Clone, Debug)]
pub enum Edit {
    /// All of them, or none.
    All(Vec<Edit>),
    /// With the usual settings. The type counts only for an exchange.
    AddNode(NodeId, ExchangeType),
    Place(Vec<(NodeId, Point)>),
    /// Makes an automatic arrangement the document's own, with the groups that it proposed.
    Pin {
        density: Density,
        places: Vec<(NodeId, Point)>,
        groups: Vec<Group>,
    },
    /// Leaves the arrangement to Hoplab.
    Unpin,
    /// With the name as it was typed.
    Rename(NodeId, String),
    /// Replaces the one of that name.
    SetExchange(Exchange),
    /// Replaces the one of that name.
    SetQueue(Queue),
    /// Replaces the one of that name.
    SetClient(Client),
    /// Does nothing if it is there.
    AddBinding(Rc<Binding>),
    ReplaceBinding(Rc<Binding>, Binding),
    /// Makes a connection that is a setting of one of its ends.
    Link(EdgeId),
    /// In place of any of its name. Its members leave the groups that they were in.
    PutGroup(Group),
    /// Makes proposed groups the document's own.
    AdoptGroups(Vec<Group>),
    /// Whether the group of this name is closed as the diagram opens.
    SetClosed(Name, bool),
    /// Moves nodes into the group of this name, which may be new, or out of any.
    Regroup(Set<NodeId>, Option<Name>),
    /// In place of any of its name. With no text, it is removed.
    PutNote(Note),
    /// Gives an exchange or a queue a description or, with no text, none.
    Describe(NodeId, String),
    AddPolicy(Policy),
    ReplacePolicy(Rc<Policy>, Policy),
    RemovePolicy(Rc<Policy>),
    Remove(Set<Item>),
    /// With no offset, the copies get no positions.
    Duplicate(Set<NodeId>, Option<Vec2>),
    AddRetryLoop(RetryLoop),
    Mend(Rc<Mend>),
    /// Adds what this vhost has, in place of whatever has the same name.
    Merge(Rc<Vhost>),
    SetVhost(Rc<Vhost>),
    SetTopicExchange(Option<Name>),
    /// Of the document.
    SetTitle(String),
    /// With the position of the vhost to show.
    SetDocument(Rc<Document>, usize),
}

/// What an edit did that the rest of the editor has to follow.
#[derive(Debug, Default)]
pub struct Applied {
    /// Each item that is known by something else now, and what that is.
    pub replaced: Vec<(Item, Item)>,
    pub removed: Vec<NodeId>,
    pub is_pinned: bool,
    pub is_unpinned: bool,
    /// A description has changed, which no comparison of documents sees.
    pub is_described: bool,
}

impl Edit {
    /// Takes the positions out of it, for when they are not the document's.
    pub fn take_places(&mut self) -> Vec<(NodeId, Point)> {
        match self {
            Edit::All(edits) => edits.iter_mut().flat_map(Edit::take_places).collect(),
            Edit::Place(places) => std::mem::take(places),
            _ => Vec::new(),
        }
    }

    pub(super) fn apply(
        self,
        version: &mut Version,
        applied: &mut Applied,
    ) -> Result<(), EditError> {
        let leaves_comments_right =
            matches!(self, Edit::Place(_) | Edit::SetVhost(_) | Edit::SetDocument(..));
        let before = version.vhost().clone();
        self.change(version, applied)?;
        if !leaves_comments_right && !version.vhost().comments.is_empty() {
            version.vhost_mut().settle_comments(&before);
        }
        Ok(())
    }

    fn change(self, version: &mut Version, applied: &mut Applied) -> Result<(), EditError> {
        match self {
            Edit::All(edits) => {
                edits.into_iter().try_for_each(|edit| edit.change(version, applied))?
            }
            Edit::AddNode(id, kind) => nodes::add(version.vhost_mut(), &id, kind),
            Edit::Place(places) => {
                for (id, centre) in places {
                    version.vhost_mut().place(id, centre);
                }
            }
            Edit::Pin { density, places, groups } => {
                unpin(version.vhost_mut());
                version.vhost_mut().density = density;
                version.vhost_mut().put_groups(groups);
                Edit::Place(places).change(version, applied)?;
                applied.is_pinned = true;
            }
            Edit::Unpin => {
                unpin(version.vhost_mut());
                applied.is_unpinned = true;
            }
            Edit::Rename(id, typed) => {
                let renamed = nodes::rename(version.vhost_mut(), &id, &typed)?;
                let document = Rc::make_mut(&mut version.document);
                document.rename_in_steps(version.shown, &id, &renamed.name);
                applied.replaced.push((Item::Node(id), Item::Node(renamed)));
            }
            Edit::SetExchange(new) => set_exchange(version.vhost_mut(), new)?,
            Edit::SetQueue(new) => set_queue(version.vhost_mut(), new)?,
            Edit::SetClient(new) => set_client(version.vhost_mut(), new)?,
            Edit::AddBinding(binding) => {
                check_binding(version.vhost(), &binding)?;
                if !version.vhost().bindings.contains(&binding) {
                    version.vhost_mut().bindings.push(binding);
                }
            }
            Edit::ReplaceBinding(old, new) => {
                let new = replace_binding(version.vhost_mut(), &old, new)?;
                applied.replaced.push((Item::Binding(old), Item::Binding(Rc::new(new))));
            }
            Edit::Link(edge) => nodes::link(version.vhost_mut(), &edge),
            Edit::AdoptGroups(groups) => version.vhost_mut().put_groups(groups),
            Edit::PutGroup(group) => version.vhost_mut().put_group(group),
            Edit::SetClosed(name, is_closed) => {
                let groups = &mut version.vhost_mut().groups;
                groups.update_where(|it| it.name == name, |it| it.is_closed = is_closed);
            }
            Edit::Regroup(nodes, name) => {
                rules::check_length(ShortString::Name, name.as_deref().unwrap_or_default())?;
                annotations::regroup(version.vhost_mut(), nodes, name);
            }
            Edit::PutNote(note) => annotations::put_note(version.vhost_mut(), note),
            Edit::Describe(id, text) => {
                applied.is_described |= annotations::describe(version.vhost_mut(), &id, &text);
            }
            Edit::AddPolicy(policy) => {
                check_policy_name(version.vhost(), &policy)?;
                version.vhost_mut().policies.push(policy);
                version.vhost_mut().order_policies();
            }
            Edit::ReplacePolicy(old, new) => replace_policy(version.vhost_mut(), &old, new)?,
            Edit::RemovePolicy(old) => version.vhost_mut().policies.remove_where(|it| *it == *old),
            Edit::Remove(items) => applied.removed.extend(remove(version.vhost_mut(), &items)),
            Edit::Duplicate(originals, offset) => {
                let vhost = version.vhost_mut();
                let copies = vhost.duplicate(&originals, offset.unwrap_or_default());
                if offset.is_none() {
                    Rc::make_mut(&mut vhost.places).retain(|id, _| !copies.contains(id));
                }
            }
            Edit::AddRetryLoop(retry) => retry.add_to(version.vhost_mut())?,
            Edit::Mend(mend) => mend.apply(version.vhost_mut()),
            Edit::Merge(more) => version.vhost_mut().merge(&more),
            Edit::SetVhost(vhost) => *version.vhost_mut() = Rc::unwrap_or_clone(vhost),
            Edit::SetTopicExchange(name) => version.vhost_mut().stomp_topic_exchange = name,
            Edit::SetTitle(title) => {
                Rc::make_mut(&mut version.document).title = title.trim().into()
            }
            Edit::SetDocument(document, shown) => {
                version.document = document;
                version.shown = shown;
            }
        }
        Ok(())
    }
}

fn unpin(vhost: &mut Vhost) {
    vhost.places = Rc::default();
    vhost.density = Density::default();
}

fn set_exchange(vhost: &mut Vhost, new: Exchange) -> Result<(), EditError> {
    rules::check_exchange(&new, &vhost.config())?;
    vhost.exchanges.update_where(|old| old.name == new.name, |old| *old = new.clone());
    Ok(())
}

pub(super) fn set_queue(vhost: &mut Vhost, new: Queue) -> Result<(), EditError> {
    rules::check_queue(&new, &vhost.config())?;
    vhost.queues.update_where(|old| old.name == new.name, |old| *old = new.clone());
    Ok(())
}

fn set_client(vhost: &mut Vhost, new: Client) -> Result<(), EditError> {
    if let Some(producer) = new.producer() {
        producer.messages.iter().try_for_each(rules::check_message)?;
    }
    if let Some(key) = new.acts().and_then(|acts| acts.key.as_ref()) {
        rules::check_message(&Message::new("", key))?;
    }
    vhost.clients.update_where(
        |old| old.name == new.name && *old != new,
        |old| {
            *old = new.clone();
            old.forget_observation();
        },
    );
    Ok(())
}

fn check_binding(vhost: &Vhost, binding: &Binding) -> Result<(), EditError> {
    let source = vhost.any_exchange(&binding.source);
    Ok(rules::check_binding(binding, source.as_ref().map_or(&ExchangeType::Direct, |it| &it.kind))?)
}

fn replace_binding(
    vhost: &mut Vhost,
    old: &Binding,
    mut new: Binding,
) -> Result<Binding, EditError> {
    if new.key != old.key {
        new.lacks_key = false;
    }
    check_binding(vhost, &new)?;
    if new != *old && vhost.bindings.iter().any(|other| **other == new) {
        return Err(EditError::AlreadyBound);
    }
    vhost.bindings.update_where(|binding| binding == old, |binding| *binding = new.clone());
    Ok(new)
}

fn check_policy_name(vhost: &Vhost, policy: &Policy) -> Result<(), EditError> {
    let name = &policy.name;
    if name.trim().is_empty() {
        Err(EditError::PolicyNeedsName)
    } else if vhost.policies.iter().any(|other| other.id() == policy.id()) {
        Err(EditError::PolicyNameIsTaken(name.clone()))
    } else {
        Ok(())
    }
}

fn replace_policy(vhost: &mut Vhost, old: &Policy, new: Policy) -> Result<(), EditError> {
    if new.name != old.name {
        check_policy_name(vhost, &new)?;
    }
    // One that came in refused may take several changes to put right.
    if check_policy(old, &vhost.config()).is_ok() {
        check_policy(&new, &vhost.config())?;
    }
    vhost.policies.update_where(|policy| policy == old, |policy| *policy = new.clone());
    vhost.comments.reanchor(&|anchor| match anchor {
        Anchor::Policy(id) if *id == old.id() => Some(Anchor::Policy(new.id())),
        other => Some(other.clone()),
    });
    Ok(())
}

/// Gives the nodes among the items.
fn remove(vhost: &mut Vhost, items: &Set<Item>) -> Set<NodeId> {
    let nodes: Set<NodeId> = items.iter().filter_map(Item::node).cloned().collect();
    let binding = |item: &Item| if let Item::Binding(it) = item { Some(it.clone()) } else { None };
    let bindings: Set<Rc<Binding>> = items.iter().filter_map(binding).collect();
    vhost.bindings.remove_where(|binding| bindings.contains(binding));
    if items.iter().any(|item| matches!(item, Item::Edge(_))) {
        vhost.remove_edges(&|edge| items.contains(&Item::Edge(edge.clone())));
    }
    if !nodes.is_empty() {
        vhost.remove_nodes(&nodes);
    }
    nodes
}
