//! Spaces the rows of one column.

/// One thing in a column.
pub struct Row {
    /// The height at which it would like its centre.
    pub wish: f64,
    /// The room that it needs above its centre.
    pub above: f64,
    /// The room that it needs below.
    pub below: f64,
    /// How much its wish counts.
    pub weight: f64,
}

/// Rows that would collide, and so move as one.
struct Block {
    top: f64,
    weight: f64,
    first: usize,
}

/// The height of each row's centre, as near to its wish as their order and sizes allow. A block
/// sits at the mean of what its members wish.
pub fn stack(rows: &[Row]) -> Vec<f64> {
    let mut blocks = Vec::<Block>::new();
    let mut centres = Vec::new();
    let mut offset = 0.0;
    for (index, row) in rows.iter().enumerate() {
        offset += row.above;
        centres.push(offset);
        let mut block = Block { top: row.wish - offset, weight: row.weight, first: index };
        while let Some(above) = blocks.pop_if(|above| above.top > block.top) {
            let weight = block.weight + above.weight;
            let top = (block.top * block.weight + above.top * above.weight) / weight;
            block = Block { top, weight, ..above };
        }
        blocks.push(block);
        offset += row.below;
    }
    let mut end = rows.len();
    while let Some(Block { top, first, .. }) = blocks.pop() {
        for centre in &mut centres[first..end] {
            *centre += top;
        }
        end = first;
    }
    centres
}
