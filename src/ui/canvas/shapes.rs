//! The few elements of SVG that the diagram is made of.

use crate::scene::Words;
use crate::topology::decimal;
use kurbo::{Point, Rect};
use yew::{Classes, Html, html};

/// One or more lines. `at` is on the first baseline.
pub fn text(class: &'static str, at: Point, content: &str) -> Html {
    let x = decimal(at.x);
    let mut lines = content.split('\n');
    let first = lines.next().unwrap_or_default();
    let mut y = at.y;
    let mut others = Vec::new();
    for line in lines {
        y += Words::LINE;
        others.push(html! { <tspan x={x.clone()} y={decimal(y)}>{line}</tspan> });
    }
    html! { <text {class} {x} y={decimal(at.y)}>{first}{others}</text> }
}

pub fn path(class: &'static str, d: String) -> Html {
    html! { <path {class} {d} /> }
}

pub fn rounded(class: Classes, area: Rect, radius: f64) -> Html {
    let [x, y, width, height, rx] =
        [area.x0, area.y0, area.width(), area.height(), radius].map(decimal);
    html! { <rect {class} {x} {y} {width} {height} {rx} /> }
}

pub fn disc(class: Classes, centre: Point, radius: f64) -> Html {
    rounded(class, Rect::from_center_size(centre, (2.0 * radius, 2.0 * radius)), radius)
}
