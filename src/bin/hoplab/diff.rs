//! `hoplab diff`: what the change from one document to another does to messages.

use super::input::{Form, Source};
use super::output::print;
use super::pairing;
use hoplab::compare::Diff;
use std::path::PathBuf;
use std::process::ExitCode;

/// The arguments of `diff`.
#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 0 for no difference, 1 for some, or 2 for unusable input.

Examples:
  hoplab diff deployed.json definitions.json
  hoplab diff deployed.json definitions.json --vhost shop --json
  cat deployed.json | hoplab diff - definitions.json --markdown")]
pub struct Options {
    /// The document before the change, or - for standard input
    old: PathBuf,
    /// The document after it, or - for standard input
    new: PathBuf,
    /// Only this virtual host, which is also that of a file that names none
    #[arg(long)]
    vhost: Option<String>,
    /// Print JSON
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    /// Print Markdown that fits in a comment on a pull request
    #[arg(long)]
    markdown: bool,
}

/// Compares the two, and prints the report.
pub fn run(options: &Options) -> Result<ExitCode, String> {
    if options.old == *"-" && options.new == *"-" {
        return Err("only one of OLD and NEW can be standard input".into());
    }
    let (mut old, mut new) = (Source::open(&options.old)?, Source::open(&options.new)?);
    let only = pairing::pair(&mut old, &mut new, options.vhost.as_deref());
    let mut diff = Diff::between(&old.import, &new.import, only.as_deref())?;
    if old.form != Form::Foreign && new.form != Form::Foreign {
        diff.add_expectations(&old.import.document, &new.import.document, only.as_deref());
    }
    for (vhost, finding) in &mut diff.findings {
        if let Some(place) = new.places.of(vhost, finding).first() {
            finding.message += &format!(" It is at “{place}”.");
        }
    }
    // The process is about to end, and taking large documents apart takes time.
    std::mem::forget((old, new));
    if options.json {
        print(diff.to_json())?;
    } else if options.markdown {
        print(diff.to_markdown())?;
    } else {
        print(diff.to_text())?;
    }
    Ok(ExitCode::from(u8::from(diff.has_difference())))
}
