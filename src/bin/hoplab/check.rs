use super::{input, print};
use hoplab::analysis::{self, Severity};
use hoplab::formats::reports;
use hoplab::topology::plural;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hoplab check definitions.json
  hoplab check definitions.json --vhost shop --json")]
pub struct Options {
    /// The document, or - for standard input
    file: PathBuf,
    /// Only this virtual host
    #[arg(long)]
    vhost: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<ExitCode, String> {
    let document = input::document(&options.file)?;
    let vhosts = match &options.vhost {
        Some(name) => std::slice::from_ref(document.vhost(name)?),
        None => &document.vhosts,
    };
    let findings: Vec<_> = vhosts
        .iter()
        .flat_map(|vhost| analysis::check(vhost).into_iter().map(|it| (&*vhost.name, it)))
        .collect();
    let count = |severity| findings.iter().filter(|(_, it)| it.severity == severity).count();
    if options.json {
        print(reports::findings(&findings))?;
    } else {
        for (vhost, it) in &findings {
            let place = if vhosts.len() > 1 { format!(" (vhost {vhost})") } else { String::new() };
            print(format!(
                "{}[{}] {}{place}\n  {}\n",
                it.severity.name(),
                it.code.name(),
                it.subject,
                it.message
            ))?;
        }
        print(
            [Severity::Error, Severity::Warning, Severity::Note]
                .map(|it| plural(count(it), it.name()))
                .join(", "),
        )?;
    }
    Ok(ExitCode::from(u8::from(count(Severity::Error) > 0)))
}
