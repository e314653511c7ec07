//! A picture that needs nothing else: no script, font or style sheet.

use super::{Label, Node, Scene};
use crate::layout::outline;
use crate::topology::Kind;
use kurbo::{Point, Rect};
use std::fmt::Write;

const LINE: &str = "#7b838b";
const MUTED: &str = "#5c636a";
const DASHED: &str = r#" stroke-dasharray="6 4""#;

/// The whole scene, on white.
pub fn write(scene: &Scene, title: &str) -> String {
    let area = scene.bounds().unwrap_or(Rect::new(0.0, 0.0, 160.0, 40.0)).inset(16.0).expand();
    let (x, y, width, height) = (area.x0, area.y0, area.width(), area.height());
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"{x} {y} {width} {height}\" \
         font-family=\"Inter, system-ui, sans-serif\" text-anchor=\"middle\" xml:space=\"preserve\">\n<title>{}</title>\n\
         <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
        escape(title),
    );
    for edge in scene.edges.values() {
        let (curve, head, dashes) = (
            outline::curve(&edge.curve),
            outline::arrowhead(&edge.curve),
            if edge.id.link.is_dashed() { DASHED } else { "" },
        );
        _ = writeln!(
            svg,
            r#"<path d="{curve}" fill="none" stroke="{LINE}" stroke-width="1.5"{dashes}/><path d="{head}" fill="{LINE}"/>"#
        );
    }
    for label in scene.edges.values().flat_map(|edge| &edge.labels) {
        let area = label.area.inflate(-Label::MARK_WIDTH / 2.0, 0.0);
        _ = write!(
            svg,
            r##"<rect x="{}" y="{}" width="{}" height="{}" rx="11" fill="#fff" stroke="#c5cbd1"/>"##,
            area.x0,
            area.y0,
            area.width(),
            area.height()
        );
        text(
            &mut svg,
            area.center() + (0.0, 4.0),
            r##"font-family="ui-monospace, Menlo, Consolas, monospace" font-size="12" fill="#212529""##,
            &label.text,
        );
        svg.push('\n');
    }
    for one in scene.nodes.values() {
        node(&mut svg, one);
    }
    svg + "</svg>\n"
}

fn node(svg: &mut String, node: &Node) {
    let (ink, fill) = match node.id.kind {
        _ if node.ghost.is_some() => (MUTED, "#f8f9fa"),
        Kind::Exchange => ("#6741d9", "#f3f0ff"),
        Kind::Queue => ("#1864ab", "#fff"),
        Kind::Producer | Kind::Group | Kind::Note => (MUTED, "#fff"),
        Kind::Consumer | Kind::Stomp => ("#237032", "#fff"),
    };
    let (size, dashes) =
        (node.area.size(), if node.ghost.is_some() || node.is_temporary { DASHED } else { "" });
    _ = write!(
        svg,
        r#"<g transform="translate({} {})"><title>{}</title>"#,
        node.area.x0,
        node.area.y0,
        escape(node.id.title())
    );
    _ = write!(
        svg,
        r#"<path d="{}" fill="{fill}" stroke="{ink}" stroke-width="1.5"{dashes}/>"#,
        outline::node(node.id.kind, size)
    );
    let lines: Vec<&str> = node.title.lines().collect();
    let mut at = Point::new(
        size.width / 2.0,
        size.height / 2.0 + 12.5
            - 8.0 * (lines.len() + usize::from(!node.caption.is_empty())) as f64,
    );
    for line in lines {
        text(svg, at, r##"font-size="13" font-weight="600" fill="#212529""##, line);
        at.y += 16.0;
    }
    text(svg, at, &format!(r#"font-size="11" fill="{MUTED}""#), &node.caption);
    *svg += "</g>\n";
}

fn text(svg: &mut String, at: Point, look: &str, content: &str) {
    if !content.is_empty() {
        _ = write!(svg, r#"<text x="{}" y="{}" {look}>{}</text>"#, at.x, at.y, escape(content));
    }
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
