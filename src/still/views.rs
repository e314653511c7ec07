//! Draws a diagram for the widths at which a player arranges it differently.

use super::room::{self, BORDER, Frame, Screen};
use crate::player::{DiagramMsg, Failure, Mode, Model, Msg, Options, Player, offers};
use crate::scene::svg;
use kurbo::{Rect, Size};

/// The least leaves room for Why and the popups.
const LOWEST: f64 = 360.0;
const HIGHEST: f64 = 720.0;
/// Once the drawings have this many bytes, only a column and a phone get one of their own.
const ENOUGH_BYTES: usize = 24_000;

/// One arrangement of the diagram.
#[derive(Debug, PartialEq)]
pub struct Drawing {
    pub bounds: Rect,
    pub shapes: String,
}

/// What one kind of screen shows.
#[derive(Debug)]
pub struct Showing {
    pub screen: Screen,
    /// From which width of the element each drawing is shown, ascending.
    pub steps: Vec<(u32, usize)>,
}

/// All that the markup of an element needs to know of its diagram.
#[derive(Debug)]
pub struct Views {
    pub drawings: Vec<Drawing>,
    pub showings: Vec<Showing>,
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
            (None, Frame::Compact) => [Screen::ALL[0], Screen::ALL[1]].map(|it| easel.need(it)),
        };
        easel.heights = heights;

        let mut scrolls = false;
        for screen in &Screen::ALL[..2] {
            let drawing = easel.draw(*screen, screen.widths()[0]);
            scrolls |= easel.player.diagram().overflows();
            if !easel.drawings.contains(&drawing) {
                easel.drawings.push(drawing);
            }
        }
        let description = easel.player.describe_diagram();
        let showings = Screen::ALL.map(|screen| easel.showing(screen)).into();
        let Easel { drawings, has_offers, .. } = easel;
        Ok(Views { drawings, showings, heights, asked_height, has_offers, scrolls, description })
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

    fn resize(&mut self, screen: Screen, width: u32) {
        let height =
            self.heights[usize::from(screen.is_narrow)] - room::bar(screen, self.has_offers);
        let size = Size::new(f64::from(width) - 2.0 * BORDER, (height - 2.0 * BORDER).max(1.0));
        self.player.try_update(DiagramMsg::Resize(size).into());
    }

    /// The height that shows all of the diagram, at the screen's usual width.
    fn need(&mut self, screen: Screen) -> f64 {
        self.resize(screen, screen.widths()[0]);
        let (sheet, _) = self.player.viewport().sheet(self.player.diagram().bounds());
        // A finger's controls are higher than a mouse's, and must not change the arrangement.
        let bar = room::bar(Screen { is_touched: true, ..screen }, self.has_offers);
        (sheet.height + bar + 2.0 * BORDER + 1.0).clamp(LOWEST, HIGHEST)
    }

    fn draw(&mut self, screen: Screen, width: u32) -> Drawing {
        self.resize(screen, width);
        Drawing {
            bounds: self.player.diagram().bounds(),
            shapes: svg::drawing(self.player.scene()),
        }
    }

    fn has_room(&self) -> bool {
        self.drawings.iter().map(|it| it.shapes.len()).sum::<usize>() < ENOUGH_BYTES
    }

    /// The position of a drawing among those that are kept. It is added if there is room.
    fn keep(&mut self, drawing: Drawing) -> Option<usize> {
        let known = self.drawings.iter().position(|it| *it == drawing);
        if known.is_none() && self.has_room() {
            self.drawings.push(drawing);
            return Some(self.drawings.len() - 1);
        }
        known
    }

    fn showing(&mut self, screen: Screen) -> Showing {
        let mut samples = Vec::new();
        for &width in screen.widths() {
            let drawing = self.draw(screen, width);
            samples.extend(self.keep(drawing).map(|kept| (width, kept)));
        }
        // Without a drawing of its own, a screen shows that of the column or of the phone.
        let usual = usize::from(screen.is_narrow).min(self.drawings.len() - 1);
        if !samples.iter().any(|(width, _)| *width == screen.widths()[0]) {
            samples.push((screen.widths()[0], usual));
        }
        samples.sort_unstable();

        let mut steps = vec![(0, samples[0].1)];
        for pair in samples.windows(2) {
            self.add_steps(screen, pair[0], pair[1], &mut steps);
        }
        Showing { screen, steps }
    }

    /// Finds where the drawing changes between two widths, by halving.
    fn add_steps(
        &mut self,
        screen: Screen,
        low: (u32, usize),
        high: (u32, usize),
        steps: &mut Vec<(u32, usize)>,
    ) {
        if low.1 == high.1 {
            return;
        }
        if high.0 - low.0 == 1 {
            return steps.push(high);
        }
        let width = low.0.midpoint(high.0);
        let drawing = self.draw(screen, width);
        // In place of one that is not kept, the narrower drawing is sure to fit.
        let middle = (width, self.keep(drawing).unwrap_or(low.1));
        self.add_steps(screen, low, middle, steps);
        self.add_steps(screen, middle, high, steps);
    }
}
