//! The graph that is laid out. Nodes and arcs are indexes, and nothing here recurses.

use kurbo::Size;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flow {
    /// Leads to a column on the right.
    Onward,
    /// Leaves the main flow, downwards: dead letters, or an alternate route.
    Aside,
    /// Leads onward, unless it is part of a cycle: then it is the way back.
    Reply,
    /// Leads onward by the shortest line, which has its label in the middle.
    Straight,
}

/// An edge, between indexes into the list of nodes.
#[derive(Clone, Debug)]
pub struct Arc {
    pub from: usize,
    pub to: usize,
    /// The room that its labels take.
    pub label: Size,
    pub flow: Flow,
}

impl Arc {
    pub(super) fn other(&self, end: usize) -> usize {
        if end == self.from { self.to } else { self.from }
    }

    pub(super) fn is_aside(&self) -> bool {
        self.flow == Flow::Aside
    }
}

/// Picks arcs. It is `dyn` so that each walk is compiled once.
pub type Filter<'a> = &'a dyn Fn(&Arc) -> bool;

pub struct Graph<'a> {
    pub arcs: &'a [Arc],
    /// For each node, the arcs that end there and those that start there. Loops are left out.
    pub incoming: Vec<Vec<usize>>,
    pub outgoing: Vec<Vec<usize>>,
}

impl<'a> Graph<'a> {
    pub fn new(nodes: usize, arcs: &'a [Arc]) -> Graph<'a> {
        let (mut incoming, mut outgoing) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
        for (index, arc) in arcs.iter().enumerate().filter(|(_, arc)| arc.from != arc.to) {
            outgoing[arc.from].push(index);
            incoming[arc.to].push(index);
        }
        Graph { arcs, incoming, outgoing }
    }

    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.incoming.len()
    }

    fn each<'b>(&'b self, indexes: &'b [usize]) -> impl Iterator<Item = &'b Arc> {
        indexes.iter().map(|&index| &self.arcs[index])
    }

    pub fn arcs_to(&self, node: usize) -> impl Iterator<Item = &Arc> {
        self.each(&self.incoming[node])
    }

    pub fn arcs_from(&self, node: usize) -> impl Iterator<Item = &Arc> {
        self.each(&self.outgoing[node])
    }

    pub fn arcs_at(&self, node: usize) -> impl Iterator<Item = &Arc> {
        self.arcs_to(node).chain(self.arcs_from(node))
    }

    /// Gives this mark to `start`, and to all unmarked nodes that `crosses` leads to. It is asked
    /// about an arc and the end that has been reached. Returns the nodes that were marked.
    pub fn flood(
        &self,
        start: usize,
        mark: usize,
        marks: &mut [usize],
        crosses: &dyn Fn(&Arc, usize) -> bool,
    ) -> Vec<usize> {
        let (mut marked, mut pending) = (Vec::new(), vec![start]);
        while let Some(node) = pending.pop() {
            if marks[node] == UNMARKED {
                marks[node] = mark;
                marked.push(node);
                let before = pending.len();
                for arc in self.arcs_at(node) {
                    if crosses(arc, node) {
                        pending.push(arc.other(node));
                    }
                }
                pending[before..].reverse();
            }
        }
        marked
    }

    /// The connected parts that the unmarked ones of these nodes form.
    pub fn parts(&self, nodes: &[usize], marks: &mut [usize]) -> Vec<Vec<usize>> {
        let mut parts = Vec::new();
        for &node in nodes {
            if marks[node] == UNMARKED {
                parts.push(self.flood(node, node, marks, &|_, _| true));
            }
        }
        parts
    }
}

pub const UNMARKED: usize = usize::MAX;
