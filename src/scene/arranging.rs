//! Arranges nodes automatically. The members of an open group are arranged first, by themselves,
//! and their frame then counts as one node.

use super::groups::PADDING;
use super::{Edge, Scene};
use crate::layout::compact::{self, Cell, Limits, mesh};
use crate::layout::{self, Arc};
use crate::topology::{Kind, Link, Map};
use kurbo::{Point, Rect, Size, Vec2};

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
        let mut node_cells: Vec<Cell> = self.nodes.values().map(|node| node.cell()).collect();
        let notes = self.attach_notes(nodes, &mut node_cells);
        let mut arranged = nodes.to_vec();
        arranged.retain(|node| !notes.contains_key(node));
        let units = self.units(&arranged);
        let (outer_arcs, inner_arcs) = self.arcs_of_units(&units, &|edge| edge.chip.is_none());

        // For now, each node's centre from that of its unit.
        let mut centres = vec![Point::ZERO; self.nodes.len()];
        let mut cells = Vec::new();
        let mut is_joined = vec![false; units.len()];
        for arc in &outer_arcs {
            (is_joined[arc.from], is_joined[arc.to]) = (true, true);
        }
        let limits = Limits { room, row_gap: self.style.row_gap(), is_list: false };
        for ((unit, arcs), is_list) in units.iter().zip(&inner_arcs).zip(is_joined) {
            cells.push(match unit[..] {
                [node] => node_cells[node],
                _ => self.arrange_group(
                    unit,
                    &node_cells,
                    arcs,
                    Limits { is_list, ..limits },
                    &mut centres,
                ),
            });
        }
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
        for (&note, &(subject, offset)) in &notes {
            centres[note] = centres[subject] + offset;
        }
        nodes.iter().map(|&node| centres[node]).collect()
    }

    /// In a compact scene, makes room for each tied note in the cell of its node. Gives that node,
    /// and the way from its centre to the note's.
    fn attach_notes(&self, nodes: &[usize], cells: &mut [Cell]) -> Map<usize, (usize, Vec2)> {
        let mut notes = Map::default();
        for tie in self.edges.keys().filter(|edge| edge.link == Link::Note) {
            let Some((subject, note)) = self.ends_of(tie) else { continue };
            let are_arranged = [subject, note].iter().all(|node| nodes.binary_search(node).is_ok());
            if !are_arranged || !self.style.is_compact() || self.nodes[subject].is_heading() {
                continue;
            }
            let body = Rect::from_center_size(Point::ZERO, cells[subject].body);
            let taken = body + cells[subject].margins;
            let area =
                cells[note].body.to_rect().with_origin((body.x0 + NOTE_INSET, taken.y1 + 6.0));
            cells[subject].margins = taken.union(area) - body;
            notes.insert(note, (subject, area.center().to_vec2()));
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
