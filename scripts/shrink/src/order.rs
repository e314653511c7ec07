//! Puts like functions beside like, since gzip looks back only 32 kB for what repeats.

use rustc_hash::FxHashMap;
use std::collections::VecDeque;

// These gave the smallest wasm. Others near them cost under 1%.

/// Bodies are compared by their runs of this many bytes.
const RUN_BYTES: usize = 6;
/// A run that more bodies hold is nearby in any order.
const MOST_HOLDERS: usize = 400;
/// How far back a body counts as near.
const WINDOW_BYTES: usize = 28_000;
/// Keeps a tiny body from scoring high by chance.
const EXTRA_RUNS: usize = 8;

/// The positions of the bodies, in a good order. The next is always the one that has the largest
/// share of its runs in those just before it, where a rare run counts for more.
pub fn by_likeness(bodies: &[&[u8]]) -> Vec<usize> {
    let mut window = Window::new(bodies);
    let mut left: Vec<usize> = (0..bodies.len()).collect();
    let mut order = Vec::new();
    while let Some(best) = (0..left.len()).max_by_key(|&at| window.likeness(left[at])) {
        let next = left.swap_remove(best);
        window.push(next);
        order.push(next);
    }
    order
}

/// The bodies that were placed last, and what all the others have in common with them.
struct Window<'a> {
    bodies: &'a [&'a [u8]],
    inside: VecDeque<usize>,
    bytes_inside: usize,
    /// By run, the bodies that hold it.
    holders: Vec<Vec<usize>>,
    /// By run, how many of those are inside.
    holders_inside: Vec<usize>,
    /// By body, its runs.
    runs: Vec<Vec<usize>>,
    /// By body, the weight of those that are inside.
    weight_inside: Vec<usize>,
}

impl<'a> Window<'a> {
    fn new(bodies: &'a [&'a [u8]]) -> Self {
        let holders = holders_of_shared_runs(bodies);
        let mut runs = vec![Vec::new(); bodies.len()];
        for (run, its_holders) in holders.iter().enumerate() {
            for &body in its_holders {
                runs[body].push(run);
            }
        }
        Window {
            bodies,
            inside: VecDeque::new(),
            bytes_inside: 0,
            holders_inside: vec![0; holders.len()],
            holders,
            weight_inside: vec![0; runs.len()],
            runs,
        }
    }

    /// A run that few bodies hold has few other chances to be near its like.
    fn weight(&self, run: usize) -> usize {
        (1_000_000 / self.holders[run].len()).isqrt()
    }

    fn likeness(&self, body: usize) -> usize {
        100 * self.weight_inside[body] / (self.runs[body].len() + EXTRA_RUNS)
    }

    fn push(&mut self, body: usize) {
        self.inside.push_back(body);
        self.bytes_inside += self.bodies[body].len();
        for &run in &self.runs[body] {
            self.holders_inside[run] += 1;
            if self.holders_inside[run] == 1 {
                let weight = self.weight(run);
                for &holder in &self.holders[run] {
                    self.weight_inside[holder] += weight;
                }
            }
        }
        while self.bytes_inside > WINDOW_BYTES && self.inside.len() > 1 {
            self.drop_oldest();
        }
    }

    fn drop_oldest(&mut self) {
        let Some(body) = self.inside.pop_front() else { return };
        self.bytes_inside -= self.bodies[body].len();
        for &run in &self.runs[body] {
            self.holders_inside[run] -= 1;
            if self.holders_inside[run] == 0 {
                let weight = self.weight(run);
                for &holder in &self.holders[run] {
                    self.weight_inside[holder] -= weight;
                }
            }
        }
    }
}

/// For each run that tells bodies apart, the positions of those that hold it.
fn holders_of_shared_runs(bodies: &[&[u8]]) -> Vec<Vec<usize>> {
    let mut by_run = FxHashMap::<&[u8], Vec<usize>>::default();
    for (position, body) in bodies.iter().enumerate() {
        for run in body.windows(RUN_BYTES) {
            let holders = by_run.entry(run).or_default();
            if holders.last() != Some(&position) {
                holders.push(position);
            }
        }
    }
    by_run.into_values().filter(|holders| (2..=MOST_HOLDERS).contains(&holders.len())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_body_is_placed_once_and_beside_its_like() {
        let bodies =
            ["the first kind, a", "quite another, b", "", "the first kind, c", "quite another, d"];
        let order = by_likeness(&bodies.map(str::as_bytes));
        assert_eq!(order.len(), bodies.len());
        let place = |body| order.iter().position(|&placed| placed == body).unwrap();
        assert_eq!(place(0).abs_diff(place(3)), 1);
        assert_eq!(place(1).abs_diff(place(4)), 1);
        assert!(order.contains(&2));
    }
}
