use kurbo::{Point, Rect, Size, Vec2};
use rustc_hash::FxHashMap;

const CELL: f64 = 256.0;
/// The search for a free spot goes up and down by this, so many times.
const STEP: f64 = 24.0;
const TRIES: i32 = 2000;

/// Remembers which room is taken, and answers for any small area in constant time.
#[derive(Default)]
pub struct Grid {
    cells: FxHashMap<(i32, i32), Vec<Rect>>,
}

fn cells(area: Rect) -> impl Iterator<Item = (i32, i32)> {
    let [left, top, right, bottom] =
        [area.x0, area.y0, area.x1, area.y1].map(|edge| (edge / CELL).floor() as i32);
    (left..=right).flat_map(move |column| (top..=bottom).map(move |row| (column, row)))
}

impl Grid {
    pub fn insert(&mut self, area: Rect) {
        /// A heap of nodes in one spot must not make every question slow.
        const CROWDED: usize = 128;
        for cell in cells(area) {
            let taken = self.cells.entry(cell).or_default();
            if taken.len() < CROWDED {
                taken.push(area);
            }
        }
    }

    /// Something that is in this area. Of a very long one, only the start is looked at.
    pub fn hit(&self, area: Rect) -> Option<Rect> {
        const MAX_CELLS: usize = 48;
        for cell in cells(area).take(MAX_CELLS) {
            for other in self.cells.get(&cell).map_or(&[][..], Vec::as_slice) {
                if other.x0 < area.x1
                    && area.x0 < other.x1
                    && other.y0 < area.y1
                    && area.y0 < other.y1
                {
                    return Some(*other);
                }
            }
        }
        None
    }

    /// All that matters to [`Grid::free_spot`].
    pub fn searched(wanted: Point, size: Size) -> Rect {
        Rect::from_center_size(wanted, size).inflate(STEP, STEP * f64::from(TRIES))
    }

    /// All that is in or near this area.
    pub fn all_in(&self, area: Rect) -> Vec<Rect> {
        let mut all = Vec::new();
        for cell in cells(area) {
            for other in self.cells.get(&cell).map_or(&[][..], Vec::as_slice) {
                // It is in several cells, and counts in the first of them.
                if cells(other.intersect(area)).next() == Some(cell) {
                    all.push(*other);
                }
            }
        }
        all
    }

    /// A centre at or near `wanted`, where a box of this size touches nothing.
    pub fn free_spot(&self, wanted: Point, size: Size) -> Point {
        let steps = (0..TRIES).map(|step| if step % 3 == 2 { -step / 3 } else { step - step / 3 });
        let mut spots = steps.map(|step| wanted + Vec2::new(0.0, f64::from(step) * STEP));
        let is_free =
            |spot: &Point| self.hit(Rect::from_center_size(*spot, size).inset(STEP)).is_none();
        spots.find(is_free).unwrap_or(wanted)
    }
}
