//! What the Embed dialog says that its snippets need of a host.

use super::snippets::IFRAME_HEIGHT;
use super::{Excerpt, Styling};

/// That the snippets name an address which only their writer can reach, if they do.
pub fn warning(site: &str) -> Option<String> {
    let authority = site.split('/').nth(2)?;
    let host = match authority.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next()?,
        None => authority.split(':').next()?,
    };
    // The browser has put the address into its usual form.
    let is_number = host.bytes().all(|it| it.is_ascii_digit() || it == b'.');
    let is_own = is_number && host.starts_with("127.") || ["::1", "::", "0.0.0.0"].contains(&host);
    (is_own || host.rsplit('.').next() == Some("localhost")).then(|| {
        format!(
            "Readers cannot reach {authority}, which is your own computer. Put Hoplab's folder on \
             your site, and change the address in what you copy."
        )
    })
}

/// One paragraph for each way to embed.
pub fn needs(site: &str, styling: &Styling, excerpt: &Excerpt) -> Vec<String> {
    let html = format!(
        "The HTML snippet loads Hoplab from {site}. To host it yourself, serve all of that folder. \
         For a page of another origin, its server must send Access-Control-Allow-Origin. Add \
         editable to <hop-lab> for the whole editor."
    );
    let mut markdown =
        "The Markdown block needs Hoplab's plugin for Docusaurus, VitePress, Astro or \
        Sphinx, or else the snippet's script tag in each page."
            .to_string();
    let words = styling.words("\"");
    if !words.is_empty() {
        let words = words.join(" ").replace("autoplay", ".autoplay");
        markdown += &format!(" In MkDocs, a block opens with ```{{.hoplab {words}}} instead.");
    }
    let mut iframe = "The iframe needs only that folder.".to_string();
    if !excerpt.is_narrowed {
        iframe += " It keeps your positions.";
    }
    if styling.height().is_none() {
        iframe += &format!(" It is {IFRAME_HEIGHT} px high unless you choose a height.");
    }
    vec![html, markdown, iframe]
}
