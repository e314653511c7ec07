//! Draws a diagram for a few widths. The live element starts with the arrangement that is on show.

use super::room::{self, BORDER, COLUMN, Frame, OTHER_WIDTHS, PHONE};
use crate::player::{DiagramMsg, Failure, Mode, Model, Msg, Options, Player, offers};
use crate::scene::svg;
use kurbo::{Rect, Size};

/// The least leaves room for Why and the popups.
const LOWEST: f64 = 360.0;
const HIGHEST: f64 = 720.0;
/// Once the drawings have this many bytes, only a column and a phone get one of their own.
const ENOUGH_BYTES: usize = 24_000;

/// One arrangement of the diagram.
#[derive(Debug)]
pub struct Drawing {
    /// From this width of the element on, it is shown.
    pub width: u32,
    /// What it was arranged to fit.
    pub room: Size,
    pub bounds: Rect,
    pub shapes: String,
}

/// All that the markup of an element needs to know of its diagram.
#[derive(Debug)]
pub struct Views {
    /// The narrowest first.
    pub drawings: Vec<Drawing>,
    /// The element's own heights in pixels: on a wide screen, and on a narrow one.
    pub heights: [f64; 2],
    /// The height that overrides those, as CSS.
    pub asked_height: Option<String>,
    pub has_offers: bool,
    /// Whether some of the diagram is out of sight in a column or on a phone.
    pub scrolls: bool,
    /// For a screen reader.
    pub description: String,
}

impl Views {
    pub fn draw(
        source: &str,
        focus: Option<&str>,
        frame: Frame,
        height: Option<&str>,
    ) -> Result<Views, Failure> {
        let mut easel = Easel::new(source, focus)?;
        let (asked_height, pixels) = height.map(room::asked_height).transpose()?.unzip();
        let heights = match (pixels.flatten(), frame) {
            (Some(pixels), _) => [pixels; 2],
            (None, Frame::Editor) => [660.0, HIGHEST],
            (None, Frame::Compact) => [COLUMN, PHONE].map(|width| easel.need(width)),
        };
        easel.heights = heights;

        let mut scrolls = false;
        for width in [COLUMN, PHONE] {
            easel.add(width);
            scrolls |= easel.player.diagram().overflows();
        }
        let description = easel.player.describe_diagram();
        for width in OTHER_WIDTHS {
            if easel.has_room() {
                easel.add(width);
            }
        }
        let Easel { drawings, has_offers, .. } = easel;
        Ok(Views { drawings, heights, asked_height, has_offers, scrolls, description })
    }
}

/// A player that is resized again and again, and the drawings that are kept.
struct Easel {
    player: Player,
    has_offers: bool,
    heights: [f64; 2],
    drawings: Vec<Drawing>,
}

impl Easel {
    fn new(source: &str, focus: Option<&str>) -> Result<Easel, Failure> {
        let mut player = Player::new(Options { mode: Mode::Compact, ..Options::default() });
        for msg in [Msg::Load(source.into()), Msg::FocusOn(focus.map(Into::into))] {
            player.try_update(msg).failure.map_or(Ok(()), Err)?;
        }
        let has_offers = !offers(player.playback(), player.scene()).is_empty();
        Ok(Easel { player, has_offers, heights: [HIGHEST; 2], drawings: Vec::new() })
    }

    /// The height of all but the diagram. A finger's controls are the higher ones.
    fn frame(&self) -> f64 {
        room::bar(true, self.has_offers) + 2.0 * BORDER
    }

    fn draw(&mut self, width: u32) -> Drawing {
        let height = self.heights[usize::from(room::is_phone(width))] - self.frame();
        let size = Size::new(f64::from(width) - 2.0 * BORDER, height.max(1.0));
        self.player.try_update(DiagramMsg::Resize(size).into());
        Drawing {
            width,
            room: self.player.viewport().room(),
            bounds: self.player.diagram().bounds(),
            shapes: svg::drawing(self.player.scene()),
        }
    }

    /// The height that shows all of the diagram at this width.
    fn need(&mut self, width: u32) -> f64 {
        let bounds = self.draw(width).bounds;
        let (sheet, _) = self.player.viewport().sheet(bounds);
        (sheet.height + self.frame() + 1.0).clamp(LOWEST, HIGHEST)
    }

    /// Adds the drawing for a width, unless it is that of the next narrower one.
    fn add(&mut self, width: u32) {
        let drawing = self.draw(width);
        let at = self.drawings.partition_point(|it| it.width < width);
        let is_alike = |other: &Drawing| other.shapes == drawing.shapes;
        if at > 0 && is_alike(&self.drawings[at - 1]) {
            return;
        }
        if self.drawings.get(at).is_some_and(is_alike) {
            self.drawings.remove(at);
        }
        self.drawings.insert(at, drawing);
    }

    fn has_room(&self) -> bool {
        self.drawings.iter().map(|it| it.shapes.len()).sum::<usize>() < ENOUGH_BYTES
    }
}
