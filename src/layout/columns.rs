//! Orders and spaces the nodes of one island, column by column.

use super::Arc;
use kurbo::{Point, Rect, Size};

const ROW_GAP: f64 = 34.0;
/// Between two nodes of one column that an edge joins, which needs room for its label.
const JOINED_ROW_GAP: f64 = 84.0;
const MIN_COLUMN_GAP: f64 = 76.0;
const SWEEPS: usize = 3;

pub struct Graph<'a> {
    pub sizes: &'a [Size],
    pub arcs: &'a [Arc],
    pub incident: &'a [Vec<usize>],
    pub column: &'a [usize],
}

impl Graph<'_> {
    /// Sets the centres of an island's nodes, and returns the area that they cover.
    pub fn place(&self, island: &[usize], centres: &mut [Point]) -> Rect {
        let mut columns =
            vec![Vec::new(); island.iter().map(|&node| self.column[node] + 1).max().unwrap_or(0)];
        island.iter().for_each(|&node| columns[self.column[node]].push(node));
        for column in &columns {
            self.stack(column, &vec![0.0; column.len()], centres);
        }
        for _ in 0..SWEEPS {
            columns.iter_mut().rev().for_each(|column| self.align(column, false, centres));
            columns.iter_mut().for_each(|column| self.align(column, true, centres));
        }
        let mut left = 0.0;
        for column in &columns {
            let width = column.iter().map(|&node| self.sizes[node].width).fold(0.0, f64::max);
            column.iter().for_each(|&node| centres[node].x = left + width / 2.0);
            left += width + self.gap_after(column, centres);
        }
        let boxes = island.iter().map(|&node| {
            Rect::from_center_size(centres[node], (self.sizes[node].width, self.height(node)))
        });
        boxes.reduce(|all, one| all.union(one)).unwrap_or_default()
    }

    fn arcs_at(&self, node: usize) -> impl Iterator<Item = &Arc> {
        self.incident[node].iter().map(|&index| &self.arcs[index])
    }

    /// A node needs twice the height of the labels that lead to it: they sit halfway along,
    /// where edges that fan out are only half as far apart.
    fn height(&self, node: usize) -> f64 {
        let labels = self.arcs_at(node).filter(|arc| arc.to == node).map(|arc| arc.label.height);
        self.sizes[node].height.max((2.0 * labels.sum::<f64>()).min(240.0) - ROW_GAP / 2.0)
    }

    /// Wide enough for the labels, and wider where edges have far to climb.
    fn gap_after(&self, column: &[usize], centres: &[Point]) -> f64 {
        let arcs = column.iter().flat_map(|&node| {
            self.arcs_at(node).filter(move |arc| self.column[arc.other(node)] > self.column[node])
        });
        let needs = arcs.map(|arc| {
            let climb = (centres[arc.from].y - centres[arc.to].y).abs();
            arc.label.width + MIN_COLUMN_GAP + (climb / 5.0).min(240.0)
        });
        needs.fold(MIN_COLUMN_GAP, f64::max)
    }

    /// Moves each node towards the middle of its neighbours on one side.
    fn align(&self, column: &mut [usize], with_left: bool, centres: &mut [Point]) {
        let mut wishes: Vec<(f64, usize)> = Vec::with_capacity(column.len());
        for &node in column.iter() {
            let others = || self.arcs_at(node).map(|arc| arc.other(node));
            let on_side = |other: &usize| match with_left {
                true => self.column[*other] < self.column[node],
                false => self.column[*other] > self.column[node],
            };
            let (sum, count) = others()
                .filter(on_side)
                .fold((0.0, 0.0), |(sum, count), other| (sum + centres[other].y, count + 1.0));
            wishes.push((if count > 0.0 { sum / count } else { centres[node].y }, node));
        }
        wishes.sort_by(|a, b| a.0.total_cmp(&b.0));
        column.iter_mut().zip(&wishes).for_each(|(slot, wish)| *slot = wish.1);
        self.stack(column, &wishes.iter().map(|wish| wish.0).collect::<Vec<_>>(), centres);
    }

    /// Puts nodes as near to their wishes as their order and sizes allow. Nodes that would collide
    /// join into a block, which sits at the mean of what its members wish.
    fn stack(&self, column: &[usize], wishes: &[f64], centres: &mut [Point]) {
        let mut offsets = vec![0.0; column.len()];
        for (row, pair) in column.windows(2).enumerate() {
            let joined = self.arcs_at(pair[1]).any(|arc| arc.other(pair[1]) == pair[0]);
            let gap = if joined { JOINED_ROW_GAP } else { ROW_GAP };
            offsets[row + 1] =
                offsets[row] + (self.height(pair[0]) + self.height(pair[1])) / 2.0 + gap;
        }
        let mut blocks: Vec<(f64, usize)> = Vec::new();
        for (wish, offset) in wishes.iter().zip(&offsets) {
            let (mut top, mut count) = (wish - offset, 1);
            while let Some((above, more)) = blocks.pop_if(|(above, _)| *above > top) {
                top = (top * count as f64 + above * more as f64) / (count + more) as f64;
                count += more;
            }
            blocks.push((top, count));
        }
        let tops = blocks.into_iter().flat_map(|(top, count)| std::iter::repeat_n(top, count));
        for ((&node, offset), top) in column.iter().zip(offsets).zip(tops) {
            centres[node].y = top + offset;
        }
    }
}
