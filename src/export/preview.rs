//! The page in which the Embed dialog shows a snippet at work.

/// A larger snippet would hold the dialog up at each change of a choice.
const MAX_BYTES: usize = 1 << 20;
const HEAD: &str = include_str!("../../www/preview.html");

/// A whole page, for a frame's `srcdoc`.
pub fn page(snippet: &str) -> String {
    let too_large = "<p>This diagram is too large for a preview. The snippets hold all of it.</p>";
    format!("{HEAD}{}", if snippet.len() > MAX_BYTES { too_large } else { snippet })
}
