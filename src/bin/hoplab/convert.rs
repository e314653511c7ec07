use super::output::{print, warn};
use super::{html, input};
use hoplab::document::{Document, Vhost};
use hoplab::export::{Animation, Format, narrowed, pretty};
use hoplab::formats::{code, definitions, text};
use hoplab::scene::{Room, Scene, Sketch, View, mermaid, svg};
use hoplab::topology::{Kind, NodeId};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hoplab convert definitions.json --to svg > topology.svg
  hoplab convert orders.hoplab --focus billing --to svg > billing.svg
  hoplab convert orders.hoplab --to svg --animate > moving.svg
  hoplab convert orders.hoplab --to html --script /hoplab/hoplab.js > orders.html
  hoplab convert orders.hoplab --to definitions > for-broker.json
  hoplab convert definitions.json --vhost shop --to python > topology.py")]
pub struct Options {
    /// The document, or - for standard input
    file: PathBuf,
    /// The form to print
    #[arg(long, ignore_case = true, value_name = "FORMAT", value_parser = formats())]
    to: String,
    /// Only this virtual host [default: all for definitions and text; otherwise the only one in use, else /]
    #[arg(long)]
    vhost: Option<String>,
    /// Only what is upstream and downstream of this exchange, queue or client; repeatable. Where names are shared, the queue is meant, or write exchange:NAME
    #[arg(long, value_name = "NODE")]
    focus: Vec<String>,
    /// With --to svg: the document's messages travel their routes in a loop, or samples if it has none
    #[arg(long)]
    animate: bool,
    #[command(flatten)]
    html: html::Options,
}

/// Those of the playground's Export, and one that is for a site's build.
fn formats() -> Vec<&'static str> {
    Format::ALL.iter().map(|it| it.1).chain(["html"]).collect()
}

pub fn run(options: &Options) -> Result<ExitCode, String> {
    let format = Format::named(&options.to);
    if format.is_some() {
        options.html.refuse()?;
    }
    if options.animate && format != Some(Format::Svg) {
        return Err(format!("--animate needs --to svg, and not --to {}", options.to));
    }
    let whole = input::document_to_convert(&options.file)?;
    let mut document = whole.clone();
    let mut focus = Vec::new();
    let holds_all_vhosts = matches!(format, Some(Format::Definitions | Format::Text));
    if !options.focus.is_empty() {
        (document, focus) = focused(&document, options)?;
    } else if options.vhost.is_some() || !holds_all_vhosts {
        let vhost = document.choose_vhost(options.vhost.as_deref(), &|it| !it.is_empty())?.clone();
        if options.vhost.is_none() && document.vhosts.iter().filter(|it| !it.is_empty()).count() > 1
        {
            warn(format!("this is only the vhost “{}”. Name another with --vhost.", vhost.name));
        }
        document = document.only(&vhost);
    }
    let Some(format) = format else { return html::run(&document, &focus, &options.html) };
    if format == Format::Definitions {
        for caution in definitions::cautions(&document)
            .into_iter()
            .chain(definitions::note_on_links(&document))
        {
            warn(caution);
        }
    }
    let converted = match format {
        // With the hoplab key, which a broker ignores, so that nothing is lost.
        Format::Definitions => pretty(definitions::write(&document)),
        Format::Text => text::write(&document),
        Format::Java => code::java(&document.vhosts[0]),
        Format::Python => code::python(&document.vhosts[0]),
        Format::Mermaid => mermaid::write(&Scene::of(&document.vhosts[0], Room::PICTURE)),
        Format::Svg if options.animate => animated(&document, &whole)?,
        Format::Svg => svg::write(&Scene::of(&document.vhosts[0], Room::PICTURE), document.name()),
    };
    print(converted.trim_end_matches('\n'))?;
    Ok(ExitCode::SUCCESS)
}

/// The picture is of the part, but a message that the part would drop may go on in the whole.
fn animated(part: &Document, whole: &Document) -> Result<String, String> {
    let (shown, view) = (&part.vhosts[0], View::default());
    let vhost = whole.vhost(&shown.name).map_err(|error| error.to_string())?;
    let animation = Animation::new(vhost, Sketch::new(shown, &view), part.name());
    animation.remarks.into_iter().for_each(warn);
    Ok(animation.svg)
}

/// The part that the nodes of `--focus` need, and those nodes.
fn focused(document: &Document, options: &Options) -> Result<(Document, Vec<NodeId>), String> {
    let vhost = vhost_of_focus(document, options)?;
    let mut nodes = Vec::new();
    for name in &options.focus {
        let node = vhost.node_named(name).map_err(|error| error.to_string())?;
        for kind in Kind::ALL {
            if *node.name == **name && kind != node.kind && vhost.declares(&kind.named(&node.name))
            {
                let (taken, other, prefix) = (node.kind.noun(), kind.noun(), kind.as_str());
                warn(format!(
                    "“{name}” is taken for the {taken}. For the {other}, write --focus {prefix}:{name}."
                ));
            }
        }
        nodes.push(node);
    }
    if !document.steps.is_empty() {
        warn("a focus leaves out the lesson's steps.");
    }
    Ok((narrowed(document, vhost, &nodes, None), nodes))
}

/// The one that is named, or else the one that has the most of those nodes.
fn vhost_of_focus<'a>(document: &'a Document, options: &Options) -> Result<&'a Vhost, String> {
    let known =
        |vhost: &Vhost| options.focus.iter().filter(|name| vhost.node_named(name).is_ok()).count();
    let most = document.vhosts.iter().map(|vhost| known(vhost)).max().unwrap_or(0);
    let fits = |vhost: &Vhost| !vhost.is_empty() && known(vhost) == most;
    let is_open =
        options.vhost.is_none() && document.vhosts.iter().filter(|it| fits(it)).count() > 1;
    if is_open && most == 0 {
        let name = &options.focus[0];
        return Err(format!("no vhost has an exchange, queue or client “{name}” to focus on"));
    }
    let vhost = document.choose_vhost(options.vhost.as_deref(), &fits)?;
    if is_open {
        warn(format!("this is only the vhost “{}”. Name another with --vhost.", vhost.name));
    }
    Ok(vhost)
}
