use super::input;
use super::output::{print, warn};
use hoplab::export::{Format, pretty};
use hoplab::formats::{code, definitions, text};
use hoplab::scene::{Room, Scene, mermaid, svg};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hoplab convert definitions.json --to svg > topology.svg
  hoplab convert orders.hoplab --to definitions > for-broker.json
  hoplab convert definitions.json --vhost shop --to python > topology.py")]
pub struct Options {
    /// The document, or - for standard input
    file: PathBuf,
    /// The form to print
    #[arg(long, ignore_case = true, value_name = "FORMAT", value_parser = Format::ALL.map(|it| it.1))]
    to: String,
    /// Only this virtual host [default: all for definitions and text; otherwise the only one in use, else /]
    #[arg(long)]
    vhost: Option<String>,
}

pub fn run(options: &Options) -> Result<ExitCode, String> {
    let format = Format::named(&options.to).ok_or("there is no such format")?;
    let mut document = input::document_to_convert(&options.file)?;
    if options.vhost.is_some() || !matches!(format, Format::Definitions | Format::Text) {
        let vhost = document.choose_vhost(options.vhost.as_deref(), &|it| !it.is_empty())?.clone();
        if options.vhost.is_none() && document.vhosts.iter().filter(|it| !it.is_empty()).count() > 1
        {
            warn(format!("this is only the vhost “{}”. Name another with --vhost.", vhost.name));
        }
        document = document.only(&vhost);
    }
    if format == Format::Definitions {
        for caution in definitions::cautions(&document) {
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
        Format::Svg => svg::write(&Scene::of(&document.vhosts[0], Room::PICTURE), document.name()),
    };
    print(converted.trim_end_matches('\n'))?;
    Ok(ExitCode::SUCCESS)
}
