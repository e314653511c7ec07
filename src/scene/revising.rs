//! Makes a large scene follow an edit, without building it anew.
//!
//! The touched nodes and their neighbours are gathered and measured as a small scene of their own,
//! by the code that builds any other. The touched nodes and their edges then take the place of the
//! old ones. If that changes how a neighbour looks, it is touched too, and the step is repeated.

use super::chips::footnote_text;
use super::notes::description_id;
use super::plan::{are_alike, shown_groups};
use super::touched::{self, Touched, is_at};
use super::{Edge, Inputs, Plan, Role, Scene, contents};
use crate::document::Vhost;
use crate::topology::{Kind, Link, NodeId, Set};
use std::rc::Rc;

/// A vhost with fewer exchanges, queues and bindings is built anew in no time.
const LEAST_SIZE: usize = 200;
/// For an edit that touches more nodes, building anew is no slower.
const MOST_TOUCHED: usize = 1000;
/// Of more neighbours whose edges changed, each is drawn again without asking whether it must be.
const MOST_ASKED: usize = 8;

/// What of a node's edges decides how it looks, besides its own labels and chips.
#[derive(Clone, Copy, Default, PartialEq)]
struct Traffic {
    is_joined: bool,
    is_reached: bool,
    leads_on: bool,
    /// The dead-letter and alternate routes that end at it.
    routes: usize,
}

impl Scene {
    /// Follows an edit of `old`, which it shows, into the vhost of the inputs. Nothing else of the
    /// inputs may have changed but positions. False if the scene has to be built anew, and is
    /// until then of no use.
    pub fn revise(&mut self, old: &Vhost, inputs: Inputs) -> bool {
        self.try_revising(old, inputs).is_some() && !self.wants_arranging(inputs)
    }

    fn try_revising(&mut self, old: &Vhost, inputs: Inputs) -> Option<()> {
        let vhost = inputs.vhost;
        let size = vhost.exchanges.len() + vhost.queues.len() + vhost.bindings.len();
        let plan = inputs.plan.filter(|plan| plan.continues(&self.plan, inputs))?;
        if size < LEAST_SIZE || inputs.focus.is_some() || self.style.is_map {
            return None;
        }
        let mut touched = touched::by_edit(old, vhost)?;
        touched::add_moved(&self.unpinned_positions, inputs.unpinned_positions, &mut touched);
        touched.extend(self.dragged_nodes.iter().cloned());
        if !std::ptr::eq(&*old.exchanges, &*vhost.exchanges) {
            self.exchange_types = contents::exchange_types(vhost);
        }

        let mut former = Vec::new();
        let most = MOST_TOUCHED.min((self.nodes.len() + self.folded.len()) / 2);
        loop {
            self.add_companions(&mut touched, plan, vhost);
            if touched.iter().filter(|id| id.kind != Kind::Note).count() > most {
                return None;
            }
            let count = touched.len();
            let replaced = self.redraw(&mut touched, plan, inputs)?;
            former.extend(replaced.into_iter().filter(|edge| !edge.curve.parts.is_empty()));
            if touched.len() == count {
                break;
            }
        }
        self.plan = plan.with_arranged(&self.groups);
        self.place_again(&touched, inputs);
        self.lay_edges_at(&touched, former);
        Some(())
    }

    /// Adds what is only drawn together with these nodes: their whole groups, and their descriptions.
    fn add_companions(&self, touched: &mut Touched, plan: &Plan, vhost: &Vhost) {
        let count = touched.len();
        let groups = || vhost.groups.iter().chain(&plan.proposals);
        let mut whole = Set::<NodeId>::default();
        for group in groups().filter(|group| group.members.iter().any(|id| touched.contains(id))) {
            whole.insert(group.id());
        }
        let stand_ins = touched.iter().map(|id| self.stand_in(id));
        whole.extend(stand_ins.filter(|id| id.kind == Kind::Group).cloned());
        if !whole.is_empty() {
            // As they are, and as they were.
            for group in groups().chain(&self.groups).filter(|it| whole.contains(&it.id())) {
                touched.extend(group.members.iter().cloned());
            }
        }
        let described = touched.iter().filter(|id| id.as_destination().is_some());
        whole.extend(described.map(description_id).collect::<Vec<_>>());
        touched.extend(whole);
        // A node may be in a group of each kind, and is then drawn in the user's.
        if touched.len() > count && !vhost.groups.is_empty() && !plan.proposals.is_empty() {
            self.add_companions(touched, plan, vhost);
        }
    }

    /// Replaces the touched nodes and their edges with ones that are measured and not yet placed.
    /// Adds the neighbours that this has changed to `touched`, and gives the old edges.
    fn redraw(
        &mut self,
        touched: &mut Touched,
        plan: &Plan,
        inputs: Inputs,
    ) -> Option<Vec<Rc<Edge>>> {
        let old = self.edges_at(touched);
        let part = self.draw_part(touched, &old, plan, inputs)?;
        let new = part.edges_at(touched);

        let mut changed = Touched::default();
        let mut asked = Set::<NodeId>::default();
        for (edges, others) in [(&old, &part.edges), (&new, &self.edges)] {
            for edge in edges {
                // In a roomy scene, how a route looks depends on the others and on its length.
                if edge.id.link.is_dashed() && !self.style.is_compact() {
                    return None;
                }
                let is_same = others.get(&edge.id).is_some_and(|other| edge.looks_like(other));
                edge.name_neighbours(is_same, inputs.vhost, &mut changed, &mut asked);
            }
        }
        asked.retain(|id| !touched.contains(id));
        if asked.len() > MOST_ASKED {
            changed.extend(std::mem::take(&mut asked));
        }
        let before: Vec<Traffic> = asked.iter().map(|id| self.traffic(id)).collect();

        self.take_nodes(&part, touched, inputs)?;
        for edge in old.iter().filter(|edge| !part.edges.contains_key(&edge.id)) {
            self.edges.shift_remove(&edge.id);
        }
        for edge in new {
            // A neighbour's chip stays as it is: only that neighbour knows where there is room.
            if touched.contains(&edge.id.from) || !edge.id.link.is_dashed() {
                self.edges.insert(edge.id.clone(), edge);
            }
        }
        for (id, before) in asked.into_iter().zip(before) {
            if !self.follow_traffic(&id, before) {
                changed.insert(id);
            }
        }
        touched.extend(changed);
        Some(old)
    }

    fn edges_at(&self, touched: &Touched) -> Vec<Rc<Edge>> {
        let edges = self.edges.iter().filter(|(id, _)| is_at(id, touched));
        edges.map(|(_, edge)| edge.clone()).collect()
    }

    /// A measured scene of the touched nodes and their neighbours. `old` are the edges at them.
    fn draw_part(
        &self,
        touched: &Touched,
        old: &[Rc<Edge>],
        plan: &Plan,
        inputs: Inputs,
    ) -> Option<Scene> {
        let used = inputs.playback.shown().used_edges.iter().filter(|id| is_at(id, touched));
        let edges = old.iter().flat_map(|edge| edge.stands_for()).chain(used);
        let neighbours: Set<NodeId> =
            edges.flat_map(|id| [id.from.clone(), id.to.clone()]).collect();
        // Only the broker knows of a temporary queue, and an excerpt would leave it out.
        let mut known = touched.iter().chain(&neighbours).filter_map(|id| self.nodes.get(id));
        if known.any(|node| node.is_temporary) {
            return None;
        }
        let vhost = &touched::excerpt(inputs.vhost, touched, &neighbours);
        let inputs = Inputs { vhost, ..inputs };
        let mut part = contents::gather_excerpt(inputs);
        part.style = self.style;
        part.edges.retain(|id, _| is_at(id, touched));
        for id in part.nodes.keys().filter(|id| !touched.contains(*id)).cloned().collect::<Vec<_>>()
        {
            if let Some(kind) =
                self.exchange_types.get(&id.name).filter(|_| id.kind == Kind::Exchange)
            {
                part.exchange_types.insert(id.name.clone(), kind.clone());
            }
            let Some(node) = self.nodes.get(self.stand_in(&id)) else { continue };
            if node.id != id {
                part.folded.insert(id, node.id.clone());
            }
            part.nodes.insert(node.id.clone(), node.clone());
        }
        let mut proposed = Plan::default();
        proposed
            .proposals
            .extend(plan.proposals.iter().filter(|it| touched.contains(&it.id())).cloned());
        part.add_groups(shown_groups(&proposed, inputs));
        part.tie_notes(vhost);
        part.measure();
        Some(part)
    }

    /// Takes the touched nodes and groups from a part. `None` if the groups need another arrangement.
    fn take_nodes(&mut self, part: &Scene, touched: &Touched, inputs: Inputs) -> Option<()> {
        let is_authors = self.uses_places() && !inputs.vhost.places.is_empty();
        let mut groups = part.groups.iter();
        for old in self.groups.iter_mut().filter(|group| touched.contains(&group.id())) {
            let new = groups.next().filter(|new| new.name == old.name)?;
            let has_room =
                is_authors || are_alike(std::slice::from_ref(new), std::slice::from_ref(old));
            if !has_room || new.is_closed != old.is_closed {
                return None;
            }
            *old = new.clone();
        }
        for id in touched {
            match part.nodes.get(id) {
                Some(node) => self.nodes.insert(id.clone(), node.clone()),
                None => self.nodes.shift_remove(id),
            };
            match part.folded.get(id) {
                Some(group) => self.folded.insert(id.clone(), group.clone()),
                None => self.folded.swap_remove(id),
            };
        }
        self.absent.retain(|binding| !is_at(&(&**binding).into(), touched));
        self.absent.extend_from_slice(&part.absent);
        groups.next().is_none().then_some(())
    }

    fn traffic(&self, node: &NodeId) -> Traffic {
        let mut traffic = Traffic::default();
        for (id, edge) in &self.edges {
            let (leaves, arrives) = (id.from == *node, id.to == *node);
            traffic.is_joined |= leaves || arrives;
            if !id.link.is_dashed() {
                traffic.leads_on |= leaves;
                traffic.is_reached |= arrives;
            } else if arrives {
                traffic.routes += edge.stands_for().len();
            }
        }
        traffic
    }

    /// Corrects the count of routes under a neighbour. False if more of it has to change. This is
    /// what spares an exchange with thousands of edges from being drawn again with each of them.
    fn follow_traffic(&mut self, id: &NodeId, before: Traffic) -> bool {
        let now = self.traffic(id);
        let roughly = |traffic: Traffic| Traffic { routes: traffic.routes.min(2), ..traffic };
        let Some(node) = self.nodes.get_mut(id).filter(|_| roughly(now) == roughly(before)) else {
            return false;
        };
        for words in Rc::make_mut(node).words.iter_mut().filter(|it| it.role == Role::Footnote) {
            words.text = footnote_text(now.routes);
        }
        true
    }
}

impl Edge {
    /// Whether it takes the same room at its nodes as another version of it.
    fn looks_like(&self, other: &Edge) -> bool {
        let texts = self.labels.iter().map(|label| &label.text);
        self.bundled == other.bundled
            && (self.id.link.is_dashed() || texts.eq(other.labels.iter().map(|label| &label.text)))
    }

    /// Says which of its ends are `changed` by drawing it again, and which have to be `asked`.
    fn name_neighbours(
        &self,
        is_same: bool,
        vhost: &Vhost,
        changed: &mut Touched,
        asked: &mut Set<NodeId>,
    ) {
        for id in self.stands_for() {
            for end in [&id.from, &id.to] {
                // The edges of the default exchange are made by the settings of third nodes.
                let is_default = end.kind == Kind::Exchange && end.name.is_empty();
                let is_folded_ghost = || !self.bundled.is_empty() && !vhost.declares(end);
                if is_default
                    || end.kind.is_client()
                    || id.link == Link::Note
                    || !is_same && !changed.contains(end) && is_folded_ghost()
                {
                    changed.insert(end.clone());
                }
            }
        }
        if !is_same {
            // A chip is part of the node that it leaves, and a label of the node that it leads to.
            let (from, to) = (self.id.from.clone(), self.id.to.clone());
            let (owner, other) = if self.id.link.is_dashed() { (from, to) } else { (to, from) };
            changed.insert(owner);
            asked.insert(other);
        }
    }
}
