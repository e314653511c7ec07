//! A picture that needs nothing else: no script, font or style sheet.

use super::{Edge, Label, Node, Role, Scene, Words};
use crate::document::Colour;
use crate::layout::outline;
use crate::topology::{Kind, Link, decimal};
use kurbo::{Point, Rect};
use std::fmt::Write;

const TEXT: &str = "#212529";
const LINE: &str = "#7b838b";
const MUTED: &str = "#5c636a";
const ROUTE: &str = "#8a5200";
const DASHED: &str = r#" stroke-dasharray="6 4""#;
const MONO: &str = r#" font-family="ui-monospace, Menlo, Consolas, monospace""#;

/// The whole scene, on white.
pub fn write(scene: &Scene, title: &str) -> String {
    let area = scene.bounds().unwrap_or(Rect::new(0.0, 0.0, 160.0, 40.0)).inset(12.0).expand();
    let [x, y, width, height] = [area.x0, area.y0, area.width(), area.height()].map(decimal);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"{x} {y} {width} {height}\" \
         font-family=\"Inter, system-ui, sans-serif\" font-size=\"12\" text-anchor=\"middle\" xml:space=\"preserve\">\n<title>{}</title>\n",
        escape(title),
    );
    rect(&mut svg, area, r##"fill="#fff""##);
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
    for edge in scene.edges.values() {
        for one in &edge.labels {
            label(&mut svg, one, edge.chip.is_some(), scene.is_compact());
        }
    }
    for one in scene.nodes.values() {
        node(&mut svg, one);
    }
    svg + "</svg>\n"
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
        rect(svg, label.area, r##"rx="8" fill="#fff9db" stroke="#d9a441""##);
        text(svg, label.baseline(), &format!(r#"fill="{ROUTE}""#), &label.text);
    } else {
        let border = if is_compact && !label.text.contains('\n') { "none" } else { "#c5cbd1" };
        rect(svg, label.area_without_mark(), &format!(r##"rx="8" fill="#fff" stroke="{border}""##));
        text(svg, label.baseline(), &format!(r#"fill="{TEXT}"{MONO}"#), &label.text);
    }
    svg.push('\n');
}

/// Those of its outline and of its inside.
fn colours(node: &Node) -> (&'static str, &'static str) {
    match (node.id.kind, node.group.as_ref().map(|group| group.colour)) {
        _ if node.ghost.is_some() => (MUTED, "#f8f9fa"),
        (Kind::Exchange, _) | (_, Some(Colour::Purple)) => ("#6741d9", "#f3f0ff"),
        (Kind::Queue, _) | (_, Some(Colour::Blue)) => ("#1864ab", "#fff"),
        (Kind::Consumer | Kind::Stomp, _) | (_, Some(Colour::Green)) => ("#237032", "#fff"),
        (Kind::Shovel | Kind::Upstream, _) | (_, Some(Colour::Orange)) => ("#b34700", "#fff"),
        (_, Some(Colour::Red)) => ("#c02525", "#fff"),
        (Kind::Note, _) => ("#d9a441", "#fff9db"),
        (Kind::Producer | Kind::Group, _) => (MUTED, "#fff"),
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
            Role::Footnote => format!(r#"fill="{ROUTE}""#),
        };
        if !words.is_centred {
            look += r#" text-anchor="start""#;
        }
        text(svg, words.at, &look, &words.text);
    }
    *svg += "</g>\n";
}

fn rect(svg: &mut String, area: Rect, look: &str) {
    let [x, y, width, height] = [area.x0, area.y0, area.width(), area.height()].map(decimal);
    _ = write!(svg, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {look}/>"#);
}

fn text(svg: &mut String, at: Point, look: &str, content: &str) {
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

fn escape(text: &str) -> String {
    let escaped = text.chars().map(super::visible).map(|letter| match letter {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        _ => String::from(letter),
    });
    escaped.collect()
}
