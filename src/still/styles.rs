//! The style sheet of a picture. It is in the page's own DOM, so each rule either holds for every
//! picture alike, or names one element.

use super::room::{self, BORDER};
use super::views::Views;
use crate::player::COMPACT_MARGINS;
use crate::scene::{MAX_FIT_ZOOM, READING_ZOOM, svg};
use crate::topology::decimal;
use std::fmt::Write;

/// The colours that a page can set, by their value in the light theme.
const PROPERTIES: [(&str, &str); 9] = [
    ("#fff", "surface"),
    ("#f8f9fa", "backdrop"),
    ("#212529", "text"),
    ("#5c636a", "muted"),
    ("#dee2e6", "border"),
    ("#6741d9", "exchange"),
    ("#f3f0ff", "exchange-fill"),
    ("#1864ab", "queue"),
    ("#237032", "good"),
];
/// The frame uses these, whatever is drawn in it.
const OF_FRAME: [&str; 4] = ["#fff", "#f8f9fa", "#5c636a", "#dee2e6"];
const BORDER_COLOURS: (&str, &str) = ("#dee2e6", "#363b47");

/// The rules that all pictures have in common, with the colours that these `pictures` use.
pub fn shared(pictures: &str) -> String {
    let (mut by_scheme, mut by_text, mut uses) = (String::new(), String::new(), String::new());
    for (light, dark) in svg::COLOURS.into_iter().chain([BORDER_COLOURS]) {
        let name = format!("--{}", &light[1..]);
        let paints = ["fill", "stroke"].into_iter();
        let paints: Vec<_> =
            paints.filter(|it| pictures.contains(&format!("{it}=\"{light}\""))).collect();
        if paints.is_empty() && !OF_FRAME.contains(&light) {
            continue;
        }
        let declared = |value: String| match PROPERTIES.iter().find(|it| it.0 == light) {
            Some((_, property)) => format!("{name}:var(--hoplab-{property},{value});"),
            None => format!("{name}:{value};"),
        };
        by_scheme += &declared(format!("light-dark({light},{dark})"));
        by_text += &declared(by_current_colour(light, dark));
        for paint in paints {
            _ = write!(uses, r#".hoplab-still [{paint}="{light}"]{{{paint}:var({name})}}"#);
        }
    }
    // As `themeOf` in `www/appearance.js`: white if the page's text is light, and otherwise black.
    let side = "clamp(0,(.3*r + .6*g + .1*b - 128)*9999,255)";
    let (margins, [least, most]) = (COMPACT_MARGINS, [READING_ZOOM, MAX_FIT_ZOOM].map(decimal));
    let [left, top, bottom, across, down] =
        [margins.x0, margins.y0, margins.y1, margins.x_value(), margins.y_value()].map(decimal);
    format!(
        ":where(hop-lab[data-still]:not([hidden])){{display:block;margin-block:1em}}\
         .hoplab-still{{all:initial;visibility:inherit;color-scheme:inherit;direction:ltr;display:grid;\
           grid-template:minmax(0,1fr) var(--bar)/minmax(0,1fr);box-sizing:border-box;height:100%;overflow:hidden;\
           border:1px solid var(--dee2e6);border-radius:var(--hoplab-radius,10px);background:var(--fff);\
           font:13px var(--hoplab-font,Inter,system-ui,sans-serif);{by_scheme}}}\
         @supports (color:rgb(from currentColor r g b)){{.hoplab-still{{\
           --side:{side};color:rgb(from currentColor var(--side) var(--side) var(--side));{by_text}}} }}\
         [theme=light i]>.hoplab-still{{color:#000;color-scheme:light}}\
         [theme=dark i]>.hoplab-still{{color:#fff;color-scheme:dark}}\
         .hoplab-still *{{color:inherit}}\
         .hoplab-still>span{{display:block;container-type:size;overflow:auto;scrollbar-width:thin;\
           background:var(--f8f9fa);box-shadow:0 1px var(--dee2e6)}}\
         .hoplab-still>noscript{{align-self:center;padding:0 1em;color:var(--5c636a);text-align:center}}\
         .hoplab-still>span>svg{{all:revert;display:none;overflow:visible;direction:ltr;font:inherit;font-size:12px;\
           text-anchor:middle;text-rendering:geometricPrecision;font-variant-ligatures:none;\
           --zoom:clamp({least}px,min((100cqw - {across}px)/var(--w),(100cqh - {down}px)/var(--h)),{most}px);\
           width:calc(var(--w)*var(--zoom));height:calc(var(--h)*var(--zoom));\
           margin:calc({top}px + max(0px,100cqh - {down}px - var(--h)*var(--zoom))/2) 0 {bottom}px \
             calc({left}px + max(0px,100cqw - {across}px - var(--w)*var(--zoom))/2)}}\
         .hoplab-still [font-family*=mono]{{font-family:var(--hoplab-mono,\"JetBrains Mono\",ui-monospace,Menlo,Consolas,monospace)}}\
         {uses}"
    )
}

/// `light` where the current colour is black, and `dark` where it is white.
fn by_current_colour(light: &str, dark: &str) -> String {
    let mut css = String::from("rgb(from currentColor");
    for (light, dark) in channels(light).into_iter().zip(channels(dark)) {
        let sign = if dark < light { '-' } else { '+' };
        _ = write!(css, " calc({light} {sign} {}*r/255)", light.abs_diff(dark));
    }
    css + ")"
}

fn channels(colour: &str) -> [u8; 3] {
    let digits = (colour.len() - 1) / 3;
    [0, 1, 2].map(|channel| {
        let hex = colour[1 + channel * digits..][..digits].repeat(2 / digits);
        u8::from_str_radix(&hex, 16).unwrap_or(0)
    })
}

/// The rules of the element that has this name: its height, and which drawing it shows where.
///
/// No two closing braces touch, since a site's templates would take them for their own.
pub fn own(views: &Views, name: &str) -> String {
    let element = format!("[data-still={name}]");
    // From then on `www/hoplab.js` sets the height, and follows the attribute.
    let waiting = format!(":where({element}:not(:defined))");
    let [wide, narrow] = views.heights.map(decimal);
    let mut css = match &views.asked_height {
        Some(asked) => format!("{waiting}{{height:{wide}px;height:{asked}}}"),
        None => format!(
            "{waiting}{{height:{wide}px}}@media (max-width:559.99px){{{waiting}{{height:{narrow}px}} }}"
        ),
    };
    let [mouse, finger] = [false, true].map(|it| decimal(room::bar(it, views.has_offers)));
    _ = write!(
        css,
        "{element}>span{{--bar:{mouse}px}}@media (pointer:coarse){{{element}>span{{--bar:{finger}px}} }}"
    );
    for (position, one) in views.drawings.iter().enumerate() {
        let drawing = format!("{element} svg:nth-child({})", position + 1);
        let [width, height] = [one.bounds.width(), one.bounds.height()].map(length);
        _ = write!(css, "{drawing}{{--w:{width};--h:{height}}}");
        let inside = |width: u32| decimal(f64::from(width) - 2.0 * BORDER);
        let from = if position == 0 { "0".into() } else { inside(one.width) };
        let to = views.drawings.get(position + 1).map(|next| inside(next.width));
        let to = to.map_or(String::new(), |to| format!(" and (not (min-width:{to}px))"));
        _ = write!(css, "@container (min-width:{from}px){to}{{{drawing}{{display:block}} }}");
    }
    css
}

/// To a hundredth of a pixel.
pub fn length(pixels: f64) -> String {
    decimal((pixels * 100.0).round() / 100.0)
}
