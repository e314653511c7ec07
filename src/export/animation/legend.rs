//! The list under the picture, which says in words where each message goes.
//!
//! Of a message it gives only what routes it: the key, and the headers that a drawn binding names.

use super::casting::Cast;
use super::trip::{Meaning, Sight, Trip};
use crate::scene::Scene;
use crate::topology::{Kind, Map, Message, Name, NodeId, Set, plural};

/// More nodes than this in a row become a count.
const MAX_NAMES: usize = 5;
/// Beyond this many lines for one message, only its first queues are named.
const MAX_LINES: usize = 3;

pub struct Row {
    /// The message.
    pub label: String,
    /// What becomes of it, in lines.
    pub outcome: Vec<String>,
}

pub fn rows(cast: &Cast, scene: &Scene) -> Vec<Row> {
    let row =
        |trip: &Trip| Row { label: label(&trip.message, scene), outcome: outcome(trip, scene) };
    cast.trips.iter().map(row).collect()
}

/// What stands under the rows, if they are not simply the author's messages.
pub fn footnote(cast: &Cast) -> Option<String> {
    if cast.trips.is_empty() {
        Some("No message goes anywhere in this picture.".into())
    } else if cast.are_samples {
        Some("Samples, made from the bindings.".into())
    } else {
        (cast.left_out > 0)
            .then(|| format!("Not shown: {}.", plural(cast.left_out, "more message")))
    }
}

pub fn key_text(key: &Name) -> String {
    if key.is_empty() { "(empty key)".into() } else { key.replace('\n', "␊") }
}

/// A header's value may be a secret, unless a binding in the picture spells it out.
fn label(message: &Message, scene: &Scene) -> String {
    let edges = || scene.edges.values().filter(|edge| edge.bundled.is_empty());
    let mut parts = Vec::new();
    for (name, value) in message.headers.iter() {
        let bindings = edges().flat_map(|edge| &edge.bindings);
        let reading = bindings.filter(|it| !scene.type_of(&it.source).compares_keys());
        let wanted: Vec<_> = reading.filter_map(|it| it.arguments.get(name)).collect();
        if wanted.contains(&value) {
            parts.push(format!("{name}={}", value.to_typed()));
        } else if !wanted.is_empty() {
            parts.push(format!("{name}=…"));
        }
    }
    if parts.is_empty() || !message.routing_key.is_empty() {
        parts.insert(0, key_text(&message.routing_key));
    }
    parts.join(" ").replace('\n', "␊")
}

/// What follows from one of a message's first queues. Nodes of one kind in a row make a stage.
#[derive(Default)]
struct Branch {
    /// Each has the kind of its nodes, or none if it has marks.
    stages: Vec<(Option<Kind>, Vec<String>)>,
    told: Set<(Option<Kind>, String)>,
}

impl Branch {
    fn add(&mut self, kind: Option<Kind>, text: &str) {
        let text = text.replace('\n', " ");
        if !self.told.insert((kind, text.clone())) {
            return;
        }
        match self.stages.last_mut() {
            Some((last, texts)) if *last == kind => texts.push(text),
            _ => self.stages.push((kind, vec![text])),
        }
    }

    /// Such as "→ work → worker ✕ rejected → retry, audit".
    fn line(&self) -> String {
        let stage = |(kind, texts): &(Option<Kind>, Vec<String>)| match kind {
            None => texts.join(" "),
            Some(_) if texts.len() <= MAX_NAMES => format!("→ {}", texts.join(", ")),
            Some(_) => format!("→ {} and {} more", texts[..3].join(", "), texts.len() - 3),
        };
        self.stages.iter().map(stage).collect::<Vec<_>>().join(" ")
    }
}

/// The first is for what happens before any queue.
fn branches(trip: &Trip, scene: &Scene) -> Vec<Branch> {
    let mut branches = vec![Branch::default()];
    let mut branch_at = Map::<&NodeId, usize>::default();
    for one in &trip.moves {
        let (from, to) = one.sight.ends();
        let mut number = branch_at.get(from).copied().unwrap_or(0);
        match &one.sight {
            Sight::Along(_) if one.is_own => {
                if number == 0 && to.kind == Kind::Queue {
                    number = branches.len();
                    branches.push(Branch::default());
                }
                branch_at.insert(to, number);
                if to.kind != Kind::Exchange {
                    branches[number].add(Some(to.kind), scene.stand_in(to).title());
                }
            }
            Sight::Mark(_, mark) if matches!(mark.meaning, Meaning::Failed | Meaning::Lasting) => {
                let other = format!("(an earlier one: {})", mark.text);
                branches[number].add(None, if one.is_own { &mark.text } else { &other });
            }
            _ => {}
        }
    }
    branches
}

/// A line for each first queue from which the message goes on, and one for the others together.
fn outcome(trip: &Trip, scene: &Scene) -> Vec<String> {
    let mut lines = Set::<String>::default();
    let mut resting = Branch::default();
    for branch in branches(trip, scene) {
        match &branch.stages[..] {
            [] => {}
            [(Some(kind), names)] => resting.add(Some(*kind), &names[0]),
            [(Some(kind), names), ..] if lines.len() >= MAX_LINES => {
                resting.add(Some(*kind), &names[0])
            }
            _ => _ = lines.insert(branch.line()),
        }
    }
    let mut lines: Vec<String> = lines.iter().cloned().chain([resting.line()]).collect();
    lines.retain(|line| !line.is_empty());
    if trip.is_cut {
        lines.push("(it goes further than is drawn)".into());
    } else if trip.goes_elsewhere {
        lines.push("(and outside this picture)".into());
    }
    lines
}
