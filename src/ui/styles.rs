//! The style sheets of the shadow root. The player's wasm lacks the rules that only an editor needs.

/// The files of these names, joined and minified while compiling.
macro_rules! sheets {
    ($($name:literal),*) => {{
        const CSS: &str = concat!($(include_str!(concat!("../../www/styles/", $name, ".css"))),*);
        const MINIFIED: ([u8; CSS.len()], usize) = minified(CSS.as_bytes());
        const BYTES: [u8; MINIFIED.1] = *MINIFIED.0.first_chunk().unwrap();
        &BYTES
    }};
}

/// For a compact diagram.
pub fn player() -> String {
    let css = sheets!("theme", "controls", "frame", "canvas", "panel", "why", "embed");
    String::from_utf8_lossy(css).into()
}

/// The same, with the editor's own rules after the sheet that they add to.
pub fn editor() -> String {
    let css = sheets!(
        "theme",
        "controls",
        "frame",
        "editor/frame",
        "canvas",
        "editor/canvas",
        "panel",
        "editor/panel",
        "why",
        "embed",
        "editor/embed",
        "editor/sideways"
    );
    String::from_utf8_lossy(css).into()
}

/// Without comments, and without white space after punctuation. It gives the bytes and their number.
/// It knows no strings, so a string in the styles must not hold such a space.
const fn minified<const ROOM: usize>(css: &[u8]) -> ([u8; ROOM], usize) {
    let (mut kept, mut length) = ([0; ROOM], 0);
    let (mut rest, mut is_in_comment) = (css, false);
    while let [byte, after @ ..] = rest {
        let follows_punctuation =
            length > 0 && matches!(kept[length - 1], b'{' | b'}' | b';' | b':' | b',');
        rest = match rest {
            [b'/', b'*', after @ ..] | [b'*', b'/', after @ ..] => {
                is_in_comment = *byte == b'/';
                after
            }
            _ if is_in_comment => after,
            [b' ' | b'\n', ..] if follows_punctuation => after,
            [b' ', b'{' | b'}', ..] | [b';', b' ', b'}', ..] => after,
            _ => {
                kept[length] = *byte;
                length += 1;
                after
            }
        };
    }
    (kept, length)
}
