//! A picture that needs nothing else: no script, font or style sheet.

use super::{Edge, Label, Node, Role, Scene, Words};
use crate::document::Colour;
use crate::layout::outline;
use crate::topology::{Kind, Link, decimal};
use kurbo::{Point, Rect};
use std::fmt::Write;

pub(crate) const SURFACE: &str = "#fff";
pub(crate) const BACKDROP: &str = "#f8f9fa";
pub(crate) const TEXT: &str = "#212529";
pub(crate) const MUTED: &str = "#5c636a";
const LINE: &str = "#7b838b";
pub(crate) const FAINT: &str = "#c5cbd1";
const EXCHANGE: &str = "#6741d9";
const EXCHANGE_FILL: &str = "#f3f0ff";
const QUEUE: &str = "#1864ab";
pub(crate) const GOOD: &str = "#237032";
pub(crate) const GOOD_FILL: &str = "#ebfbee";
pub(crate) const WARNING: &str = "#8a5200";
const WARNING_FILL: &str = "#fff9db";
const AMBER: &str = "#c98a1b";
pub(crate) const ORANGE: &str = "#b34700";
pub(crate) const BAD: &str = "#c02525";

/// Each colour of a picture, and what it is in the dark theme. They are those of `www/styles/`.
pub const COLOURS: [(&str, &str); 16] = [
    (SURFACE, "#1c1f26"),
    (BACKDROP, "#14161b"),
    (TEXT, "#e9ecef"),
    (MUTED, "#a6adb8"),
    (LINE, "#8a92a0"),
    (FAINT, "#454b58"),
    (EXCHANGE, "#b197fc"),
    (EXCHANGE_FILL, "#2a2347"),
    (QUEUE, "#74c0fc"),
    (GOOD, "#69db7c"),
    (GOOD_FILL, "#17301e"),
    (WARNING, "#ffd43b"),
    (WARNING_FILL, "#352c10"),
    (AMBER, "#a8821f"),
    (ORANGE, "#ffa94d"),
    (BAD, "#ff9b9b"),
];

/// The attributes that the words of a [`drawing`] inherit.
pub const TEXT_DEFAULTS: &str = r#"font-family="Inter, system-ui, sans-serif" font-size="12" text-anchor="middle" xml:space="preserve""#;
const DASHED: &str = r#" stroke-dasharray="6 4""#;
pub(crate) const MONO: &str = r#" font-family="ui-monospace, Menlo, Consolas, monospace""#;

/// The whole scene, on white.
pub fn write(scene: &Scene, title: &str) -> String {
    opening(area(scene), title) + &drawing(scene) + "</svg>\n"
}

/// What a picture of the scene covers, with its margin.
pub fn area(scene: &Scene) -> Rect {
    scene.bounds().unwrap_or(Rect::new(0.0, 0.0, 160.0, 40.0)).inset(12.0).expand()
}

/// The outer tag, the title and the background.
pub(crate) fn opening(area: Rect, title: &str) -> String {
    let [x, y, width, height] = [area.x0, area.y0, area.width(), area.height()].map(decimal);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"{x} {y} {width} {height}\" \
         {TEXT_DEFAULTS}>\n<title>{}</title>\n",
        escape(title),
    );
    rect(&mut svg, area, &format!(r#"fill="{SURFACE}""#));
    svg
}

/// CSS that turns the colours dark, in whatever is under the selector `scope`.
/// The light ones are attributes, so a tool that knows no CSS still draws them.
pub fn dark_rules(scope: &str) -> String {
    let rules = COLOURS.map(|(light, dark)| {
        format!(
            r#"{scope} [fill="{light}"]{{fill:{dark}}}{scope} [stroke="{light}"]{{stroke:{dark}}}"#
        )
    });
    rules.concat()
}

/// The shapes alone. They need [`TEXT_DEFAULTS`] on an element around them.
pub fn drawing(scene: &Scene) -> String {
    lines(scene) + &labels_and_nodes(scene)
}

/// The lower layer of a drawing, with the frames of groups.
pub(crate) fn lines(scene: &Scene) -> String {
    let mut svg = String::new();
    for node in scene.nodes.values() {
        if let Some(frame) = node.frame {
            let (ink, _) = colours(node);
            let look = format!(r#"rx="10" fill="{ink}" fill-opacity="0.05" stroke="{ink}""#);
            rect(&mut svg, frame, &look);
        }
    }
    for edge in scene.edges.values().filter(|edge| edge.chip.is_none()) {
        line(&mut svg, edge);
    }
    svg
}

/// The upper layer.
pub(crate) fn labels_and_nodes(scene: &Scene) -> String {
    let mut svg = String::new();
    for edge in scene.edges.values() {
        for one in &edge.labels {
            label(&mut svg, one, edge.chip.is_some(), scene.is_compact());
        }
    }
    for one in scene.nodes.values() {
        node(&mut svg, one);
    }
    svg
}

fn line(svg: &mut String, edge: &Edge) {
    let curve = outline::curve(edge.curve.own_parts());
    let is_tie = edge.id.link == Link::Note;
    let dashes = if is_tie || edge.id.link.is_dashed() { DASHED } else { "" };
    _ = write!(
        svg,
        r#"<path d="{curve}" fill="none" stroke="{LINE}" stroke-width="1.5"{dashes}/>"#
    );
    if !is_tie {
        _ = write!(svg, r#"<path d="{}" fill="{LINE}"/>"#, outline::arrowhead(&edge.curve));
    }
    svg.push('\n');
}

fn label(svg: &mut String, label: &Label, is_chip: bool, is_compact: bool) {
    if is_chip {
        rect(svg, label.area, &format!(r#"rx="8" fill="{WARNING_FILL}" stroke="{AMBER}""#));
        text(svg, label.baseline(), &format!(r#"fill="{WARNING}""#), &label.text);
    } else {
        let border = if is_compact && !label.text.contains('\n') { "none" } else { FAINT };
        rect(
            svg,
            label.area_without_mark(),
            &format!(r#"rx="8" fill="{SURFACE}" stroke="{border}""#),
        );
        text(svg, label.baseline(), &format!(r#"fill="{TEXT}"{MONO}"#), &label.text);
    }
    svg.push('\n');
}

/// Those of its outline and of its inside.
fn colours(node: &Node) -> (&'static str, &'static str) {
    match (node.id.kind, node.group.as_ref().map(|group| group.colour)) {
        _ if node.ghost.is_some() => (MUTED, BACKDROP),
        (Kind::Exchange, _) | (_, Some(Colour::Purple)) => (EXCHANGE, EXCHANGE_FILL),
        (Kind::Queue, _) | (_, Some(Colour::Blue)) => (QUEUE, SURFACE),
        (Kind::Consumer | Kind::Stomp, _) | (_, Some(Colour::Green)) => (GOOD, SURFACE),
        (Kind::Shovel | Kind::Upstream, _) | (_, Some(Colour::Orange)) => (ORANGE, SURFACE),
        (_, Some(Colour::Red)) => (BAD, SURFACE),
        (Kind::Note, _) => (AMBER, WARNING_FILL),
        (Kind::Producer | Kind::Group, _) => (MUTED, SURFACE),
    }
}

fn node(svg: &mut String, node: &Node) {
    let (ink, fill) = colours(node);
    let (size, corner) = (node.area.size(), node.area.origin());
    _ = write!(svg, r#"<g transform="translate({})">"#, outline::exact_pair(corner.x, corner.y));
    _ = write!(svg, "<title>{}</title>", escape(node.full_title()));
    if !node.is_heading() {
        let dashes = if node.ghost.is_some() || node.is_temporary { DASHED } else { "" };
        let body = outline::node(node.id.kind, size);
        _ = write!(
            svg,
            r#"<path d="{body}" fill="{fill}" stroke="{ink}" stroke-width="1.5"{dashes}/>"#
        );
    }
    if let Some(marks) = node.still_marks() {
        let opacity = if node.is_queue() { "0.25" } else { "1" };
        _ = write!(svg, r#"<path d="{marks}" fill="{ink}" fill-opacity="{opacity}"/>"#);
    }
    for words in &node.words {
        let mut look = match words.role {
            Role::Title => format!(r#"font-weight="600" fill="{TEXT}""#),
            Role::Plain => format!(r#"fill="{TEXT}""#),
            Role::Caption => format!(r#"fill="{MUTED}""#),
            Role::Footnote => format!(r#"fill="{WARNING}""#),
        };
        if !words.is_centred {
            look += r#" text-anchor="start""#;
        }
        text(svg, words.at, &look, &words.text);
    }
    *svg += "</g>\n";
}

pub(crate) fn rect(svg: &mut String, area: Rect, look: &str) {
    let [x, y, width, height] = [area.x0, area.y0, area.width(), area.height()].map(decimal);
    _ = write!(svg, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {look}/>"#);
}

pub(crate) fn text(svg: &mut String, at: Point, look: &str, content: &str) {
    let mut lines = content.split('\n').map(escape);
    let first = lines.next().unwrap_or_default();
    _ = write!(svg, r#"<text x="{}" y="{}" {look}>{first}"#, decimal(at.x), decimal(at.y));
    let mut y = at.y;
    for line in lines {
        y += Words::LINE;
        _ = write!(svg, r#"<tspan x="{}" y="{}">{line}</tspan>"#, decimal(at.x), decimal(y));
    }
    *svg += "</text>";
}

/// Keeps text as text between the tags of XML or HTML.
pub fn escape(text: &str) -> String {
    let escaped = text.chars().map(super::visible).map(|letter| match letter {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        _ => String::from(letter),
    });
    escaped.collect()
}
