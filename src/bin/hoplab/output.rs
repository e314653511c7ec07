//! All that the command line prints passes through here, so that no name can command a terminal.

use hoplab::topology::printable;
use std::fmt::Display;
use std::io::{self, Write};

/// Prints lines of text. A reader that has had enough, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<(), String> {
    match io::stdout().write_all(safe_lines(&text.to_string()).as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(()),
    }
}

/// Prints one line, whatever line breaks the names in it have.
pub fn print_line(line: impl Display) -> Result<(), String> {
    print(printable(&line.to_string()))
}

/// Prints one line to standard error.
pub fn warn(line: impl Display) {
    eprintln!("hoplab: {}", printable(&line.to_string()));
}

fn safe_lines(text: &str) -> String {
    let mut safe = String::with_capacity(text.len() + 1);
    for line in text.split('\n') {
        safe += &printable(line);
        safe.push('\n');
    }
    safe
}
