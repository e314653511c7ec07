//! A group with its members, and the field that moves nodes between groups.

use super::{Inspector, LISTED, binding_list};
use crate::document::{Colour, Group};
use crate::editor::canvas::Selection;
use crate::editor::problems::ProblemsPanel;
use crate::editor::{Action, Context, Edit, InspectorMsg, Msg};
use crate::form::{Button, Control, Field, Row, Section};
use crate::player::DiagramMsg;
use crate::scene::{Item, Node};
use crate::topology::{Kind, Name, NodeId, Value, plural};

/// `shown` has the members that the scene has.
pub(super) fn sections(
    node: &Node,
    shown: &Group,
    inspector: &Inspector,
    problems: &ProblemsPanel,
    cx: Context,
) -> Vec<Section<Msg>> {
    let own = cx.vhost().group(&shown.name);
    let group = own.map_or(shown, |group| group).clone();
    let colours = Control::one_of(&Colour::ALL.map(Colour::as_str));
    let colour = Field::new("colour", "Colour", colours, shown.colour.as_str(), move |value| {
        let colour = Colour::named(value.text()).unwrap_or_default();
        Edit::PutGroup(Group { colour, ..group.clone() }).into()
    });
    let toggle = if shown.is_closed { "Open the group" } else { "Close the group" };
    let buttons =
        vec![Button::new(toggle, Action::ToggleGroup), Button::new("Add a note", Action::AddNote)];
    let mut rows = vec![super::node::name_field(&node.id), colour.into(), Row::Buttons(buttons)];
    if own.is_none() {
        rows.push(Row::note(
            "Proposed from the names. Change one group, and the diagram keeps them all.",
        ));
    }

    let listed = shown.members.len().min(LISTED * (1 + inspector.pages));
    let mut links = Vec::new();
    for member in &shown.members[..listed] {
        links.push(binding_list::link(line(member, problems, cx), Item::Node(member.clone())));
    }
    let mut members = Section::open(&*node.caption, vec![Row::Links(links)]);
    if listed < shown.members.len() {
        let label = format!("Show more ({} left)", shown.members.len() - listed);
        members.rows.push(Row::button(label, InspectorMsg::ShowMore));
    }
    vec![Section::open("Group", rows), members]
}

/// "queue audit, 2 messages, 1 problem".
fn line(member: &NodeId, problems: &ProblemsPanel, cx: Context) -> String {
    let mut line = format!("{} {}", member.kind.noun(), member.title());
    let ready = match member.kind {
        Kind::Queue => cx.playback().shown().ready(&member.name),
        _ => 0,
    };
    let findings = problems.badge_of_all(std::slice::from_ref(member)).map_or(0, |badge| badge.1);
    for (count, noun) in [(ready, "message"), (findings, "problem")] {
        if count > 0 {
            line += ", ";
            line += &plural(count, noun);
        }
    }
    line
}

/// Moves the selected nodes into a group, or out of theirs. `None` with no group to choose.
pub(super) fn membership_field(selection: &Selection, cx: Context) -> Option<Row<Msg>> {
    /// No group has a line break in its name.
    const SEVERAL: &str = "\n";
    /// A longer menu is slow to draw and to look through, so the name is typed instead.
    const MOST_LISTED: usize = 200;
    let scene = cx.scene();
    let is_listed = scene.groups.len() <= MOST_LISTED;
    let nodes = selection.groupable_nodes(scene);
    let first = nodes.first().filter(|_| !scene.groups.is_empty())?.clone();
    let mut choices = vec![(String::new(), "None".to_string())];
    let mut chosen = "";
    for group in &scene.groups {
        if is_listed {
            choices.push((group.name.to_string(), group.name.to_string()));
        }
        match group.members.iter().filter(|member| nodes.contains(*member)).count() {
            0 => {}
            count if count == nodes.len() => chosen = &group.name,
            _ => chosen = SEVERAL,
        }
    }
    if chosen == SEVERAL {
        choices.insert(0, (SEVERAL.into(), "Several".into()));
    }
    let (control, chosen) = match chosen {
        _ if is_listed => (Control::Choice(choices), chosen),
        SEVERAL => (Control::Text("Several"), ""),
        _ => (Control::Text("None"), chosen),
    };
    let selected: Vec<Item> = selection.items().iter().cloned().collect();
    let regroup = move |value: &Value| {
        if value.text() == SEVERAL {
            return Msg::All(Vec::new());
        }
        // A closed group opens, so that what was moved stays in sight and selected.
        Msg::from(Edit::Regroup(nodes.clone(), value.filled().map(Name::from)))
            .then(DiagramMsg::Approach(Item::Node(first.clone())))
            .then(Msg::pick(selected.clone()))
    };
    Some(Field::new("group", "Group", control, chosen, regroup).into())
}
