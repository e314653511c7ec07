//! The command line.

mod check;
mod convert;
mod input;
mod many_keys;
mod output;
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
A FILE is a RabbitMQ definitions.json or Hoplab's text form; - is standard input.
The exit status is 0, 1 when check finds an error, or 2 for unusable input.

Examples:
  hoplab route definitions.json --exchange orders --key order.pay.failed
  hoplab check definitions.json
  hoplab convert definitions.json --to mermaid"
)]
enum Call {
    /// Say which queues a message reaches, and why
    Route(route::Options),
    /// Find problems in a topology
    Check(check::Options),
    /// Print a document in another form
    Convert(convert::Options),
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
    let done = match Call::parse() {
        Call::Route(options) => route::run(&options),
        Call::Check(options) => check::run(&options),
        Call::Convert(options) => convert::run(&options),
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
