//! Gives each node a column, and chooses which arc of a cycle is the way back.

use super::graph::{Arc, Filter, Flow, Graph, UNMARKED};
use crate::topology::sort_indexes;

pub struct Ranking {
    pub column: Vec<usize>,
    /// How many arcs lead aside on the way to each node. The main flow is band 0.
    pub band: Vec<usize>,
}

pub fn rank(graph: &Graph) -> Ranking {
    let upstream_first = flow_order(graph, &|_| true);
    let mut cycle = vec![UNMARKED; upstream_first.len()];
    for &node in &upstream_first {
        graph.flood(node, node, &mut cycle, &|arc, end| arc.to == end);
    }
    // A node that only passes replies on has nothing else to give it a column.
    let is_relay = |node| graph.arcs_at(node).all(|arc| arc.flow == Flow::Reply);
    let counts =
        |arc: &Arc| arc.flow != Flow::Reply || cycle[arc.from] != cycle[arc.to] || is_relay(arc.to);
    let is_main = |arc: &Arc| counts(arc) && !arc.is_aside();
    let band = bands(graph, &counts, &is_main);

    let mut order = flow_order(graph, &is_main);
    sort_indexes(&mut order, &|node| band[node] as f64);
    let mut place = vec![0; order.len()];
    for (at, &node) in order.iter().enumerate() {
        place[node] = at;
    }
    let leads_on = |arc: &Arc| {
        if arc.is_aside() {
            band[arc.to] > band[arc.from]
        } else {
            counts(arc) && place[arc.to] > place[arc.from]
        }
    };

    let mut column = vec![0_usize; order.len()];
    let step = |arc: &Arc| usize::from(!arc.is_aside());
    for &node in &order {
        if !graph.arcs_to(node).any(is_main) {
            // What feeds the main flow from below stays on the left of what it feeds.
            for arc in graph.arcs_from(node).filter(|arc| is_main(arc) && !leads_on(arc)) {
                column[node] = column[node].min(column[arc.to].saturating_sub(1));
            }
        }
        for arc in graph.arcs_from(node).filter(|arc| leads_on(arc)) {
            column[arc.to] = column[arc.to].max(column[node] + step(arc));
        }
    }
    for &node in &order {
        if !graph.arcs_to(node).any(leads_on) {
            let onward = graph.arcs_from(node).filter(|arc| leads_on(arc));
            column[node] =
                onward.map(|arc| column[arc.to].saturating_sub(step(arc))).min().unwrap_or(0);
        }
        // A retry queue goes under the exchange that it returns to, so that the loop is a square.
        if let ([arrival], [back]) = (&graph.incoming[node][..], &graph.outgoing[node][..]) {
            let (retry, back) = (graph.arcs[*arrival].from, &graph.arcs[*back]);
            if back.is_aside()
                && band[retry] > band[back.to]
                && graph.outgoing[retry].len() == 1
                && column[retry] == column[back.to] + 1
            {
                column[node] = column[back.to];
            }
        }
    }
    Ranking { column, band }
}

fn bands(graph: &Graph, counts: Filter, is_main: Filter) -> Vec<usize> {
    let mut band = vec![UNMARKED; graph.nodes().len()];
    let mut spread = |mut roots: Vec<usize>| {
        let mut depth = 0;
        while !roots.is_empty() {
            for root in std::mem::take(&mut roots) {
                let onward = |arc: &Arc, end| arc.from == end && is_main(arc);
                for node in graph.flood(root, depth, &mut band, &onward) {
                    for arc in graph.arcs_from(node).filter(|arc| arc.is_aside()) {
                        roots.push(arc.to);
                    }
                }
            }
            depth += 1;
        }
    };
    spread(graph.nodes().filter(|&node| !graph.arcs_to(node).any(counts)).collect());
    // No source leads to some cycles. Each is entered where the flow order enters it.
    for entrance in flow_order(graph, counts) {
        spread(vec![entrance]);
    }
    band
}

/// An order in which the arcs that count lead forward, but for one in each cycle. A cycle is
/// entered, if it can be, at a node that no `Onward` arc leads to.
fn flow_order(graph: &Graph, counts: Filter) -> Vec<usize> {
    let mut roots: Vec<usize> = graph.nodes().collect();
    let lateness: Vec<usize> = graph
        .nodes()
        .map(|node| {
            let arcs = graph.arcs_to(node).filter(|arc| counts(arc));
            arcs.map(|arc| 1 + usize::from(arc.flow == Flow::Onward)).max().unwrap_or(0)
        })
        .collect();
    sort_indexes(&mut roots, &|node| lateness[node] as f64);
    let mut next_arc = vec![UNMARKED; roots.len()];
    let mut finished = Vec::new();
    for root in roots {
        let mut path = Vec::new();
        let mut found = root;
        loop {
            if next_arc[found] == UNMARKED {
                next_arc[found] = 0;
                path.push(found);
            }
            let Some(&node) = path.last() else { break };
            match graph.outgoing[node].get(next_arc[node]).map(|&index| &graph.arcs[index]) {
                Some(arc) if counts(arc) => found = arc.to,
                Some(_) => {}
                None => finished.extend(path.pop()),
            }
            next_arc[node] += 1;
        }
    }
    finished.reverse();
    finished
}
