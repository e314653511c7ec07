//! Splits a graph into islands and gives each node a column. Nothing here recurses.

use super::Arc;

/// For each node, the indexes of the arcs that start or end there. Loops are left out.
/// Arcs that lead aside come last, which puts their ends below the main flow.
pub fn incident(nodes: usize, arcs: &[Arc]) -> Vec<Vec<usize>> {
    let mut incident = vec![Vec::new(); nodes];
    let of_kind = |beside| arcs.iter().enumerate().filter(move |(_, arc)| arc.beside == beside);
    for (index, arc) in of_kind(false).chain(of_kind(true)).filter(|(_, arc)| arc.from != arc.to) {
        incident[arc.from].push(index);
        incident[arc.to].push(index);
    }
    incident
}

pub struct Ranking {
    pub column: Vec<usize>,
    /// Each island's nodes, in an order that keeps neighbours together.
    pub islands: Vec<Vec<usize>>,
}

pub fn rank(arcs: &[Arc], incident: &[Vec<usize>]) -> Ranking {
    let (discovered, flow) = walk(arcs, incident);
    let mut place_in_flow = vec![0; flow.len()];
    flow.iter().enumerate().for_each(|(place, &node)| place_in_flow[node] = place);
    // An arc against the flow closes a cycle, and is drawn as a way back.
    let onward = |node: usize| {
        let from_here =
            incident[node].iter().map(|&index| &arcs[index]).filter(move |arc| arc.from == node);
        from_here.filter(|arc| place_in_flow[arc.to] > place_in_flow[arc.from])
    };
    let mut column = vec![0; flow.len()];
    let mut is_source = vec![true; flow.len()];
    for arc in flow.iter().flat_map(|&node| onward(node)) {
        column[arc.to] = column[arc.to].max(column[arc.from] + usize::from(!arc.beside));
        is_source[arc.to] = false;
    }
    for &node in flow.iter().filter(|&&node| is_source[node]) {
        column[node] =
            onward(node).map(|arc| column[arc.to] - usize::from(!arc.beside)).min().unwrap_or(0);
    }
    Ranking { column, islands: islands(&discovered, arcs, incident) }
}

/// A depth-first walk from the sources: the order of discovery, and the order of the flow.
fn walk(arcs: &[Arc], incident: &[Vec<usize>]) -> (Vec<usize>, Vec<usize>) {
    let nodes = 0..incident.len();
    let is_source = |node: &usize| incident[*node].iter().all(|&index| arcs[index].from == *node);
    let mut seen = vec![false; incident.len()];
    let (mut discovered, mut finished) = (Vec::new(), Vec::new());
    for root in nodes.clone().filter(is_source).chain(nodes) {
        let mut stack = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(node) = next.filter(|&node| !std::mem::replace(&mut seen[node], true)) {
                discovered.push(node);
                stack.push((node, incident[node].iter()));
            }
            let Some((node, rest)) = stack.last_mut() else { break };
            next = rest.map(|&index| &arcs[index]).find(|arc| arc.from == *node).map(|arc| arc.to);
            if next.is_none() {
                finished.push(*node);
                stack.pop();
            }
        }
    }
    finished.reverse();
    (discovered, finished)
}

fn islands(order: &[usize], arcs: &[Arc], incident: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut island_of = vec![None; order.len()];
    let mut islands: Vec<Vec<usize>> = Vec::new();
    for &node in order {
        let island = island_of[node].unwrap_or_else(|| {
            let mut pending = vec![node];
            while let Some(next) = pending.pop() {
                if island_of[next].replace(islands.len()).is_none() {
                    pending.extend(incident[next].iter().map(|&index| arcs[index].other(next)));
                }
            }
            islands.push(Vec::new());
            islands.len() - 1
        });
        islands[island].push(node);
    }
    islands
}
