//! The command line.

mod check;
mod convert;
mod diff;
mod expect;
mod folder;
mod html;
mod input;
mod many_keys;
mod output;
mod pairing;
mod properties;
mod pull;
mod route;

use clap::Parser;
use hoplab::formats::script;
use output::print;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Routes messages as RabbitMQ 4.2 does, with no broker, and says why.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
A FILE is a RabbitMQ definitions.json, Hoplab's text form, YAML for Kubernetes, or a
folder of YAML and definitions; - is standard input.
The exit status is 0, 1 when check finds an error or diff a difference, or 2 for
unusable input.

Examples:
  hoplab route definitions.json --exchange orders --key order.pay.failed
  hoplab check definitions.json
  hoplab convert definitions.json --to mermaid"
)]
struct Arguments {
    #[command(subcommand)]
    call: Call,
    /// Of resources for Kubernetes, only those for this RabbitMQ cluster. May be repeated
    #[arg(long, global = true, value_name = "NAME", display_order = 100)]
    cluster: Vec<String>,
}

#[derive(clap::Subcommand)]
enum Call {
    /// Say which queues a message reaches, and why
    Route(route::Options),
    /// Find problems in a topology
    Check(check::Options),
    /// Say what a change does to messages
    Diff(diff::Options),
    /// Print a document in another form
    Convert(convert::Options),
    /// Read a running broker, and print it as a document
    Pull(pull::Options),
    /// Run scripts, one JSON case a line, and print one JSON result a line
    #[command(after_help = r#"Example:
  echo '{"steps": [{"op": "publish", "routing_key": "q", "mandatory": true}]}' | hoplab run"#)]
    Run {
        /// The script, or - for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
}

/// For input or a call that cannot be used.
const UNUSABLE: u8 = 2;

fn main() -> ExitCode {
    let Arguments { call, cluster } = Arguments::parse();
    input::CLUSTERS.get_or_init(|| cluster);
    let done = match call {
        Call::Route(options) => route::run(&options),
        Call::Check(options) => check::run(&options),
        Call::Diff(options) => diff::run(&options),
        Call::Convert(options) => convert::run(&options),
        Call::Pull(options) => pull::run(&options),
        Call::Run { file } => run(&file),
    };
    done.unwrap_or_else(|cause| {
        output::warn(cause);
        ExitCode::from(UNUSABLE)
    })
}

fn run(file: &Path) -> Result<ExitCode, String> {
    for result in script::run(&input::read(file)?) {
        print(result.map_err(|cause| format!("{}: {cause}", input::name(file)))?)?;
    }
    Ok(ExitCode::SUCCESS)
}
