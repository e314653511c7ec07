//! Runs the workflow of `docs/reviewing.md` on a repository of its own.
#![cfg(unix)]

use crate::support::manual;
use hoplab::formats::{definitions, read_document};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const PAGE: &str = "docs/reviewing.md";
const ORDERS: &str = include_str!("../../../www/examples/orders.hoplab");

/// The script of the workflow's step of this name.
fn step(name: &str) -> String {
    let lines = manual::examples(PAGE, "yaml")[0].lines().map(str::trim);
    let lines = lines.skip_while(|line| *line != format!("- name: {name}")).skip(1);
    let step = lines.take_while(|line| !line.starts_with("- ")).collect::<Vec<_>>().join("\n");
    step.split_once("run: ").unwrap().1.trim_start_matches('|').into()
}

struct Repository(PathBuf);

impl Repository {
    /// Its one commit has this document, if any.
    fn with(name: &str, base: Option<&str>) -> Repository {
        let repository = Repository(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        _ = fs::remove_dir_all(&repository.0);
        fs::create_dir_all(&repository.0).unwrap();
        base.inspect(|text| repository.save(text));
        let git = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
        assert!(
            repository.passes(&format!("git init; git add .; {git} commit --allow-empty -m base"))
        );
        repository
    }

    fn save(&self, text: &str) {
        let file = definitions::write(&read_document(text).unwrap());
        fs::write(self.0.join("definitions.json"), file.to_string()).unwrap();
    }

    /// As GitHub runs a step, but that `gh` only keeps the comment.
    fn passes(&self, script: &str) -> bool {
        let programs = Path::new(env!("CARGO_BIN_EXE_hoplab")).parent().unwrap();
        let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
        let gh = r#"gh() { [ "$4" = --body-file ] && cp "$5" comment.md; }"#;
        let mut shell = Command::new("bash");
        shell.args(["-e", "-c", &format!("{gh}\n{script}")]).current_dir(&self.0).env_clear();
        shell.envs([("PATH", &*path), ("BASE", "HEAD"), ("NUMBER", "1")]);
        shell.env("GITHUB_STEP_SUMMARY", "summary.md").output().unwrap().status.success()
    }

    fn comment(&self) -> String {
        for name in ["Compare", "Comment", "Check"] {
            assert!(self.passes(&step(name)), "{name}");
        }
        fs::read_to_string(self.0.join("comment.md")).unwrap()
    }
}

#[test]
fn the_workflow_comments_on_a_change_and_fails_for_trouble() {
    let repository = Repository::with("reviewing", Some(ORDERS));
    let gate = manual::examples(PAGE, "sh")[0];
    assert!(repository.comment().contains("No difference."));
    assert!(repository.passes(gate));

    repository.save(&ORDERS.replace("audit order.#", "audit order.*"));
    let lost = "- `audit` no longer gets keys such as `order` from `orders`.";
    assert!(repository.comment().contains(lost));
    assert!(!repository.passes(gate));

    repository.save(&format!("{ORDERS}\nbind orders -> nobody a"));
    assert!(repository.passes(&step("Compare")) && !repository.passes(&step("Check")));
    fs::write(repository.0.join("definitions.json"), "{").unwrap();
    assert!(!repository.passes(&step("Compare")));
}

#[test]
fn a_new_file_is_compared_with_an_empty_one() {
    let repository = Repository::with("reviewing-new", None);
    repository.save(ORDERS);
    assert!(repository.comment().contains("- The queue `audit` is added."));
    assert!(repository.passes(manual::examples(PAGE, "sh")[0]));
}
