//! Paints messages on a canvas, outside the virtual DOM.

use crate::broker::MessageId;
use crate::layout::Curve;
use crate::playback::{Fate, Path};
use crate::player::Player;
use crate::scene::{Mark, Viewport};
use crate::topology::{EdgeId, Map, NodeId};
use kurbo::Point;
use std::f64::consts::TAU;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d as Pen, HtmlCanvasElement};

/// The same as `.m0` to `.m5` in `theme.css`. White reads on each, in either theme.
pub const MESSAGE_COLOURS: [&str; 6] =
    ["#0b7285", "#c2410c", "#1864ab", "#9c36b5", "#087f5b", "#c2255c"];

/// With more dots than this, they have no halo and no number.
const DETAILED_DOTS: usize = 60;

/// With more than this they are squares, which take a fraction of the time to fill.
const ROUND_DOTS: usize = 500;
/// No more lines of chips are painted at once.
const MAX_ROUTES: usize = 20;

pub fn paint(canvas: &HtmlCanvasElement, player: &Player) {
    let Ok(Some(pen)) = canvas.get_context("2d") else { return };
    let pen: Pen = pen.unchecked_into();
    let view = player.viewport();
    let scene = player.scene();
    let density = gloo::utils::window().device_pixel_ratio();
    let (width, height) = ((view.size.width * density) as u32, (view.size.height * density) as u32);
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    pen.set_transform(density, 0.0, 0.0, density, 0.0, 0.0).ok();
    pen.clear_rect(0.0, 0.0, view.size.width, view.size.height);

    let clock = &player.playback().clock;
    let shows_travel = !clock.reduced_motion || clock.is_paused();
    let followed = player.trace().followed();
    let (mut dots, mut ends) = (Vec::new(), Map::<&NodeId, (Fate, f64)>::default());
    let mut routes = Map::<&EdgeId, (&Curve, MessageId)>::default();
    for (dot, progress) in player.playback().dots() {
        let eased = progress * (0.5 + 0.5 * progress * (3.0 - 2.0 * progress)).min(1.0);
        let mut along = |id: &EdgeId, fraction: f64| {
            let edge = scene.edges.get(&scene.drawn_edge(id))?;
            if edge.chip.is_some() && routes.len() < MAX_ROUTES {
                routes.insert(&edge.id, (&edge.curve, dot.message));
            }
            Some(edge.curve.eval(fraction))
        };
        let at = match &dot.path {
            Path::Along(edge) => along(edge, eased),
            Path::Back(edge) => along(edge, 1.0 - eased),
            Path::Into(node) => scene.nodes.get(scene.stand_in(node)).map(|node| {
                Point::new(node.area.x0 - 56.0 * (1.0 - progress), node.area.center().y)
            }),
            Path::End(node, fate) => {
                let progress = if clock.reduced_motion { 0.0 } else { progress };
                ends.insert(scene.stand_in(node), (*fate, progress));
                None
            }
        };
        let at = at.map(|at| view.to_screen(at)).filter(|at| view.size.to_rect().contains(*at));
        // A replay is motion that the reader asked for.
        let is_followed = followed == Some(dot.message);
        dots.extend(at.filter(|_| shows_travel || is_followed).map(|at| (dot.message, at)));
    }
    for (curve, message) in routes.into_values() {
        paint_route(&pen, curve, message, view);
    }
    pen.set_text_align("center");
    pen.set_text_baseline("middle");
    let radius = if scene.is_compact() { 6.0 } else { 9.5 };
    paint_dots(&pen, &dots, (radius * view.zoom).clamp(3.5, 10.0));
    for (id, (fate, progress)) in ends {
        let Some(node) = scene.nodes.get(id).filter(|it| it.area.overlaps(view.drawn())) else {
            continue;
        };
        let mark = scene.mark_for(node, fate, progress, view.zoom);
        let at = view.to_screen(mark.centre);
        let [scale, x, y] = [mark.scale, at.x, at.y].map(|it| it * density);
        pen.set_transform(scale, 0.0, 0.0, scale, x, y).ok();
        paint_end(&pen, fate, progress, &mark);
    }
}

/// The line of a chip, while a dot is on it.
fn paint_route(pen: &Pen, curve: &Curve, message: MessageId, view: &Viewport) {
    pen.begin_path();
    for part in &curve.parts {
        let [p0, p1, p2, p3] = [part.p0, part.p1, part.p2, part.p3].map(|it| view.to_screen(it));
        pen.move_to(p0.x, p0.y);
        pen.bezier_curve_to(p1.x, p1.y, p2.x, p2.y, p3.x, p3.y);
    }
    pen.set_global_alpha(0.7);
    pen.set_line_width(1.5);
    pen.set_stroke_style_str(MESSAGE_COLOURS[message as usize % MESSAGE_COLOURS.len()]);
    pen.stroke();
}

/// One path for each colour, which is what keeps thousands of dots cheap.
fn paint_dots(pen: &Pen, dots: &[(MessageId, Point)], radius: f64) {
    let is_detailed = dots.len() <= DETAILED_DOTS;
    let layers: &[(f64, f64)] =
        if is_detailed { &[(1.55, 0.22), (1.0, 1.0)] } else { &[(0.6, 1.0)] };
    for (scale, alpha) in layers {
        pen.set_global_alpha(*alpha);
        for (index, colour) in MESSAGE_COLOURS.iter().enumerate() {
            pen.begin_path();
            for (_, at) in
                dots.iter().filter(|(id, _)| *id as usize % MESSAGE_COLOURS.len() == index)
            {
                let radius = radius * scale;
                if dots.len() > ROUND_DOTS {
                    pen.rect(at.x - radius, at.y - radius, 2.0 * radius, 2.0 * radius);
                } else {
                    pen.move_to(at.x + radius, at.y);
                    pen.arc(at.x, at.y, radius, 0.0, TAU).ok();
                }
            }
            pen.set_fill_style_str(colour);
            pen.fill();
        }
    }
    if is_detailed && radius >= 8.0 {
        pen.set_font("600 11px system-ui, sans-serif");
        pen.set_fill_style_str("#fff");
        for (id, at) in dots.iter().filter(|(id, _)| *id < 100) {
            pen.fill_text(&id.to_string(), at.x, at.y + 0.5).ok();
        }
    }
}

fn paint_end(pen: &Pen, fate: Fate, progress: f64, mark: &Mark) {
    let colour = match fate {
        Fate::Dropped | Fate::Lost | Fate::Unsent => "#c92a2a",
        Fate::Nacked => "#a61e4d",
        Fate::Expired => "#1864ab",
        Fate::Rejected | Fate::GivenUp => "#c2410c",
        Fate::CycleCut => "#862e9c",
        Fate::Acked => "#237032",
        Fate::Returned | Fate::Overflowed | Fate::Held => "#9a5b00",
        Fate::NoMatch | Fate::Unknown => "#5c636a",
    };
    let half = mark.length / 2.0;
    pen.set_global_alpha(((1.0 - progress) * 4.0).min(1.0));
    pen.set_stroke_style_str(colour);
    pen.set_line_cap("round");
    pen.set_line_width(Mark::HEIGHT);
    pen.begin_path();
    pen.move_to(-half, 0.0);
    pen.line_to(half, 0.0);
    pen.stroke();
    pen.set_font("600 12px system-ui, sans-serif");
    pen.set_fill_style_str("#fff");
    pen.fill_text(mark.text, 0.0, 0.5).ok();
}
