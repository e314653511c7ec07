//! Gives each move its time in the loop. A broker's waits all become one short pause.

use super::trip::{Meaning, Move, Sight, Trip};
use crate::scene::Scene;
use crate::topology::{Kind, Map, Millis, NodeId, Set};

/// The key is on show for this long before its message sets off.
const OPENING: Millis = 500;
/// The outcome is on show for this long after the last move.
const CLOSING: Millis = 1800;
/// A message stays at a node for this long before it goes on.
pub const DWELL: Millis = 250;
/// A mark holds a message up for this long, so that it can be read.
pub const READING: Millis = 800;
/// Stands for any time that passes in the broker.
const WAIT: Millis = 400;

/// Also turns nodes and edges into those that the scene draws. Gives the length of the loop.
pub fn schedule(trips: &mut [Trip], scene: &Scene) -> Millis {
    let mut now = 0;
    for trip in trips {
        trip.starts = now;
        trip.moves = timed(std::mem::take(&mut trip.moves), now + OPENING, scene);
        now = trip.moves.iter().map(|it| it.lands).max().unwrap_or(now) + CLOSING;
        trip.ends = now;
    }
    now
}

fn timed(moves: Vec<Move>, starts: Millis, scene: &Scene) -> Vec<Move> {
    let mut timed = Vec::new();
    // When what is at each node can go on, and what was last said there.
    let mut ready = Map::<NodeId, Millis>::default();
    let mut said = Map::<NodeId, Sight>::default();
    let mut setting_off = Set::<(Sight, Millis)>::default();
    let (mut earliest, mut last_landing) = (starts, starts);
    let mut broker_time = moves.first().map_or(0, |it| it.happened);
    for one in moves {
        if one.happened > broker_time {
            (broker_time, earliest) = (one.happened, last_landing + WAIT);
        }
        let Some(sight) = drawn(&one.sight, scene) else { continue };
        let (from, to) = sight.ends();
        let starts = ready.get(from).map_or(earliest, |time| earliest.max(*time));
        // The members of a closed group may all do the same at once.
        if said.get(from) == Some(&sight) || !setting_off.insert((sight.clone(), starts)) {
            continue;
        }
        let lands = starts + duration(&sight, scene);
        if sight.is_mark() {
            said.insert(to.clone(), sight.clone());
            ready.insert(to.clone(), lands);
        } else {
            said.swap_remove(to);
            let time = ready.entry(to.clone()).or_default();
            *time = (lands + DWELL).max(*time);
            last_landing = last_landing.max(lands);
        }
        timed.push(Move { sight, starts, lands, ..one });
    }
    timed
}

/// `None` for what happens within a closed group.
fn drawn(sight: &Sight, scene: &Scene) -> Option<Sight> {
    let node = |id| Some(scene.stand_in(id).clone()).filter(|id| scene.nodes.contains_key(id));
    let edge = |id| Some(scene.drawn_edge(id)).filter(|id| scene.edges.contains_key(id));
    Some(match sight {
        Sight::Into(id) => Sight::Into(node(id)?),
        Sight::Along(id) => Sight::Along(edge(id)?),
        Sight::Back(id) => Sight::Back(edge(id)?),
        Sight::Mark(id, mark) => Sight::Mark(node(id)?, mark.clone()),
    })
}

fn duration(sight: &Sight, scene: &Scene) -> Millis {
    match sight {
        Sight::Into(_) => 500,
        Sight::Mark(_, mark) if mark.meaning == Meaning::Acked => 0,
        Sight::Mark(..) => READING,
        // A long way takes longer, but not in proportion.
        Sight::Along(id) | Sight::Back(id) => {
            (450 + (scene.edges[id].curve.length() * 2.0) as Millis).min(1600)
        }
    }
}

impl Trip {
    /// Until when the message of this move stays where it lands. `None` is for good.
    pub fn stay(&self, at: usize) -> Option<Millis> {
        let one = &self.moves[at];
        let node = one.sight.ends().1;
        let is_next = |it: &&Move| it.is_own == one.is_own && it.sight.ends().0 == node;
        let later = || self.moves[at + 1..].iter().filter(is_next);
        let leaves = later().find(|it| it.sight.edge().is_some()).map(|it| it.starts);
        let ends = later().find(
            |it| matches!(&it.sight, Sight::Mark(_, mark) if mark.meaning != Meaning::Lasting),
        );
        let keeps_it = node.kind == Kind::Queue || node.kind.is_client();
        let passes = (!keeps_it).then_some(one.lands + DWELL);
        leaves.or(ends.map(|it| it.starts + READING)).or(passes)
    }
}
