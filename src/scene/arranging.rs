//! Arranges nodes automatically. The members of an open group are arranged first, by themselves,
//! and their frame then counts as one node.

use super::groups::PADDING;
use super::{Edge, Scene};
use crate::layout::compact::{self, Cell, Limits, mesh};
use crate::layout::{self, Arc};
use crate::topology::{Kind, Link, Map};
use kurbo::{Point, Rect, Size};

/// What a scene's bounds add to its nodes, and what rounding may.
const BORDER: f64 = 18.0;
/// A note under its node leaves room for an edge to go down.
const NOTE_INSET: f64 = 26.0;
/// The lanes in front of a frame, and within it.
const FRAME_WIDTH: f64 = 3.0 * PADDING + 32.0;

impl Scene {
    /// The centre of each of these nodes, when they are arranged by themselves.
    pub(super) fn arrangement(&self, nodes: &[usize], room: Size) -> Vec<Point> {
        let room = Size::new(room.width - BORDER, room.height - BORDER);
        let notes = self.attached_notes(nodes);
        let mut arranged = nodes.to_vec();
        arranged.retain(|node| !notes.contains_key(node));
        let units = self.units(&arranged);
        let (outer_arcs, inner_arcs) = self.arcs_of_units(&units, &|edge| edge.chip.is_none());
        let mut is_joined = vec![false; units.len()];
        for arc in &outer_arcs {
            (is_joined[arc.from], is_joined[arc.to]) = (true, true);
        }

        // For now, each member's centre from that of its frame, and each note's from its node's.
        let mut centres = vec![Point::ZERO; self.nodes.len()];
        let mut node_cells: Vec<Cell> = self.nodes.values().map(|node| node.cell()).collect();
        let attach_notes = |to_groups: bool, cells: &mut [Cell], centres: &mut [Point]| {
            for (&note, &subject) in &notes {
                if self.nodes[subject].is_heading() == to_groups {
                    centres[note] = put_under(cells[note].body, &mut cells[subject]);
                }
            }
        };
        attach_notes(false, &mut node_cells, &mut centres);
        let limits = Limits { room, row_gap: self.style.row_gap(), is_list: false };
        for ((unit, arcs), is_list) in units.iter().zip(&inner_arcs).zip(is_joined) {
            if unit.len() > 1 {
                let limits = Limits { is_list, ..limits };
                node_cells[unit[0]] =
                    self.arrange_group(unit, &node_cells, arcs, limits, &mut centres);
            }
        }
        attach_notes(true, &mut node_cells, &mut centres);

        let cells: Vec<Cell> = units.iter().map(|unit| node_cells[unit[0]]).collect();
        let placed = if self.style.is_map && nodes.len() == self.nodes.len() {
            mesh::arrange(&cells, &outer_arcs, room.width + BORDER)
        } else {
            self.arrange_cells(&cells, &outer_arcs, limits)
        };
        for (unit, centre) in units.iter().zip(placed) {
            for &node in unit {
                centres[node] += centre.to_vec2();
            }
        }
        for (&note, &subject) in &notes {
            centres[note] = centres[subject] + centres[note].to_vec2();
        }
        nodes.iter().map(|&node| centres[node]).collect()
    }

    /// The notes among these nodes that stand right under another of them, and which one that is.
    fn attached_notes(&self, nodes: &[usize]) -> Map<usize, usize> {
        let mut notes = Map::default();
        for tie in self.edges.keys().filter(|edge| edge.link == Link::Note) {
            if self.style.is_compact()
                && let Some((subject, note)) = self.ends_of(tie)
                && [subject, note].iter().all(|node| nodes.binary_search(node).is_ok())
            {
                notes.insert(note, subject);
            }
        }
        notes
    }

    /// The chosen edges between the units, and those among the members of each.
    pub(super) fn arcs_of_units(
        &self,
        units: &[Vec<usize>],
        is_chosen: &dyn Fn(&Edge) -> bool,
    ) -> (Vec<Arc>, Vec<Vec<Arc>>) {
        // Each node's unit, and its number within that.
        let mut homes = vec![None; self.nodes.len()];
        for (unit, members) in units.iter().enumerate() {
            for (number, &node) in members.iter().enumerate() {
                homes[node] = Some((unit, number));
            }
        }
        let mut outer_arcs = Vec::new();
        let mut inner_arcs = vec![Vec::new(); units.len()];
        for arc in self.arcs(is_chosen).1 {
            let (Some(from), Some(to)) = (homes[arc.from], homes[arc.to]) else { continue };
            if from.0 != to.0 || units[to.0].len() == 1 {
                outer_arcs.push(Arc { from: from.0, to: to.0, ..arc });
            } else if from.1 > 0 && to.1 > 0 {
                inner_arcs[to.0].push(Arc { from: from.1 - 1, to: to.1 - 1, ..arc });
            }
        }
        (outer_arcs, inner_arcs)
    }

    /// What is arranged as one: a node, or a heading and after it its members, their notes and
    /// their consumers.
    pub(super) fn units(&self, nodes: &[usize]) -> Vec<Vec<usize>> {
        let mut headings = vec![None; self.nodes.len()];
        for &node in nodes {
            for member in self.moved_with(&self.nodes[node].id) {
                headings[self.nodes.get_index_of(&member).unwrap_or(node)] = Some(node);
            }
        }
        for edge in
            self.edges.keys().filter(|edge| matches!(edge.to.kind, Kind::Note | Kind::Consumer))
        {
            if let Some((from, to)) = self.ends_of(edge) {
                headings[to] = headings[to].or(headings[from]);
            }
        }
        let mut units = Vec::<Vec<usize>>::new();
        let mut unit_of = vec![None; self.nodes.len()];
        for &node in nodes {
            let leader = headings[node].unwrap_or(node);
            let unit = *unit_of[leader].get_or_insert_with(|| {
                units.push(vec![leader]);
                units.len() - 1
            });
            if node != leader {
                units[unit].push(node);
            }
        }
        // A group keeps its turn whether it is open or closed.
        crate::topology::sort_by(&mut units, |one, other| one[0].cmp(&other[0]));
        units
    }

    /// Gives the frame, and sets the members' centres from its middle.
    fn arrange_group(
        &self,
        unit: &[usize],
        node_cells: &[Cell],
        arcs: &[Arc],
        limits: Limits,
        centres: &mut [Point],
    ) -> Cell {
        let (heading, members) = (unit[0], &unit[1..]);
        let cells: Vec<Cell> = members.iter().map(|&node| node_cells[node]).collect();
        let room = limits.room - Size::new(FRAME_WIDTH, 6.0 * PADDING);
        let placed = self.arrange_cells(&cells, arcs, Limits { room, ..limits });
        let extents = cells.iter().zip(&placed).map(|(cell, centre)| cell.around(*centre));
        let extent = extents.reduce(|all: Rect, one| all.union(one)).unwrap_or_default();
        let frame = self.nodes[heading].frame_round(extent);
        for (&node, centre) in members.iter().zip(placed) {
            centres[node] = centre - frame.center().to_vec2();
        }
        Cell { body: frame.size(), ..Cell::default() }
    }

    fn arrange_cells(&self, cells: &[Cell], arcs: &[Arc], limits: Limits) -> Vec<Point> {
        if self.style.is_compact() {
            return compact::arrange(cells, arcs, limits);
        }
        let sizes: Vec<Size> = cells.iter().map(|cell| cell.body).collect();
        layout::arrange(&sizes, arcs)
    }
}

/// Makes room for a note at the bottom of a cell, and gives its centre from that of the cell's node.
fn put_under(note: Size, cell: &mut Cell) -> Point {
    let body = Rect::from_center_size(Point::ZERO, cell.body);
    let taken = body + cell.margins;
    let area = note.to_rect().with_origin((body.x0 + NOTE_INSET, taken.y1 + 6.0));
    cell.margins = taken.union(area) - body;
    area.center()
}
