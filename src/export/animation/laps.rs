//! Shortens a trip that goes round and round, as a retry does, and says what is left out.

use super::trip::{Meaning, Move, Sight};
use crate::topology::{Link, Map, Set, plural};

/// A loop with no more laps than this is shown whole.
const MAX_LAPS: usize = 3;

/// Keeps the first and the last lap of each loop. Of a trip that is not over it keeps the first
/// two, and then gives true.
pub fn shorten(moves: &mut Vec<Move>, is_over: bool) -> bool {
    // More loops than this in one trip are left to the limit on moves.
    for _ in 0..8 {
        let Some(laps) = first_loop(moves) else { break };
        let (from, to, text) = if is_over {
            let skipped = plural(laps.len() - 2, "more time");
            (laps[1], laps[laps.len() - 1], format!("↻ {skipped}"))
        } else {
            (laps[2], moves.len(), "↻ and so on".into())
        };
        let node = moves[from].sight.ends().0.clone();
        let mark = Move { sight: Sight::mark(node, text, Meaning::Lasting), ..moves[from].clone() };
        let later = moves.split_off(to);
        let skipped = moves.split_off(from);
        // What happens meanwhile, and for the first time, is still shown.
        let mut seen: Set<Sight> = moves.iter().chain(&later).map(|it| it.sight.clone()).collect();
        moves.push(mark);
        moves.extend(skipped.into_iter().filter(|it| seen.insert(it.sight.clone())));
        moves.extend(later);
        if !is_over {
            return true;
        }
    }
    false
}

/// Where each lap starts, of the first way out of a queue that is taken too often.
fn first_loop(moves: &[Move]) -> Option<Vec<usize>> {
    let mut taken = Map::<&Sight, Vec<usize>>::default();
    for (at, one) in moves.iter().enumerate() {
        if let Sight::Along(edge) = &one.sight
            && matches!(edge.link, Link::Consume | Link::DeadLetter)
        {
            taken.entry(&one.sight).or_default().push(at);
        }
    }
    taken.values().find(|laps| laps.len() > MAX_LAPS).cloned()
}
