//! The element as HTML.
//!
//! Its source is in an attribute, where a minifier keeps line breaks. The picture is in the light
//! DOM, since `innerHTML` makes no shadow root. It has no `<div>`, which would end a paragraph.

use super::views::{Drawing, Views};
use super::{Attributes, styles};
use crate::player::Failure;
use crate::scene::svg;
use crate::topology::decimal;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hasher};

/// What Markdown, or the templates of a site's generator, would take for their own.
const ACTIVE: [char; 12] = ['*', '_', '`', '\\', '{', '}', '[', '$', '~', '|', '^', '@'];

pub fn element(
    source: &str,
    focus: Option<&str>,
    attributes: &Attributes,
    views: &Views,
) -> Result<String, Failure> {
    let theme = attributes.theme.as_deref().map(|theme| theme.trim().to_ascii_lowercase());
    if let Some(other) = theme.as_deref().filter(|theme| !["light", "dark"].contains(theme)) {
        return Err(format!("theme: “{other}” is no theme. There are light and dark").into());
    }
    let pictures: String = views.drawings.iter().map(picture).collect();
    // Two diagrams get the same name only if they have the same rules.
    let mut hasher = DefaultHasher::new();
    hasher.write(styles::own(views, "").as_bytes());
    let name = format!("s{:x}", hasher.finish() >> 16);

    let mut html = String::from("<hop-lab");
    let heights = views.heights.map(decimal).join(" ");
    for (attribute, value) in [
        ("focus", focus),
        ("height", attributes.height.as_deref()),
        ("theme", theme.as_deref()),
        ("home", attributes.home.as_deref()),
        ("autoplay", attributes.autoplay.then_some("")),
        ("editable", attributes.editable.then_some("")),
        ("data-still", Some(name.as_str())),
        ("data-heights", Some(heights.as_str())),
        ("data-source", Some(source)),
    ] {
        if let Some(value) = value {
            _ = write!(html, r#" {attribute}="{}""#, escaped(value));
        }
    }
    let css = styles::shared(&pictures) + &styles::own(views, &name);
    let label = escaped(&views.description);
    let tabindex = if views.scrolls { r#" tabindex="0""# } else { "" };
    // Markdown leaves a tag alone that has a line to itself, and all up to the next blank line.
    _ = write!(
        html,
        ">\n<span class=\"hoplab-still\"><style>{css}</style>\
         <span role=\"img\" aria-label=\"{label}\"{tabindex}>{pictures}</span>\
         <noscript>With JavaScript, you can publish messages into this diagram.</noscript>\
         </span></hop-lab>"
    );
    Ok(html)
}

fn picture(Drawing { room, bounds, shapes, .. }: &Drawing) -> String {
    let [x, y, width, height] =
        [bounds.x0, bounds.y0, bounds.width(), bounds.height()].map(styles::length);
    format!(
        r#"<svg viewBox="{x} {y} {width} {height}" data-room="{} {}" {}>{}</svg>"#,
        decimal(room.width),
        decimal(room.height),
        svg::TEXT_DEFAULTS,
        with_references(&shapes.replace('\n', ""), &[]),
    )
}

/// For an attribute, whose value must come back as it is.
fn escaped(text: &str) -> String {
    with_references(text, &['&', '<', '>', '"', '\n', '\r', '\t'])
}

fn with_references(text: &str, also: &[char]) -> String {
    let mut html = String::with_capacity(text.len());
    for letter in text.chars() {
        // The command line would print these as escapes.
        let turns_text = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        // A minifier makes one of several spaces.
        let repeats_space = letter == ' ' && html.ends_with(' ');
        if turns_text || repeats_space || ACTIVE.contains(&letter) || also.contains(&letter) {
            _ = write!(html, "&#{};", u32::from(letter));
        } else {
            html.push(letter);
        }
    }
    html
}
