//! Which part of the canvas is on screen.

use kurbo::{Insets, Point, Rect, Size, Vec2};

const MIN_ZOOM: f64 = 0.01;
const MAX_ZOOM: f64 = 3.0;
/// From here on, no text is under 11 px. Fit goes no lower.
pub const READING_ZOOM: f64 = 0.92;
/// Fitting a small diagram does not blow it up.
pub const MAX_FIT_ZOOM: f64 = 1.1;
const NARROW: f64 = 520.0;
/// With less height than this, a bare view has no toolbars at all; see `editor/frame.css`.
const LOW: f64 = 240.0;
/// With less height than this, as on a phone on its side, a wide view has its tools at the right.
const FLAT: f64 = 350.0;
const FLAT_MARGINS: Insets = Insets::new(10.0, 56.0, 56.0, 6.0);
const FOCUS_BAR_BOTTOM: f64 = 114.0;
/// Toolbars float over the top and the bottom.
const MARGINS: Insets = Insets::new(18.0, 66.0, 18.0, 60.0);

#[derive(Clone, Debug, PartialEq)]
pub struct Viewport {
    /// Where the canvas's origin is on screen.
    pub offset: Vec2,
    pub zoom: f64,
    pub size: Size,
    /// What toolbars take at each side.
    pub(crate) margins: Insets,
    /// It is as Fit left it, until the user moves it.
    is_fitted: bool,
    /// How much of the bottom is to be kept clear, where that is more than the toolbars need.
    pub(crate) covered: f64,
    /// The diagram has so many nodes that a few readable names serve better than all of them tiny.
    pub(crate) is_for_many: bool,
    /// A lesson or an open panel on a phone, where no toolbar floats over the top.
    pub(crate) is_bare: bool,
    /// The toolbar of a focus floats under those at the top.
    pub(crate) has_focus_bar: bool,
}

impl Default for Viewport {
    fn default() -> Viewport {
        Viewport {
            offset: Vec2::ZERO,
            zoom: 1.0,
            size: Size::new(1000.0, 640.0),
            margins: MARGINS,
            is_fitted: false,
            covered: 0.0,
            is_for_many: false,
            is_bare: false,
            has_focus_bar: false,
        }
    }
}

impl Viewport {
    pub fn to_canvas(&self, screen: Point) -> Point {
        ((screen - self.offset).to_vec2() / self.zoom).to_point()
    }

    pub fn to_screen(&self, canvas: Point) -> Point {
        (canvas.to_vec2() * self.zoom + self.offset).to_point()
    }

    /// The part of the screen that no toolbar covers.
    fn clear_area(&self) -> Rect {
        let margins = if self.is_flat() && self.margins == MARGINS {
            FLAT_MARGINS
        } else if !self.is_bare {
            self.margins
        } else if self.size.height < LOW {
            Insets::uniform(6.0)
        } else {
            Insets { y0: self.margins.x0, ..self.margins }
        };
        let top = if self.has_focus_bar { FOCUS_BAR_BOTTOM } else { margins.y0 };
        let area =
            self.size.to_rect() - Insets { y0: top, y1: margins.y1.max(self.covered), ..margins };
        area.with_size((area.width().max(40.0), area.height().max(40.0)))
    }

    pub fn is_narrow(&self) -> bool {
        self.size.width < NARROW
    }

    fn is_flat(&self) -> bool {
        self.size.height < FLAT && self.size.width >= 600.0
    }

    /// Whether it is that of a phone, upright or on its side, where the panel is folded away.
    pub fn is_small(&self) -> bool {
        self.is_narrow() || self.is_flat()
    }

    pub fn visible(&self) -> Rect {
        let area = self.clear_area();
        Rect::from_points(
            self.to_canvas(area.origin()),
            self.to_canvas(Point::new(area.x1, area.y1)),
        )
    }

    /// What is worth drawing. It changes in coarse steps, so that panning seldom changes it.
    pub fn drawn(&self) -> Rect {
        let step = 256.0 * self.remoteness();
        let corners = [Point::ZERO, self.size.to_vec2().to_point()].map(|it| self.to_canvas(it));
        Rect::from_points(corners[0], corners[1])
            .scale_from_origin(1.0 / step)
            .expand()
            .scale_from_origin(step)
    }

    /// Near to 1 / zoom, and at least 1. It changes in steps, so that zooming seldom redraws.
    pub fn remoteness(&self) -> f64 {
        f64::from(((0.7 / self.zoom).round() as u32).next_power_of_two())
    }

    /// Whether text is large enough to be worth drawing.
    pub fn shows_detail(&self) -> bool {
        self.zoom >= if self.is_for_many { 0.4 } else { 0.22 }
    }

    /// Whether names are large enough to read.
    pub fn is_legible(&self) -> bool {
        self.zoom >= READING_ZOOM / 2.0
    }

    /// Whether it is as Fit left it.
    pub fn is_fitted(&self) -> bool {
        self.is_fitted
    }

    /// Returns to an earlier view.
    pub fn set(&mut self, offset: Vec2, zoom: f64) {
        self.zoom = zoom.clamp(MIN_ZOOM, MAX_ZOOM);
        self.pan(offset - self.offset);
    }

    pub fn pan(&mut self, by: Vec2) {
        self.offset += by;
        self.is_fitted = false;
    }

    /// Zooms, keeping what is under this point of the screen in place.
    pub fn zoom_at(&mut self, screen: Point, factor: f64) {
        let anchor = self.to_canvas(screen);
        self.zoom = (self.zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
        self.pan(screen - self.to_screen(anchor));
    }

    pub fn zoom_by(&mut self, factor: f64) {
        self.zoom_at(self.clear_area().center(), factor);
    }

    /// The largest diagram that can be read whole.
    pub fn room(&self) -> Size {
        self.clear_area().size() / READING_ZOOM
    }

    /// Whether all of an area is on screen, if partly under the toolbars.
    pub fn shows_all_of(&self, area: Rect) -> bool {
        let on_screen = Rect::from_points(
            self.to_screen(area.origin()),
            self.to_screen(Point::new(area.x1, area.y1)),
        );
        self.size.to_rect().contains_rect(on_screen)
    }

    fn zoom_to_fit(&self, area: Rect) -> f64 {
        let room = self.clear_area();
        let zoom = (room.width() / area.width()).min(room.height() / area.height());
        zoom.clamp(READING_ZOOM, MAX_FIT_ZOOM)
    }

    /// Shows all of an area or, if that would be too small to read, its start.
    pub fn fit(&mut self, area: Rect) {
        self.zoom = self.zoom_to_fit(area);
        self.offset = self.clear_area().origin().to_vec2() - area.origin().to_vec2() * self.zoom;
        self.keep_within(area);
        self.is_fitted = true;
    }

    /// Pans until no room is wasted beside an area. One that is smaller than the view is centred.
    pub fn keep_within(&mut self, area: Rect) {
        let visible = self.visible();
        let shift = |before: f64, after: f64| {
            if before + after >= 0.0 {
                (after - before) / 2.0
            } else {
                after.max(0.0) - before.max(0.0)
            }
        };
        let by = Vec2::new(
            shift(area.x0 - visible.x0, visible.x1 - area.x1),
            shift(area.y0 - visible.y0, visible.y1 - area.y1),
        );
        self.offset += by * self.zoom;
    }

    /// For a scroll bar: the size of a sheet that holds an area, and how far that is scrolled.
    pub fn sheet(&self, area: Rect) -> (Size, Vec2) {
        let margins = self.size - self.clear_area().size();
        let size = (area.size() * self.zoom + margins).round();
        (size, self.clear_area().origin() - self.to_screen(area.origin()))
    }

    /// Puts this point of the canvas in the middle.
    pub fn centre_on(&mut self, point: Point) {
        self.pan(self.clear_area().center() - self.to_screen(point));
    }

    /// Centres an area that is out of view or too small to read. One at the edge only moves in.
    pub fn approach(&mut self, area: Rect) {
        let is_far = !self.is_legible();
        if is_far {
            self.zoom = READING_ZOOM;
        }
        if is_far || !self.visible().overlaps(area) {
            self.centre_on(area.center());
        } else {
            self.reveal(area);
        }
    }

    /// Pans just far enough to bring an area into view or, if it is too large, its start.
    pub fn reveal(&mut self, area: Rect) {
        let visible = self.visible();
        let shift = |low: f64, high: f64| high.min(0.0).max(low);
        let by = Vec2::new(
            shift(visible.x0 - area.x0, visible.x1 - area.x1),
            shift(visible.y0 - area.y0, visible.y1 - area.y1),
        );
        if by.hypot() > 0.5 {
            self.pan(by * self.zoom);
        }
    }
}
