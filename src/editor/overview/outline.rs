//! Every node, by its group, or what the filter finds. Only the first few are ever drawn.

use super::{Lengths, jump_to, more_link, wording};
use crate::document::Group;
use crate::editor::dialogs::find;
use crate::editor::problems::ProblemsPanel;
use crate::editor::{CanvasMsg, Context, Msg, OverviewList};
use crate::form::{Button, Look, Row, Section};
use crate::player::DiagramMsg;
use crate::scene::{Item, Scene, binding_text};
use crate::topology::{Kind, NodeId, Set, sort_by};
use std::cmp::Ordering;
use std::rc::Rc;

/// A group, and its members in the order of the outline.
struct Branch {
    id: NodeId,
    members: Vec<NodeId>,
}

/// See the module.
pub(super) struct Outline {
    branches: Vec<Branch>,
    /// What is in no group, or else what the filter finds.
    items: Vec<Item>,
    is_filtered: bool,
    /// The nodes of the scene that it was made from.
    drawn: Vec<NodeId>,
    /// That scene's groups.
    groups: Vec<Rc<Group>>,
}

impl Outline {
    pub fn of(filter: &str, cx: Context) -> Outline {
        let scene = cx.scene();
        let is_filtered = !filter.trim().is_empty();
        let (branches, items) =
            if is_filtered { (Vec::new(), find(filter, cx)) } else { by_group(scene) };
        let drawn = scene.nodes.keys().cloned().collect();
        Outline { branches, items, is_filtered, drawn, groups: scene.groups.clone() }
    }

    /// Whether it holds for this scene too, as it does after a move.
    pub fn is_of(&self, scene: &Scene) -> bool {
        self.groups == scene.groups && self.drawn.iter().eq(scene.nodes.keys())
    }

    pub fn section(
        &self,
        lengths: &Lengths,
        cx: Context,
        problems: &ProblemsPanel,
    ) -> Section<Msg> {
        let room = lengths.of(&OverviewList::Outline);
        let mut links = Vec::new();
        for branch in self.branches.iter().take(room) {
            links.extend(branch.links(lengths, cx, problems));
        }
        for item in self.items.iter().take(room.saturating_sub(self.branches.len())) {
            links.push(item_link(item, cx, problems));
        }
        let total = self.branches.len() + self.items.len();
        if total > room {
            links.push(more_link(wording::more(total - room), OverviewList::Outline));
        }
        if self.is_filtered {
            return Section::open(wording::matches(total), vec![Row::Links(links)]);
        }
        Section::open(wording::OUTLINE, vec![Row::Links(links)])
    }
}

impl Branch {
    /// It is open or closed as its group is on the canvas.
    fn links(&self, lengths: &Lengths, cx: Context, problems: &ProblemsPanel) -> Vec<Button<Msg>> {
        let is_open = cx.scene().nodes.get(&self.id).is_some_and(|node| node.is_heading());
        let has_problem = self.members.iter().any(|member| problems.badge(member).is_some());
        let aside = self.members.len().to_string();
        let label = wording::marked(&self.id.name, has_problem);
        let head = Button::new(label, DiagramMsg::ToggleGroup(self.id.name.clone()));
        let mut links = vec![Button { look: Look::Branch(is_open), ..head.aside(aside) }];
        if !is_open {
            return links;
        }
        let list = OverviewList::Members(self.id.name.clone());
        let room = lengths.of(&list);
        for member in self.members.iter().take(room) {
            links.push(Button { look: Look::Leaf, ..node_link(member, cx, problems) });
        }
        if self.members.len() > room {
            let more = more_link(wording::more_of(self.members.len() - room, &self.id.name), list);
            links.push(more);
        }
        links
    }
}

/// The groups, and the nodes that are in none.
fn by_group(scene: &Scene) -> (Vec<Branch>, Vec<Item>) {
    let mut branches = Vec::new();
    let mut grouped = Set::<NodeId>::default();
    for group in &scene.groups {
        grouped.extend(group.members.iter().cloned());
        branches.push(Branch { id: group.id(), members: in_order(group.members.clone()) });
    }
    sort_by(&mut branches, |a, b| by_name(&a.id, &b.id));
    let is_loose = |node: &&NodeId| !node.kind.is_annotation() && !grouped.contains(*node);
    let mut loose = in_order(scene.all_nodes().filter(is_loose).cloned().collect());
    // What a focus hides comes last.
    loose.extend(in_order(scene.hidden.iter().filter(is_loose).cloned().collect()));
    (branches, loose.into_iter().map(Item::Node).collect())
}

/// From where messages start to where they end, and then by name.
fn in_order(mut nodes: Vec<NodeId>) -> Vec<NodeId> {
    sort_by(&mut nodes, |a, b| a.kind.cmp(&b.kind).then_with(|| by_name(a, b)));
    nodes
}

/// Capitals do not come first.
fn by_name(a: &NodeId, b: &NodeId) -> Ordering {
    let fold = |letter: u8| letter.to_ascii_lowercase();
    a.name.bytes().map(fold).cmp(b.name.bytes().map(fold))
}

fn item_link(item: &Item, cx: Context, problems: &ProblemsPanel) -> Button<Msg> {
    let go = CanvasMsg::GoTo(item.clone());
    match item {
        Item::Node(node) => node_link(node, cx, problems),
        Item::Binding(binding) => {
            let key = binding_text(binding, cx.scene().type_of(&binding.source));
            let ends = wording::between(&binding.source, binding.destination.name());
            Button { look: Look::Key, ..Button::new(key, go).aside(ends) }
        }
        Item::Edge(edge) => Button::new(wording::between(edge.from.title(), edge.to.title()), go),
    }
}

fn node_link(node: &NodeId, cx: Context, problems: &ProblemsPanel) -> Button<Msg> {
    let aside = match node.kind {
        Kind::Exchange => match cx.playback().broker().router().exchange(&node.name) {
            Some(exchange) => exchange.kind.as_str().into(),
            None => node.kind.noun().into(),
        },
        Kind::Queue => wording::queue(cx.playback().shown().ready(&node.name)),
        _ => node.kind.noun().into(),
    };
    let label = wording::marked(node.title(), problems.badge(node).is_some());
    Button::new(label, jump_to(node)).aside(aside)
}
