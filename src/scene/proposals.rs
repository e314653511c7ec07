//! Proposes groups from the names of a large vhost's exchanges and queues.

use super::Scene;
use crate::document::{Group, Vhost};
use crate::topology::{Kind, Link, Map, NodeId, Set};

/// What ends the name of a queue that holds another's failures, in lower case.
const SIDE_QUEUES: [&str; 16] = [
    "retry",
    "retries",
    "wait",
    "delay",
    "delayed",
    "parking-lot",
    "parking",
    "parked",
    "dlq",
    "dead-letter",
    "deadletter",
    "dead",
    "error",
    "errors",
    "failed",
    "skipped",
];
const SEPARATORS: [char; 5] = ['.', '-', '_', ':', '/'];
/// Fewer nodes than this are no easier to read as a group of a shared prefix, but among many.
const LEAST: usize = 3;
const MANY: usize = 80;
/// A group with more than this is split by the next word of its names, if that gives few parts.
const MOST: usize = 40;

/// The nodes that have one name but for an ending such as `.retry`, by that name.
type Families = Map<String, Vec<NodeId>>;

impl Scene {
    /// Closed groups, of nodes that the user's own groups leave free.
    pub(super) fn propose_groups(&self, vhost: &Vhost) -> Vec<Group> {
        let grouped: Set<NodeId> =
            vhost.groups.iter().flat_map(|group| group.members.iter().cloned()).collect();
        // The user has had their say, and left the others out.
        if 2 * grouped.len() >= self.nodes.len() {
            return Vec::new();
        }
        let mut families = Families::default();
        for id in self.nodes.keys() {
            if id.as_destination().is_some() && !id.is_predeclared() && !grouped.contains(id) {
                families.entry(stem(&id.name).into()).or_default().push(id.clone());
            }
        }
        let mut groups = Vec::new();
        let mut pending = vec![(0, families)];
        while let Some((prefix, families)) = pending.pop() {
            split(families, prefix, &mut groups, &mut pending);
        }
        groups.retain(|group| vhost.groups.iter().all(|own| own.name != group.name));
        self.take_in_clients(&mut groups, &grouped);
        crate::topology::sort_by(&mut groups, |a, b| a.name.cmp(&b.name));
        groups
    }

    /// A consumer belongs with its queue.
    fn take_in_clients(&self, groups: &mut [Group], grouped: &Set<NodeId>) {
        let mut homes = Map::<NodeId, usize>::default();
        for (index, group) in groups.iter().enumerate() {
            homes.extend(group.members.iter().map(|id| (id.clone(), index)));
        }
        for edge in self.edges.keys().filter(|edge| edge.link == Link::Consume) {
            if let Some(&home) = homes.get(&edge.from)
                && edge.to.kind == Kind::Consumer
                && !grouped.contains(&edge.to)
            {
                groups[home].members.push(edge.to.clone());
            }
        }
    }
}

/// Groups families by the word that follows the `prefix` bytes that they share. A part that is
/// still too large is left `pending`.
fn split(
    families: Families,
    prefix: usize,
    groups: &mut Vec<Group>,
    pending: &mut Vec<(usize, Families)>,
) {
    let total = size(&families);
    let mut parts = Map::<String, Families>::default();
    for (stem, members) in families {
        let word = next_prefix(&stem, prefix).to_string();
        parts.entry(word).or_default().insert(stem, members);
    }
    for (word, part) in parts {
        let count = size(&part);
        let has_several = part.len() > 1 && (count >= LEAST || prefix == 0 && total > MANY);
        // A prefix that nearly all names have tells nothing about them.
        let is_too_common = prefix == 0 && 10 * count > 9 * total;
        if has_several && (is_too_common || count > MOST) && splits_well(&part, word.len()) {
            pending.push((word.len(), part));
        } else if has_several && !is_too_common {
            let name = format!("{}*", shared_prefix(&part, word.len()));
            groups.push(closed(&name, part.into_values().flatten().collect()));
        } else {
            for (stem, members) in part.into_iter().filter(|(_, members)| members.len() > 1) {
                groups.push(closed(&stem, members));
            }
        }
    }
}

fn closed(name: &str, members: Vec<NodeId>) -> Group {
    Group { name: name.into(), members, is_closed: true, ..Group::default() }
}

fn size(families: &Families) -> usize {
    families.values().map(Vec::len).sum()
}

/// Whether the next word gathers these names, and does not just tell them apart.
fn splits_well(families: &Families, prefix: usize) -> bool {
    let words: Set<&str> = families.keys().map(|stem| next_prefix(stem, prefix)).collect();
    words.len() * LEAST <= families.len() && words.iter().any(|word| word.len() > prefix)
}

/// The longest run of whole words that all these names start with.
fn shared_prefix(families: &Families, mut length: usize) -> &str {
    let first = families.keys().next().map_or("", String::as_str);
    loop {
        let longer = next_prefix(first, length);
        if longer.len() == length || !families.keys().all(|stem| stem.starts_with(longer)) {
            return &first[..length];
        }
        length = longer.len();
    }
}

/// A name up to and with the first separator after so many bytes, or else all of it.
fn next_prefix(name: &str, from: usize) -> &str {
    name[from..].find(SEPARATORS).map_or(name, |at| &name[..=from + at])
}

/// A name without the ending of a queue that holds its failures.
fn stem(name: &str) -> &str {
    let lower = name.to_ascii_lowercase();
    // As in `mail.retry.5000`.
    let unnumbered =
        lower.trim_end_matches(|it: char| it.is_ascii_digit() || SEPARATORS.contains(&it));
    for ending in SIDE_QUEUES {
        let rest = unnumbered.strip_suffix(ending).and_then(|it| it.strip_suffix(SEPARATORS));
        if let Some(rest) = rest.filter(|rest| !rest.is_empty()) {
            return &name[..rest.len()];
        }
    }
    name
}
