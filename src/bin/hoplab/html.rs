//! `convert --to html`.

use super::output::{print, warn};
use hoplab::document::Document;
use hoplab::export::wording;
use hoplab::scene::svg::escape;
use hoplab::still::{Attributes, Still};
use hoplab::topology::NodeId;
use std::process::ExitCode;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// With --to html: add a tag that loads hoplab.js from this address [default: none, for a page that has the tag]
    #[arg(long, value_name = "URL")]
    script: Option<String>,
    /// With --to html: pixels, or a CSS length [default: what the diagram needs, from 360 to 720]
    #[arg(long, value_name = "LENGTH")]
    height: Option<String>,
}

impl Options {
    /// For another format, with which these would do nothing.
    pub fn refuse(&self) -> Result<(), String> {
        match (&self.script, &self.height) {
            (Some(_), _) => Err("--script is only for --to html".into()),
            (_, Some(_)) => Err("--height is only for --to html".into()),
            _ => Ok(()),
        }
    }
}

/// `part` has one vhost, which is narrowed to the nodes of `focus`.
pub fn run(part: &Document, focus: &[NodeId], options: &Options) -> Result<ExitCode, String> {
    let attributes = Attributes { height: options.height.clone(), ..Attributes::default() };
    let still = Still::of(part, focus, &attributes).map_err(|cause| cause.to_string())?;
    if !still.credentials.is_empty() {
        warn(wording::credentials_left_out(still.credentials.len()));
    }
    for (field, place) in still.credentials.iter().map(wording::credential) {
        warn(format!("{place}: {field}"));
    }
    if let Some(script) = &options.script {
        let address = escape(script).replace('"', "&quot;");
        print(format!(r#"<script type="module" src="{address}"></script>"#))?;
    }
    // Some Markdown readers take only known tags for HTML.
    print(format!("<div>{}</div>", still.html))?;
    Ok(ExitCode::SUCCESS)
}
