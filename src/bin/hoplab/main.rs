//! The command line.

mod input;

use clap::Parser;
use hoplab::formats::script;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// Routes messages as RabbitMQ 4.2 does, with no broker.
#[derive(Parser)]
#[command(version)]
enum Call {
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
    let Call::Run { file } = Call::parse();
    run(&file).unwrap_or_else(|cause| {
        eprintln!("hoplab: {cause}");
        ExitCode::from(UNUSABLE)
    })
}

fn run(file: &std::path::Path) -> Result<ExitCode, String> {
    for result in script::run(&input::read(file)?) {
        let result = result.map_err(|cause| format!("{}: {cause}", input::name(file)))?;
        print(&format!("{result}\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// A reader that has had enough, such as `head`, is no error.
fn print(text: &str) -> Result<(), String> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(()),
    }
}
