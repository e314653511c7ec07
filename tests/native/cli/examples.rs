//! Runs the command examples of the manual and of `--help`, in a shell, as a reader would.
#![cfg(unix)]

use crate::cli::call;
use crate::support::manual;
use hoplab::formats::{definitions, read_document};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const ORDERS: &str = include_str!("../../../www/examples/orders.hoplab");
const LOGS: &str = "exchange logs headers\nbind logs -> audit level=error";

/// A folder with the files that the examples name.
pub(super) fn desk(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("examples").join(name);
    let document = read_document(&format!("{ORDERS}\n{LOGS}")).unwrap();
    let mut file = json!(definitions::write(&document));
    let queue = json!({"vhost": "shop", "name": "carts"});
    file["queues"].as_array_mut().unwrap().push(queue);
    file["vhosts"].as_array_mut().unwrap().push(json!({"name": "shop"}));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("orders.hoplab"), ORDERS).unwrap();
    fs::write(folder.join("definitions.json"), Value::to_string(&file)).unwrap();
    fs::copy(folder.join("definitions.json"), folder.join("deployed.json")).unwrap();
    fs::write(folder.join("routes.rules"), "expect-all orders order.# -> audit\n").unwrap();
    fs::write(folder.join("keys.txt"), "order.paid\nrefund\n").unwrap();
    folder
}

/// What the line printed, or else wrote to its file.
pub(super) fn run(line: &str, folder: &Path) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_hoplab")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-o", "pipefail", "-c", line]).env("PATH", path).current_dir(folder);
    let broker = super::pull::Mock::recorded("4.2.5");
    shell.env("URL", broker.url());
    let done = shell.stdin(Stdio::null()).output().unwrap();
    assert!(done.status.success(), "{line}: {done:?}");
    let output = match line.split_once(" > ") {
        Some((_, file)) => fs::read(folder.join(file)).unwrap(),
        None => done.stdout,
    };
    assert!(!output.is_empty(), "{line} gave nothing");
    String::from_utf8(output).unwrap()
}

#[test]
fn the_examples_in_the_manual_work_and_print_what_it_shows() {
    let folder = desk("manual");
    for page in ["docs/command-line.md", "docs/exporting.md"] {
        let lines = manual::examples(page, "sh").into_iter().flat_map(str::lines);
        lines.for_each(|line| drop(run(line, &folder)));
    }
    for page in ["docs/command-line.md", "tests/conformance/README.md"] {
        for session in manual::examples(page, "console") {
            let (line, shown) = session.split_once('\n').unwrap();
            assert_eq!(run(line.strip_prefix("$ ").unwrap(), &folder), shown);
        }
    }
}

#[test]
fn every_help_has_examples_that_work() {
    let (folder, (_, overview, _)) = (desk("help"), call(&["--help"], ""));
    let listed = overview.lines().skip_while(|it| *it != "Commands:").skip(1);
    let commands = listed.map_while(|it| it.split_whitespace().next()).filter(|it| *it != "help");
    let commands: Vec<_> = commands.collect();
    assert_eq!(commands, ["route", "check", "diff", "convert", "pull", "run"]);
    for command in commands.into_iter().chain([""]) {
        let help = run(&format!("hoplab {command} --help"), &folder);
        let examples = help.lines().skip_while(|it| !it.starts_with("Example")).skip(1);
        assert_ne!(examples.clone().count(), 0, "{help}");
        for example in examples {
            assert!(example.contains(&format!("hoplab {command}")), "{example}");
            run(example, &folder);
        }
    }
}
