//! The command line, as a process.

mod animate;
mod caveats;
mod check;
mod convert;
mod diff;
mod examples;
mod expect;
mod focus;
mod kubernetes;
mod pull;
mod reviewing;
mod route;
mod run;

use std::io::Write;
use std::process::{Command, Stdio};

/// The exit status, standard output and standard error.
pub fn call(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hoplab"));
    command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A call that is refused ends before it reads.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let [results, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), results, errors)
}

pub fn hoplab(line: &str, input: &str) -> (i32, String, String) {
    call(&line.split(' ').collect::<Vec<_>>(), input)
}

pub fn answer(line: &str, input: &str) -> (i32, serde_json::Value) {
    let (status, output, errors) = hoplab(line, input);
    (status, serde_json::from_str(&output).expect(&errors))
}
