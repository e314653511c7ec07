//! The measures of each density.

use crate::document::Density;

/// How a scene's nodes and labels are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub density: Density,
    /// A picture has no Inspect to show what was left out, so nothing is.
    pub is_whole: bool,
    /// See `tangle`.
    pub is_map: bool,
}

impl Style {
    /// Whether it is arranged by `layout::compact`, with labels and chips to match.
    pub fn is_compact(self) -> bool {
        self.density != Density::Roomy
    }

    /// Whether the nodes themselves are compact too.
    pub fn has_small_nodes(self) -> bool {
        !matches!(self.density, Density::Roomy | Density::Wrapped)
    }

    /// Whether there is room for limits, policies and descriptions.
    pub fn has_small_print(self) -> bool {
        !matches!(self.density, Density::Dense | Density::Narrow)
    }

    /// That of one line of a name.
    pub fn name_width(self) -> f64 {
        match self.density {
            Density::Roomy | Density::Wrapped => 250.0,
            Density::Compact | Density::Dense => 380.0,
            Density::Narrow => 140.0,
        }
    }

    /// That of one line of a key.
    pub fn key_width(self) -> f64 {
        match self.density {
            Density::Roomy | Density::Compact => 250.0,
            Density::Wrapped => 150.0,
            Density::Dense => 450.0,
            Density::Narrow => 126.0,
        }
    }

    /// That of a chip's text.
    pub fn chip_width(self) -> f64 {
        if self.density == Density::Narrow { 150.0 } else { 230.0 }
    }

    /// The most lines of a name or a key. Beyond them it is shortened.
    pub fn max_lines(self) -> usize {
        match self.density {
            _ if self.is_whole => usize::MAX,
            Density::Narrow => 10,
            _ => 3,
        }
    }

    /// More bindings than this between one pair fold into a count.
    pub fn max_labels(self) -> usize {
        match self.density {
            _ if self.is_whole => usize::MAX,
            Density::Roomy | Density::Wrapped => 4,
            Density::Compact | Density::Dense | Density::Narrow => 8,
        }
    }

    /// Between two nodes of a compact column.
    pub fn row_gap(self) -> f64 {
        match self.density {
            Density::Wrapped => 8.0,
            Density::Dense => 3.0,
            _ => 6.0,
        }
    }
}
