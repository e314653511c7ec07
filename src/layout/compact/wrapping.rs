//! Wraps an island that is too wide or too tall, as text wraps. Its columns are cut into stretches,
//! whose pieces are listed one under another. Edges reach them by lanes in the margin.

use super::layers::{BEND, MIN_LEAD};
use super::{Piece, Sheet};
use crate::layout::graph::UNMARKED;
use crate::topology::Map;
use kurbo::{Size, Vec2};

/// The margin for lanes.
const INDENT: f64 = 30.0;
/// Under a piece, for the edges that leave it.
const RAIL_GAP: f64 = 10.0;
/// Allows for the climb of edges, which is not known until the rows are.
const SLACK: f64 = 10.0;

/// A piece of a wrapped island.
struct Entry {
    piece: Piece,
    /// No edge from an earlier piece leads to it.
    is_root: bool,
    /// An edge leads from it to a later piece.
    leads_on: bool,
}

impl Sheet<'_> {
    /// Places connected nodes in the way that suits the room best.
    pub(super) fn place_island(&mut self, nodes: Vec<usize>) -> Piece {
        let room = self.limits.room;
        let columns = self.columns(&nodes);
        let whole = self.place(nodes);
        let is_too_wide = whole.size.width > room.width;
        if columns.len() == 1 || !is_too_wide && whole.size.height <= room.height {
            return whole;
        }
        let mut tallest = 0;
        for (index, column) in columns.iter().enumerate() {
            if column.len() > columns[tallest].len() {
                tallest = index;
            }
        }
        let is_too_tall = whole.size.height > room.height;
        let cut_before = is_too_tall.then(|| self.column[columns[tallest.max(1)][0]]);
        let wrapped = self.wrap(&columns, cut_before);
        if is_too_wide || wrapped.size.height < whole.size.height * 0.8 {
            wrapped
        } else {
            self.place(whole.nodes)
        }
    }

    fn wrap(&mut self, columns: &[Vec<usize>], cut_before: Option<usize>) -> Piece {
        let stretches = self.stretches(columns, cut_before, 0.0);
        let mut parts = self.parts_of(&stretches[0]);
        // Each branch is cut by its own widths, so that one wide node does not cut them all.
        for branch in self.parts_of(&stretches[1..].concat()) {
            for stretch in self.stretches(&self.columns(&branch), cut_before, INDENT) {
                parts.append(&mut self.parts_of(&stretch));
            }
        }
        let pieces = parts.into_iter().map(|nodes| self.place(nodes)).collect();
        let entries = self.in_reading_order(pieces);
        self.list(&entries);
        let nodes = columns.concat();
        let area = self.area(&nodes);
        Piece { nodes, size: Size::new(area.x1, area.y1), lead: 0.0 }
    }

    /// The connected parts of these nodes. All others of their island must be marked.
    fn parts_of(&mut self, nodes: &[usize]) -> Vec<Vec<usize>> {
        for &node in nodes {
            self.marks[node] = UNMARKED;
        }
        self.graph.parts(nodes, &mut self.marks)
    }

    /// The nodes of each run of columns that fits the room, the first after `indent`. It marks them all.
    fn stretches(
        &mut self,
        columns: &[Vec<usize>],
        cut_before: Option<usize>,
        indent: f64,
    ) -> Vec<Vec<usize>> {
        let mut stretches = Vec::<Vec<usize>>::new();
        let need = |(lead, width): (f64, f64)| BEND + SLACK + lead.max(MIN_LEAD) + width;
        let needs: Vec<f64> = columns.iter().map(|column| need(self.widths(column))).collect();
        let mut used = 0.0;
        for (index, column) in columns.iter().enumerate() {
            let (lead, width) = self.widths(column);
            let needed = needs[index];
            // Cut after a fan, its branches could not be told apart. Cut before, each is a piece.
            let leading_on = column.iter().filter(|&&node| !self.graph.outgoing[node].is_empty());
            let is_fan = index > 0 && leading_on.count() > columns[index - 1].len();
            let next = if is_fan { needs.get(index + 1).copied().unwrap_or(0.0) } else { 0.0 };
            let fits = used + needed + next <= self.limits.room.width
                && cut_before != Some(self.column[column[0]]);
            match stretches.last_mut() {
                Some(stretch) if fits => {
                    stretch.extend_from_slice(column);
                    used += needed;
                }
                _ => {
                    stretches.push(column.clone());
                    used = lead + width + if index > 0 { INDENT } else { indent };
                }
            }
            for &node in column {
                self.marks[node] = node;
            }
        }
        stretches
    }

    /// A piece comes after all that lead to it, and as soon after as it can. Dead ends come first,
    /// which keeps lanes short.
    fn in_reading_order(&self, pieces: Vec<Piece>) -> Vec<Entry> {
        let mut numbers = Map::<usize, usize>::default();
        for (number, piece) in pieces.iter().enumerate() {
            numbers.insert(piece.nodes[0], number);
        }
        let mut next = vec![Vec::new(); pieces.len()];
        let mut waits_for = vec![0_usize; pieces.len()];
        for (number, piece) in pieces.iter().enumerate() {
            for arc in piece.nodes.iter().flat_map(|&node| self.graph.arcs_from(node)) {
                let other = numbers[&self.piece[arc.to]];
                if other > number {
                    next[number].push(other);
                    waits_for[other] += 1;
                }
            }
        }
        let mut pending = Vec::new();
        let mut unlisted = Vec::new();
        for (number, piece) in pieces.into_iter().enumerate() {
            let is_root = waits_for[number] == 0;
            if is_root {
                pending.push(number);
            }
            unlisted.push(Some(Entry { piece, is_root, leads_on: !next[number].is_empty() }));
        }
        pending.reverse();
        let mut entries = Vec::new();
        while let Some(number) = pending.pop() {
            entries.extend(unlisted[number].take());
            for is_dead_end in [false, true] {
                for &other in next[number].iter().rev() {
                    if next[other].is_empty() == is_dead_end {
                        waits_for[other] -= 1;
                        if waits_for[other] == 0 {
                            pending.push(other);
                        }
                    }
                }
            }
        }
        entries
    }

    /// Puts the first piece at the top, as a heading, and the others in stacks under it.
    fn list(&mut self, entries: &[Entry]) {
        let room = self.limits.room;
        let Some((heading, entries)) = entries.split_first() else { return };
        let row_gap = self.limits.row_gap;
        let rail_gap = RAIL_GAP.max(2.0 * row_gap);
        let height_of = |entry: &Entry| {
            let is_tall = entry.leads_on || entry.piece.nodes.len() > 1;
            entry.piece.size.height + if is_tall { rail_gap } else { row_gap }
        };
        let mut total = 0.0;
        let mut lead: f64 = 0.0;
        let mut after_lead: f64 = 0.0;
        let mut widest: f64 = 0.0;
        for entry in entries {
            total += height_of(entry);
            lead = lead.max(entry.piece.lead);
            after_lead = after_lead.max(entry.piece.size.width - entry.piece.lead);
            widest = widest.max(entry.piece.size.width);
        }
        let most_stacks = (room.width / (INDENT + widest)).floor().max(1.0);
        let start = heading.piece.size.height + rail_gap;
        let stacks = (total / (room.height - start).max(1.0)).ceil().min(most_stacks).max(1.0);
        let width = (lead + after_lead).min(room.width / stacks - INDENT).max(widest);

        let mut stack = 0.0;
        let mut top = 0.0;
        let mut listed = 0.0;
        for entry in entries {
            let height = height_of(entry);
            if listed + height / 2.0 > total * (stack + 1.0) / stacks {
                stack += 1.0;
                top = 0.0;
            }
            // Nodes line up behind their labels, as far as the width allows.
            let piece = &entry.piece;
            let inset = (lead - piece.lead).min(width - piece.size.width);
            let left = stack * (INDENT + width) + INDENT + if entry.is_root { 0.0 } else { inset };
            self.shift(&piece.nodes, Vec2::new(left, start + top));
            top += height;
            listed += height;
        }
    }
}
